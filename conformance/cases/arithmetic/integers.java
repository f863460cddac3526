// Every int and long operator on every pair of edge values.
class Main {
    static void row(long... values) {
        StringBuilder line = new StringBuilder();
        for (long value : values) line.append(Long.toString(value, 16)).append(' ');
        System.out.println(line.toString().trim());
    }

    public static void main(String[] args) {
        int[] ints = {Integer.MIN_VALUE, -7, -1, 0, 2, 31, 32, 33, Integer.MAX_VALUE};
        for (int a : ints) for (int b : ints) {
            row(a + b, a - b, a * b, -a, a << b, a >> b, a >>> b, a & b, a | b, a ^ b);
            try { row(a / b); } catch (ArithmeticException e) { System.out.println("idiv"); }
            try { row(a % b); } catch (ArithmeticException e) { System.out.println("irem"); }
        }
        long[] longs = {Long.MIN_VALUE, -7, -1, 0, 63, 64, 1L << 32, Long.MAX_VALUE};
        for (long a : longs) for (long b : longs) {
            row(a + b, a - b, a * b, -a, a << b, a >> b, a >>> b, a & b, a | b, a ^ b);
            try { row(a / b); } catch (ArithmeticException e) { System.out.println("ldiv"); }
            try { row(a % b); } catch (ArithmeticException e) { System.out.println("lrem"); }
        }
    }
}
