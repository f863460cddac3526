; The lookup of invokespecial starts at B, whatever else has used the same reference: B.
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

.class public A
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

.class public B
.super A
.method public <init>()V
    aload_0
    invokespecial A/<init>()V
    return
.end method
.method public m()Ljava/lang/String;
    ldc "B"
    areturn
.end method

.class public T
.super B
.nesthost A
.method public <init>()V
    aload_0
    invokespecial B/<init>()V
    return
.end method
.method static special()Ljava/lang/String;
    new T
    dup
    invokespecial T/<init>()V
    invokespecial A/m()Ljava/lang/String;
    areturn
.end method
.method static virtual()Ljava/lang/String;
    new T
    dup
    invokespecial T/<init>()V
    invokevirtual A/m()Ljava/lang/String;
    areturn
.end method
.method public static site()Ljava/lang/String;
    invokestatic T/special()Ljava/lang/String;
    pop
    invokestatic T/virtual()Ljava/lang/String;
    pop
    invokestatic T/special()Ljava/lang/String;
    areturn
.end method
