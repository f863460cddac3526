// §5.7: System.exit runs shutdown hooks, and no finally block.
class Main {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread() { public void run() { System.out.println("hook"); } });
        try { System.exit(42); } finally { System.out.println("finally must not run"); }
    }
}
