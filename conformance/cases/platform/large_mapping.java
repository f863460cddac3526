// release: 25
// A mapping of a sparse file is addressed past 64 GiB, and no other segment is affected.
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

class Main {
    public static void main(String[] args) throws Exception {
        long offset = (64L << 30) + 8;
        try (var arena = Arena.ofConfined(); var file = FileChannel.open(Files.createTempFile("sparse", null), READ, WRITE, DELETE_ON_CLOSE)) {
            MemorySegment mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, 65L << 30, arena);
            MemorySegment[] others = new MemorySegment[8];
            java.util.Arrays.setAll(others, index -> arena.allocate(64));
            mapping.set(ValueLayout.JAVA_LONG, offset, 0x1122334455667788L);
            for (MemorySegment other : others) System.out.println(other.get(ValueLayout.JAVA_LONG, 8));
            ByteBuffer bytes = ByteBuffer.allocate(8).order(ByteOrder.nativeOrder());
            file.read(bytes, offset);
            System.out.println(Long.toHexString(bytes.getLong(0)));
        }
    }
}
