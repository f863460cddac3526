import static java.nio.file.StandardOpenOption.*;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

class FileAccess extends Report {
    static void closeFiles() {
        printOutcome("stream", () -> new FileOutputStream("closed").close());
        printOutcome("random access", () -> new RandomAccessFile("closed", "rw").close());
        printOutcome("channel", () -> Files.writeString(Path.of("closed"), "x"));
        printOutcome("copy", () -> Files.copy(Files.writeString(Path.of("source"), "x"), Path.of("closed"), StandardCopyOption.REPLACE_EXISTING));
    }

    static void seedSecureRandom() {
        printOutcome("seed", () -> new java.security.SecureRandom().setSeed(new byte[] {7}));
    }

    static void useWrongDirection() {
        printOutcome("write to input", () -> new FileOutputStream(FileDescriptor.in).write(1));
        printOutcome("read from output", () -> new FileInputStream(FileDescriptor.out).read());
    }

    static void exceedSizeLimit() {
        printOutcome("write", () -> Files.write(Path.of("large"), new byte[4 << 20]));
    }

    /** The reader of standard output creates the file when it sees end of file. */
    static void closeStandardOutput() throws Exception {
        System.out.println("last line");
        System.out.close();
        while (!new File("end-of-file").exists()) Thread.sleep(10);
    }

    static void useDirectIo() throws Exception {
        int blockSize = (int) Files.getFileStore(Path.of(".")).getBlockSize();
        ByteBuffer[] buffers = new ByteBuffer[2];
        Arrays.setAll(buffers, index -> ByteBuffer.allocateDirect(2 * blockSize - 1).alignedSlice(blockSize).put(5, (byte) (index + 1)));
        printOutcome("direct", () -> {
            try (var channel = FileChannel.open(Path.of("direct"), CREATE, READ, WRITE, ExtendedOpenOption.DIRECT)) {
                System.out.println(channel.write(buffers) + " " + channel.write(ByteBuffer.allocate(blockSize)));
                for (var buffer : buffers) buffer.clear();
                System.out.println(channel.position(blockSize).read(buffers) + " " + buffers[0].get(5) + " " + buffers[1].get(5));
            }
        });
    }

    /** The buffers are larger than the heap. */
    static void scatterAndGather() throws Exception {
        ByteBuffer[] buffers = {ByteBuffer.allocateDirect(12 << 20), ByteBuffer.allocateDirect(0), ByteBuffer.allocateDirect(12 << 20).put(7, (byte) 9)};
        try (var channel = FileChannel.open(Path.of("gathered"), CREATE, READ, WRITE)) {
            System.out.println(channel.write(buffers));
            for (var buffer : buffers) buffer.clear();
            System.out.println(channel.position(1).read(buffers) + " " + buffers[2].get(6));
        }
    }

    /** HotSpot may deliver the error some instructions after the access. */
    static void reportFault(String label, Action access) {
        printExceptionClass(label, () -> {
            access.run();
            Thread.sleep(1);
        });
    }

    static void truncateMapping() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        try (var file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer mapping = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            mapping.put(10, (byte) 1);
            file.setLength(100);
            reportFault("read", () -> mapping.getLong(500_000));
            reportFault("write", () -> mapping.put(500_000, (byte) 2));
            reportFault("bulk read", () -> mapping.get(0, new byte[1 << 20]));
            printOutcome("force", mapping::force);
            printOutcome("system call", () -> FileChannel.open(Path.of("copy"), CREATE, WRITE).write(mapping.slice(500_000, 10)));
            file.setLength(1 << 20);
            mapping.put(500_000, (byte) 3);
            file.seek(500_000);
            System.out.println(mapping.get(10) + " " + file.read());
        }
    }

    static void fillMappedDevice() throws Exception {
        try (var channel = FileChannel.open(Path.of("small/sparse"), CREATE, READ, WRITE)) {
            MappedByteBuffer mapping = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4 << 20);
            reportFault("bulk write", () -> mapping.put(new byte[4 << 20]));
        }
    }

    static void copyOverlappingMemory() {
        byte[] bytes = new byte[300_000];
        new Random(1).nextBytes(bytes);
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length).put(0, bytes);
        buffer.put(3, buffer, 0, 200_000).put(0, buffer, 70_001, 200_000).get(0, bytes);
        System.out.println(Arrays.hashCode(bytes));
    }

    static void resolveNames() throws Exception {
        Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        String directory = new File("").getCanonicalPath();
        for (String name : List.of("loop", "loop/child", "absent/../loop", "x".repeat(300) + "/child", "x/".repeat(3000))) {
            printResult("canonical", () -> new File(name).getCanonicalPath().replace(directory, ""));
        }
        new FileOutputStream("lone\ud800").close();
        System.out.println(new File("lone?").exists());
    }

    static void encodeNames() throws Exception {
        new FileOutputStream("\u00e9").close();
        System.out.println(System.getProperty("sun.jnu.encoding") + " " + Files.exists(Path.of("\u00e9")) + " " + List.of(new File(".").list()).contains("\u00e9"));
    }

    static void readAttributes() throws Exception {
        Path file = Files.writeString(Path.of("file"), "x");
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_123));
        var attributes = Files.readAttributes(file, BasicFileAttributes.class);
        System.out.println(attributes.lastModifiedTime() + " " + attributes.creationTime().equals(attributes.lastModifiedTime()));

        var view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
        printOutcome("write attribute", () -> Files.setAttribute(file, "user:name", new byte[] {1, 2, 3}));
        printResult("attribute size", () -> view.size("name"));
        printResult("attribute value", () -> Files.getAttribute(file, "user:name"));

        Path directory = Files.createDirectory(Path.of("unsearchable"));
        Files.createFile(directory.resolve("entry"));
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("r--------"));
        printResult("list", () -> Files.list(directory).toList());
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
    }

    static void findLargeGroup() {
        printResult("group", () -> FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByGroupName("large"));
    }
}
