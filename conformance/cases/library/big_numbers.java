// Digits of pi, RSA and compound interest, at sizes that reach each of BigInteger's algorithms.
import java.math.*;
import java.util.*;

class Main {
    static BigInteger arctanOfInverse(int x, BigInteger unit) {
        BigInteger term = unit.divide(BigInteger.valueOf(x)), sum = term;
        for (int n = 3; term.signum() != 0; n += 2) {
            term = term.divide(BigInteger.valueOf(-x * x));
            sum = sum.add(term.divide(BigInteger.valueOf(n)));
        }
        return sum;
    }

    public static void main(String[] args) {
        BigInteger unit = BigInteger.TEN.pow(210);
        System.out.println(arctanOfInverse(5, unit).shiftLeft(4).subtract(arctanOfInverse(239, unit).shiftLeft(2)).toString().substring(0, 200));
        Random random = new Random(99);
        BigInteger p = new BigInteger(160, random).nextProbablePrime(), q = new BigInteger(160, random).nextProbablePrime();
        BigInteger n = p.multiply(q), e = BigInteger.valueOf(65537), d = e.modInverse(p.subtract(BigInteger.ONE).multiply(q.subtract(BigInteger.ONE)));
        BigInteger cipher = new BigInteger("meet at noon".getBytes()).modPow(e, n);
        System.out.println(cipher.toString(36) + " " + new String(cipher.modPow(d, n).toByteArray()));
        for (int bits : new int[] {60, 1000, 3000, 9000, 20000}) {
            BigInteger a = new BigInteger(bits, random), b = new BigInteger(bits, random).negate(), product = a.multiply(b);
            BigInteger[] back = product.add(BigInteger.TEN).divideAndRemainder(a);
            System.out.println(product.hashCode() + " " + back[0].subtract(b) + " " + a.pow(2).toString().hashCode() + " " + a.gcd(b) + " " + a.xor(b).bitCount());
        }
        System.out.println(BigInteger.TWO.multiply(unit).sqrt());
        BigDecimal balance = new BigDecimal("1000.00"), rate = new BigDecimal("0.0425").divide(BigDecimal.valueOf(12), MathContext.DECIMAL128);
        for (int month = 0; month < 360; month++) balance = balance.add(balance.multiply(rate)).setScale(2, RoundingMode.HALF_EVEN);
        System.out.println(balance + " " + new BigDecimal(0.1) + " " + balance.sqrt(new MathContext(40)));
        try { BigDecimal.ONE.divide(BigDecimal.valueOf(3)); } catch (ArithmeticException x) { System.out.println("does not terminate"); }
    }
}
