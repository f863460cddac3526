; The lookup of invokespecial starts at A, which declares the method: A.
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

.class public A
.implements I J
.nestmembers T
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method private m()Ljava/lang/String;
    ldc "A"
    areturn
.end method

.class public T
.super A
.nesthost A
.method public <init>()V
    aload_0
    invokespecial A/<init>()V
    return
.end method
.method public static site()Ljava/lang/String;
    new T
    dup
    invokespecial T/<init>()V
    invokespecial A/m()Ljava/lang/String;
    areturn
.end method
