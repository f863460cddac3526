; T is a subclass of A, and the class that is named matters only for an instance member (§5.4.4): A.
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
.method protected static m()Ljava/lang/String;
    ldc "A"
    areturn
.end method

.class public a/B
.super a/A

.class public T
.super a/A
.method public static site()Ljava/lang/String;
    ldc MethodHandle invokeStatic a/B/m()Ljava/lang/String;
    invokevirtual java/lang/invoke/MethodHandle/invoke()Ljava/lang/String;
    areturn
.end method
