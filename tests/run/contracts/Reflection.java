import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.module.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;

public class Reflection extends Report {
    static void useArrays() {
        Object[] arrays = {new int[1], new char[1], new boolean[1], new double[1], new Integer[] {1}, new String[1], "text", null};
        for (int arrayIndex = 0; arrayIndex < arrays.length; arrayIndex++) {
            Object array = arrays[arrayIndex];
            for (int index : new int[] {0, 1}) {
                String label = arrayIndex + "[" + index + "] ";
                printResult(label + "get", () -> Array.get(array, index));
                printResult(label + "getLong", () -> Array.getLong(array, index));
                printOutcome(label + "setShort", () -> Array.setShort(array, index, (short) 1));
                for (Object value : new Object[] {null, 'c', 1L, "text"}) printOutcome(label + "set " + value, () -> Array.set(array, index, value));
            }
        }
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        for (Class<?> type : new Class<?>[] {int.class, void.class, deepest, null}) {
            for (int length : new int[] {0, -1}) printOutcome("length " + length, () -> Array.newInstance(type, length));
            for (int[] lengths : new int[][] {{}, {0}, {0, -1}, new int[256], null}) printOutcome("lengths", () -> Array.newInstance(type, lengths));
        }
    }

    static class Loader extends ClassLoader {
        Loader() {
            super(null);
        }

        Class<?> findLoaded(String name) {
            return findLoadedClass(name);
        }

        Class<?> define(String name, byte[] bytes, int offset, int length) {
            return defineClass(name, bytes, offset, length);
        }
    }

    static class Serialized implements Serializable {
        static {
            System.out.println("initialized");
        }
    }

    static void inspectClasses() throws Exception {
        Runnable lambda = () -> {};
        for (Class<?> type : new Class<?>[] {int.class, void.class, int[].class, Loader[][].class, Loader.class, new Object() {}.getClass(), lambda.getClass()}) {
            printResult("facts", () -> List.of(type.getModifiers(), type.getNestHost() == type, type.getNestMembers().length, type.getInterfaces().length,
                type.getProtectionDomain().getCodeSource() == null, type.getDeclaredClasses().length, type.desiredAssertionStatus(), type.isSealed()));
            printResult("relatives", () -> Arrays.asList(type.getSuperclass(), type.getDeclaringClass(), type.getEnclosingMethod(), type.getSigners()));
        }
        for (String name : new String[] {null, "", "a.Absent", "java/lang/String", "[La.Absent;", "[V", "[[I", "[Ljava.lang.String", "a..b", "a;", "int", "[".repeat(256) + "I"}) {
            printResult("bootstrap", () -> Class.forName(name, false, null));
            printResult("application", () -> Class.forName(name));
            printResult("loaded", () -> new Loader().findLoaded(name));
        }
        printExceptionClass("load null", () -> new Loader().loadClass(null));
        for (int[] range : new int[][] {{-1, 1}, {0, -1}, {4, 5}, {0, 0}}) {
            printExceptionClass("define", () -> new Loader().define("A", new byte[8], range[0], range[1]));
        }
        System.out.println(ObjectStreamClass.lookup(Serialized.class).getSerialVersionUID());
    }

    /** A copy of a member class in another loader is not the member that its outer class lists. */
    static void inspectCopyOfMember() throws Exception {
        byte[] bytes = Reflection.class.getResourceAsStream("Reflection$Serialized.class").readAllBytes();
        var loader = new ClassLoader() {
            Class<?> copy = defineClass(null, bytes, 0, bytes.length);
        };
        printResult("declaring class", loader.copy::getDeclaringClass);
    }

    static void defineProhibitedModules() {
        for (String[] names : new String[][] {{"java.base", "p"}, {"m", "java"}, {"m", "java.x"}, {"m", "javax"}}) {
            var descriptor = ModuleDescriptor.newModule(names[0]).packages(Set.of(names[1])).build();
            var module = new ModuleReference(descriptor, null) {
                public ModuleReader open() {
                    throw new UnsupportedOperationException();
                }
            };
            var finder = new ModuleFinder() {
                public Optional<ModuleReference> find(String name) {
                    return Optional.<ModuleReference>of(module).filter(found -> name.equals(names[0]));
                }

                public Set<ModuleReference> findAll() {
                    return Set.of(module);
                }
            };
            var configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(names[0]));
            printExceptionClass(names[1], () -> ModuleLayer.boot().defineModules(configuration, name -> new Loader()));
        }
    }

    static void listLockedSynchronizers() {
        var locks = List.of(new ReentrantLock(), new ReentrantLock(true), new ReentrantLock());
        locks.get(0).lock();
        locks.get(1).lock();
        var info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {Thread.currentThread().getId()}, false, true)[0];
        System.out.println(Arrays.stream(info.getLockedSynchronizers()).map(lock -> lock.getClassName()).sorted().toList() + " " + locks.size());
    }

    static void monitorContention() throws Exception {
        var bean = ManagementFactory.getThreadMXBean();
        long id = Thread.currentThread().getId();
        System.out.println(bean.getThreadInfo(id).getWaitedTime());
        bean.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(20);
        System.out.println((bean.getThreadInfo(id).getWaitedTime() >= 19) + " " + bean.getThreadInfo(id).getBlockedTime());
    }

    interface Constants {
        String TEXT = "text";
        long NUMBER = 10;
    }

    static class Heir implements Constants {}

    /** JDK 17 initializes only Heir. */
    static void readInheritedConstants() throws Exception {
        var lookup = java.lang.invoke.MethodHandles.lookup();
        System.out.println(lookup.findStaticVarHandle(Heir.class, "TEXT", String.class).get() + " " + lookup.findStaticVarHandle(Heir.class, "NUMBER", long.class).get());
    }

    abstract static class Abstract {
        static int add(int first, long second) {
            return first;
        }

        void run() {}
    }

    static void invokeMembers() throws Exception {
        Method add = Abstract.class.getDeclaredMethod("add", int.class, long.class), run = Abstract.class.getDeclaredMethod("run");
        for (Object[] arguments : new Object[][] {null, {1}, {1, 'c'}, {1L, 1}, {null, 1}, {"text", 1}}) {
            printExceptionClass("add", () -> add.invoke(null, arguments));
        }
        printExceptionClass("null receiver", () -> run.invoke(null));
        printExceptionClass("wrong receiver", () -> run.invoke("text"));
        Method invokeExact = java.lang.invoke.MethodHandle.class.getMethod("invokeExact", Object[].class);
        var handle = java.lang.invoke.MethodHandles.zero(int.class);
        printExceptionClass("polymorphic without arguments", () -> invokeExact.invoke(handle));
        printOutcome("polymorphic", () -> invokeExact.invoke(handle, (Object) new Object[0]));
        printExceptionClass("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
    }
}
