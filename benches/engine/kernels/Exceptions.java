/** Exceptions, thrown by code and by the JVM, that pass through several frames. */
public class Exceptions {
    static int cleanups;

    static int descend(int depth, int choice) {
        try {
            if (depth > 0) return descend(depth - 1, choice) + 1;
            if (choice == 0) throw new IllegalStateException("deep");
            return (new int[1])[choice];
        } finally {
            cleanups++;
        }
    }

    public static void main(String[] args) {
        int caught = 0;
        for (int i = 0; i < 300_000; i++) {
            try {
                descend(5, i % 2);
            } catch (IllegalStateException | IndexOutOfBoundsException expected) {
                caught++;
            }
        }
        System.out.println(caught + " " + cleanups);
    }
}
