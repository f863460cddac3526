; §6.5 getfield: an interface's field is static, and its type is not verified, so any object may be given.
.format 1

.interface Constants
.field public static final f I

.class public Main
.method public static main([Ljava/lang/String;)V
    .catch java/lang/LinkageError from Try to Caught using Caught
Try:
    ldc "no Constants"
    getfield Constants/f I
    return
Caught:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method
