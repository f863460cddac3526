// §5.3.2, §5.3.5, §5.4.3: what a loader can get wrong, and that a failed resolution stays failed.
import java.io.*;
import java.util.*;

class Main {
    public static class Needed {}
    public static class User implements Runnable { public void run() { new Needed(); } }

    static byte[] bytes(String name) {
        try (InputStream in = Main.class.getResourceAsStream(name + ".class")) { return in.readAllBytes(); } catch (IOException e) { throw new Error(e); }
    }

    static class Faulty extends ClassLoader {
        int fault;
        Faulty(int fault) { super(null); this.fault = fault; }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals("Main$Needed")) return super.loadClass(name);
            byte[] bytes = bytes(name);
            switch (fault) {
                case 0: throw new ClassNotFoundException(name);
                case 1: return null;
                case 2: return String.class;
                case 3: return define(name, bytes("Main"));
                case 4: return define(name, Arrays.copyOf(bytes, bytes.length - 1));
                case 5: bytes[7] = 120; return define(name, bytes);
                case 6: define(name, bytes); return define(name, bytes);
                default: return define(name, bytes);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int fault = 0; fault < 8; fault++) {
            Faulty loader = new Faulty(fault);
            Runnable user = (Runnable) loader.define("Main$User", bytes("Main$User")).getConstructor().newInstance();
            for (int attempt = 0; attempt < 2; attempt++) {
                try { user.run(); System.out.println("ran"); } catch (LinkageError e) { System.out.println(e.getClass().getName()); }
                loader.fault = -1;
            }
        }
        try { Class.forName("Absent"); } catch (ClassNotFoundException e) { System.out.println(e); }
        try { new Faulty(0).define("java.lang.Mine", bytes("Main")); } catch (SecurityException e) { System.out.println("prohibited"); }
    }
}
