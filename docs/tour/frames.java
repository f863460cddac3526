class Main {
    static long area(int width, long height) {
        return width * height;
    }

    public static void main(String[] args) {
        System.out.println(area(6, 7));
    }
}
