import java.lang.ref.*;
import java.nio.*;
import java.util.*;

/** Allocation, collection and references. */
class Memory {
    record Node(Node left, Node right) {}

    static Node buildTree(int depth) {
        return depth == 0 ? null : new Node(buildTree(depth - 1), buildTree(depth - 1));
    }

    @Library.Iterations(1_000)
    static long allocateLargeArrays(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += new byte[(1 << 20) + i].length;
        }
        return sum;
    }

    @Library.Iterations(50_000)
    static long allocateDirectBuffers(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += ByteBuffer.allocateDirect(4096).put(0, (byte) i).get(0);
        }
        return sum;
    }

    @Library.Iterations(100)
    static long retainTrees(int count) throws Throwable {
        Node[] trees = new Node[50];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            trees[i % trees.length] = buildTree(14);
            sum++;
        }
        return sum;
    }

    @Library.Iterations(30)
    static long collectExplicitly(int count) throws Throwable {
        Node tree = buildTree(17);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            System.gc();
            sum += tree.left() == null ? 0 : 1;
        }
        return sum;
    }

    @Library.Iterations(200_000)
    static long fillWeakMap(int count) throws Throwable {
        Map<Object, Integer> map = new WeakHashMap<>();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += map.put(new Object(), i) == null ? 1 : 0;
        }
        return sum;
    }

    @Library.Iterations(5_000_000)
    static long readWeakReferences(int count) throws Throwable {
        Reference<String> reference = new WeakReference<>("text");
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += reference.get() == null ? 0 : 1;
        }
        return sum;
    }

    @Library.Iterations(100_000)
    static long registerCleaners(int count) throws Throwable {
        Cleaner cleaner = Cleaner.create();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            cleaner.register(new Object(), () -> {});
            sum++;
        }
        return sum;
    }
}
