import java.util.concurrent.locks.ReentrantLock;

/** Uncontended synchronized methods, blocks and locks. */
public class Monitors {
    private long count;

    synchronized void increment() { count++; }

    public static void main(String[] args) {
        Monitors counter = new Monitors();
        Object guard = new Object();
        ReentrantLock lock = new ReentrantLock();
        for (int i = 0; i < 8_000_000; i++) {
            counter.increment();
            synchronized (guard) { counter.count += 2; }
        }
        for (int i = 0; i < 1_000_000; i++) {
            lock.lock();
            try { counter.count++; } finally { lock.unlock(); }
        }
        System.out.println(counter.count);
    }
}
