// JLS §12.6: a finalizer runs once, may revive its object, and what it throws is ignored.
import java.lang.ref.WeakReference;
import java.util.concurrent.*;

class Main {
    static final BlockingQueue<Main> REVIVED = new LinkedBlockingQueue<>();
    final int[] contents = { 7 };

    @SuppressWarnings({ "deprecation", "removal" })
    protected void finalize() { REVIVED.add(this); throw new Error(); }

    public static void main(String[] args) throws Exception {
        var weak = new WeakReference<>(new Main());
        Main revived;
        do System.gc(); while ((revived = REVIVED.poll(10, TimeUnit.MILLISECONDS)) == null);
        System.out.println(revived.contents[0] + " " + weak.get());
        revived = null;
        System.gc();
        System.out.println(REVIVED.poll(50, TimeUnit.MILLISECONDS));
    }
}
