import java.util.*;
import java.util.stream.*;

/** Pipelines of lambdas. */
public class Streams {
    record Sale(int shop, int amount) {}

    public static void main(String[] args) {
        List<Sale> sales = IntStream.range(0, 100_000).mapToObj(i -> new Sale(i % 101, i * 37 % 1000)).toList();
        long total = 0;
        for (int round = 0; round < 6; round++) {
            int least = round * 100;
            total += sales.stream().filter(sale -> sale.amount() > least).mapToLong(Sale::amount).sum();
            total += sales.stream().collect(Collectors.groupingBy(Sale::shop, Collectors.summingInt(Sale::amount))).hashCode();
        }
        total += sales.stream().distinct().sorted(Comparator.comparing(Sale::amount)).skip(500).findFirst().orElseThrow().shop();
        System.out.println(total);
    }
}
