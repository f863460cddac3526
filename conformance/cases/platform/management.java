// options: -Xmx64m
// The management beans that libraries ask for.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

class Main {
    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Xmx64m") + " " + (runtime.getPid() == ProcessHandle.current().pid()));
        System.out.println(Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 60_000);
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println(heap.getUsed() > 0 && heap.getMax() <= 64 << 20);
        System.out.println(ManagementFactory.getGarbageCollectorMXBeans().stream().anyMatch(collector -> collector.getCollectionCount() > 0));
        System.out.println(ManagementFactory.getMemoryPoolMXBeans().stream().anyMatch(pool -> pool.getType() == MemoryType.HEAP && pool.getUsage().getUsed() > 0));
        System.out.println(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100);
        System.out.println(ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() == Runtime.getRuntime().availableProcessors());

        // One thread holds a monitor and awaits a lock, and the other does the reverse.
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        Phaser both = new Phaser(2);
        Thread first = new Thread(() -> { synchronized (monitor) { both.arriveAndAwaitAdvance(); lock.lock(); } }, "first");
        Thread second = new Thread(() -> { lock.lock(); both.arriveAndAwaitAdvance(); synchronized (monitor) {} }, "second");
        for (Thread thread : List.of(first, second)) { thread.setDaemon(true); thread.start(); }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long[] stuck;
        while ((stuck = threads.findDeadlockedThreads()) == null) Thread.sleep(5);
        Arrays.sort(stuck);
        for (ThreadInfo info : threads.getThreadInfo(stuck, true, false)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName()
                + ", holding " + info.getLockedMonitors().length);
        }
        System.out.println(threads.findMonitorDeadlockedThreads() + " " + (threads.getPeakThreadCount() >= 3));
    }
}
