; Object's clone is not public, so resolution finds that of I (§5.4.3.4), and selection that of T: T.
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
.method public abstract clone()Ljava/lang/Object;
.end method

.interface public J
.implements I

.class public T
.implements J
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public clone()Ljava/lang/Object;
    ldc "T"
    areturn
.end method
.method public static site()Ljava/lang/String;
    ldc MethodHandle invokeInterface J/clone()Ljava/lang/Object;
    new T
    dup
    invokespecial T/<init>()V
    invokevirtual java/lang/invoke/MethodHandle/invoke(Ljava/lang/Object;)Ljava/lang/String;
    areturn
.end method
