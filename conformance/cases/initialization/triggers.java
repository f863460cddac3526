// §5.5: each thing that initializes a class does so once, just before its effect.
import java.lang.invoke.*;

class Main {
    static { say("Main, as the initial class"); }
    static int say(String text) { System.out.println(text); return 1; }

    static class New { static { say("New"); } New(int argument) {} }
    static class Get { static int f = say("Get"); }
    static class Put { static int f = say("Put"); }
    static class Call { static { say("Call"); } static void m(int argument) {} }
    static class Super { static { say("Super"); } }
    static class Sub extends Super { static { say("Sub"); } }
    static class Boxed { static final Integer F = say("Boxed"); }
    interface Field { int F = say("Field"); }
    interface Static { int F = say("Static"); static void m() {} }
    static class ForName { static { say("ForName"); } }
    static class Reflected { static int f = say("Reflected"); }
    static class Constructed { static { say("Constructed"); } }
    static class Handle { static { say("Handle"); } static void m() {} }
    static class Ensured { static { say("Ensured"); } }

    public static void main(String[] args) throws Throwable {
        for (int round = 0; round < 2; round++) {
            say("round");
            new New(say("argument after new"));
            int read = Get.f;
            Put.f = say("value before putstatic");
            Call.m(say("argument before invokestatic"));
            new Sub();
            read = Boxed.F + Field.F;
            Static.m();
            Class.forName("Main$ForName");
            var field = Reflected.class.getDeclaredField("f");
            var constructor = Constructed.class.getDeclaredConstructor();
            MethodHandle handle = MethodHandles.lookup().findStatic(Handle.class, "m", MethodType.methodType(void.class));
            say("looked up");
            field.getInt(null);
            constructor.newInstance();
            handle.invokeExact();
            MethodHandles.lookup().ensureInitialized(Ensured.class);
        }
    }
}
