// Mutual exclusion, wait and notify, and interruption.
import java.util.*;

class Main {
    static int counter;
    static final ArrayDeque<Integer> queue = new ArrayDeque<>();

    interface Body { void run() throws InterruptedException; }
    static Thread start(Body body) {
        Thread thread = new Thread(() -> { try { body.run(); } catch (InterruptedException e) { System.out.println("interrupted " + Thread.interrupted()); } });
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) { while (thread.getState() != state) Thread.yield(); }

    public static void main(String[] args) throws Exception {
        List<Thread> adders = new ArrayList<>();
        for (int t = 0; t < 4; t++) adders.add(start(() -> {
            for (int i = 0; i < 2000; i++) synchronized (Main.class) { int seen = counter; if (i % 500 == 0) Thread.yield(); counter = seen + 1; }
        }));
        for (Thread adder : adders) adder.join();
        System.out.println(counter);

        Thread producer = start(() -> {
            for (int i = 1; i <= 100; i++) synchronized (queue) { synchronized (queue) { while (queue.size() == 3) queue.wait(); queue.add(i); queue.notifyAll(); } }
        });
        long hash = 0;
        for (int i = 0; i < 100; i++) synchronized (queue) { while (queue.isEmpty()) queue.wait(); hash = hash * 31 + queue.remove(); queue.notifyAll(); }
        producer.join();
        System.out.println(hash + " " + producer.getState());

        Thread waiter;
        synchronized (queue) {
            waiter = start(() -> { synchronized (queue) { while (true) queue.wait(); } });
            await(waiter, Thread.State.BLOCKED);
        }
        await(waiter, Thread.State.WAITING);
        waiter.interrupt();
        waiter.join();
        Thread sleeper = start(() -> Thread.sleep(1_000_000));
        await(sleeper, Thread.State.TIMED_WAITING);
        sleeper.interrupt();
        sleeper.join();
        synchronized (queue) { queue.wait(5); }
        System.out.println("timed out");
    }
}
