import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;

/** Prints the observable effect of the JVM option that each argument names. */
public class Settings {
    static volatile boolean isFinalized;

    static class Finalizable {
        @SuppressWarnings("removal")
        protected void finalize() { isFinalized = true; }
    }

    static int measureTrace(int depth) {
        return depth == 0 ? new Throwable().getStackTrace().length : measureTrace(depth - 1);
    }

    static Object query(String name) throws Exception {
        switch (name) {
            case "arguments": return ManagementFactory.getRuntimeMXBean().getInputArguments();
            case "assertions": return List.of(Settings.class.desiredAssertionStatus(), String.class.desiredAssertionStatus());
            case "boxes": return Integer.valueOf(500) == Integer.valueOf(500);
            case "heap": return Math.round(Runtime.getRuntime().maxMemory() / (double) (32 << 20)) * 32;
            case "lambda": return List.of(1, 2).stream().map(number -> "n" + number).toList();
            case "processors": return Runtime.getRuntime().availableProcessors();
            case "trace": return measureTrace(2000);
            case "collected":
                var reference = new WeakReference<>(new Object());
                System.gc();
                return reference.get() == null;
            case "finalized":
                new Finalizable();
                for (int i = 0; i < 5 && !isFinalized; i++) {
                    System.gc();
                    System.runFinalization();
                }
                return isFinalized;
            case "exhaust":
                try { return new long[1 << 26].length; } catch (OutOfMemoryError e) { return "caught"; }
            case "null":
                try { return System.getProperty("absent").length(); } catch (NullPointerException e) { return e.getMessage(); }
            case "recurse":
                // HotSpot's launcher sizes the main thread's stack itself, so the recursion has a thread of its own.
                var task = new FutureTask<>(() -> measureTrace(40_000) > 0);
                new Thread(task).start();
                try { return task.get(); } catch (ExecutionException e) { return e.getCause().getClass().getSimpleName(); }
            default: return System.getProperty(name);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) System.out.println(query(name));
    }
}
