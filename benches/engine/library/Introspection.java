import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Reflection, method handles, stack traces and class loading. */
class Introspection {
    static class Sample implements Serializable, Cloneable {
        int number;
        String text = "text";

        public int add(int addend) {
            return number + addend;
        }

        @Override
        public Sample clone() throws CloneNotSupportedException {
            return (Sample) super.clone();
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static long callAtDepth(int depth, LongSupplier task) {
        return depth == 0 ? task.getAsLong() : callAtDepth(depth - 1, task);
    }

    @Library.Iterations(200_000)
    static long invokeMethods(int count) throws Throwable {
        Method method = Sample.class.getMethod("add", int.class);
        Sample sample = new Sample();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += (Integer) method.invoke(sample, i);
        }
        return sum;
    }

    @Library.Iterations(200_000)
    static long accessFields(int count) throws Throwable {
        Field field = Sample.class.getDeclaredField("number");
        Sample sample = new Sample();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            field.setInt(sample, i);
            sum += (Integer) field.get(sample);
        }
        return sum;
    }

    @Library.Iterations(500_000)
    static long queryClasses(int count) throws Throwable {
        Class<?>[] types = {String.class, int[].class, ArrayList.class, Runnable.class};
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Class<?> type = types[i & 3];
            if (type.isInstance("text") || type.isArray() || List.class.isAssignableFrom(type) || type.isInterface()) sum++;
            sum += type.getModifiers() + (type.getSuperclass() == null ? 0 : 1);
        }
        return sum;
    }

    @Library.Iterations(300_000)
    static long findClassesByName(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Class.forName("java.util.ArrayList").getName().length();
        }
        return sum;
    }

    @Library.Iterations(500_000)
    static long invokeProxies(int count) throws Throwable {
        Class<?>[] interfaces = {IntUnaryOperator.class};
        IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(null, interfaces, (self, method, args) -> args[0]);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += proxy.applyAsInt(i);
        }
        return sum;
    }

    @Library.Iterations(20_000)
    static long lookUpHandles(int count) throws Throwable {
        MethodType type = MethodType.methodType(int.class, int.class);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += (int) MethodHandles.lookup().findVirtual(Sample.class, "add", type).bindTo(new Sample()).invoke(i);
        }
        return sum;
    }

    @Library.Iterations(500)
    static long spinLambdas(int count) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType type = MethodType.methodType(int.class, int.class), factory = MethodType.methodType(IntUnaryOperator.class);
        MethodHandle target = lookup.findStatic(Math.class, "abs", type);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            CallSite site = LambdaMetafactory.metafactory(lookup, "applyAsInt", factory, type, target, type);
            sum += ((IntUnaryOperator) site.getTarget().invoke()).applyAsInt(-i);
        }
        return sum;
    }

    @Library.Iterations(5_000)
    static long defineClasses(int count) throws Throwable {
        byte[] bytes = Sample.class.getResourceAsStream("Introspection$Sample.class").readAllBytes();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += new Loader().define(bytes).getDeclaredMethods().length;
        }
        return sum;
    }

    @Library.Iterations(20_000)
    static long getStackTraces(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += callAtDepth(30, () -> new Throwable().getStackTrace()[5].getMethodName().length());
        }
        return sum;
    }

    @Library.Iterations(3_000)
    static long walkStacks(int count) throws Throwable {
        StackWalker walker = StackWalker.getInstance();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += callAtDepth(30, () -> walker.walk(frames -> frames.limit(20).mapToInt(frame -> frame.getMethodName().length()).sum()));
        }
        return sum;
    }

    @Library.Iterations(100_000)
    static long describeNullPointers(int count) throws Throwable {
        Sample[] samples = new Sample[1];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                sum += samples[0].number;
            } catch (NullPointerException e) {
                sum += e.getMessage().length();
            }
        }
        return sum;
    }

    @Library.Iterations(2_000_000)
    static long cloneObjects(int count) throws Throwable {
        Sample sample = new Sample();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += sample.clone().text.length();
        }
        return sum;
    }

    @Library.Iterations(2_000)
    static long serializeObjects(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(new ArrayList<>(List.of(new Sample(), new Sample(), i)));
            sum += ((List<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).size();
        }
        return sum;
    }
}
