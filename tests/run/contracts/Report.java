import java.util.Arrays;
import java.util.concurrent.Callable;

/** Prints what an operation returns or throws. */
class Report {
    interface Action {
        void run() throws Exception;
    }

    static void printResult(String label, Callable<?> operation) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {operation.call()}));
        } catch (Throwable thrown) {
            System.out.println(label + ": " + thrown + (thrown.getCause() == null ? "" : " from " + thrown.getCause().getClass()));
        }
    }

    static void printOutcome(String label, Action action) {
        printResult(label, () -> {
            action.run();
            return "completed";
        });
    }

    /** As printOutcome, without the message of an exception. */
    static void printExceptionClass(String label, Action action) {
        try {
            action.run();
            System.out.println(label + ": completed");
        } catch (Throwable thrown) {
            System.out.println(label + ": " + thrown.getClass());
        }
    }

    /** Invokes the static method args[1] of the class args[0]. */
    public static void main(String[] args) throws Throwable {
        try {
            Class.forName(args[0]).getDeclaredMethod(args[1]).invoke(null);
        } catch (java.lang.reflect.InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }
}
