import java.lang.ref.WeakReference;

class Main extends ClassLoader {
    Main() { super("brief", null); }

    static WeakReference<Class<?>> defineAndDrop() {
        // class Brief, with nothing in it.
        byte[] bytes = java.util.HexFormat.of().parseHex("cafebabe0000003400050100054272696566070001"
            + "0100106a6176612f6c616e672f4f626a656374070003002100020004" + "0000000000000000");
        return new WeakReference<>(new Main().defineClass("Brief", bytes, 0, bytes.length));
    }

    public static void main(String[] args) {
        WeakReference<Class<?>> brief = defineAndDrop();
        System.gc();
        System.out.println(brief.get());
    }
}
