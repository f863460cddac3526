// String concatenation through the JDK's own StringConcatFactory, with operands of every type.
class Main {
    public static void main(String[] args) {
        boolean z = true; byte b = -8; char c = 'c'; short s = -300; int i = Integer.MIN_VALUE; long l = Long.MAX_VALUE;
        float f = 1.25f; double d = -1e100; Object none = null;
        Object nullText = new Object() { public String toString() { return null; } };
        System.out.println("" + z + b + c + s + i + l + f + d + none + nullText);
        System.out.println(i + l + "|" + i + l + '|' + (c + 1) + (char) (c + 1));
        // The factory's recipe uses these two characters as markers.
        System.out.println(("\1" + i + "\2").length());
        String wide = "\u4e16" + i + c;
        System.out.println(wide.length() + " " + wide.hashCode());
        String grown = "";
        for (int n = 0; n < 40; n++) grown += n % 10;
        System.out.println(grown);
        System.out.println((grown + "") == grown);
    }
}
