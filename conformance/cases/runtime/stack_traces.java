// Stack traces name each frame's class, method, file and line, and leave out the throwable's constructors.
import java.util.stream.Collectors;

class Main {
    static class Custom extends RuntimeException { Custom(Throwable cause) { super("custom", cause); } }
    static class Built { Built() { divide(0); } }
    static class Initialized { static { new Built(); } }

    static int divide(int by) {
        return 1
            / by;
    }

    static void wrap() {
        try { divide(0); } catch (ArithmeticException e) { throw new Custom(e); }
    }

    static String walk() {
        return StackWalker.getInstance().walk(frames -> frames.map(f -> f.getMethodName() + ":" + f.getLineNumber()).collect(Collectors.joining(" ")));
    }

    public static void main(String[] args) {
        try { wrap(); } catch (Custom e) { e.printStackTrace(System.out); }
        try { new Initialized(); } catch (ExceptionInInitializerError e) { e.printStackTrace(System.out); }
        java.util.function.IntUnaryOperator hidden = Main::divide;
        try { hidden.applyAsInt(0); } catch (ArithmeticException e) { e.printStackTrace(System.out); }
        try { Integer.parseInt("x"); } catch (NumberFormatException e) { System.out.println(e.getStackTrace()[0].getModuleName()); }
        System.out.println(Thread.currentThread().getStackTrace()[1]);
        System.out.println(walk());
    }
}
