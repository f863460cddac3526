// An exception that leaves main gives status 1, after other threads and the hooks have finished.
class Main {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread() { public void run() { System.out.println("hook"); } });
        new Thread() {
            public void run() {
                try { main.join(); } catch (InterruptedException e) { throw new Error(e); }
                System.out.println("outlived main");
            }
        }.start();
        throw new IllegalStateException();
    }
}
