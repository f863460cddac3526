import java.lang.ref.Cleaner;
import java.util.*;

class Memory {
    static List<Object> retained = new LinkedList<>();

    static void fillHeap() {
        while (true) retained.add(new byte[100]);
    }

    static void catchError() {
        try {
            fillHeap();
        } catch (OutOfMemoryError expected) {
            // The heap is still full when the program ends.
        }
    }

    static void fillHeapInThread() throws Exception {
        var thread = new Thread(Memory::fillHeap);
        thread.start();
        thread.join();
        retained = null;
        System.out.println("main continues");
    }

    static void failInHandler() {
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            throw new IllegalStateException();
        });
        throw new Error();
    }

    static class Finalizable {
        static int finalizedCount;
        final byte[] payload;

        Finalizable(int size) {
            payload = new byte[size];
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalizedCount++;
        }
    }

    static void createFinalizableGarbage() {
        for (int count = 0; count < 100_000; count++) new Finalizable(200);
        for (int count = 0; count < 1_000; count++) new Finalizable(50_000);
        System.out.println("done");
    }

    static void createCleanableGarbage() {
        var cleaner = Cleaner.create();
        for (int count = 0; count < 200_000; count++) {
            byte[] state = new byte[100];
            cleaner.register(new Object(), () -> state[0]++);
        }
        System.out.println("done");
    }

    static void allocateArray() {
        System.out.println(new byte[100 << 20].length);
    }
}
