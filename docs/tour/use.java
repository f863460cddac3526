interface Plain { Object MARK = Main.say("Plain"); }

interface WithDefault { Object MARK = Main.say("WithDefault"); default void act() {} }

class Parent { static Object shared = Main.say("Parent"); }

class Child extends Parent implements Plain, WithDefault {
    static final int CONSTANT = 1;
    static { Main.say("Child"); }
}

class Main {
    static Object say(String text) { System.out.println(text); return text; }

    public static void main(String[] args) {
        Object[] passive = {Child.CONSTANT, Child.class, new Child[1], Child.shared};
        new Child();
    }
}
