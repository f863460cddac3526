// StackWalker, through reflection, lambdas and more frames than fit in a batch.
import java.util.*;
import static java.lang.StackWalker.Option.*;

class Main {
    static class Callee {
        static Class<?> caller() { return StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass(); }
    }

    static long depth(int more) { return more == 0 ? StackWalker.getInstance().walk(frames -> frames.count()) : depth(more - 1); }

    static void show(int unused) {
        StackWalker.getInstance(RETAIN_CLASS_REFERENCE).forEach(frame -> System.out.println(frame.getDeclaringClass() + " " + frame.getMethodName().replaceAll("\\d", "")
            + frame.getMethodType() + " " + frame.getLineNumber() + " " + frame.isNativeMethod() + " " + frame.toStackTraceElement().getFileName()));
        System.out.println(StackWalker.getInstance(SHOW_REFLECT_FRAMES).<Boolean>walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".Method"))));
        System.out.println(StackWalker.getInstance(SHOW_HIDDEN_FRAMES).<Boolean>walk(frames -> frames.anyMatch(frame -> frame.getClassName().contains("$$Lambda"))));
    }

    public static void main(String[] args) throws Exception {
        java.util.concurrent.Callable<?> call = () -> Main.class.getDeclaredMethod("show", int.class).invoke(null, 0);
        call.call();
        System.out.println(depth(1000) + " " + Callee.caller() + " " + Callee.class.getDeclaredMethod("caller").invoke(null));
    }
}
