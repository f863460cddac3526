; B is neither a subclass nor a superclass of T, so the field is not accessible (§5.4.4): IllegalAccessError.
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
.field protected f Ljava/lang/String;

.class public a/B
.super a/A

.class public T
.super a/A
.method public static site()Ljava/lang/String;
    ldc MethodHandle getField a/B/f Ljava/lang/String;
    pop
    ldc "resolved"
    areturn
.end method
