import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Hash and tree maps with boxed and string keys. */
public class Maps {
    public static void main(String[] args) {
        Map<Integer, Integer> counts = new HashMap<>();
        Map<String, Integer> sorted = new TreeMap<>(), shared = new ConcurrentHashMap<>();
        for (int i = 0; i < 1_000_000; i++) {
            int key = i * 31 % 50_021;
            counts.put(key, counts.getOrDefault(key, 0) + 1);
        }
        for (int i = 0; i < 100_000; i++) {
            String key = Integer.toString(i * 7919 % 20_011);
            sorted.merge(key, 1, Integer::sum);
            shared.merge(key, 1, Integer::sum);
        }
        System.out.println(counts.hashCode() + " " + sorted.hashCode() + " " + shared.equals(sorted));
    }
}
