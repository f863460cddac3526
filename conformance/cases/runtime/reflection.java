// Members, generics, nesting, sealing, arrays and proxies as reflection reports them.
import java.lang.reflect.*;
import java.util.*;

class Main {
    sealed interface Shape permits Square, Circle {}
    record Square(int side) implements Shape {}
    enum Circle implements Shape { UNIT }

    static class Box<T extends Comparable<T>> implements Cloneable {
        protected List<? extends T> items;
        private volatile long count = 3;
        public Box() {}
        private static double scale(byte by, double value) throws java.io.IOException { return by * value; }
        public T fail(T[] values) { throw new IllegalStateException(); }
        public Object clone() throws CloneNotSupportedException { return super.clone(); }
    }

    static void sorted(Object[] values) { Arrays.stream(values).map(Object::toString).sorted().forEach(System.out::println); }

    public static void main(String[] args) throws Exception {
        sorted(Box.class.getDeclaredFields());
        sorted(Box.class.getDeclaredMethods());
        sorted(Box.class.getConstructors());
        sorted(Shape.class.getPermittedSubclasses());
        sorted(Square.class.getRecordComponents());
        sorted(Main.class.getDeclaredClasses());
        System.out.println(Box.class.toGenericString() + " " + Box.class.getDeclaredField("items").getGenericType());
        Box<?> box = Box.class.getConstructor().newInstance();
        Box.class.getDeclaredField("count").setLong(box, 9);
        System.out.println(((Box<?>) box.clone()).count);
        Method scale = Box.class.getDeclaredMethod("scale", byte.class, double.class);
        for (int i = 0; i < 20; i++) scale.invoke(null, (byte) 2, i);
        System.out.println(scale.invoke(null, (byte) 2, 'a'));
        try { scale.invoke(null, 2, 2); } catch (IllegalArgumentException e) { System.out.println("no narrowing"); }
        try {
            Box.class.getMethod("fail", Comparable[].class).invoke(box, (Object) null);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        }
        Class<?> anonymous = new Object() {}.getClass();
        System.out.println(anonymous.isAnonymousClass() + " " + anonymous.getEnclosingMethod().getName() + " " + Square.class.getCanonicalName());
        Object grid = Array.newInstance(short.class, 2, 3);
        Array.setByte(Array.get(grid, 1), 2, (byte) -4);
        System.out.println(Arrays.deepToString((Object[]) grid) + " " + Modifier.toString(grid.getClass().getModifiers()));
        Comparator<?> proxy = (Comparator<?>) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Comparator.class},
            (self, method, arguments) -> method.getName().length());
        System.out.println(proxy.compare(null, null) + " " + proxy.hashCode() + " " + Enum.valueOf(Circle.class, "UNIT"));
    }
}
