// Collection clears weak references, enqueues them, and keeps identity hashes and deep structures intact.
import java.lang.ref.*;
import java.util.concurrent.*;

class Main {
    static class Link { Link next; }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        int hash = kept.hashCode();
        WeakReference<Object> strong = new WeakReference<>(kept, queue), weak = new WeakReference<>(new Object(), queue);
        PhantomReference<Object> phantom = new PhantomReference<>(new Object(), queue);
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        Link head = null;
        for (int i = 0; i < 300_000; i++) { Link link = new Link(); link.next = head; head = link; }
        do System.gc(); while (!cleaned.await(50, TimeUnit.MILLISECONDS));
        Reference<?> first = queue.remove(), second = queue.remove();
        System.out.println(first == weak && second == phantom || first == phantom && second == weak);
        System.out.println(weak.get() + " " + (strong.get() == kept) + " " + (kept.hashCode() == hash) + " " + queue.poll());
        int length = 0;
        for (; head != null; head = head.next) length++;
        System.out.println(length);
    }
}
