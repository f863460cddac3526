// §5.1: equal string constants are one object, shared with String.intern.
class Main {
    static class Other { static String text() { return "shared"; } }

    public static void main(String[] args) {
        System.out.println("shared" == Other.text());
        String built = new String(new char[] {'s', 'h', 'a', 'r', 'e', 'd'});
        System.out.println(built == "shared");
        System.out.println(built.intern() == "shared");
        String first = new StringBuilder("interned ").append("before its literal").toString();
        System.out.println(first.intern() == first);
        System.gc();
        System.out.println(first == "interned before its literal");
        String odd = "nul \0, Latin \u00e9, CJK \u4e16, pair \ud83d\ude00, lone \ud800";
        System.out.println(odd.length());
        System.out.println(odd.hashCode());
        System.out.println(new String(odd.toCharArray()).intern() == odd);
    }
}
