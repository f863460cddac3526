/** Short-lived trees and arrays beside a long-lived tree. */
public class Allocation {
    final Allocation left, right;

    Allocation(int depth) {
        left = depth == 0 ? null : new Allocation(depth - 1);
        right = depth == 0 ? null : new Allocation(depth - 1);
    }

    int size() { return left == null ? 1 : 1 + left.size() + right.size(); }

    public static void main(String[] args) {
        Allocation kept = new Allocation(18);
        long total = 0;
        for (int i = 0; i < 1000; i++) total += new Allocation(12).size();
        for (int i = 0; i < 3_000_000; i++) total += new int[i & 31].length;
        System.out.println(total + kept.size());
    }
}
