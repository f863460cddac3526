// release: 21
// 100,000 virtual threads are alive at once.
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

class Main {
    public static void main(String[] args) {
        var all = new CountDownLatch(100_000);
        var ended = new AtomicInteger();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 100_000; i++) executor.submit(() -> { all.countDown(); all.await(); return ended.incrementAndGet(); });
        }
        System.out.println(ended + " virtual threads have ended");
        System.exit(ended.get() == 100_000 ? 0 : 1);
    }
}
