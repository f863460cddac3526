// §3.12: which handler catches what.
class Main {
    static class Outer extends Exception {}
    static class Inner extends Outer {}

    static void raise(int which, int depth) throws Throwable {
        if (depth > 0) raise(which, depth - 1);
        switch (which) {
            case 0: throw new Inner();
            case 1: throw new Outer();
            case 2: throw new Error();
            case 3: throw null;
            case 4: System.out.println(1 / depth);
            case 5: throw new Throwable();
            default:
        }
    }

    public static void main(String[] args) {
        for (int which = 0; which < 7; which++) {
            long kept = 1L << 33 | which;
            try {
                try {
                    raise(which, 3);
                    System.out.println("returned");
                } catch (Inner e) {
                    System.out.println("inner, then");
                    throw new Outer();
                } catch (ArithmeticException | NullPointerException e) {
                    System.out.println(e.getClass().getName());
                }
            } catch (Outer e) {
                System.out.println("outer");
            } catch (Error e) {
                System.out.println("error");
            } catch (Throwable e) {
                System.out.println("throwable");
            }
            System.out.println(kept);
        }
    }
}
