// release: 25
// §5.2: main may be an instance method, inherited, not public and without parameters.
class Base {
    void main() { System.out.println("main of " + getClass().getName()); }
}

class Main extends Base {
    static { System.out.println("initialized"); }
    Main() { System.out.println("constructed"); }
    private static void main(String[] args) { System.out.println("a private method is no candidate"); }
}
