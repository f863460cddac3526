// §3.3: operators built from simpler instructions.
class Main {
    static int alignUp(int value, int grain) { return (value + grain - 1) & ~(grain - 1); }

    public static void main(String[] args) {
        for (int value = -3; value < 20; value += 5) System.out.println(alignUp(value, 8));
        long bits = 0x0123456789abcdefL;
        System.out.println(~bits);
        System.out.println(bits & -bits);
        System.out.println(bits ^ bits >>> 17 | bits << 50);
        byte small = 100;
        small += 100;
        System.out.println(small);
        small >>>= 2;
        System.out.println(small);
        char letter = 'a';
        letter *= 1.25;
        System.out.println(letter);
    }
}
