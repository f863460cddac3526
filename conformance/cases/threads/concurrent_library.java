// Executors, futures, locks and parallel streams, with results that no schedule changes.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

class Main {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        ConcurrentHashMap<Integer, LongAdder> counts = new ConcurrentHashMap<>();
        CyclicBarrier barrier = new CyclicBarrier(3);
        Lock lock = new ReentrantLock();
        ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
        int[] guarded = {0};
        Callable<Integer> task = () -> {
            barrier.await();
            for (int i = 0; i < 1000; i++) {
                counts.computeIfAbsent(i * i % 7, key -> new LongAdder()).increment();
                lock.lock();
                try { guarded[0]++; } finally { lock.unlock(); }
                own.get()[0]++;
            }
            return own.get()[0];
        };
        for (Future<Integer> result : pool.invokeAll(List.of(task, task, task))) System.out.println(result.get());
        System.out.println(new TreeMap<>(counts) + " " + guarded[0]);
        System.out.println(CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 0, pool), (a, b) -> a / b)
            .handle((value, e) -> e.getCause().getClass().getName()).get());
        System.out.println(new SynchronousQueue<String>().poll(5, TimeUnit.MILLISECONDS));
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
        System.out.println(LongStream.rangeClosed(1, 20000).parallel().filter(n -> n % 3 == 0).map(n -> n * n).sum());
    }
}
