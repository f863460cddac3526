// §5.3.2: loaders that look at their parent first or last, that run in parallel, and that decrypt their classes.
import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

class Main {
    public static class Payload implements Callable<String> {
        public String call() { return "defined by " + getClass().getClassLoader().getName(); }
    }

    static final String NAME = "Main$Payload";

    static byte[] crypt(int mode, byte[] bytes) throws Exception {
        Cipher cipher = Cipher.getInstance("AES");
        cipher.init(mode, new SecretKeySpec(new byte[16], "AES"));
        return cipher.doFinal(bytes);
    }

    static class Own extends ClassLoader {
        static { registerAsParallelCapable(); }
        final Callable<byte[]> source;
        final boolean childFirst;

        Own(String name, boolean childFirst, Callable<byte[]> source) {
            super(name, Main.class.getClassLoader());
            this.source = source;
            this.childFirst = childFirst;
        }

        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!childFirst || !name.equals(NAME)) return super.loadClass(name, resolve);
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) return loaded;
                try { byte[] bytes = source.call(); return defineClass(name, bytes, 0, bytes.length); } catch (Exception e) { throw new ClassNotFoundException(name, e); }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] plain = Main.class.getResourceAsStream(NAME + ".class").readAllBytes(), secret = crypt(Cipher.ENCRYPT_MODE, plain);
        for (Own loader : List.of(new Own("parent-first", false, () -> plain), new Own("child-first", true, () -> plain),
                new Own("decrypting", true, () -> crypt(Cipher.DECRYPT_MODE, secret)))) {
            System.out.println(((Callable<?>) Class.forName(NAME, true, loader).getConstructor().newInstance()).call());
        }

        Own slow = new Own("parallel", true, () -> { Thread.sleep(20); return plain; });
        ExecutorService pool = Executors.newFixedThreadPool(8);
        Set<Class<?>> found = new HashSet<>();
        for (var result : pool.invokeAll(Collections.<Callable<Class<?>>>nCopies(8, () -> Class.forName(NAME, true, slow)))) found.add(result.get());
        pool.shutdown();
        System.out.println(found.size() + " " + slow.isRegisteredAsParallelCapable());
        System.out.println(String.class.getClassLoader() + " " + java.sql.Date.class.getClassLoader().getName() + " " + Main.class.getClassLoader().getName());
    }
}
