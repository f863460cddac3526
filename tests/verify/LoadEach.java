import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads, links and initializes classes, each in a loader of its own, and prints "ok" or the error for each. The
 * argument is a file that lists a folder and a class's path in it on alternate lines.
 */
public class LoadEach extends ClassLoader {
    private final Path folder;

    LoadEach(Path folder) {
        super(getPlatformClassLoader());
        this.folder = folder;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] bytes = Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class"));
            return defineClass(null, bytes, 0, bytes.length);
        } catch (IOException absent) {
            throw new ClassNotFoundException(name);
        }
    }

    public static void main(String[] args) throws Exception {
        var lines = Files.readAllLines(Path.of(args[0])).iterator();
        while (lines.hasNext()) {
            var loader = new LoadEach(Path.of(lines.next()));
            try {
                Class.forName(loader.findClass(lines.next()).getName(), true, loader);
                System.out.println("ok");
            } catch (LinkageError error) {
                System.out.println(error.toString().lines().findFirst().orElseThrow());
            }
        }
    }
}
