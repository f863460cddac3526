import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.zip.*;

// Checksums, floating-point remainders, spin waits, and what the methods of Math guarantee.
class Main {
    static final double[] EDGES = {0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e300, -1e300, Double.MIN_VALUE, -Double.MIN_VALUE,
        Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
    static volatile int sequence;

    /** Both results are within `ulpCount` of the exact one. A NaN, an infinity or the sign of a zero must be the same. */
    static boolean isClose(double actual, double expected, int ulpCount) {
        long distance = Math.abs(Double.doubleToLongBits(actual) - Double.doubleToLongBits(expected));
        return distance == 0 || Double.isFinite(actual) && Double.isFinite(expected) && distance > 0 && distance <= 2 * ulpCount;
    }

    static void checkFunction(String name, int ulpCount, DoubleUnaryOperator function, DoubleUnaryOperator strict) {
        Random random = new Random(1);
        int failureCount = 0;
        for (int i = 0; i < 1500; i++) {
            double x = i < EDGES.length ? EDGES[i] : i % 3 == 0 ? Double.longBitsToDouble(random.nextLong())
                : Math.scalb(random.nextDouble() - 0.5, random.nextInt(16) - 4);
            if (!isClose(function.applyAsDouble(x), strict.applyAsDouble(x), ulpCount)) failureCount++;
        }
        System.out.println(name + " " + failureCount);
    }

    public static void main(String[] args) throws Exception {
        checkFunction("sin", 1, Math::sin, StrictMath::sin);
        checkFunction("cos", 1, Math::cos, StrictMath::cos);
        checkFunction("tan", 2, Math::tan, StrictMath::tan);
        checkFunction("tanh", 3, Math::tanh, StrictMath::tanh);
        checkFunction("exp", 1, Math::exp, StrictMath::exp);
        checkFunction("log", 1, Math::log, StrictMath::log);
        checkFunction("log10", 1, Math::log10, StrictMath::log10);
        checkFunction("cbrt", 1, Math::cbrt, StrictMath::cbrt);
        checkFunction("pow base", 1, x -> Math.pow(x, 0.37), x -> StrictMath.pow(x, 0.37));
        checkFunction("pow exponent", 1, x -> Math.pow(1.5, x), x -> StrictMath.pow(1.5, x));
        int failureCount = 0;
        for (double x : EDGES) for (double y : EDGES) if (!isClose(Math.pow(x, y), StrictMath.pow(x, y), 1)) failureCount++;
        for (int base = -20; base <= 20; base++) {
            for (int exponent = 0; exponent <= 12; exponent++) {
                if (Math.pow(base, exponent) != BigInteger.valueOf(base).pow(exponent).longValue()) failureCount++;
            }
        }
        for (int exponent = 0; exponent <= 22; exponent++) if (Math.log10(Double.parseDouble("1e" + exponent)) != exponent) failureCount++;
        System.out.println("exact results " + failureCount);

        Random random = new Random(2);
        long digest = 0;
        for (int i = 0; i < 5000; i++) {
            boolean isEdge = i < EDGES.length * EDGES.length;
            double y = isEdge ? EDGES[i % EDGES.length] : random.nextDouble() - 0.5;
            double x = isEdge ? EDGES[i / EDGES.length] : y * (random.nextLong() >> i);
            digest = (digest * 31 + Double.doubleToLongBits(x % y)) * 31 + Float.floatToIntBits((float) x % (float) y);
        }
        System.out.println("remainders " + digest);

        byte[] data = new byte[5000];
        random.nextBytes(data);
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            for (int length : new int[] {0, 1, 3, 7, 8, 15, 16, 17, 127, 128, 255, 256, 257, 384, 1023, 4990}) {
                checksum.update(data, length % 9, length);
                checksum.update(length);
                checksum.update(direct.clear().position(3).limit(3 + length));
                checksum.update(ByteBuffer.wrap(data, 5, length).asReadOnlyBuffer());
            }
            checksum.update(ByteBuffer.allocateDirect(200_000).put(65_000, data).position(7));
            System.out.println(checksum.getClass().getSimpleName() + " " + checksum.getValue());
        }

        Thread other = new Thread(() -> incrementAlternately(1));
        other.start();
        incrementAlternately(0);
        other.join();
        System.out.println("hand-offs " + sequence);
    }

    static void incrementAlternately(int first) {
        for (int i = first; i < 20; i += 2) {
            while (sequence != i) Thread.onSpinWait();
            sequence = i + 1;
        }
    }
}
