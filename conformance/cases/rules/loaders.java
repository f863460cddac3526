// §5.3.1, §5.3.2, §5.3.4, §5.3.5: the rules that only a user-defined loader can break.
import java.io.*;
import java.util.*;

class Main {
    public static class Shared {}
    public static class Callee { public static void take(Shared shared) {} }
    public static class Caller { public Caller() { Callee.take(null); } }
    public interface Face { void take(Shared shared); }
    public static class Overrider implements Face { public void take(Shared shared) {} }

    /** Defines the classes that it is told to, and leaves the rest to its parent. */
    static class Own extends ClassLoader {
        final List<String> own;

        Own(ClassLoader parent, String... own) { super(parent); this.own = List.of(own); }

        Class<?> define(String name) {
            try (InputStream in = Main.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) { throw new Error(e); }
        }

        public Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : own.contains(name) ? define(name) : super.loadClass(name, resolve);
        }

        Object make(String name) throws Exception { return Class.forName(name, true, this).getConstructor().newInstance(); }
    }

    static void attempt(String what, java.util.concurrent.Callable<?> action) {
        String result = "fine";
        try { action.call(); } catch (Throwable e) { result = (e instanceof java.lang.reflect.InvocationTargetException ? e.getCause() : e).getClass().getName(); }
        System.out.println(what.concat(": ").concat(result));
    }

    public static void main(String[] args) throws Exception {
        String shared = "Main$Shared", callee = "Main$Callee", caller = "Main$Caller";
        attempt("bootstrap", () -> Class.forName(shared, false, null));
        attempt("wrong result", () -> new Own(null, caller) {
            public Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException { return name.equals(callee) ? String.class : super.loadClass(name, resolve); }
        }.make(caller));
        attempt("duplicate", () -> { Own loader = new Own(null); return List.of(loader.define(shared), loader.define(shared)); });

        Own parent = new Own(null, shared, callee, "Main$Face");
        parent.make(shared);
        attempt("agreeing", () -> { Own child = new Own(parent, caller); return List.of(child.make(shared), child.make(caller)); });
        attempt("violated when imposed", () -> { Own child = new Own(parent, caller, shared); return List.of(child.make(shared), child.make(caller)); });
        attempt("violated by loading", () -> { Own child = new Own(parent, caller, shared); return List.of(child.make(caller), child.make(shared)); });
        attempt("violated by overriding", () -> { Own child = new Own(parent, "Main$Overrider", shared); return List.of(child.make(shared), child.make("Main$Overrider")); });
    }
}
