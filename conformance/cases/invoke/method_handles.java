// Method handles of each kind, their combinators, and call sites.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

class Main {
    static long total = 5;
    int field = 1;
    Main() {}
    Main(int field) { this.field = field; }
    int plus(int other) { return field + other; }
    public String toString() { return "Main " + field; }
    static class Sub extends Main {
        int plus(int other) { return -1; }
        static MethodHandle special() throws Exception { return lookup().findSpecial(Main.class, "plus", methodType(int.class, int.class), Sub.class); }
    }
    static double mix(int i, long l, double d) { return i * 100 + l * 10 + d; }
    static boolean positive(int i) { return i > 0; }
    static int divide(int a, int b) { return a / b; }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        Main main = (Main) lookup.findConstructor(Main.class, methodType(void.class, int.class)).invokeExact(4);
        lookup.findSetter(Main.class, "field", int.class).invokeExact(main, 6);
        lookup.findStaticSetter(Main.class, "total", long.class).invoke(7);
        System.out.println(lookup.findGetter(Main.class, "field", int.class).invoke(main) + " " + lookup.findStaticGetter(Main.class, "total", long.class).invoke());
        MethodHandle plus = lookup.findVirtual(Main.class, "plus", methodType(int.class, int.class));
        System.out.println(plus + " " + plus.invoke(main, 1) + " " + plus.invoke(new Sub(), 1) + " " + Sub.special().invoke(new Sub(), 1));
        System.out.println((int) lookup.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2)));
        System.out.println(lookup.revealDirect(plus));
        try { long wrong = (long) plus.invokeExact(main, 1); } catch (WrongMethodTypeException e) { System.out.println("wrong type"); }
        try { lookup.findStatic(Main.class, "absent", methodType(void.class)); } catch (NoSuchMethodException e) { System.out.println("absent"); }
        try { publicLookup().findStatic(Main.class, "positive", methodType(boolean.class, int.class)); } catch (IllegalAccessException e) { System.out.println("refused"); }

        MethodHandle mix = lookup.findStatic(Main.class, "mix", methodType(double.class, int.class, long.class, double.class));
        System.out.println(insertArguments(mix, 1, 2L).invoke(1, 3f) + " " + mix.invokeWithArguments(3, 2, 1));
        System.out.println(permuteArguments(mix, methodType(double.class, double.class, long.class, int.class), 2, 1, 0).invoke(1, 2, 3));
        MethodHandle divide = lookup.findStatic(Main.class, "divide", methodType(int.class, int.class, int.class));
        MethodHandle safe = catchException(divide, ArithmeticException.class, dropArguments(constant(int.class, -1), 0, ArithmeticException.class));
        MethodHandle guarded = guardWithTest(lookup.findStatic(Main.class, "positive", methodType(boolean.class, int.class)), safe, empty(safe.type()));
        System.out.println(guarded.invoke(8, 2) + " " + guarded.invoke(8, 0) + " " + guarded.invoke(-8, 2));
        int sum = 0;
        // Enough calls that the library specializes the handle.
        for (int i = 0; i < 300; i++) sum += (int) guarded.invokeExact(i, 7);
        System.out.println(sum);
        System.out.println(lookup.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class)).invoke("a", 2, 'c'));

        MutableCallSite site = new MutableCallSite(constant(String.class, "first"));
        MethodHandle invoker = site.dynamicInvoker();
        System.out.println((String) invoker.invokeExact());
        site.setTarget(constant(String.class, "second"));
        System.out.println((String) invoker.invokeExact());
    }
}
