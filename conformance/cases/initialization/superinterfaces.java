// §5.5 step 7: the superclass first, then each superinterface with a default or private method, depth first.
class Main {
    static int say(String text) { System.out.println(text); return 1; }

    interface A { int F = say("A"); default void a() {} }
    interface B extends A { int F = say("B must stay uninitialized"); }
    interface C { int F = say("C"); private void c() {} }
    interface D extends B, C { int F = say("D"); default void d() {} }
    interface E extends A { int F = say("E"); default void e() {} }
    interface G { int F = say("G"); default void g() {} }
    static class Base implements G { static { say("Base"); } }
    static class Leaf extends Base implements D, E, G { static { say("Leaf"); } }

    public static void main(String[] args) { new Leaf(); }
}
