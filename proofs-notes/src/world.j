; The classes around T, the class under test, which extends p/A and has a static method run()V.
.format 1

; Invokes T.run once for each sequence of answers that choose can give.
.version 49
.class public super Main
.field static rest I
.field static span I
.method public static main([Ljava/lang/String;)V
    .catch all from Try to Caught using Caught
    iconst_0
    istore_0
    iconst_1
    istore_1
Next:
    iload_0
    putstatic Main/rest I
    iconst_1
    putstatic Main/span I
Try:
    invokestatic T/run()V
    aconst_null
Caught:
    pop
    getstatic Main/span I
    iload_1
    if_icmple Known
    getstatic Main/span I
    istore_1
Known:
    iinc 0 1
    iload_0
    iload_1
    if_icmplt Next
    return
.end method
; The next digit of the run's number, in the given base.
.method public static choose(I)I
    getstatic Main/span I
    iload_0
    imul
    putstatic Main/span I
    getstatic Main/rest I
    dup
    iload_0
    idiv
    putstatic Main/rest I
    iload_0
    irem
    ireturn
.end method

.version 49
.class public super p/A
.field public i I
.field public next Lp/A;
.field protected guarded I
.field public static shared Lp/A;
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method protected <init>(J)V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public with(Lp/A;)Lp/A;
    aload_1
    areturn
.end method

.version 49
.interface public I
.method public abstract m()I
.end method

.version 49
.class public super B
.super p/A
.implements I
.field public j J
.method public <init>()V
    aload_0
    invokespecial p/A/<init>()V
    return
.end method
; Fails if given 0, once the object has been through its superclass's constructor.
.method public <init>(I)V
    aload_0
    invokespecial p/A/<init>()V
    iconst_1
    iload_1
    idiv
    pop
    return
.end method
.method public m()I
    aload_0
    getfield B/j J
    l2i
    ireturn
.end method
