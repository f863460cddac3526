// Route planning and caching over the java.util collections.
import java.util.*;

class Main {
    record Edge(String to, int minutes) {}
    record Collider(int id) implements Comparable<Collider> {
        public int hashCode() { return 1; }
        public int compareTo(Collider other) { return id - other.id; }
    }
    enum Day { MON, TUE, WED, THU, FRI }

    public static void main(String[] args) {
        Random random = new Random(2024);
        Map<String, List<Edge>> roads = new HashMap<>();
        for (int i = 0; i < 120; i++) {
            roads.computeIfAbsent("town" + random.nextInt(25), k -> new LinkedList<>()).add(new Edge("town" + random.nextInt(25), 1 + random.nextInt(60)));
        }
        TreeMap<String, Integer> best = new TreeMap<>();
        PriorityQueue<Edge> frontier = new PriorityQueue<>(Comparator.comparingInt(Edge::minutes).thenComparing(Edge::to));
        frontier.add(new Edge("town0", 0));
        while (!frontier.isEmpty()) {
            Edge at = frontier.poll();
            if (best.putIfAbsent(at.to(), at.minutes()) != null) continue;
            for (Edge next : roads.getOrDefault(at.to(), List.of())) frontier.add(new Edge(next.to(), at.minutes() + next.minutes()));
        }
        System.out.println(best);
        System.out.println(best.subMap("town12", "town2").keySet() + " " + best.descendingMap().firstEntry() + " " + roads.keySet());

        Map<Integer, Integer> cache = new LinkedHashMap<>(16, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) { return size() > 5; }
        };
        for (int i = 0; i < 200; i++) cache.merge(random.nextInt(8), 1, Integer::sum);
        System.out.println(cache);

        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 5000; i++) numbers.add(random.nextInt(100000));
        Collections.shuffle(numbers, random);
        numbers.sort(Comparator.reverseOrder());
        numbers.removeIf(n -> n % 3 == 0);
        System.out.println(numbers.size() + " " + numbers.hashCode() + " " + numbers.subList(0, 5));
        double[] reals = random.doubles(3000).toArray();
        Arrays.sort(reals);
        System.out.println(Arrays.hashCode(reals) + " " + Arrays.binarySearch(reals, 0.5));
        Set<Collider> colliders = new HashSet<>();
        for (int i = 0; i < 100; i++) colliders.add(new Collider(i % 60));
        BitSet composite = new BitSet();
        for (int i = 2; i < 100; i++) for (int j = i * i; j < 10000; j += i) composite.set(j);
        System.out.println(colliders.size() + " " + composite.cardinality() + " " + EnumSet.complementOf(EnumSet.range(Day.TUE, Day.THU)));
        try { for (Integer n : numbers) numbers.remove(n); } catch (ConcurrentModificationException e) { System.out.println("modified"); }
        try { List.of(1).add(2); } catch (UnsupportedOperationException e) { System.out.println("immutable"); }
    }
}
