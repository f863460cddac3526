// java.io and java.nio.file, in a temporary folder.
import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;

class Main {
    static Path root;

    static void show(String what, Callable<?> action) {
        Object result;
        try { result = action.call(); } catch (Exception e) { result = e; }
        System.out.println(what + ": " + String.valueOf(result).replace(root.toString(), "ROOT"));
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("case").toRealPath();
        File plain = root.resolve("plain").toFile();
        show("create", () -> plain.createNewFile() + " " + plain.createNewFile());
        try (var out = new FileOutputStream(plain)) { out.write("hello".getBytes()); out.getFD().sync(); }
        try (var out = new FileOutputStream(plain, true)) { out.write('!'); }
        var in = new FileInputStream(plain);
        show("read", () -> in.available() + " " + in.read() + " " + in.skip(2) + " " + new String(in.readAllBytes()) + " " + in.read());
        show("bounds", () -> in.read(new byte[1], 1, 1));
        in.close();
        show("closed", in::read);
        show("missing", () -> new FileInputStream(new File(plain.getParent(), "missing")));
        show("folder", () -> new FileInputStream(root.toFile()));
        try (var file = new RandomAccessFile(plain, "rw")) {
            file.seek(10);
            file.writeInt(7);
            show("grown", () -> file.length() + " " + file.getFilePointer());
            file.setLength(5);
            show("cut", () -> file.length() + " " + file.getFilePointer());
        }
        show("time", () -> plain.setLastModified(1_000_000_123L) + " " + plain.lastModified());
        show("kinds", () -> plain.isFile() + " " + plain.isDirectory() + " " + root.toFile().isDirectory());
        show("canonical", () -> new File(root + "/a/../b/./c").getCanonicalPath());

        Path deep = Files.createDirectories(root.resolve("a/b")), text = deep.resolve("text");
        Files.writeString(text, "one\ntwo\n");
        show("copy", () -> Files.readAllLines(Files.copy(text, root.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES)));
        show("copy again", () -> Files.copy(text, root.resolve("copy")));
        show("move", () -> Files.move(root.resolve("copy"), root.resolve("moved"), StandardCopyOption.ATOMIC_MOVE));
        Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("a/b/text"));
        show("link", () -> Files.readSymbolicLink(link) + " " + link.toRealPath() + " " + Files.isSameFile(link, text) + " " + Files.isSymbolicLink(link));
        show("hard link", () -> Files.getAttribute(Files.createLink(root.resolve("hard"), text), "unix:nlink"));
        Files.setPosixFilePermissions(text, PosixFilePermissions.fromString("rwxr-----"));
        show("permissions", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(text)) + " " + Files.isExecutable(text));
        show("modified", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(text, FileTime.fromMillis(86_400_500))));
        show("owner", () -> Files.getOwner(text).getName().equals(System.getProperty("user.name")));
        show("store", () -> Files.getFileStore(text).getTotalSpace() == text.toFile().getTotalSpace());
        show("not empty", () -> { Files.delete(deep); return null; });
        show("no such file", () -> Files.size(root.resolve("missing")));
        show("not a folder", () -> Files.list(text));

        try (WatchService watcher = root.getFileSystem().newWatchService()) {
            deep.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(deep.resolve("new"));
            show("watched", () -> watcher.take().pollEvents().get(0).context());
        }
        try (var all = Files.walk(root)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) show("delete " + root.relativize(path), () -> Files.deleteIfExists(path));
        }
    }
}
