import java.util.Arrays;

/** A sieve, an edit distance and a sort. */
public class IntArrays {
    static int primes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (composite[i]) continue;
            count++;
            for (int j = 2 * i; j < limit; j += i) composite[j] = true;
        }
        return count;
    }

    static int distance(int[] a, int[] b) {
        int[] previous = new int[b.length + 1], current = new int[b.length + 1];
        for (int j = 0; j <= b.length; j++) previous[j] = j;
        for (int i = 1; i <= a.length; i++) {
            current[0] = i;
            for (int j = 1; j <= b.length; j++) {
                int best = previous[j - 1] + ((a[i - 1] & 3) == (b[j - 1] & 3) ? 0 : 1);
                if (previous[j] + 1 < best) best = previous[j] + 1;
                if (current[j - 1] + 1 < best) best = current[j - 1] + 1;
                current[j] = best;
            }
            int[] spare = previous;
            previous = current;
            current = spare;
        }
        return previous[b.length];
    }

    static int[] noise(int length, int state) {
        int[] values = new int[length];
        for (int i = 0; i < length; i++) {
            state ^= state << 13;
            state ^= state >>> 17;
            values[i] = state ^= state << 5;
        }
        return values;
    }

    public static void main(String[] args) {
        int[] values = noise(1_000_000, 1);
        Arrays.sort(values);
        System.out.println(primes(8_000_000) + " " + distance(noise(2500, 2), noise(2500, 3)) + " " + values[500_000]);
    }
}
