// §3.5: loops, and comparisons of each type, with NaN on either side.
class Main {
    static int mask(boolean... bits) { int m = 0; for (boolean b : bits) m = m * 10 + (b ? 2 : 1); return m; }
    static int compare(int a, int b) { return mask(a < b, a <= b, a == b, a != b, a >= b, a > b); }
    static int compare(long a, long b) { return mask(a < b, a <= b, a == b, a != b, a >= b, a > b); }
    static int compare(float a, float b) { return mask(a < b, a <= b, a == b, a != b, a >= b, a > b); }
    static int compare(double a, double b) { return mask(a < b, a <= b, a == b, a != b, a >= b, a > b); }
    static int againstZero(int a) { return mask(a < 0, a <= 0, a == 0, a != 0, a >= 0, a > 0); }

    public static void main(String[] args) {
        int[] ints = {Integer.MIN_VALUE, 0, Integer.MAX_VALUE};
        for (int a : ints) {
            System.out.println(againstZero(a));
            for (int b : ints) {
                System.out.println(compare(a, b));
                System.out.println(compare((long) a << 32, (long) b << 32));
            }
        }
        double[] doubles = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY};
        for (double a : doubles) for (double b : doubles) {
            System.out.println(compare(a, b));
            System.out.println(compare((float) a, (float) b));
        }
        int found = 0;
        outer:
        for (int i = 2; ; i++) {
            int j = 2;
            while (j * j <= i) if (i % j++ == 0) continue outer;
            do { if (++found == 50) { System.out.println(i); break outer; } } while (false);
        }
    }
}
