; The method of T cannot override a package-private one of another package (§5.4.5), so that one is selected: A.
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

.class public a/A
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method final toString()Ljava/lang/String;
    ldc "A"
    areturn
.end method
.method public static call(La/A;)Ljava/lang/String;
    aload_0
    invokevirtual a/A/toString()Ljava/lang/String;
    areturn
.end method

.class public T
.super a/A
.method public <init>()V
    aload_0
    invokespecial a/A/<init>()V
    return
.end method
.method public abstract toString()Ljava/lang/String;
.end method
.method public static site()Ljava/lang/String;
    new T
    dup
    invokespecial T/<init>()V
    invokestatic a/A/call(La/A;)Ljava/lang/String;
    areturn
.end method
