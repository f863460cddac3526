// §3.10: tableswitch and lookupswitch, at the ends of the int range too, and switches on strings and enums.
class Main {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static int dense(int i) { switch (i) { case -1: return 10; case 0: return 11; case 2: return 12; case 3: return 13; default: return -1; } }
    static int sparse(int i) { switch (i) { case Integer.MIN_VALUE: return 1; case -100: return 2; case 100: return 3; case Integer.MAX_VALUE: return 4; default: return -1; } }
    static int top(int i) { switch (i) { case 2147483645: return 1; case 2147483646: return 2; case 2147483647: return 3; default: return -1; } }
    static int bottom(int i) { switch (i) { case -2147483648: return 1; case -2147483647: return 2; case -2147483646: return 3; default: return -1; } }
    static int fallThrough(int i) { int sum = 0; switch (i) { case 0: sum += 1; default: sum += 10; case 2: sum += 100; break; case 3: sum += 1000; } return sum; }
    static int empty(int i) { switch (i) { default: return 7; } }
    // "Aa" and "BB" have the same hash code.
    static int word(String s) { return switch (s) { case "Aa" -> 1; case "BB" -> 2; case "" -> 3; default -> 0; }; }
    static boolean red(Suit suit) { return switch (suit) { case DIAMONDS, HEARTS -> true; case CLUBS, SPADES -> false; }; }

    public static void main(String[] args) {
        for (int i : new int[] {Integer.MIN_VALUE, -2147483646, -100, -2, -1, 0, 1, 2, 3, 4, 100, 2147483645, Integer.MAX_VALUE}) {
            for (int result : new int[] {dense(i), sparse(i), top(i), bottom(i), fallThrough(i), empty(i)}) {
                System.out.print(result);
                System.out.print(' ');
            }
            System.out.println();
        }
        for (String s : new String[] {"Aa", "BB", "C#", ""}) System.out.println(word(s));
        for (Suit suit : Suit.values()) System.out.println(red(suit));
        try { red(null); } catch (NullPointerException e) { System.out.println("null"); }
    }
}
