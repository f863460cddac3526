interface Sized { Object UNIT = "metre"; default String size() { return "some size"; } }

interface Named { Object KIND = "named"; }

class Shape { static String origin = "zero"; }

class Square extends Shape implements Named, Sized {}

class Main {
    public static void main(String[] args) {
        System.out.println(Square.origin);
        System.out.println(new Square().size());
    }
}
