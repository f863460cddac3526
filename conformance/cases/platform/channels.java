// File channels, mapped and direct buffers, locks and pipes.
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import static java.nio.file.StandardOpenOption.*;

class Main {
    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    public static void main(String[] args) throws Exception {
        Path path = Files.createTempFile("case", null), other = Files.createTempFile("case", null);
        try (FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE); FileChannel copy = FileChannel.open(other, WRITE)) {
            System.out.println(file.write(new ByteBuffer[] { bytes("scatter "), bytes("gather") }) + " " + file.position() + " " + file.size());
            ByteBuffer[] parts = { ByteBuffer.allocateDirect(4), ByteBuffer.allocate(40) };
            System.out.println(file.position(0).read(parts) + " " + parts[0].flip().getInt() + " " + parts[1].position() + " " + file.read(parts[1]));
            System.out.println(file.write(bytes("S"), 0) + " " + file.read(parts[1].clear(), 100));

            MappedByteBuffer shared = file.map(FileChannel.MapMode.READ_WRITE, 8, 6).load();
            shared.put(0, (byte) 'G');
            shared.force();
            file.map(FileChannel.MapMode.PRIVATE, 0, 4).put(0, (byte) '?');
            System.out.println(file.transferTo(0, 100, copy) + " " + Files.readString(other));
            try { file.map(FileChannel.MapMode.READ_ONLY, 0, 4).put((byte) 0); } catch (ReadOnlyBufferException e) { System.out.println(e); }
            System.out.println(file.map(FileChannel.MapMode.READ_WRITE, 10_000, 8).order(ByteOrder.LITTLE_ENDIAN).putLong(5).getLong(0) + " " + file.size());

            try (FileLock lock = file.lock()) {
                try { file.tryLock(); } catch (OverlappingFileLockException e) { System.out.println(e + " " + lock.isValid()); }
            }
            System.out.println(file.truncate(3).size());
        }
        System.out.println(Files.exists(path) + " " + Files.deleteIfExists(other));

        // More than a pipe holds, so that each end must wait for the other.
        Pipe pipe = Pipe.open();
        Thread writer = new Thread(() -> {
            try (var sink = pipe.sink()) { System.out.println(sink.write(ByteBuffer.allocate(1 << 20))); } catch (Exception e) { throw new Error(e); }
        });
        writer.start();
        long total = 0;
        ByteBuffer buffer = ByteBuffer.allocateDirect(50_000);
        for (int count; (count = pipe.source().read(buffer.clear())) >= 0;) total += count;
        writer.join();
        System.out.println(total);

        Pipe silent = Pipe.open();
        Thread main = Thread.currentThread();
        new Thread(() -> { java.util.concurrent.locks.LockSupport.parkNanos(50_000_000); main.interrupt(); }).start();
        try { silent.source().read(buffer.clear()); } catch (ClosedByInterruptException e) { System.out.println(e); }
    }
}
