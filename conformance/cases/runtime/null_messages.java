// The message of a NullPointerException says what failed and what was null.
import java.util.*;
import java.util.function.*;

class Main {
    static Main absent;
    static int[][] grid = new int[200][];
    static int[] indexes = { 1 };
    Main next;
    long wide;
    Object[] objects;

    static Main none(String text, StringBuilder builder, int[] numbers, List<?> list) { return null; }
    static void show(Runnable action) {
        try { action.run(); } catch (NullPointerException e) { System.out.println(e.getMessage()); }
    }

    void parameters(long first, String second, int which) {
        if (which == 0) second.length();
        if (which == 1) next.wide = first;
        second = null;
        second.length();
    }

    public static void main(String[] args) {
        Main ring = new Main();
        ring.next = ring;
        show(() -> absent.wide++);
        show(() -> ring.objects[0] = null);
        show(() -> ring.next.next.next.next.next.objects.clone());
        show(() -> grid[150][0]++);
        show(() -> grid[indexes[0]][0] = 1);
        show(() -> grid[args.length + 1][0] = 1);
        show(() -> { int index = 3; System.out.println(grid[index].length); });
        show(() -> none("", null, null, null).parameters(1, "", 0));
        show(() -> none("", null, null, null).next.toString());
        show(() -> { synchronized (absent) {} });
        show(() -> { throw null; });
        show(() -> { Object local = null; ((String) local).charAt(0); });
        show(() -> { byte[] bytes = null; bytes[0] = 1; });
        show(() -> { double[] doubles = null; doubles[0] += 2; });
        show(() -> (args.length == 0 ? absent : ring).toString());
        show(() -> { Integer boxed = null; int sum = 1 + boxed; });
        show(() -> { try { throw new Error(); } catch (Error e) { for (Object each : (List<?>) null) {} } });
        show(() -> { switch (args.length) { case 0: absent.hashCode(); case 5: ring.hashCode(); } });
        for (int which : new int[] { 0, 1, 2 }) show(() -> new Main().parameters(1, which == 0 ? null : "", which));
        show(() -> { throw new NullPointerException(); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        show(() -> { Function<String, Integer> length = String::length; length.apply(null); });
    }
}
