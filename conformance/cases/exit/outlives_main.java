// The JVM waits for a thread that is no daemon, and only then runs the shutdown hooks.
class Main {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try {
                main.join();
                Thread.sleep(200);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
            System.out.println("after main");
        }).start();
        System.out.println("main");
    }
}
