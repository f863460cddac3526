// A thread that never blocks does not keep the others from running, and a daemon that spins does not delay the exit.
class Main {
    static volatile int turn;

    public static void main(String[] args) throws Exception {
        Thread forever = new Thread(() -> { while (true) {} });
        forever.setDaemon(true);
        forever.start();
        Thread partner = new Thread(() -> { for (int i = 1; i < 10; i += 2) { while (turn != i) {} turn++; } });
        partner.start();
        for (int i = 0; i < 10; i += 2) { while (turn != i) {} turn++; }
        partner.join();
        System.out.println(turn);
    }
}
