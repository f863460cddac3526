// §3.9: arrays of each type and rank, and the checks on them.
class Main {
    static void attempt(int which) {
        try {
            int[] none = null;
            Object[] strings = new String[1];
            switch (which) {
                case 0: System.out.println(new int[-1].length); break;
                case 1: System.out.println(new int[0][-1].length); break;
                case 2: System.out.println((new long[2])[2]); break;
                case 3: System.out.println((new byte[2])[-1]); break;
                case 4: System.out.println(none.length); break;
                case 5: none[-1] = 0; break;
                case 6: strings[0] = new Object(); break;
                case 7: strings[1] = new Object(); break;
                case 8: strings[0] = null; System.out.println("stored"); break;
                case 9: System.out.println(((Integer[]) strings).length); break;
                case 10: System.arraycopy(new int[1], 0, new long[1], 0, 0); break;
                default: System.arraycopy(new int[1], 1, new int[1], 0, 1);
            }
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        boolean[] z = {true, false}; byte[] b = {-128}; char[] c = {0xffff}; short[] s = {-32768};
        float[] f = {1.5f}; double[] d = {2.5}; long[] l = {1L << 62};
        System.out.println(z[0] && !z[1]);
        System.out.println(b[0] + c[0] + s[0] + l[0]);
        System.out.println(f[0] * d[0]);
        int[][][] partial = new int[2][3][];
        System.out.println(partial[1].length);
        System.out.println(partial[1][2] == null);
        System.out.println(partial[0] != partial[1]);
        System.out.println(partial.getClass().getName());
        int[][][] copy = partial.clone();
        System.out.println(copy != partial && copy[0] == partial[0]);
        Object any = partial;
        System.out.println(any instanceof Object[][]);
        System.out.println(any instanceof Object[][][]);
        System.out.println(any instanceof Cloneable[]);
        System.out.println(any instanceof java.io.Serializable);
        System.out.println(any instanceof long[][][]);
        int[] overlap = {1, 2, 3, 4, 5};
        System.arraycopy(overlap, 0, overlap, 1, 4);
        for (int i : overlap) System.out.println(i);
        String[] target = new String[3];
        try {
            System.arraycopy(new Object[] {"a", overlap, "c"}, 0, target, 0, 3);
        } catch (ArrayStoreException e) {
            for (String copied : target) System.out.println(copied);
        }
        for (int which = 0; which < 12; which++) attempt(which);
    }
}
