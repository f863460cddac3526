; §5.4.4: an interface uses a protected member of Object, which a JVM may allow or refuse.
.format 1

.class public Main
.method public static main([Ljava/lang/String;)V
    .catch java/lang/IllegalAccessError from Try to Either using Either
    .catch java/lang/NullPointerException from Try to Either using Either
Try:
    invokestatic InterfaceMethod User/use()V
    return
Either:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "refused, or reached the null receiver"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.interface User
.method public static use()V
    aconst_null
    invokevirtual java/lang/Object/finalize()V
    return
.end method
