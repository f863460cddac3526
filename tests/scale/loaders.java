// options: -Xmx32m
// Defines a class in each of 100,000 loaders, runs it and drops it. Fails if the process grows after the first fifth.
import java.nio.file.*;

class Main {
    public static class Payload implements Runnable {
        static final int[] TABLE = new int[100];
        public void run() { TABLE[0]++; }
    }

    static long residentKilobytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/status")).split("VmRSS:")[1].trim().split(" ")[0]);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Main.class.getResourceAsStream("Main$Payload.class").readAllBytes();
        long first = 0, last = residentKilobytes();
        for (int count = 1; count <= 100_000; count++) {
            Class<?> payload = new ClassLoader(null) { Class<?> defined = defineClass(null, bytes, 0, bytes.length); }.defined;
            ((Runnable) payload.getConstructor().newInstance()).run();
            if (count % 20_000 == 0) {
                System.out.println(count + " loaders: " + (last = residentKilobytes()) / 1024 + " MiB resident");
                if (first == 0) first = last;
            }
        }
        System.exit(last < first * 1.1 ? 0 : 1);
    }
}
