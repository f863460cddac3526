// release: 25
// Memory outside the heap, and closing it while another thread reads it.
import java.lang.foreign.*;

class Main {
    public static void main(String[] args) throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(64, 32).fill((byte) 1);
        System.out.println(segment.get(ValueLayout.JAVA_INT, 4) + " " + segment.address() % 32 + " " + arena.allocateFrom("text").getString(0));
        Thread reader = new Thread(() -> {
            try { while (true) segment.get(ValueLayout.JAVA_LONG, 8); } catch (IllegalStateException e) { System.out.println(e.getClass()); }
        });
        reader.start();
        Thread.sleep(20);
        arena.close();
        reader.join();
    }
}
