// 10,000 platform threads are alive at once.
import java.util.concurrent.*;

class Main {
    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[10_000];
        CountDownLatch all = new CountDownLatch(threads.length);
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> { all.countDown(); try { all.await(); } catch (InterruptedException e) { System.exit(1); } });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(threads.length + " threads have ended");
    }
}
