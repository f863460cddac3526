// §5.4.6: a class's method beats any default, and the most specific default beats the rest.
class Main {
    interface Top { default String m() { return "Top"; } static String s() { return "static"; } }
    interface Left extends Top { default String m() { return "Left"; } }
    interface Right extends Top {}
    interface Other { default String m() { return helper(); } private String helper() { return "Other's private"; } }
    interface Again extends Left { String m(); }

    static class Diamond implements Right, Left, Top {}
    static class OnlyRight implements Right {}
    static class Later extends OnlyRight implements Left {}
    static class Plain { public String m() { return "Plain"; } }
    static class ClassWins extends Plain implements Left {}
    static class Chooses implements Left, Other { public String m() { return Other.super.m(); } }
    static class ThroughSuper extends Diamond { public String m() { return super.m(); } }
    static class ThroughRight implements Right { public String m() { return Right.super.m(); } }
    static abstract class Partial implements Again {}
    static class Whole extends Partial { public String m() { return "Whole"; } public String toString() { return "Object's method"; } }

    public static void main(String[] args) {
        Top[] receivers = {new Diamond(), new OnlyRight(), new Later(), new ClassWins(), new Chooses(), new ThroughSuper(), new ThroughRight(), new Whole()};
        for (Top receiver : receivers) System.out.println(receiver.m());
        OnlyRight viaClass = new Later();
        System.out.println(viaClass.m());
        Partial partial = new Whole();
        System.out.println(partial.m());
        System.out.println(((Top) partial).toString());
        System.out.println(Top.s());
    }
}
