// §5.5 step 2: a second thread waits until the first has finished the initializer.
class Main {
    static volatile boolean asking;
    static final Thread reader = new Thread(new Reader());

    static class Reader implements Runnable {
        public void run() { asking = true; System.out.println(Slow.value); }
    }

    static class Slow {
        static int value = 1;
        static {
            reader.start();
            while (!asking) Thread.yield();
            try { Thread.sleep(30); } catch (InterruptedException e) { throw new Error(e); }
            System.out.println("initialized");
            value = 2;
        }
    }

    public static void main(String[] args) throws Exception {
        new Slow();
        reader.join();
    }
}
