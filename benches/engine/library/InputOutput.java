import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;

/** Files, pipes, loopback sockets and processes. */
class InputOutput {
    static File createFile(int length) throws IOException {
        File file = File.createTempFile("workload", null);
        file.deleteOnExit();
        Files.write(file.toPath(), new byte[length]);
        return file;
    }

    @Library.Iterations(200_000)
    static long writeSingleBytes(int count) throws Throwable {
        OutputStream out = new FileOutputStream(createFile(0));
        long sum = 0;
        for (int i = 0; i < count; i++) {
            out.write(i);
            sum++;
        }
        return sum;
    }

    @Library.Iterations(2_000)
    static long readBlocks(int count) throws Throwable {
        File file = createFile(1 << 20);
        byte[] block = new byte[1 << 16];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try (InputStream in = new FileInputStream(file)) {
                for (int length; (length = in.read(block)) > 0; ) sum += length;
            }
        }
        return sum;
    }

    @Library.Iterations(10_000)
    static long readWholeFiles(int count) throws Throwable {
        Path path = createFile(1 << 14).toPath();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Files.readAllBytes(path).length;
        }
        return sum;
    }

    @Library.Iterations(200_000)
    static long seekAndRead(int count) throws Throwable {
        RandomAccessFile file = new RandomAccessFile(createFile(1 << 16), "r");
        byte[] block = new byte[64];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            file.seek(i * 31 % 60_000);
            sum += file.read(block);
        }
        return sum;
    }

    @Library.Iterations(30_000)
    static long readAttributes(int count) throws Throwable {
        File file = createFile(10);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Files.size(file.toPath()) + file.length() + (file.isDirectory() ? 1 : 0);
        }
        return sum;
    }

    @Library.Iterations(1_000)
    static long listDirectories(int count) throws Throwable {
        Path directory = Path.of(System.getProperty("java.home"), "lib");
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try (var paths = Files.list(directory)) {
                sum += Long.signum(paths.count() + directory.toFile().list().length);
            }
        }
        return sum;
    }

    @Library.Iterations(30_000)
    static long printLines(int count) throws Throwable {
        PrintStream out = new PrintStream(createFile(0));
        long sum = 0;
        for (int i = 0; i < count; i++) {
            out.println(i);
            sum++;
        }
        return sum;
    }

    @Library.Iterations(10_000)
    static long echoOverSocket(int count) throws Throwable {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort()), peer = server.accept();
        byte[] block = new byte[512];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            client.getOutputStream().write(block);
            peer.getOutputStream().write(peer.getInputStream().readNBytes(block.length));
            sum += client.getInputStream().readNBytes(block.length).length;
        }
        return sum;
    }

    @Library.Iterations(20_000)
    static long selectOnPipe(int count) throws Throwable {
        Pipe pipe = Pipe.open();
        Selector selector = Selector.open();
        pipe.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
        ByteBuffer buffer = ByteBuffer.allocate(64);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            pipe.sink().write(buffer.clear());
            sum += selector.select(key -> {}) + pipe.source().read(buffer.clear());
        }
        return sum;
    }

    @Library.Iterations(100)
    static long startProcesses(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += new ProcessBuilder("true").start().waitFor();
        }
        return sum;
    }
}
