import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Runs the workload named {@code Class.method} and prints its result. With no argument, lists the workloads. */
public class Library {
    /** Marks a workload: a static method that takes an iteration count and returns a checksum. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Iterations {
        int value();
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            for (Class<?> group : List.of(Bytes.class, Numbers.class, Text.class, Containers.class, Concurrency.class,
                    Introspection.class, Memory.class, InputOutput.class)) {
                Arrays.stream(group.getDeclaredMethods()).filter(method -> method.isAnnotationPresent(Iterations.class))
                        .map(method -> group.getName() + "." + method.getName()).sorted().forEach(System.out::println);
            }
            return;
        }
        int dotIndex = args[0].indexOf('.');
        Method workload = Class.forName(args[0].substring(0, dotIndex))
                .getDeclaredMethod(args[0].substring(dotIndex + 1), int.class);
        System.out.println(workload.invoke(null, workload.getAnnotation(Iterations.class).value()));
    }
}
