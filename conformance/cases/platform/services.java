// What the library takes from its host and its own data files: randomness, character sets, time zones and native libraries.
import java.nio.charset.Charset;
import java.security.*;
import java.time.*;
import java.util.*;

class Main {
    public static void main(String[] args) throws Exception {
        SecureRandom random = new SecureRandom();
        System.out.println(random.nextLong() != random.nextLong() && !UUID.randomUUID().equals(UUID.randomUUID()));
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest("abc".getBytes())));
        for (String name : List.of("UTF-16", "windows-1252", "Shift_JIS")) System.out.println(Arrays.toString("\u00e9\u3042".getBytes(Charset.forName(name))));
        System.out.println(Instant.parse("2024-03-31T01:30:00Z").atZone(ZoneId.of("Europe/Paris")));
        System.out.println(Duration.between(Instant.ofEpochMilli(System.currentTimeMillis()), ZonedDateTime.now().toInstant()).toMinutes());
        System.out.println(System.inheritedChannel());
        try { System.loadLibrary("absent"); } catch (UnsatisfiedLinkError e) { System.out.println(e.getClass() + " " + System.mapLibraryName("absent")); }
    }
}
