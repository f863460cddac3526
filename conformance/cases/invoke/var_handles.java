// Variable handles on fields, array elements and byte views.
import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.Arrays;

class Main {
    static String name = "old";
    byte small; volatile long large; double real;

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Main main = new Main();
        VarHandle small = lookup.findVarHandle(Main.class, "small", byte.class), large = lookup.findVarHandle(Main.class, "large", long.class);
        System.out.println(small.compareAndSet(main, (byte) 0, (byte) -3) + " " + small.compareAndSet(main, (byte) 0, (byte) 1) + " " + main.small);
        System.out.println((long) large.getAndAdd(main, 1L << 40) + " " + large.getAndBitwiseOr(main, 5) + " " + large.getAcquire(main));
        lookup.findVarHandle(Main.class, "real", double.class).getAndAdd(main, 2.5);
        System.out.println(main.real + " " + lookup.findStaticVarHandle(Main.class, "name", String.class).getAndSet("new") + " " + name);
        VarHandle element = MethodHandles.arrayElementVarHandle(short[].class);
        short[] shorts = new short[3];
        element.getAndAdd(shorts, 1, (short) -1);
        System.out.println(Arrays.toString(shorts));
        try { element.get(shorts, 3); } catch (IndexOutOfBoundsException e) { System.out.println("bounds"); }
        byte[] bytes = new byte[9];
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN).set(bytes, 1, 0x0102030405060708L);
        System.out.println(Arrays.toString(bytes) + " " + MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN).get(bytes, 2));
    }
}
