// §2.5.2: endless recursion throws StackOverflowError, unwinds cleanly, and can do so again.
class Main {
    static int entered, left;
    static synchronized long descend(long value) { entered++; try { return descend(value + 1) + 1; } finally { left++; } }
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            try { descend(0); } catch (StackOverflowError e) { System.out.println(entered > 1000 && entered == left); }
            System.out.println(Thread.holdsLock(Main.class));
        }
        System.out.println(depth(3000));
    }
}
