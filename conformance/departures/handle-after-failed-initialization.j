; The handle behaves as getstatic does (§5.4.3.5), so its last use gives NoClassDefFoundError (§5.5).
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch java/lang/ExceptionInInitializerError from First to Failed using Failed
First:
    invokestatic Main/site()Ljava/lang/String;
    goto Print
Failed:
    pop
    .catch all from Again to Caught using Caught
Again:
    invokestatic Main/site()Ljava/lang/String;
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
.method public static site()Ljava/lang/String;
    ldc MethodHandle getStatic T/f Ljava/lang/String;
    invokevirtual java/lang/invoke/MethodHandle/invoke()Ljava/lang/String;
    areturn
.end method

.class T
.field static f Ljava/lang/String; = "T.f"
.method static <clinit>()V
    invokestatic Main/site()Ljava/lang/String;
    new java/lang/RuntimeException
    dup
    invokespecial java/lang/RuntimeException/<init>()V
    athrow
.end method
