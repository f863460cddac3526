/** Defines Plugin itself, and leaves every other class to its parent. */
class Own extends ClassLoader {
    Own(String name) { super(name, Own.class.getClassLoader()); }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.equals("Plugin")) return super.loadClass(name, resolve);
        // class Plugin extends Main.Api, with nothing in it.
        byte[] bytes = java.util.HexFormat.of().parseHex("cafebabe000000340005010006506c7567696e070001"
            + "0100084d61696e24417069070003002100020004" + "0000000000000000");
        return defineClass(name, bytes, 0, bytes.length);
    }
}

class Main {
    public static class Api {}

    public static void main(String[] args) throws Exception {
        Thread.currentThread().setContextClassLoader(null);
        Class<?> one = Class.forName("Plugin", false, new Own("one"));
        Class<?> two = Class.forName("Plugin", false, new Own("two"));
        System.out.println(one == two);
        System.out.println(one.getSuperclass() == two.getSuperclass());
    }
}
