// release: 21
// Virtual threads: yielding, parking, pinning, interrupts, stack traces and sockets.
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

class Main {
    /** Each frame holds values of every kind across a yield and a collection. */
    static double descend(int depth, long wide, String text) {
        int[] local = { depth };
        if (depth == 0) { Thread.yield(); System.gc(); Thread.yield(); return 0.5; }
        return wide + descend(depth - 1, wide + 1, text + depth) + local[0] + text.length();
    }

    static void parked() { LockSupport.park(); }

    static void run(Runnable body) throws InterruptedException { Thread.ofVirtual().start(body).join(); }

    public static void main(String[] args) throws Exception {
        run(() -> System.out.println(Thread.currentThread().isVirtual() + " " + descend(50, 1L << 40, "")));
        run(() -> { try { Thread.sleep(1); throw new Error(); } catch (Throwable e) { System.out.println(Arrays.stream(e.getStackTrace()).map(StackTraceElement::getClassName).toList()); } });
        run(() -> { synchronized (Main.class) { LockSupport.parkNanos(1000); System.out.println(Thread.holdsLock(Main.class)); } });

        Thread sleeper = Thread.ofVirtual().start(Main::parked);
        while (sleeper.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println(Arrays.stream(sleeper.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("parked")));
        sleeper.interrupt();
        sleeper.join();

        var sum = new AtomicLong();
        var all = new CountDownLatch(500);
        var own = new ThreadLocal<Integer>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 500; i++) {
                int number = i;
                executor.submit(() -> { own.set(number); all.countDown(); all.await(); return sum.addAndGet(own.get()); });
            }
        }
        System.out.println(sum);

        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress()); var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            var read = executor.submit(() -> server.accept().getInputStream().read());
            try (var client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                Thread.sleep(10);
                client.getOutputStream().write(42);
                System.out.println(read.get());
            }
        }
    }
}
