// §5.3.5, §5.3.6, §5.4.4: access between the modules of a layer.
import java.lang.module.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

class Main {
    // These are defined again as ones/User, twos/Used and so on, each package in a module of its own.
    public static class Used {}
    public static class User { public User() { new Used(); } }
    public static sealed class Shut permits Heir {}
    public static final class Heir extends Shut {}

    static class Renaming extends ClassLoader {
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
                String text = new String(Main.class.getResourceAsStream("Main$" + name.substring(5) + ".class").readAllBytes(), StandardCharsets.ISO_8859_1);
                for (String moved : List.of("ones/User", "ones/Heir", "twos/Used", "twos/Shut")) text = text.replace("Main$" + moved.substring(5), moved);
                return defineClass(name, text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
            } catch (java.io.IOException e) { throw new ClassNotFoundException(name); }
        }
    }

    static void attempt(String name, boolean reads, boolean exports) throws Exception {
        Map<String, ModuleReference> modules = new HashMap<>();
        for (String module : List.of("ones", "twos")) {
            modules.put(module, new ModuleReference(ModuleDescriptor.newModule(module).packages(Set.of(module)).build(), null) {
                public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        }
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(modules.get(name)); }
            public Set<ModuleReference> findAll() { return new HashSet<>(modules.values()); }
        };
        ClassLoader loader = new Renaming();
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), modules.keySet());
        ModuleLayer.Controller layer = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), module -> loader);
        Module ones = layer.layer().findModule("ones").get(), twos = layer.layer().findModule("twos").get();
        layer.addExports(ones, "ones", Main.class.getModule());
        if (reads) layer.addReads(ones, twos);
        if (exports) layer.addExports(twos, "twos", ones);
        Object result;
        try {
            result = loader.loadClass(name).getConstructor().newInstance().getClass().getModule();
        } catch (java.lang.reflect.InvocationTargetException e) { result = e.getCause().getClass(); } catch (LinkageError e) { result = e.getClass(); }
        System.out.println(result);
    }

    public static void main(String[] args) throws Exception {
        attempt("ones.User", true, true);
        attempt("ones.User", false, true);
        attempt("ones.User", true, false);
        attempt("ones.Heir", true, true);
    }
}
