// StrictMath is bit-exact. Each line is a digest of one function's results over one range of inputs.
import java.util.*;
import java.util.function.*;

class Main {
    static final double[] EDGES = {
        Double.NaN, 0, Double.MIN_VALUE, Double.MIN_NORMAL, 0x1p-54, 0x1p-28, 0x1p-27, 0.4375, 0.5, 0.6744, 0.975, Math.nextDown(1.0), 1, Math.nextUp(1.0), 1.5, 2, 2.5, 3,
        Math.PI / 4, Math.PI / 2, Math.PI, 10, 22, 1000, 709.782712893384, 710.4758600739439, 745.1332191019411, 0x1p19 * Math.PI, 0x1p31, 0x1p53, 1e22, Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
    };

    static long mix(long digest, double result) { return Long.rotateLeft(digest ^ Double.doubleToLongBits(result), 23) * 0x9e3779b97f4a7c15L; }

    static void check(String name, DoubleBinaryOperator f, boolean binary) {
        StringBuilder line = new StringBuilder(name);
        long digest = 0;
        for (double a : EDGES) for (double b : binary ? EDGES : new double[1]) {
            digest = mix(mix(mix(mix(digest, f.applyAsDouble(a, b)), f.applyAsDouble(-a, b)), f.applyAsDouble(a, -b)), f.applyAsDouble(-a, -b));
        }
        line.append(" edges=").append(Long.toHexString(digest));
        SplittableRandom random = new SplittableRandom(1);
        for (int scale : new int[] {1, 4, 30, 800, 10_000_000, 0}) {
            DoubleSupplier input = scale == 0 ? () -> Double.longBitsToDouble(random.nextLong()) : () -> (random.nextDouble() * 2 - 1) * scale;
            digest = 0;
            for (int i = 0; i < 600; i++) digest = mix(digest, f.applyAsDouble(input.getAsDouble(), input.getAsDouble()));
            line.append(' ').append(scale == 0 ? "any" : scale).append('=').append(Long.toHexString(digest));
        }
        System.out.println(line);
    }

    static void check(String name, DoubleUnaryOperator f) { check(name, (a, b) -> f.applyAsDouble(a), false); }

    public static void main(String[] args) {
        check("sin", StrictMath::sin); check("cos", StrictMath::cos); check("tan", StrictMath::tan);
        check("asin", StrictMath::asin); check("acos", StrictMath::acos); check("atan", StrictMath::atan);
        check("sinh", StrictMath::sinh); check("cosh", StrictMath::cosh); check("tanh", StrictMath::tanh);
        check("exp", StrictMath::exp); check("expm1", StrictMath::expm1);
        check("log", StrictMath::log); check("log10", StrictMath::log10); check("log1p", StrictMath::log1p);
        check("sqrt", StrictMath::sqrt); check("cbrt", StrictMath::cbrt);
        check("rint", StrictMath::rint); check("floor", StrictMath::floor); check("ceil", StrictMath::ceil);
        check("atan2", StrictMath::atan2, true); check("pow", StrictMath::pow, true); check("hypot", StrictMath::hypot, true);
        check("IEEEremainder", StrictMath::IEEEremainder, true);
        System.out.println(Double.toHexString(new Random(5).nextGaussian()));
    }
}
