import java.math.*;

/** The library's long arithmetic. */
public class BigNumbers {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 8000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        BigInteger prime = BigInteger.TWO.pow(2203).subtract(BigInteger.ONE);
        BigDecimal root = BigDecimal.valueOf(2).sqrt(new MathContext(3000));
        System.out.println(factorial.toString().hashCode() + " " + factorial.modPow(prime, prime).hashCode() + " " + root.hashCode());
    }
}
