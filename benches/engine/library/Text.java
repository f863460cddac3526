import java.io.*;
import java.nio.charset.*;
import java.text.*;
import java.util.*;
import java.util.regex.*;
import javax.xml.parsers.*;

/** Strings, character sets, formatting and parsing. */
class Text {
    static final String SENTENCE = "The quick brown fox, aged 12, jumps over the lazy dog at fox@example.org. ";

    @Library.Iterations(10_000)
    static long formatStrings(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += String.format(Locale.ROOT, "%5d %s %.2f %x", i, "text", i * 0.5, i).length();
        }
        return sum;
    }

    @Library.Iterations(3_000)
    static long matchPatterns(int count) throws Throwable {
        Pattern pattern = Pattern.compile("(\\w+)@(\\w+)\\.org|\\d+");
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += pattern.matcher(SENTENCE).results().count();
        }
        return sum;
    }

    @Library.Iterations(15_000)
    static long splitAndJoin(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += String.join("-", SENTENCE.split(" ")).replace("fox", "wolf").toUpperCase(Locale.ROOT).length();
        }
        return sum;
    }

    @Library.Iterations(2_000)
    static long searchStrings(int count) throws Throwable {
        String text = SENTENCE.repeat(50);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += text.indexOf("cat") + text.lastIndexOf('#') + text.compareTo(text + i);
        }
        return sum;
    }

    @Library.Iterations(200_000)
    static long concatenateStrings(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += ("key" + i + ':' + (long) i * i).length();
        }
        return sum;
    }

    @Library.Iterations(500_000)
    static long internStrings(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Integer.toString(i % 50_000).intern().length();
        }
        return sum;
    }

    @Library.Iterations(2_000)
    static long encodeUtf8(int count) throws Throwable {
        String text = (SENTENCE + "\u00e9\u4e16\u754c").repeat(20);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
        }
        return sum;
    }

    @Library.Iterations(3_000)
    static long collateStrings(int count) throws Throwable {
        Collator collator = Collator.getInstance(Locale.ROOT);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += collator.compare(Normalizer.normalize("\u00e9t\u00e9" + i, Normalizer.Form.NFD), "etage" + i);
        }
        return sum;
    }

    @Library.Iterations(300)
    static long scanTokens(int count) throws Throwable {
        String text = SENTENCE.repeat(5);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            for (Scanner scanner = new Scanner(text); scanner.hasNext(); ) sum += scanner.next().length();
        }
        return sum;
    }

    @Library.Iterations(30)
    static long parseXml(int count) throws Throwable {
        byte[] xml = ("<list>" + ("<item id='1'>" + SENTENCE + "</item>").repeat(200) + "</list>").getBytes();
        DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += builder.parse(new ByteArrayInputStream(xml)).getElementsByTagName("item").getLength();
        }
        return sum;
    }
}
