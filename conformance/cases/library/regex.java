// Log parsing and text rewriting with java.util.regex.
import java.util.*;
import java.util.regex.*;

class Main {
    public static void main(String[] args) {
        String log = """
            10.0.0.7 - ann [12/Mar/2021:08:15:02 +0000] "GET /index.html HTTP/1.1" 200 5120
            garbage line
            192.168.1.20 - - [12/Mar/2021:08:15:09 +0000] "POST /api/v2/items?id=9&x=%20 HTTP/2" 503 -
            """;
        Matcher line = Pattern.compile("^(?<ip>(?:\\d{1,3}\\.){3}\\d{1,3}) - (\\S+) \\[([^]]+)] \"(?<verb>[A-Z]+) (.*?) HTTP/[\\d.]+\" (?<status>\\d{3}) (\\d+)?", Pattern.MULTILINE).matcher(log);
        while (line.find()) System.out.println(line.group("ip") + " " + line.group("verb") + " " + line.group(5) + " " + line.group(7) + " " + line.start("status"));
        System.out.println("parseHttpResponseCode".replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT));
        System.out.println("1234567890".replaceAll("(\\d)(?=(\\d{3})+$)", "$1,"));
        System.out.println(Pattern.compile("\\b(\\w+)\\s+\\1\\b", Pattern.CASE_INSENSITIVE).matcher("The the cat sat sat down").replaceAll(m -> m.group(1).toUpperCase()));
        System.out.println(Arrays.toString("a, b;;c ,".split("\\s*[,;]\\s*", -1)));
        System.out.println(Pattern.compile("\\p{IsGreek}+|\\p{Lu}|\\p{So}").matcher("x\u03b1\u03b2 \u00c9 \ud83d\ude00").results().map(r -> r.start() + "-" + r.end()).toList());
        System.out.println("aaab".matches("a*+ab") + " " + "aaab".matches("a*?ab") + " " + "ab".repeat(200).matches("(a|b)*"));
        for (int n = 2; n < 30; n++) if (!"1".repeat(n).matches("(11+)\\1+")) System.out.print(n + ",");
        System.out.println();
        try { Pattern.compile("(a[b"); } catch (PatternSyntaxException e) { System.out.println(e.getDescription() + " " + e.getIndex()); }
        Scanner scanner = new Scanner("3 apples 4.5 0x1F").useLocale(Locale.ROOT);
        System.out.println(scanner.nextInt() + scanner.next() + scanner.nextDouble() + scanner.findInLine("x\\p{XDigit}+"));
    }
}
