// release: 25
// From JDK 24, virtual threads that block in or on monitors do not use up the carriers.
import java.util.concurrent.*;

class Main {
    static final int COUNT = 70;
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();
    static int arrived, sum;

    static synchronized Object meet() throws InterruptedException {
        if (++arrived == COUNT) Main.class.notifyAll();
        while (arrived < COUNT) Main.class.wait();
        return sum += NUMBER.get();
    }

    public static void main(String[] args) {
        var all = new CountDownLatch(COUNT);
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < COUNT; i++) {
                int number = i;
                executor.submit(() -> ScopedValue.where(NUMBER, number).call(Main::meet));
                executor.submit(() -> { synchronized (new Object()) { all.countDown(); all.await(); } return null; });
            }
        }
        System.out.println(sum + " " + all.getCount());
    }
}
