/** Static recursion, and small instance methods. */
public class Calls {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static int takeuchi(int x, int y, int z) {
        return y < x ? takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y)) : z;
    }

    private long total;
    long total() { return total; }
    void add(int amount) { total = total() + amount; }

    public static void main(String[] args) {
        Calls counter = new Calls();
        for (int i = 0; i < 5_000_000; i++) counter.add(i);
        System.out.println(fibonacci(34) + " " + takeuchi(27, 18, 9) + " " + counter.total());
    }
}
