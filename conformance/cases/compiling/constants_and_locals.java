// §3.2, §3.4: each way to push a constant, and locals of each type.
class Main {
    static int spin() { int i; for (i = 0; i < 100; i++) {} return i; }
    static double doubleSpin() { double i; for (i = 0.0; i < 100.0; i++) {} return i; }
    static short shortSpin() { short i; for (i = 0; i < 100; i++) {} return i; }
    static double doubleLocals(double a, double b) { return a + b; }

    public static void main(String[] args) {
        System.out.println(spin());
        System.out.println(doubleSpin());
        System.out.println(shortSpin());
        System.out.println(doubleLocals(1.5, 2.25));
        int[] ints = {-1, 0, 1, 2, 3, 4, 5, 6, 127, -128, 128, 32767, -32768, 32768, 1000000, Integer.MIN_VALUE};
        for (int i : ints) System.out.println(i);
        long[] longs = {0, 1, 2, 0xffffffff, 0xffffffffL, Long.MAX_VALUE};
        for (long l : longs) System.out.println(l);
        float[] floats = {0f, 1f, 2f, 3f, -0f};
        for (float f : floats) System.out.println(f);
        double[] doubles = {0.0, 1.0, 2.2, -0.0};
        for (double d : doubles) System.out.println(d);
        int counter = 0;
        counter += 127;
        counter += 128; // needs wide iinc
        counter -= 32768;
        counter += 32768; // too large for iinc
        System.out.println(counter);
        Object nothing = null;
        System.out.println(nothing == null);
    }
}
