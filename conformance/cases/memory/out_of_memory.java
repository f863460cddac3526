// options: -Xmx32m
// §2.5.3: a full heap throws OutOfMemoryError, and is usable again once references are dropped.
import java.lang.ref.SoftReference;

class Main {
    static Object[] chain;

    public static void main(String[] args) {
        try { System.out.println(new long[1 << 28].length); } catch (OutOfMemoryError e) { System.out.println("one array"); }
        try { System.out.println(new int[1 << 14][1 << 14].length); } catch (OutOfMemoryError e) { System.out.println("many arrays"); }
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        try {
            while (true) chain = new Object[] {chain, new byte[1 << 16]};
        } catch (OutOfMemoryError e) {
            chain = null;
            System.out.println("chain");
        }
        System.out.println(soft.get() == null);
        System.out.println(new byte[8 << 20].length);
    }
}
