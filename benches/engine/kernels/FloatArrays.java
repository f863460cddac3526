/** A matrix product, and bodies under gravity. */
public class FloatArrays {
    static float product(int n) {
        float[][] a = new float[n][n], b = new float[n][n];
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { a[i][j] = i - j; b[i][j] = 1f / (i + j + 1); }
        float total = 0;
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
            total += sum;
        }
        return total;
    }

    static double orbit(int n, int steps) {
        double[] x = new double[n], y = new double[n], vx = new double[n], vy = new double[n];
        for (int i = 0; i < n; i++) { x[i] = i; y[i] = i * i % 7; }
        for (int step = 0; step < steps; step++) {
            for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
                double dx = x[j] - x[i], dy = y[j] - y[i], square = dx * dx + dy * dy + 0.01;
                double pull = 0.001 / (square * Math.sqrt(square));
                vx[i] += dx * pull;
                vy[i] += dy * pull;
            }
            for (int i = 0; i < n; i++) { x[i] += vx[i]; y[i] += vy[i]; }
        }
        return x[0] + y[0];
    }

    public static void main(String[] args) {
        System.out.println(product(300) + " " + orbit(50, 2000));
    }
}
