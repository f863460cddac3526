// §3.13: every way to leave a try block, and try-with-resources.
class Main {
    static int keepsValue() { int i = 1; try { return i; } finally { i = 2; } }
    static int replacesValue() { try { return 1; } finally { return 2; } }
    static int swallows() { try { throw new Error(); } finally { return 3; } }
    static void replacesException() { try { throw new Error(); } finally { throw new IllegalStateException(); } }

    static class Resource implements AutoCloseable {
        final String name;
        Resource(String name) { this.name = name; }
        public void close() { System.out.println(name); throw new IllegalStateException(name); }
    }

    public static void main(String[] args) {
        System.out.println(keepsValue());
        System.out.println(replacesValue());
        System.out.println(swallows());
        try { replacesException(); } catch (Throwable e) { System.out.println(e.getClass().getName()); }
        for (int i = 0; ; i++) {
            try {
                try {
                    if (i == 0) continue;
                    if (i == 1) throw new RuntimeException();
                    if (i == 3) break;
                } catch (RuntimeException e) {
                    System.out.println("catch");
                } finally {
                    System.out.println("inner");
                }
                System.out.println("after");
            } finally {
                System.out.println(i);
            }
        }
        try (Resource a = new Resource("a"); Resource none = null; Resource b = new Resource("b")) {
            throw new ArithmeticException("body");
        } catch (RuntimeException e) {
            System.out.println(e.getMessage());
            for (Throwable suppressed : e.getSuppressed()) System.out.println(suppressed.getMessage());
        }
    }
}
