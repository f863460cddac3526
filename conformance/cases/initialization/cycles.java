// §5.5 step 3: a recursive request sees the class part-initialized. Step 6: constants are set first.
class Main {
    static class A { static int before = 1; static int fromB = B.fromA + 10; static int after = 2; }
    static class B { static int fromA = A.before * 100 + A.after; }
    static class Parent { static Child first = new Child(); static int late = 5; }
    static class Child extends Parent { static int own = 7; int sawOwn = own, sawLate = late; }
    static class Early {
        static Object seen = read();
        static final int CONSTANT = 42;
        static Object read() {
            try { return Early.class.getDeclaredField("CONSTANT").get(null); } catch (Exception e) { return e; }
        }
    }

    public static void main(String[] args) {
        System.out.println(A.fromB);
        System.out.println(B.fromA);
        System.out.println(Child.own);
        System.out.println(Parent.first.sawOwn);
        System.out.println(Parent.first.sawLate);
        System.out.println(Early.seen);
    }
}
