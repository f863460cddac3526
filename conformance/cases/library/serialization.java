// An object graph through serialization, buffers and checksums.
import java.io.*;
import java.nio.*;
import java.util.*;

class Main {
    static class Account implements Serializable {
        String owner; long cents; transient String session = "open"; Account partner; List<Entry> entries = new ArrayList<>();
    }
    record Entry(String note, double amount) implements Serializable {}

    public static void main(String[] args) throws Exception {
        Account account = new Account();
        account.owner = "first"; account.cents = -5; account.partner = account;
        account.entries.add(new Entry("rent", -950.5));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(account); }
        Account copy = (Account) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(copy.owner + " " + copy.cents + " " + copy.session + " " + (copy.partner == copy) + " " + copy.entries);
        java.util.zip.CRC32 crc = new java.util.zip.CRC32();
        crc.update(bytes.toByteArray());
        System.out.println(bytes.size() + " " + crc.getValue());
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(16), ByteBuffer.allocateDirect(16))) {
            buffer.put((byte) 1).putInt(0x02030405).order(ByteOrder.LITTLE_ENDIAN).putDouble(1.5).flip();
            System.out.println(Long.toHexString(buffer.getLong()) + " " + buffer.remaining());
        }
    }
}
