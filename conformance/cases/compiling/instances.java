// §3.8: creating objects, default values, and the order of constructors and field initializers.
class Main {
    static class Defaults { boolean z; byte b; char c; short s; int i; long l; float f; double d; Object o; }

    static class Base {
        Base() { System.out.println("Base"); show(); }
        void show() {}
    }

    static class Derived extends Base {
        int value = 7;
        { System.out.println("block"); }
        Derived() { this(1); System.out.println("Derived()"); }
        Derived(int extra) { show(); value += extra; }
        void show() { System.out.println(value); }
    }

    int outer = 5;
    class Inner extends Base { void show() { System.out.println(outer); } }

    public static void main(String[] args) {
        Defaults d = new Defaults();
        System.out.println(d.z);
        System.out.println(d.b + d.c + d.s + d.i + d.l + d.f + d.d);
        System.out.println(d.o == null);
        d.z = true; d.b = -1; d.c = 0xffff; d.s = -2; d.i = -3; d.l = 1L << 40; d.f = 0.5f; d.d = 0.25; d.o = d;
        System.out.println(d.z);
        System.out.println(d.b);
        System.out.println((int) d.c);
        System.out.println(d.s);
        System.out.println(d.i);
        System.out.println(d.l);
        System.out.println(d.f + d.d);
        System.out.println(d.o == d);
        new Derived().show();
        new Main().new Inner();
    }
}
