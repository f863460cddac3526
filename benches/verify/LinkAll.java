import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;

/**
 * Loads and links every class of some jars with one loader, initializing none, and prints each one's place and outcome.
 * The arguments are "serial" or "parallel", and then the jars.
 */
public class LinkAll extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    record Place(JarFile jar, JarEntry entry) {}

    private final Map<String, Place> places = new LinkedHashMap<>();

    LinkAll(List<String> jars) throws IOException {
        super(getPlatformClassLoader());
        for (String path : jars) {
            var jar = new JarFile(new File(path), false, ZipFile.OPEN_READ, Runtime.version());
            jar.versionedStream().filter(entry -> entry.getName().endsWith(".class")).forEach(entry -> {
                String name = entry.getName().substring(0, entry.getName().length() - ".class".length());
                places.putIfAbsent(name.replace('/', '.'), new Place(jar, entry));
            });
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Place place = places.get(name);
        if (place == null) {
            throw new ClassNotFoundException(name);
        }
        try (var in = place.jar.getInputStream(place.entry)) {
            byte[] bytes = in.readNBytes((int) place.entry.getSize());
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    /** HotSpot links a class before it looks for a member in it, and gives a failure as the cause. */
    String outcome(String name) {
        try {
            Class<?> loaded = loadClass(name);
            if (loaded.getClassLoader() != this) {
                return "shadowed";
            }
            MethodHandles.privateLookupIn(loaded, MethodHandles.lookup()).findStaticGetter(loaded, "-", void.class);
            throw new AssertionError("no field is void");
        } catch (NoSuchFieldException linked) {
            return "linked";
        } catch (IllegalAccessException failure) {
            return (failure.getCause() == null ? failure : failure.getCause()).getClass().getName();
        } catch (LinkageError | ClassNotFoundException | SecurityException failure) {
            return failure.getClass().getName();
        }
    }

    String line(String name) {
        Place place = places.get(name);
        return outcome(name) + " " + place.jar.getName() + "!/" + place.entry.getRealName();
    }

    public static void main(String[] args) throws IOException {
        var loader = new LinkAll(List.of(args).subList(1, args.length));
        var names = List.copyOf(loader.places.keySet());
        var stream = args[0].equals("parallel") ? names.parallelStream() : names.stream();
        System.out.println(String.join("\n", stream.map(loader::line).toList()));
    }
}
