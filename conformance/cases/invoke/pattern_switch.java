// release: 21
// Pattern switches link through SwitchBootstraps, and their enum labels are dynamic constants.
class Main {
    sealed interface Expr {}
    enum Named implements Expr { ZERO, ONE }
    record Num(int value) implements Expr {}
    record Add(Expr left, Expr right) implements Expr {}
    record Mul(Expr left, Expr right) implements Expr {}

    static Expr simplify(Expr e) {
        return switch (e) {
            case Named.ZERO -> new Num(0);
            case Named.ONE -> new Num(1);
            case Mul(Num(int a), Expr b) when a == 1 -> simplify(b);
            case Mul(Expr a, Expr b) -> new Mul(simplify(a), simplify(b));
            case Add(Num(int a), Num(int b)) -> new Num(a + b);
            case Add(Expr a, Expr b) -> new Add(simplify(a), simplify(b));
            case Num n -> n;
        };
    }

    static String kind(Object o) {
        return switch (o) { case null -> "null"; case Integer i when i > 9 -> "big"; case Number n -> "number"; case int[] a -> "ints"; default -> "other"; };
    }

    public static void main(String[] args) {
        Expr e = new Mul(Named.ONE, new Add(new Add(new Num(2), new Num(3)), Named.ZERO));
        for (int i = 0; i < 3; i++) System.out.println(e = simplify(e));
        for (Object o : new Object[] {null, 10, 1, 2.0, new int[0], ""}) System.out.println(kind(o));
    }
}
