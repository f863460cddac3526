/** Evaluates an expression tree through an interface with five implementations. */
public class Dispatch {
    interface Node { int value(int x); }
    record Constant(int number) implements Node { public int value(int x) { return number; } }
    record Variable() implements Node { public int value(int x) { return x; } }
    record Sum(Node left, Node right) implements Node { public int value(int x) { return left.value(x) + right.value(x); } }
    record Product(Node left, Node right) implements Node { public int value(int x) { return left.value(x) * right.value(x); } }
    record Negation(Node operand) implements Node { public int value(int x) { return -operand.value(x); } }

    static Node tree(int depth, java.util.Random random) {
        if (depth == 0) return random.nextBoolean() ? new Variable() : new Constant(random.nextInt(9));
        return switch (random.nextInt(5)) {
            case 0 -> new Negation(tree(depth - 1, random));
            case 1, 2 -> new Product(tree(depth - 1, random), tree(depth - 1, random));
            default -> new Sum(tree(depth - 1, random), tree(depth - 1, random));
        };
    }

    public static void main(String[] args) {
        Node root = tree(9, new java.util.Random(1));
        long total = 0;
        for (int x = 0; x < 50_000; x++) total += root.value(x);
        System.out.println(total);
    }
}
