// §5.4.3.2: the class itself, then its superinterfaces, then its superclass. Fields hide; they never override.
class Main {
    static String say(String text) { System.out.println(text); return text; }

    interface Deep { String DEEP = say("Deep"); }
    interface Named extends Deep { String NAME = say("Named"); }
    static class Hidden { private static String NAME = "Hidden"; static String inherited = say("Hidden"); }
    static class Both extends Hidden implements Named { static { say("Both must stay uninitialized"); } }

    static class A { int x = 1; long y = 2; int readX() { return x; } }
    static class B extends A { int x = 10; String y = "twenty"; int superX() { return super.x; } }
    static class C extends B {}

    public static void main(String[] args) {
        say(Both.NAME);
        say(Both.DEEP);
        say(Both.inherited);
        C c = new C();
        c.x++;
        ((A) c).x += 5;
        System.out.println(c.x);
        System.out.println(c.readX());
        System.out.println(c.superX());
        System.out.println(c.y);
        System.out.println(((A) c).y);
    }
}
