import java.io.*;
import java.lang.invoke.*;
import java.net.*;
import java.util.*;

/** Loads and links each mutant in a loader of its own, and prints a line for each. Nothing is initialized. */
public class Main {
    static URLClassLoader corpus;
    static final Map<String, byte[]> files = new HashMap<>();

    /** Defines the mutant in place of its namesake, and every other class of the corpus afresh. */
    static class Loader extends ClassLoader {
        final String mutantName;
        final byte[] mutant;

        Loader(String mutantName, byte[] mutant) {
            super(getPlatformClassLoader());
            this.mutantName = mutantName;
            this.mutant = mutant;
        }

        Class<?> defineMutant() {
            return defineClass(null, mutant, 0, mutant.length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = name.equals(mutantName) ? mutant : files.computeIfAbsent(name, Main::read);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static byte[] read(String name) {
        URL url = corpus.findResource(name.replace('.', '/') + ".class");
        try (InputStream in = url == null ? null : url.openStream()) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** HotSpot links a class before it looks for a member in it, and gives a failure as the cause. */
    static void link(Class<?> c) throws Throwable {
        try {
            MethodHandles.privateLookupIn(c, MethodHandles.lookup()).findStaticGetter(c, "no such field", int.class);
        } catch (NoSuchFieldException linked) {
            return;
        } catch (IllegalAccessException e) {
            throw e.getCause() == null ? e : e.getCause();
        }
    }

    public static void main(String[] args) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(Main.class.getResourceAsStream("batch.class")));
        var jars = new URL[in.readInt()];
        for (int i = 0; i < jars.length; i++) {
            jars[i] = new File(text(in)).toURI().toURL();
        }
        corpus = new URLClassLoader(jars, null);
        for (int left = in.readInt(); left > 0; left--) {
            var loader = new Loader(text(in), in.readNBytes(in.readInt()));
            String outcome = "linked";
            try {
                link(loader.defineMutant());
            } catch (Throwable e) {
                outcome = (e.getClass().getName() + " " + e.getMessage()).replaceAll("[^!-~]+", " ");
            }
            System.out.println(outcome.substring(0, Math.min(outcome.length(), 400)));
        }
    }

    static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), "UTF-8");
    }
}
