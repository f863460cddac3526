; The method of L is the only maximally-specific one (§5.4.6), and a static method plays no part: L.
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch all from Try to Caught using Caught
Try:
    invokestatic T/site()Ljava/lang/String;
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

.interface public I
.method public m()Ljava/lang/String;
    ldc "I"
    areturn
.end method

.interface public J
.method public m()Ljava/lang/String;
    ldc "J"
    areturn
.end method

.interface public L
.implements I J
.method public m()Ljava/lang/String;
    ldc "L"
    areturn
.end method

.class public A
.implements I J
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public T
.super A
.implements L
.method public <init>()V
    aload_0
    invokespecial A/<init>()V
    return
.end method
.method static m()Ljava/lang/String;
    ldc "T"
    areturn
.end method
.method public static site()Ljava/lang/String;
    new T
    dup
    invokespecial T/<init>()V
    invokeinterface J/m()Ljava/lang/String;
    areturn
.end method
