// §5.7: any thread may end the JVM, while main is still blocked.
class Main {
    public static void main(String[] args) throws Exception {
        System.out.println("waiting");
        new Thread() { public void run() { System.exit(3); } }.start();
        Thread.currentThread().join();
    }
}
