// §5.5: uses of a class that must not initialize it.
class Main {
    static int say(String text) { System.out.println(text); return 1; }

    static class Quiet extends RuntimeException {
        static { say("Quiet must stay uninitialized"); }
        static final int CONSTANT = 3;
        static final String TEXT = "text";
        int field;
        void method() {}
    }
    static class Declares { static int f = say("Declares"); static void m() {} }
    static class Inherits extends Declares { static { say("Inherits must stay uninitialized"); } }
    interface Plain { int F = say("Plain must stay uninitialized"); void m(); static void s() {} }
    static class Implements implements Plain { public void m() {} }
    interface Top { int F = say("Top must stay uninitialized"); default void m() {} }
    interface Bottom extends Top { int G = say("Bottom"); }
    static class Outer { static { say("Outer must stay uninitialized"); } static class Nested { static { say("Nested"); } } }

    static Quiet pass(Quiet quiet) { return quiet; }

    public static void main(String[] args) throws Exception {
        say(Quiet.TEXT);
        System.out.println(Quiet.CONSTANT + new Quiet[2].length + new Quiet[2][2].length);
        say(Quiet.class.getName());
        Object object = new Object();
        System.out.println(object instanceof Quiet);
        try { pass((Quiet) object); } catch (Quiet | ClassCastException e) { say("cast"); }
        try { pass(null).method(); } catch (NullPointerException e) { say("call"); }
        try { pass(null).field++; } catch (NullPointerException e) { say("field"); }
        Class.forName("Main$Quiet", false, Main.class.getClassLoader()).getDeclaredMethods();
        Class.forName("[LMain$Quiet;");
        Inherits.f++;
        Inherits.m();
        ((Plain) new Implements()).m();
        System.out.println(Bottom.G);
        new Outer.Nested();
    }
}
