; The handle behaves as new does (§5.4.3.5): InstantiationError.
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

.class public abstract T
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public static site()Ljava/lang/String;
    ldc MethodHandle newInvokeSpecial T/<init>()V
    invokevirtual java/lang/invoke/MethodHandle/invoke()V
    ldc "made"
    areturn
.end method
