class Limits {
    static final int SMALL = 10;
    static final int LARGE = Integer.parseInt("1000");
}

class Main {
    public static void main(String[] args) {
        System.out.println(Limits.LARGE);
    }
}
