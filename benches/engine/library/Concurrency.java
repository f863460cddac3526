import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.*;

/** Threads, locks and hand-offs. */
class Concurrency {
    static volatile int sequence;

    /** Runs {@code task} on {@code threadCount} threads, passing each its index. */
    static void runThreads(int threadCount, IntConsumer task) throws InterruptedException {
        Thread[] threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) {
            int index = i;
            (threads[i] = new Thread(() -> task.accept(index))).start();
        }
        for (Thread thread : threads) thread.join();
    }

    /** Two threads increment {@link #sequence} alternately, and call {@code pause} while they wait. */
    static long alternateThreads(int count, Runnable pause) throws InterruptedException {
        runThreads(2, index -> {
            for (int i = index; i < count; i += 2) {
                while (sequence != i) pause.run();
                sequence = i + 1;
            }
        });
        return sequence;
    }

    @Library.Iterations(20_000)
    static long handOffBySpinning(int count) throws Throwable {
        return alternateThreads(count, Thread::onSpinWait);
    }

    @Library.Iterations(100_000)
    static long handOffByYielding(int count) throws Throwable {
        return alternateThreads(count, Thread::yield);
    }

    @Library.Iterations(10_000)
    static long handOffByQueue(int count) throws Throwable {
        BlockingQueue<Integer> queue = new SynchronousQueue<>();
        new Thread(new FutureTask<>(() -> {
            for (int i = 0; i < count; i++) queue.put(i);
            return null;
        })).start();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += queue.take();
        }
        return sum;
    }

    @Library.Iterations(30_000)
    static long handOffByNotify(int count) throws Throwable {
        Object lock = new Object();
        runThreads(2, index -> {
            synchronized (lock) {
                for (int i = index; i < count; i += 2) {
                    try {
                        while (sequence != i) lock.wait();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                    sequence = i + 1;
                    lock.notify();
                }
            }
        });
        return sequence;
    }

    @Library.Iterations(100_000)
    static long contendForLock(int count) throws Throwable {
        Lock lock = new ReentrantLock();
        runThreads(4, index -> {
            for (int i = 0; i < count; i++) {
                lock.lock();
                sequence++;
                lock.unlock();
            }
        });
        return sequence;
    }

    @Library.Iterations(200_000)
    static long updateAtomics(int count) throws Throwable {
        AtomicLong counter = new AtomicLong();
        LongAdder adder = new LongAdder();
        AtomicIntegerArray array = new AtomicIntegerArray(8);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            adder.add(counter.incrementAndGet());
            sum += array.compareAndExchange(i & 7, i - 8, i);
        }
        return sum + adder.sum();
    }

    @Library.Iterations(3_000)
    static long startThreads(int count) throws Throwable {
        for (int i = 0; i < count; i++) runThreads(1, index -> sequence++);
        return sequence;
    }

    @Library.Iterations(10_000)
    static long completeFutures(int count) throws Throwable {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += CompletableFuture.completedFuture(i).thenApplyAsync(x -> x + 1, pool).join();
        }
        pool.shutdown();
        return sum;
    }

    @Library.Iterations(100)
    static long reduceInParallel(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += LongStream.range(0, 10_000).parallel().filter(x -> x % 3 == 0).sum();
        }
        return sum;
    }

    @Library.Iterations(500_000)
    static long readThreadLocals(int count) throws Throwable {
        ThreadLocal<Integer> local = new ThreadLocal<>();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            local.set(i);
            sum += local.get();
        }
        return sum;
    }
}
