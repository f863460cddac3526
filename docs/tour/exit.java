class Main {
    /** A thread that prints its name once another has ended. */
    static Thread after(Thread other, String name) {
        return new Thread(() -> {
            try { other.join(); } catch (InterruptedException e) { return; }
            System.out.println(name);
        }, name);
    }

    public static void main(String[] args) {
        Thread worker = after(Thread.currentThread(), "worker");
        Runtime.getRuntime().addShutdownHook(after(worker, "hook"));
        Thread daemon = new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }, "daemon");
        daemon.setDaemon(true);
        daemon.start();
        worker.start();
    }
}
