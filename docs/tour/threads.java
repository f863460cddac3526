class Slow {
    static int value;

    static {
        Main.reader.start();
        try { Thread.sleep(300); } catch (InterruptedException e) { throw new AssertionError(e); }
        value = 42;
    }
}

class Main extends Thread {
    static final Thread reader = new Main();

    Main() { super("reader"); }

    public void run() { System.out.println(Slow.value); }

    public static void main(String[] args) { new Slow(); }
}
