// §3.14: monitors are reentrant, and are released however a block or method ends.
class Main {
    synchronized boolean holds() { return Thread.holdsLock(this); }
    static synchronized boolean holdsClass() { return Thread.holdsLock(Main.class); }
    synchronized void fail() { throw new IllegalStateException(); }
    synchronized int nest(int depth) { return depth == 0 ? 0 : 1 + nest(depth - 1); }

    public static void main(String[] args) throws Exception {
        Main m = new Main();
        System.out.println(m.holds());
        System.out.println(holdsClass());
        System.out.println(m.nest(500));
        try { m.fail(); } catch (IllegalStateException e) { System.out.println(Thread.holdsLock(m)); }
        synchronized (m) {
            synchronized (m) { m.notifyAll(); }
            System.out.println(Thread.holdsLock(m));
        }
        try { synchronized (m) { throw new Error(); } } catch (Error e) { System.out.println(Thread.holdsLock(m)); }
        try { m.notify(); } catch (IllegalMonitorStateException e) { System.out.println("notify"); }
        try { m.wait(); } catch (IllegalMonitorStateException e) { System.out.println("wait"); }
        Object none = null;
        try { synchronized (none) { System.out.println("entered"); } } catch (NullPointerException e) { System.out.println("null"); }
    }
}
