// A small JSON reader whose values are records; their equals, hashCode and toString link through ObjectMethods.
import java.util.*;

class Main {
    sealed interface Json {}
    record Num(double value) implements Json {}
    record Str(String value) implements Json {}
    record Arr(List<Json> items) implements Json { Arr { items = List.copyOf(items); } }
    record Obj(Map<String, Json> members) implements Json {}
    record All(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text) {}
    record Empty() {}

    static class Parser {
        final String text; int at;
        Parser(String text) { this.text = text.replaceAll("\\s", ""); }
        boolean eat(char c) { return text.charAt(at) == c && ++at > 0; }

        Json value() {
            if (eat('[')) {
                List<Json> items = new ArrayList<>();
                while (!eat(']')) { items.add(value()); eat(','); }
                return new Arr(items);
            }
            if (eat('{')) {
                Map<String, Json> members = new LinkedHashMap<>();
                while (!eat('}')) { if (value() instanceof Str key && eat(':')) members.put(key.value(), value()); eat(','); }
                return new Obj(members);
            }
            int start = at;
            if (eat('"')) return new Str(text.substring(start + 1, (at = text.indexOf('"', at) + 1) - 1));
            while ("+-.e0123456789".indexOf(text.charAt(at)) >= 0) at++;
            return new Num(Double.parseDouble(text.substring(start, at)));
        }
    }

    public static void main(String[] args) {
        String text = """
            {"name": "probe", "orbit": [1.5, -2e10, [], {"tilt": 0.125}],
             "tags": ["a", "b"]}""";
        Json json = new Parser(text).value();
        System.out.println(json);
        System.out.println(json.equals(new Parser(text).value()) + " " + json.equals(new Parser(text.replace("125", "25")).value()) + " " + json.hashCode());
        All all = new All(true, (byte) 1, 'c', (short) 2, 3, 4L << 40, Float.NaN, -0.0, null);
        System.out.println(all + " " + all.hashCode() + " " + new Empty() + " " + new Empty().equals(new Empty()));
        System.out.println(new Num(Double.NaN).equals(new Num(Double.NaN)) + " " + new Num(0.0).equals(new Num(-0.0)));
    }
}
