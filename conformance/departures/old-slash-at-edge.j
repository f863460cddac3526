; Each part of a class name has at least one character (§4.2.1, §4.2.2): ClassFormatError.
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch all from Try to Caught using Caught
Try:
    invokestatic T/m()V
    ldc "linked"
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

.version 48
.class public T
.const #1 = Class /a
.method public static m()V
    return
.end method
