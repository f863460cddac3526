// §5.2: main never runs if the initial class fails to initialize.
class Main {
    static int zero;
    static { System.out.println("initializer"); zero = 1 / zero; }

    public static void main(String[] args) { System.out.println("main must not run"); }
}
