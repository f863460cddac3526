import java.math.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

/** Arithmetic and conversions. Sums are rounded, because the last bit of a Math result may vary. */
class Numbers {
    @Library.Iterations(3_000_000)
    static long computeSines(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.sin(i * 0.001) + Math.cos(i * 0.37);
        return Math.round(sum);
    }

    @Library.Iterations(3_000_000)
    static long computeTangents(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.tan(i * 0.0000002);
        return Math.round(sum);
    }

    @Library.Iterations(3_000_000)
    static long computeLogarithms(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.log(i) + Math.log10(i * 0.37);
        return Math.round(sum);
    }

    @Library.Iterations(3_000_000)
    static long computePowers(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.pow(i * 0.001, 0.37);
        return Math.round(sum);
    }

    @Library.Iterations(3_000_000)
    static long computeExponentials(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.exp(i * -0.000001);
        return Math.round(sum);
    }

    @Library.Iterations(3_000_000)
    static long computeRoots(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.cbrt(i) + Math.sqrt(i) + Math.tanh(i * 0.000001);
        return Math.round(sum);
    }

    @Library.Iterations(300_000)
    static long computeAngles(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.atan2(i, 1000) + Math.asin(1.0 / i) + Math.hypot(i, 3);
        return Math.round(sum);
    }

    @Library.Iterations(200_000)
    static long computeStrictMath(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += StrictMath.pow(i, 0.37) + StrictMath.sin(i) + StrictMath.log(i) + StrictMath.cbrt(i);
        return Math.round(sum);
    }

    @Library.Iterations(500_000)
    static long roundDoubles(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += Math.floor(i * 0.37) + Math.ceil(i * 0.11) + Math.rint(i * 0.3) + Math.abs(-0.5 * i);
        return Math.round(sum);
    }

    @Library.Iterations(3_000_000)
    static long computeRemainders(int count) throws Throwable {
        double sum = 0;
        for (int i = 1; i <= count; i++) sum += i * 12345.678 % 7.3 + i * 1.5f % 3.1f;
        return Math.round(sum);
    }

    @Library.Iterations(1_000_000)
    static long countBits(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Long.bitCount(i * 31L) + Integer.numberOfLeadingZeros(i) + Double.doubleToLongBits(i) % 7;
        }
        return sum;
    }

    @Library.Iterations(30_000)
    static long formatDoubles(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += (long) Double.parseDouble(Double.toString(i * 1.37));
        }
        return sum;
    }

    @Library.Iterations(20_000)
    static long divideDecimals(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += BigDecimal.valueOf(i, 2).divide(BigDecimal.valueOf(7), MathContext.DECIMAL128).toString().length();
        }
        return sum;
    }

    @Library.Iterations(10)
    static long computeModularPowers(int count) throws Throwable {
        BigInteger modulus = BigInteger.ONE.shiftLeft(1024).subtract(BigInteger.valueOf(105));
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += BigInteger.valueOf(i + 3).modPow(modulus.shiftRight(1), modulus).intValue();
        }
        return sum;
    }

    @Library.Iterations(300_000)
    static long generateRandomNumbers(int count) throws Throwable {
        Random random = new Random(1);
        SplittableRandom splittable = new SplittableRandom(1);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += random.nextInt(100) + splittable.nextInt(100) + (long) random.nextGaussian();
        }
        return sum;
    }

    @Library.Iterations(3_000)
    static long formatDates(int count) throws Throwable {
        ZoneId zone = ZoneId.of("Europe/Paris");
        long sum = 0;
        for (int i = 0; i < count; i++) {
            String text = Instant.ofEpochSecond(i * 100_003L).atZone(zone).format(DateTimeFormatter.ISO_ZONED_DATE_TIME);
            sum += ZonedDateTime.parse(text).getDayOfYear();
        }
        return sum;
    }

    @Library.Iterations(2_000_000)
    static long readClocks(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += System.nanoTime() != 0 && System.currentTimeMillis() > 0 ? 1 : 0;
        }
        return sum;
    }
}
