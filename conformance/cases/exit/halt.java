// §5.7: Runtime.halt runs no hook. The status is cut to a byte.
class Main {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread() { public void run() { System.out.println("hook must not run"); } });
        System.out.println("halting");
        Runtime.getRuntime().halt(256 + 7);
    }
}
