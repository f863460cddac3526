import java.lang.reflect.Array;
import java.util.*;
import java.util.stream.*;

/** Arrays and collections. */
class Containers {
    record Point(int x, int y, String label) {}

    @Library.Iterations(10)
    static long sortIntegers(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int[] values = new Random(i).ints(20_000).toArray();
            Arrays.sort(values);
            sum += values[100];
        }
        return sum;
    }

    @Library.Iterations(5)
    static long sortRecords(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            List<Point> points = new Random(i).ints(5_000).mapToObj(x -> new Point(x % 100, x, "p")).collect(Collectors.toList());
            points.sort(Comparator.comparingInt(Point::x).thenComparingInt(Point::y));
            sum += points.get(100).y();
        }
        return sum;
    }

    @Library.Iterations(100_000)
    static long hashRecords(int count) throws Throwable {
        Set<Point> points = new HashSet<>();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += points.add(new Point(i % 300, i % 7, "p")) ? 1 : 0;
        }
        return sum;
    }

    @Library.Iterations(200_000)
    static long copyArrays(int count) throws Throwable {
        long[] values = new long[1024];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            System.arraycopy(values, 0, values, 1, values.length - 1);
            sum += values.clone().length;
        }
        return sum;
    }

    @Library.Iterations(100_000)
    static long copyWithStoreChecks(int count) throws Throwable {
        List<CharSequence> list = new ArrayList<>(Collections.nCopies(1000, "text"));
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += list.toArray(new String[0]).length;
        }
        return sum;
    }

    @Library.Iterations(2_000_000)
    static long cloneSmallArrays(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Thread.State.values().length;
        }
        return sum;
    }

    @Library.Iterations(1_000_000)
    static long createArraysReflectively(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Object array = Array.newInstance(Integer.class, 4);
            Array.set(array, i & 3, i);
            sum += Array.getLength(array) + (Integer) Array.get(array, i & 3);
        }
        return sum;
    }

    @Library.Iterations(100_000)
    static long createMatrices(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += new int[8][8][4].length;
        }
        return sum;
    }

    @Library.Iterations(500_000)
    static long hashIdentities(int count) throws Throwable {
        Map<Object, Object> map = new IdentityHashMap<>();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            if (i % 1000 == 0) map.clear();
            map.put(new Object(), map);
            sum += map.size();
        }
        return sum;
    }

    @Library.Iterations(100_000)
    static long pollQueues(int count) throws Throwable {
        Queue<Integer> heap = new PriorityQueue<>(), deque = new ArrayDeque<>();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            heap.add(i * 7919 % 10_007);
            if (heap.size() > 500) deque.add(heap.poll());
            if (deque.size() > 500) sum += deque.poll();
        }
        return sum;
    }
}
