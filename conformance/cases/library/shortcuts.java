import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Callable;

// The library methods that a JVM may replace with its own code, on ordinary arguments and at their edges.
class Main {
    static int digest;

    static void note(Callable<Object> call) {
        String result;
        try {
            result = Arrays.deepToString(new Object[] {call.call()});
        } catch (Exception e) {
            result = e.getClass().getName();
        }
        for (char c : result.toCharArray()) digest = digest * 31 + c;
    }

    static void report(String what) {
        System.out.println(what + " " + digest);
        digest = 0;
    }

    public static void main(String[] args) {
        String[] texts = {"", "a", "abc", "abd", "caf\u00e9", "\u00ff\u0100", "\u6162", "ba", "\ud83d\ude00x", "abcdefghij".repeat(5)};
        int[] edges = {Integer.MIN_VALUE, -1, 0, 1, 2, 3, 4, 49, 50, 0xe9, 0x100, 'c', Integer.MAX_VALUE};
        for (String text : texts) {
            note(() -> text.length() + " " + new String(text.toCharArray()).hashCode() + text.equals(null) + text.equals(new StringBuilder(text)));
            for (String other : texts) note(() -> text.equals(new String(other.toCharArray())) + " " + text.startsWith(other));
            for (int i : edges) {
                note(() -> text.charAt(i));
                for (int j : edges) {
                    note(() -> text.indexOf(i, j));
                    note(() -> new String(text.toCharArray(), i, j));
                    note(() -> new String(text.getBytes(StandardCharsets.UTF_8), i, j, StandardCharsets.UTF_8));
                    note(() -> { char[] into = new char[4]; text.getChars(0, i, into, j); return into; });
                }
            }
        }
        report("strings");

        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            int length = random.nextInt(40), at = random.nextInt(length + 2), from = random.nextInt(length + 2) - 1;
            long[] longs = random.longs(length).toArray(), otherLongs = longs.clone();
            if (at < length) otherLongs[at] ^= 1L << random.nextInt(64);
            int[] ints = Arrays.stream(longs).mapToInt(Long::hashCode).toArray();
            int[] otherInts = Arrays.stream(otherLongs).mapToInt(Long::hashCode).toArray();
            String text = Arrays.toString(ints), otherText = Arrays.toString(otherInts);
            note(() -> Arrays.mismatch(longs, otherLongs) + " " + Arrays.mismatch(ints, from, length, otherInts, from, length));
            note(() -> Arrays.mismatch(text.getBytes(), otherText.getBytes()) + " " + Arrays.compare(text.toCharArray(), otherText.toCharArray()));
        }
        report("mismatches");

        Object[] arrays = {null, "no array", new int[] {1, 2, 3}, new long[] {4, 5, 6}, new Object[] {"a", 1, null}, new String[] {"x", "y", "z"}};
        int[] places = {Integer.MIN_VALUE, -1, 0, 1, 3, 4, Integer.MAX_VALUE};
        for (Object source : arrays) for (Object target : arrays) for (int from : places) for (int length : places) {
            note(() -> { System.arraycopy(source, from, target, 1, length); return target; });
        }
        report("copies");

        for (Class<?> type : List.of(Object.class, String.class, int.class, int[].class, Cloneable.class)) {
            for (Object object : arrays) note(() -> type.cast(object));
        }
        report("casts");

        double[] numbers = {0, -0.0, 1, -1, 0.1, 1e308, 4.9e-324, 709.7, -745.1, Double.NaN, Double.POSITIVE_INFINITY};
        for (double a : numbers) for (double b : numbers) for (double c : numbers) {
            note(() -> List.of(Math.fma(a, b, c), Math.fma((float) a, (float) b, (float) c), Math.sqrt(a * b)).hashCode());
        }
        for (int round = 0; round < 2000; round++) digest = digest * 31 + Double.hashCode(StrictMath.exp(random.nextGaussian() * (round % 50)));
        report("numbers");

        for (int bits = 65; bits < 700; bits += 37) {
            BigInteger base = new BigInteger(bits, random), modulus = new BigInteger(bits, random).setBit(0);
            note(() -> base.modPow(BigInteger.valueOf(65537), modulus).add(base.pow(2)));
        }
        report("big integers");
    }
}
