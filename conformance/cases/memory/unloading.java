// options: -Xmx32m
// JLS §12.7: a class goes with its loader, and its static fields with it. A hidden class can go alone.
import java.lang.invoke.MethodHandles;
import java.lang.ref.*;

class Main {
    public static class Heavy {
        static final byte[] BALLAST = new byte[1 << 20];
    }

    static Class<?> define(byte[] bytes) throws Exception {
        return Class.forName("Main$Heavy", true, new ClassLoader(null) {
            protected Class<?> findClass(String name) { return defineClass(name, bytes, 0, bytes.length); }
        });
    }

    static boolean goes(Reference<?> reference) {
        for (int attempt = 0; attempt < 5 && !reference.refersTo(null); attempt++) System.gc();
        return reference.refersTo(null);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Main.class.getResourceAsStream("Main$Heavy.class").readAllBytes();
        for (int count = 0; count < 300; count++) define(bytes);

        Object[] instance = { define(bytes).getConstructor().newInstance() };
        var loader = new WeakReference<>(instance[0].getClass().getClassLoader());
        System.out.println(goes(loader));
        instance[0] = null;
        System.out.println(goes(loader));

        var lookup = MethodHandles.lookup();
        System.out.println(goes(new WeakReference<>(lookup.defineHiddenClass(bytes, true).lookupClass())));
        System.out.println(goes(new WeakReference<>(lookup.defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.STRONG).lookupClass())));
    }
}
