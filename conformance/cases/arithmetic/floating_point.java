// §2.8: every float and double operator on every pair of edge values, as bits.
class Main {
    static void row(float... values) {
        StringBuilder line = new StringBuilder();
        for (float value : values) line.append(Integer.toHexString(Float.floatToIntBits(value))).append(' ');
        System.out.println(line.toString().trim());
    }

    static void row(double... values) {
        StringBuilder line = new StringBuilder();
        for (double value : values) line.append(Long.toHexString(Double.doubleToLongBits(value))).append(' ');
        System.out.println(line.toString().trim());
    }

    public static void main(String[] args) {
        float[] floats = {Float.NaN, Float.NEGATIVE_INFINITY, -5.5f, -0f, 0f, Float.MIN_VALUE, Float.MIN_NORMAL, 0.1f, 3f, 0x1p24f, Float.MAX_VALUE};
        for (float a : floats) for (float b : floats) row(a + b, a - b, a * b, a / b, a % b, -a);
        double[] doubles = {Double.NaN, Double.NEGATIVE_INFINITY, -5.5, -0.0, 0.0, Double.MIN_VALUE, Double.MIN_NORMAL, 0.1, 3, 0x1p53, Double.MAX_VALUE};
        for (double a : doubles) for (double b : doubles) row(a + b, a - b, a * b, a / b, a % b, -a);
    }
}
