// A sales report made with streams and collectors.
import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.*;

class Main {
    enum Region { NORTH, SOUTH, EAST, WEST }
    record Sale(Region region, String product, int units, long cents) {}

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(7);
        String[] products = "anvil bolt chain drill epoxy file".split(" ");
        List<Sale> sales = Stream.generate(() -> new Sale(Region.values()[random.nextInt(4)], products[random.nextInt(6)], random.nextInt(1, 20), random.nextLong(100, 99999)))
            .limit(1000).toList();
        System.out.println(sales.stream().collect(groupingBy(Sale::region, TreeMap::new, groupingBy(Sale::product, TreeMap::new, summingInt(Sale::units)))).toString());
        System.out.println(sales.stream().mapToLong(Sale::cents).summaryStatistics());
        System.out.println(sales.stream().collect(partitioningBy(s -> s.units() > 15, counting())));
        sales.stream().sorted(Comparator.comparingLong(Sale::cents).reversed()).skip(1).limit(3).forEach(System.out::println);
        System.out.println(sales.stream().map(Sale::product).distinct().map(String::toUpperCase).collect(joining(", ", "<", ">")));
        String spread = sales.stream().map(Sale::units).collect(teeing(minBy(Integer::compare), maxBy(Integer::compare), (a, b) -> a.get() + ".." + b.get()));
        System.out.println(spread);
        System.out.println(Arrays.stream(products).flatMapToInt(String::chars).mapToObj(c -> (char) c).collect(toMap(c -> c, c -> 1, Integer::sum, TreeMap::new)).toString());
        System.out.println(Stream.iterate(new long[] {0, 1}, f -> new long[] {f[1], f[0] + f[1]}).map(f -> f[0]).dropWhile(n -> n < 100).takeWhile(n -> n < 5000).toList());
        System.out.println(IntStream.rangeClosed(1, 30).boxed().flatMap(a -> IntStream.rangeClosed(a, 30).filter(b -> Math.sqrt(a * a + b * b) % 1 == 0).mapToObj(b -> a + "," + b)).toList());
        System.out.println(Double.toHexString(DoubleStream.iterate(1, x -> x / 3).limit(50).sum()));
        System.out.println(Stream.of("a", "b", "c").peek(System.out::println).filter("b"::equals).findFirst());
    }
}
