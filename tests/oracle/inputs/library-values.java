// Each scenario prints what one kind of library value gives, and then 42.
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.*;

class Main {
    enum Color { RED, GREEN, BLUE }
    record Point(int x, String name) {}
    interface Left { default int get() { return 1; } }
    interface Right extends Left { int get(); }
    static class Pair { int left, right; }

    static Object evaluate(String scenario) throws Exception {
        switch (scenario) {
            case "strings": return "a,b".replace(',', ' ').repeat(2).strip() + new StringBuilder("xyz").reverse();
            case "streams": return Stream.of(3, 1, 2).map(n -> n * n).sorted().collect(Collectors.toList());
            case "records": return new Point(1, "p") + " " + new Point(1, "p").equals(new Point(1, "p"));
            case "exact-arithmetic": return BigInteger.TWO.pow(100) + " " + Math.sqrt(4) + " " + Math.pow(2, 10);
            case "strict-math": return (long) (StrictMath.sin(1) * 1e15);
            case "format": return String.format("%5d|%s", 12, "x");
            case "seeded-random": return new Random(7).nextInt(1000);
            case "enum-lookup": return new HashMap<>(Collections.singletonMap(Color.RED, 5)).get(Color.RED);
            case "linked-order": return new LinkedHashSet<>(List.of(Color.values()));
            case "reflection": return Point.class.getDeclaredMethod("x").invoke(new Point(9, ""));
            case "member-count": return Pair.class.getDeclaredFields().length;
            case "own-property": System.setProperty("answer", "6"); return System.getProperty("answer");
            case "own-message": try { throw new IllegalStateException("7"); } catch (Exception e) { return e; }

            case "string-key-order": return new HashSet<>(List.of("one", "two", "three"));
            case "last-member": return Pair.class.getDeclaredFields()[1].getName().equals("left");

            case "hash": return new Object().hashCode() % 1000 == 1001;
            case "hash-in-library": return List.of(new Object()).hashCode() == 0;
            case "hash-by-reflection": return Object.class.getMethod("hashCode").invoke(new Object()).equals(0);
            case "enum-key-order": return new HashSet<>(List.of(Color.values())).iterator().next() == null;
            case "concurrent-order": {
                var set = ConcurrentHashMap.<Color>newKeySet();
                Collections.addAll(set, Color.values());
                return set.stream().count();
            }
            case "set-of-order": return Set.of(1, 2, 3).iterator().next() > 5;
            case "member-class-order": return Main.class.getDeclaredClasses()[0] == null;
            case "lambda-name": return ((Runnable) () -> {}).getClass().getName().isEmpty();
            case "clock": return java.time.Instant.now().getEpochSecond() < 0;
            case "clock-in-library": return new Random().nextInt(1);
            case "processors": return Runtime.getRuntime().availableProcessors() < 0;
            case "launch-property": return System.getProperty("java.class.path").isEmpty();
            case "environment": return System.getenv("NO_SUCH_VARIABLE");
            case "nan-bits": return ByteBuffer.allocate(4).putFloat(0f / scenario.charAt(0) / 0).get(0) == 0;
            case "inexact-math": return Math.sin(1) > 2;
            case "weak-reference": return new WeakReference<>(scenario).get() == null;
            case "intern": return scenario.concat("!").intern().length();
            case "boxing": return (Integer) (1000 + scenario.length()) == (Integer) 1006;
            case "stack-trace": return new Throwable().getStackTrace().length < 0;
            case "thread": { var thread = new Thread(() -> {}); thread.start(); return thread.isDaemon(); }
            case "deflater": {
                var deflater = new java.util.zip.Deflater();
                deflater.finish();
                return deflater.deflate(new byte[64]) < 0;
            }
            case "early-lookup": try {
                var lookup = java.lang.invoke.MethodHandles.privateLookupIn(Right.class, java.lang.invoke.MethodHandles.lookup());
                lookup.findSpecial(Right.class, "get", java.lang.invoke.MethodType.methodType(int.class), Right.class);
                return "";
            } catch (IllegalAccessException e) { return ""; }
            case "unprinted-message": try { return 1 / (scenario.length() - 17); } catch (ArithmeticException e) {
                return e.getMessage() == null;
            }
            case "wrapped-message": try { return ((int[]) null).length; } catch (NullPointerException e) {
                return new RuntimeException(e).getMessage().isEmpty();
            }
            default: throw new IllegalArgumentException(scenario);
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(evaluate(args[0]));
        System.out.println(6 * Integer.parseInt("7"));
    }
}
