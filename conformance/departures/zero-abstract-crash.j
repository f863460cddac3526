; The handle behaves as invokevirtual does, which selects an abstract method: AbstractMethodError.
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

.class public T
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public abstract m()Ljava/lang/String;
.end method
.method public static site()Ljava/lang/String;
    ldc MethodHandle invokeVirtual T/m()Ljava/lang/String;
    new T
    dup
    invokespecial T/<init>()V
    invokevirtual java/lang/invoke/MethodHandle/invoke(Ljava/lang/Object;)Ljava/lang/String;
    areturn
.end method
