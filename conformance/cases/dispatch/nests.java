// §5.4.4: nestmates reach each other's private members.
import java.util.*;

class Main {
    private static int counter = 1;
    private Main() {}

    static class First { private long value = 5; private First() {} private long twice() { return value * 2; } }
    static class Second { static long peek() { First first = new First(); first.value += counter++; return first.twice(); } }
    interface Third { private int hidden() { return 3; } private static int shared() { return 4; } }

    public static void main(String[] args) throws Exception {
        System.out.println(Second.peek());
        System.out.println(((Third) new Third() {}).hidden() + Third.shared());
        System.out.println(First.class.getNestHost().getName());
        System.out.println(First.class.isNestmateOf(Third.class) + " " + First.class.isNestmateOf(Stranger.class));
        System.out.println(Arrays.stream(Second.class.getNestMembers()).map(Class::getName).sorted().toList());
        System.out.println(First.class.getDeclaredMethod("twice").invoke(new First()));
        try { Stranger.class.getDeclaredField("secret").get(null); } catch (IllegalAccessException e) { System.out.println("refused"); }
    }
}

class Stranger { private static int secret; }
