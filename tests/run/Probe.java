package probes;

import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;

/** Does what its first argument says. */
public class Probe {
    static void print(Object line) { System.out.println(line); }

    public static void main(String[] args) throws Exception {
        List<String> rest = List.of(args).subList(1, args.length);
        switch (args[0]) {
            case "properties" -> { for (String name : rest) print(List.of(name, System.getProperty(name, "unset"))); }
            case "resources" -> { for (String name : rest) print(new String(ClassLoader.getSystemResourceAsStream(name).readAllBytes())); }
            case "opens" -> { for (String name : List.of("java.lang", "java.util", "java.io")) print(Object.class.getModule().isOpen(name, Probe.class.getModule())); }
            case "modules" -> print(List.of(Probe.class.getModule(), ModuleLayer.boot().findModule("java.sql"), System.getProperty("java.class.path")));
            case "assertions" -> print(List.of(Probe.class.desiredAssertionStatus(), String.class.desiredAssertionStatus()));
            case "inherited" -> ((java.nio.channels.SocketChannel) System.inheritedChannel()).write(java.nio.ByteBuffer.wrap(args[1].getBytes()));
            case "library" -> System.loadLibrary("awt");
            case "linker" -> java.lang.foreign.Linker.nativeLinker();
            case "wild" -> {
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                ((sun.misc.Unsafe) field.get(null)).putInt(8, 1);
            }
            case "truncated" -> {
                var file = FileChannel.open(Files.createTempFile(null, null), StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
                var mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
                file.truncate(0);
                print(mapping.get(1 << 19));
            }
            case "deadlock" -> {
                Object lock = new Object();
                Thread other = new Thread(() -> { synchronized (lock) {} });
                synchronized (lock) { other.start(); other.join(); }
            }
            case "hook" -> {
                Runtime.getRuntime().addShutdownHook(new Thread() { public void run() { print("hook"); } });
                print("ready");
                Thread.sleep(300_000);
            }
            case "race" -> {
                for (int number = 0; number < 8; number++) {
                    new Thread(Integer.toString(number)) { public void run() { for (int i = 0; i < 20_000; i++); print(getName()); } }.start();
                }
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
