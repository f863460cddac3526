// java.util.zip. The compressed bytes are compared in tests/run/contracts.
import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

class Main {
    public static void main(String[] args) throws Exception {
        byte[] data = new byte[300_000];
        new Random(1).nextBytes(data);
        Arrays.fill(data, 1000, 200_000, (byte) 7);
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(5);
            sum.update(data, 3, 1000);
            sum.update(ByteBuffer.allocateDirect(100).put(data, 0, 100).position(10));
            System.out.println(sum.getValue());
        }

        var packed = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(packed)) {
            for (int level : new int[] { 0, 1, 9 }) {
                zip.setLevel(level);
                zip.putNextEntry(new ZipEntry("level " + level));
                zip.write(data);
            }
        }
        try (var zip = new ZipInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null;) {
                System.out.println(entry + " " + Arrays.equals(zip.readAllBytes(), data) + " " + (entry.getCompressedSize() < data.length));
            }
        }

        // A dictionary, a change of level in the middle, and direct buffers.
        Deflater deflater = new Deflater();
        deflater.setDictionary(data, 0, 100);
        ByteBuffer compressed = ByteBuffer.allocateDirect(400_000), restored = ByteBuffer.allocateDirect(data.length + 1);
        deflater.setInput(data, 0, 100_000);
        while (!deflater.needsInput()) deflater.deflate(compressed);
        deflater.setLevel(1);
        deflater.setInput(data, 100_000, 200_000);
        deflater.finish();
        while (!deflater.finished()) deflater.deflate(compressed);
        Inflater inflater = new Inflater();
        inflater.setInput(compressed.flip());
        System.out.println(inflater.inflate(restored) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        inflater.setDictionary(data, 0, 100);
        while (!inflater.finished()) inflater.inflate(restored);
        System.out.println(restored.flip().equals(ByteBuffer.wrap(data)) + " " + inflater.getAdler() + " " + deflater.getAdler());

        inflater.reset();
        inflater.setInput(new byte[] { 1, 2, 3 });
        try { inflater.inflate(data); } catch (DataFormatException e) { System.out.println(e); }
    }
}
