// §3.11: expressions for which javac emits each dup and pop form.
class Main {
    int small; long large;
    static long shared;
    static long next() { return ++shared; }

    public static void main(String[] args) {
        Main m = new Main();
        int[] ints = {5}; long[] longs = {1L << 40}; double[] doubles = {0.5};
        System.out.println(m.small++ + m.small++); // dup_x1
        System.out.println(m.large++ + ++m.large); // dup2_x1
        System.out.println(ints[0]++ * --ints[0]); // dup2, dup_x2
        System.out.println(longs[0]++ - (longs[0] <<= 1)); // dup2_x2
        System.out.println(doubles[0] += doubles[0] *= 3);
        next(); // pop2
        new Main(); // pop
        System.out.println(shared = m.large = longs[0] = next());
        int i = 0;
        i = i++ + i++;
        System.out.println(i);
        i += i += i = 3;
        System.out.println(i);
    }
}
