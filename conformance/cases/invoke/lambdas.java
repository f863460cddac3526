// Lambdas and each kind of method reference, through the JDK's own LambdaMetafactory.
import java.util.*;
import java.util.function.*;

class Main {
    interface Marker {}
    interface Greeter { String name(); default Supplier<String> greeting() { return () -> "hello " + name(); } }
    static class Base { public String toString() { return "base"; } }
    static class Derived extends Base {
        public String toString() { return "derived"; }
        Supplier<String> parent() { return super::toString; }
    }

    static <A, B, C> Function<A, Function<B, C>> curry(BiFunction<A, B, C> f) { return a -> b -> f.apply(a, b); }

    public static void main(String[] args) {
        long wide = 1L << 40; double half = 0.5; char letter = 'x';
        Supplier<String> captures = () -> wide + " " + half + " " + letter + " " + args.length;
        System.out.println(captures.get());
        System.out.println(curry((Integer a, Integer b) -> a * b).apply(6).apply(7));
        Function<String, Integer> unbound = String::length;
        IntSupplier bound = "four"::length;
        Function<Integer, List<String>> constructor = ArrayList::new;
        IntFunction<long[][]> array = long[][]::new;
        ToDoubleFunction<Integer> widening = Long::reverse;
        Function<Object[], List<Object>> varargs = Arrays::asList;
        System.out.println(unbound.apply("abc") + " " + bound.getAsInt() + " " + constructor.apply(3) + " " + array.apply(2).length);
        System.out.println((long) widening.applyAsDouble(256) + " " + varargs.apply(new Object[] {1, "b"}));
        System.out.println(new Derived().parent().get());
        Greeter greeter = () -> "world";
        System.out.println(greeter.greeting().get());
        Runnable marked = (Runnable & Marker & java.io.Serializable) () -> {};
        System.out.println((marked instanceof Marker) + " " + marked.getClass().isHidden() + " " + marked.getClass().getNestHost());
        try { ((Function) unbound).apply(1); } catch (ClassCastException e) { System.out.println("cast"); }
    }
}
