import java.io.ByteArrayOutputStream;
import java.util.*;
import java.util.zip.*;

class Compression extends Report {
    static byte[] createText() {
        var text = new StringBuilder();
        for (int id = 0; text.length() < 1_000_000; id++) text.append("{\"id\":").append(id).append(",\"state\":\"active\",\"owner\":\"nobody in particular\"}\n");
        return text.toString().getBytes();
    }

    static String describeStream(Deflater deflater, byte[] compressed) throws Exception {
        var inflater = new Inflater();
        inflater.setInput(compressed);
        int size = inflater.inflate(new byte[2_000_000]);
        var checksum = new CRC32();
        checksum.update(compressed);
        return compressed.length + " bytes with CRC " + checksum.getValue() + " inflate to " + size + ", finished " + deflater.finished()
            + ", needs input " + deflater.needsInput() + ", adler " + deflater.getAdler() + " " + inflater.getAdler();
    }

    static byte[] deflateUntilZero(Deflater deflater) {
        var output = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        for (int count; (count = deflater.deflate(buffer)) > 0;) output.write(buffer, 0, count);
        return output.toByteArray();
    }

    static void deflateIdioms() throws Exception {
        byte[] text = createText(), output = new byte[200_000];
        var deflater = new Deflater();
        deflater.setInput(text);
        deflater.finish();
        System.out.println("one call: " + describeStream(deflater, Arrays.copyOf(output, deflater.deflate(output))));

        deflater.reset();
        deflater.setInput(text);
        deflater.finish();
        System.out.println("until zero: " + describeStream(deflater, deflateUntilZero(deflater)));

        deflater.reset();
        deflater.setInput(text);
        var flushed = new ByteArrayOutputStream();
        int count;
        do flushed.write(output, 0, count = deflater.deflate(output, 0, 8192, Deflater.SYNC_FLUSH)); while (count == 8192);
        System.out.println("sync flush: " + describeStream(deflater, flushed.toByteArray()));

        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        int compressBound = noise.length + (noise.length >> 12) + (noise.length >> 14) + 13;
        for (int level = 1; level <= 9; level += 4) {
            deflater = new Deflater(level);
            deflater.setInput(noise);
            deflater.finish();
            System.out.println("bound: " + describeStream(deflater, Arrays.copyOf(output, deflater.deflate(output, 0, compressBound))));
        }
    }

    static void changeParameters() throws Exception {
        byte[] text = createText(), output = new byte[2_000_000];
        var deflater = new Deflater();
        int size = 0, start = 0;
        for (int[] parameters : new int[][] {{1, Deflater.HUFFMAN_ONLY}, {9, Deflater.FILTERED}, {6, Deflater.DEFAULT_STRATEGY}}) {
            deflater.setLevel(parameters[0]);
            deflater.setStrategy(parameters[1]);
            deflater.setInput(text, start, 100_000);
            start += 100_000;
            while (!deflater.needsInput()) size += deflater.deflate(output, size, output.length - size);
        }
        deflater.finish();
        size += deflater.deflate(output, size, output.length - size);
        System.out.println(describeStream(deflater, Arrays.copyOf(output, size)));
    }

    static void useDictionaries() throws Exception {
        byte[] dictionary = "nobody in particular".getBytes(), output = new byte[100];
        for (boolean isRaw : new boolean[] {false, true}) {
            var deflater = new Deflater(6, isRaw);
            deflater.setDictionary(dictionary);
            deflater.setInput(dictionary);
            deflater.finish();
            byte[] compressed = deflateUntilZero(deflater);
            System.out.println(Arrays.toString(compressed) + " " + deflater.getAdler());
            var inflater = new Inflater(isRaw);
            inflater.setInput(compressed);
            printResult("without dictionary", () -> inflater.inflate(output) + " " + inflater.needsDictionary());
            printOutcome("wrong dictionary", () -> inflater.setDictionary(new byte[3]));
            System.out.println(inflater.getAdler() + " " + inflater.getRemaining());
            printResult("right dictionary", () -> {
                inflater.setDictionary(dictionary);
                return inflater.inflate(output) + " " + inflater.finished() + " " + inflater.getAdler();
            });
        }
        printOutcome("level 10", () -> new Deflater(10));
    }

    /** Deflater state is outside the heap, so this ends at the limit on the process's data. */
    static void exhaustMemory() {
        var deflaters = new ArrayList<Deflater>();
        try {
            while (true) deflaters.add(new Deflater());
        } catch (OutOfMemoryError expected) {
            for (var deflater : deflaters) deflater.end();
            System.out.println("out of memory");
        }
    }
}
