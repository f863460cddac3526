// sun.misc.Unsafe, as libraries use it.
import sun.misc.Unsafe;

@SuppressWarnings({ "deprecation", "removal" })
class Main {
    static Object shared = "old";
    long wide = 5;

    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);

        Main blank = (Main) unsafe.allocateInstance(Main.class);
        long offset = unsafe.objectFieldOffset(Main.class.getDeclaredField("wide"));
        System.out.println(unsafe.getAndAddLong(blank, offset, 3) + " " + unsafe.compareAndSwapLong(blank, offset, 5, 9) + " " + blank.wide);
        var statics = Main.class.getDeclaredField("shared");
        System.out.println(unsafe.getAndSetObject(unsafe.staticFieldBase(statics), unsafe.staticFieldOffset(statics), "new") + " " + shared);

        byte[] bytes = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
        long address = unsafe.allocateMemory(4);
        address = unsafe.reallocateMemory(address, 16);
        unsafe.setMemory(address, 16, (byte) -1);
        unsafe.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, address + 2, 3);
        System.out.printf("%x %x%n", unsafe.getLong(address), unsafe.getLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L));
        unsafe.freeMemory(address);
    }
}
