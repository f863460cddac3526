import java.io.*;
import java.nio.*;
import java.security.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Checksums, compression, digests, ciphers and buffers. */
class Bytes {
    /** Returns {@code length} compressible bytes. */
    static byte[] createData(int length) {
        Random random = new Random(1);
        byte[] data = new byte[length];
        for (int i = 0; i < length; i++) data[i] = (byte) (i > 40 && i % 16 > 3 ? data[i - 32] : 'a' + random.nextInt(20));
        return data;
    }

    static long updateWithArray(Checksum checksum, int count) {
        byte[] data = createData(1 << 14);
        for (int i = 0; i < count; i++) checksum.update(data, i & 7, data.length - 8);
        return checksum.getValue();
    }

    static long computeDigests(String algorithm, int count) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        byte[] data = createData(1 << 12);
        for (int i = 0; i < count; i++) digest.update(data);
        return Arrays.hashCode(digest.digest());
    }

    @Library.Iterations(200_000)
    static long computeCrc32(int count) throws Throwable {
        return updateWithArray(new CRC32(), count);
    }

    @Library.Iterations(50_000)
    static long computeCrc32c(int count) throws Throwable {
        return updateWithArray(new CRC32C(), count);
    }

    @Library.Iterations(40_000)
    static long computeAdler32(int count) throws Throwable {
        return updateWithArray(new Adler32(), count);
    }

    @Library.Iterations(1_000_000)
    static long checksumSingleBytes(int count) throws Throwable {
        Checksum[] checksums = {new CRC32(), new CRC32C(), new Adler32()};
        long sum = 0;
        for (int i = 0; i < count; i++) {
            for (Checksum checksum : checksums) checksum.update(i);
            sum += checksums[i % 3].getValue();
        }
        return sum;
    }

    @Library.Iterations(20_000)
    static long checksumDirectBuffers(int count) throws Throwable {
        Checksum[] checksums = {new CRC32(), new CRC32C(), new Adler32()};
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 14).put(createData(1 << 14));
        long sum = 0;
        for (int i = 0; i < count; i++) {
            for (Checksum checksum : checksums) checksum.update(buffer.clear());
            sum += checksums[i % 3].getValue();
        }
        return sum;
    }

    @Library.Iterations(200)
    static long compressGzip(int count) throws Throwable {
        byte[] data = createData(1 << 16);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            ByteArrayOutputStream compressed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(compressed)) {
                out.write(data);
            }
            sum += new GZIPInputStream(new ByteArrayInputStream(compressed.toByteArray())).readAllBytes().length;
        }
        return sum;
    }

    @Library.Iterations(3_000)
    static long writeZipEntries(int count) throws Throwable {
        byte[] data = createData(300);
        ZipOutputStream out = new ZipOutputStream(OutputStream.nullOutputStream());
        long sum = 0;
        for (int i = 0; i < count; i++) {
            out.putNextEntry(new ZipEntry("entry" + i));
            out.write(data);
            sum += data.length;
        }
        out.close();
        return sum;
    }

    @Library.Iterations(200)
    static long computeSha256(int count) throws Throwable {
        return computeDigests("SHA-256", count);
    }

    @Library.Iterations(500)
    static long computeMd5(int count) throws Throwable {
        return computeDigests("MD5", count);
    }

    @Library.Iterations(100)
    static long encryptAes(int count) throws Throwable {
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(createData(16), "AES"), new IvParameterSpec(new byte[16]));
        byte[] data = createData(1 << 12);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cipher.doFinal(data)[i % data.length];
        }
        return sum;
    }

    @Library.Iterations(1_000)
    static long encodeBase64(int count) throws Throwable {
        byte[] data = createData(1 << 12);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Base64.getDecoder().decode(Base64.getEncoder().encode(data))[i % data.length];
        }
        return sum;
    }

    @Library.Iterations(300_000)
    static long accessHeapBuffer(int count) throws Throwable {
        ByteBuffer buffer = ByteBuffer.allocate(2048);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += buffer.putLong(i & 1023, i).getInt(i & 511);
        }
        return sum;
    }

    @Library.Iterations(300_000)
    static long accessDirectBuffer(int count) throws Throwable {
        ByteBuffer buffer = ByteBuffer.allocateDirect(2048);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += buffer.putDouble(i & 1023, i).getInt(i & 511);
        }
        return sum;
    }

    @Library.Iterations(50_000)
    static long copyDirectBuffers(int count) throws Throwable {
        byte[] data = createData(1 << 16);
        ByteBuffer buffer = ByteBuffer.allocateDirect(data.length);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            buffer.clear().put(data).flip().get(data);
            sum += data[i % data.length];
        }
        return sum;
    }

    @Library.Iterations(20_000)
    static long swapByteOrder(int count) throws Throwable {
        int[] values = new int[1 << 12];
        IntBuffer buffer = ByteBuffer.allocateDirect(4 * values.length).asIntBuffer();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            values[i % values.length] = i;
            buffer.clear().put(values).flip().get(values);
            sum += values[i / 2 % values.length];
        }
        return sum;
    }
}
