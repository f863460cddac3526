; Two interfaces give one class the same default method. javac would refuse this; a JVM must link it, and then fail.
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch java/lang/LinkageError from Try to Caught using Caught
Try:
    new Both
    dup
    invokespecial Both/<init>()V
    invokeinterface Left/side()Ljava/lang/String;
    goto Print
Caught:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
Print:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.interface Left
.method public side()Ljava/lang/String;
    ldc "left"
    areturn
.end method

.interface Right
.method public side()Ljava/lang/String;
    ldc "right"
    areturn
.end method

.class Both
.implements Left Right
.method <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
