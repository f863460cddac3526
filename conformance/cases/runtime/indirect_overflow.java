// options: -Xmx32m
// §2.5.2, §2.5.3: running out of stack or heap through reflection, handles, loaders and initializers can be caught.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

class Main {
    public static class Endless { static { ((Runnable) Endless.class.getClassLoader()).run(); } }
    static class Greedy { static long[] all = new long[1 << 26]; }

    static byte[] bytes;
    static MethodHandle handle;

    /** Each initialization of Endless starts another, in a new loader. */
    static class Chain extends ClassLoader implements Runnable {
        Chain() { super(null); }
        protected Class<?> findClass(String name) { return defineClass(name, bytes, 0, bytes.length); }
        public void run() { try { Class.forName("Main$Endless", true, new Chain()); } catch (ClassNotFoundException e) { throw new Error(e); } }
    }

    static Object reflect() throws Exception {
        try { return Main.class.getDeclaredMethod("reflect").invoke(null); } catch (InvocationTargetException e) { throw (Error) e.getCause(); }
    }

    static void invoke() throws Throwable { handle.invokeExact(); }

    static void attempt(Callable<?> action) {
        try { action.call(); } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            System.out.println(thrown.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        bytes = Main.class.getResourceAsStream("Main$Endless.class").readAllBytes();
        handle = MethodHandles.lookup().findStatic(Main.class, "invoke", MethodType.methodType(void.class));
        // No class of the library may have to be initialized at the bottom of the stack.
        new InvocationTargetException(null);
        attempt(Main::reflect);
        attempt(() -> { try { invoke(); return null; } catch (Throwable e) { throw new Exception(e); } });
        attempt(() -> Class.forName("Absent", false, new ClassLoader(null) {
            int count;
            public Class<?> loadClass(String name) throws ClassNotFoundException { return Class.forName("A".concat(Integer.toString(count++)), false, this); }
        }));
        attempt(() -> { new Chain().run(); return null; });
        attempt(() -> Greedy.all);
        attempt(() -> Array.newInstance(long.class, 1 << 13, 1 << 13));
        attempt(() -> ArrayList.class.getConstructor(int.class).newInstance(1 << 27));
    }
}
