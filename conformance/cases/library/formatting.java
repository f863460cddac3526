// String.format and the other ways in which the library turns values into text.
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.time.*;
import java.util.*;

class Main {
    public static void main(String[] args) {
        System.out.println(String.format("%5d|%-5d|%05d|%+d|%,d|%(d|%x|%#o|%X", 42, 42, -42, 42, 1234567890123L, -7, -1, 8, (byte) -2));
        System.out.println(String.format("%10s|%-10s|%.3s|%S|%c|%b|%b|%h|%%|%2$s|%<s", "right", "left", "truncate", "up", 'c', null, "", "hash"));
        for (double d : new double[] {0, -0.0, 0.125, 2.5, 1234567.891, 1e-7, 1e21, 9.9995e14, Double.NaN, Double.NEGATIVE_INFINITY}) {
            System.out.printf("%.0f %12.3f %,.2f %e %g %a%n", d, d, d, d, d, d);
        }
        System.out.printf("%,.4f %x %s%n", new BigDecimal("-98765432109876.54321"), BigInteger.TWO.pow(70), List.of(1, 'b'));
        System.out.printf("%tF %<tT %<tj%n", LocalDateTime.of(2024, 2, 29, 23, 59, 58).plusSeconds(3));
        try { String.format("%d", "text"); } catch (IllegalFormatException e) { System.out.println(e); }
        System.out.println(new DecimalFormat("#,##0.00;(#)", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(-1234.565));
        System.out.println(Duration.ofSeconds(98765) + " " + Period.between(LocalDate.of(1999, 12, 31), LocalDate.of(2024, 3, 1)) + " " + Instant.ofEpochSecond(1L << 31));
        byte[] utf8 = "gr\u00fc\u00df \u4e16\ud83d\ude00".getBytes(StandardCharsets.UTF_8);
        System.out.println(HexFormat.of().formatHex(utf8) + " " + Base64.getEncoder().encodeToString(utf8) + " " + UUID.nameUUIDFromBytes(utf8));
        System.out.println(new String(utf8, StandardCharsets.UTF_8).toUpperCase(Locale.ROOT).codePoints().boxed().toList());
    }
}
