import java.util.regex.*;

/** Building, searching, splitting and formatting text. */
public class Strings {
    public static void main(String[] args) {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < 20_000; i++) builder.append("user").append(i).append("@host" + i % 97 + ".example, ").append(i * 0.25).append('\n');
        String text = builder.toString();
        int total = 0;
        for (Matcher matcher = Pattern.compile("(\\w+)@(\\w+)\\.example").matcher(text); matcher.find(); ) total += matcher.group(2).hashCode();
        for (String line : text.split("\n")) total += String.format("%8s %05d", line.toUpperCase().substring(2, 7), line.indexOf(',')).hashCode();
        System.out.println(total + " " + text.replace("host", "h").length());
    }
}
