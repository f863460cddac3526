; Every class here is valid, and the method of a/D is selected: D.
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch all from Try to Caught using Caught
Try:
    new a/D
    dup
    invokespecial a/D/<init>()V
    invokevirtual a/D/m()Ljava/lang/String;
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

.interface public c/I
.method public abstract m()Ljava/lang/String;
.end method

.class public c/A
.implements c/I
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public b/B
.super c/A
.method public <init>()V
    aload_0
    invokespecial c/A/<init>()V
    return
.end method
.method abstract m()Ljava/lang/String;
.end method

.class public a/C
.super b/B
.method public <init>()V
    aload_0
    invokespecial b/B/<init>()V
    return
.end method
.method public m()Ljava/lang/String;
    ldc "C"
    areturn
.end method

.class public a/D
.super a/C
.method public <init>()V
    aload_0
    invokespecial a/C/<init>()V
    return
.end method
.method public m()Ljava/lang/String;
    ldc "D"
    areturn
.end method
