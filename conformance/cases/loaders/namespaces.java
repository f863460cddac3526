// §5.3: a class is its name and its defining loader. Each copy has its own statics and its own run-time package.
import java.io.*;
import java.util.*;

class Main {
    static class Isolating extends ClassLoader {
        final Set<String> own;
        Isolating(String... own) { super(Main.class.getClassLoader()); this.own = Set.of(own); }

        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name)) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static class Counter implements Runnable { static int runs; public void run() { System.out.println(++runs); } }
    public static class Shared { static void packagePrivate() {} public static void accept(Counter counter) {} }
    public static class Intruder implements Runnable { public void run() { Shared.packagePrivate(); } }
    public static class Smuggler implements Runnable { public void run() { Shared.accept(new Counter()); } }

    static Runnable make(ClassLoader loader, String name) throws Exception {
        return (Runnable) loader.loadClass(name).getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new Isolating("Main$Counter", "Main$Intruder", "Main$Smuggler");
        Runnable copy = make(loader, "Main$Counter");
        new Counter().run();
        new Counter().run();
        copy.run();
        System.out.println(copy instanceof Counter);
        System.out.println(Class.forName("[[LMain$Counter;", false, loader).getClassLoader() == loader);
        for (String name : List.of("Main$Intruder", "Main$Smuggler")) {
            try { make(loader, name).run(); } catch (LinkageError e) { System.out.println(e.getClass().getName()); }
        }
    }
}
