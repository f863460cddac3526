// A daemon does not keep the JVM alive, and an exception in another thread does not change the status.
class Main {
    public static void main(String[] args) throws Exception {
        Thread daemon = new Thread() {
            public void run() { try { while (true) Thread.yield(); } finally { System.out.println("finally must not run"); } }
        };
        daemon.setDaemon(true);
        daemon.start();
        Thread failing = new Thread() { public void run() { throw new IllegalStateException("expected"); } };
        failing.setUncaughtExceptionHandler((thread, e) -> System.out.println(e.getMessage()));
        failing.start();
        failing.join();
    }
}
