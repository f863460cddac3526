// §5.5 steps 5, 7 and 11: a failed initializer is wrapped unless it threw an Error, and never runs again.
class Main {
    static int fail(RuntimeException e) { System.out.println("initializer"); throw e; }
    static int fail(Error e) { System.out.println("initializer"); throw e; }

    static Escapes escaped;
    static class Wrapped { static int f = fail(new IllegalStateException()); }
    static class Unwrapped { static int f = fail(new AssertionError()); }
    static class BadSuper { static int f = fail(new ArithmeticException()); }
    static class Sub extends BadSuper { static { System.out.println("Sub must not run"); } }
    interface BadDefault { int F = fail(new ArithmeticException()); default void m() {} }
    static class Implements implements BadDefault {}
    static class Escapes {
        static int f = 1;
        static { escaped = new Escapes(); escaped.read(); fail(new Error()); }
        int alive() { return 9; }
        int read() { return f; }
    }

    static void use(int which) {
        switch (which) {
            case 0: Wrapped.f++; break;
            case 1: Unwrapped.f++; break;
            case 2: new Sub(); break;
            case 3: new BadSuper(); break;
            case 4: new Implements(); break;
            case 5: new Escapes(); break;
            case 6: System.out.println(escaped.alive()); break;
            default: System.out.println(escaped.read());
        }
    }

    public static void main(String[] args) {
        for (int which = 0; which < 16; which++) {
            try {
                use(which / 2);
            } catch (ExceptionInInitializerError e) {
                System.out.println("wrapped");
                System.out.println(e.getCause().getClass().getName());
            } catch (Error e) {
                System.out.println(e.getClass().getName());
            }
        }
    }
}
