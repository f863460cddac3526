// Reflection on a field works before the program has used anything of java.lang.invoke.
class Main {
    private static int field = 7;

    public static void main(String[] args) throws Exception {
        System.out.println(Main.class.getDeclaredField("field").get(null));
    }
}
