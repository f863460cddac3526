sealed trait Term
case class Number(value: BigInt) extends Term
case class Sum(left: Term, right: Term) extends Term
case class Product(left: Term, right: Term) extends Term

object Sample {
  def evaluate(term: Term): BigInt = term match {
    case Number(value) => value
    case Sum(left, right) => evaluate(left) + evaluate(right)
    case Product(left, right) => evaluate(left) * evaluate(right)
  }

  implicit class Twice(text: String) { def twice: String = text + text }
  lazy val primes: Stream[Int] = 2 #:: Stream.from(3).filter(n => primes.takeWhile(p => p * p <= n).forall(n % _ != 0))

  def main(args: Array[String]): Unit = {
    println(evaluate((1 to 30).map(n => Number(n): Term).reduce(Product)))
    println(primes.take(15).mkString(" ").twice)
    println((for (a <- 1 to 20; b <- a to 20; c <- b to 20 if a * a + b * b == c * c) yield (a, b, c)).toList)
    println((1 to 1000).par.map(_.toLong).sum)
  }
}
