// §2.11.4: narrowing saturates or truncates, and widening rounds to nearest.
class Main {
    static void row(long... values) {
        StringBuilder line = new StringBuilder();
        for (long value : values) line.append(value).append(' ');
        System.out.println(line.toString().trim());
    }

    public static void main(String[] args) {
        double[] doubles = {Double.NaN, Double.NEGATIVE_INFINITY, -0x1p63, -2147483648.9, -1.9, -0.0, 1e-50, 0x1p-150, 0x1.8p-149, 0.5, 255.9,
            2147483647.5, 0x1p31, 0x1p63, 0x1.fffffefp127, 0x1.ffffffp127, 1e300};
        for (double d : doubles) {
            float f = (float) d;
            row((int) d, (long) d, (byte) d, (char) d, Float.floatToIntBits(f), (int) f, (long) f, Double.doubleToLongBits(f));
        }
        // 2^60 + 2^36 + 1 rounds differently if it goes to float by way of double.
        long[] longs = {Long.MIN_VALUE, -32769, -129, -1, 128, 65536, 16777217, 16777219, Integer.MAX_VALUE, 1L << 31, (1L << 53) + 1, (1L << 60) + (1L << 36) + 1, Long.MAX_VALUE};
        for (long l : longs) {
            int i = (int) l;
            row(i, (byte) i, (char) i, (short) i, Float.floatToIntBits(i), Double.doubleToLongBits(i), Float.floatToIntBits(l), Double.doubleToLongBits(l));
        }
    }
}
