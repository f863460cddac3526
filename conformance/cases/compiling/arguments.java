// §3.6, §3.7: arguments of one and two slots, through each invoke instruction.
class Main {
    interface Mixer { double mix(byte b, long l, char c, double d, short s, float f, boolean z, Object o, int i); }

    static class Near implements Mixer {
        public double mix(byte b, long l, char c, double d, short s, float f, boolean z, Object o, int i) {
            return b + l * 2 + c * 3 + d * 4 + s * 5 + f * 6 + (z ? 7 : 0) + (o == this ? 8 : 0) + i * 9;
        }
        private int secret() { return 11; }
        int callSecret() { return secret(); }
    }

    static class Far extends Near {
        public double mix(byte b, long l, char c, double d, short s, float f, boolean z, Object o, int i) {
            return -super.mix(b, l, c, d, s, f, z, o, i);
        }
        private int secret() { return 22; }
    }

    static long ackermann(long m, long n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }
    static int noted(int value) { System.out.println(value); return value; }
    static int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }

    public static void main(String[] args) {
        Near near = new Near();
        Mixer far = new Far();
        System.out.println(near.mix((byte) -1, 2, 'c', 4.5, (short) -5, 6.5f, true, near, 9));
        System.out.println(far.mix((byte) -1, 2, 'c', 4.5, (short) -5, 6.5f, false, near, 9));
        System.out.println(new Far().callSecret());
        System.out.println(ackermann(2, 3));
        System.out.println(digits(noted(1), noted(2), noted(3)));
    }
}
