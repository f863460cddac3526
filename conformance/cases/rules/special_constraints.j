; invokespecial resolves A.m and selects the private B.m, which overrides nothing, so preparation has not made B's loader
; agree with the others on X. Without a constraint at the invocation, C would get an X of the wrong loader.
.format 1

.class public Main
.method public static main([Ljava/lang/String;)V
.catch java/lang/LinkageError from start to refused using refused
    new Loader
    dup
    ldc "B"
    invokespecial Loader/<init>(Ljava/lang/String;)V
    astore_1
    new Loader
    dup
    ldc "A"
    invokespecial Loader/<init>(Ljava/lang/String;)V
    astore_2
    aload_1
    aload_2
    putfield Loader/other LLoader;
    aload_2
    aload_1
    putfield Loader/other LLoader;
start:
    ldc "C"
    iconst_1
    aload_1
    invokestatic java/lang/Class/forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;
    pop
    ldc "confused"
    goto print
refused:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
print:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

; Defines every class of the case itself but one, for which it asks the other loader.
.class public super Loader
.super java/lang/ClassLoader
.field other LLoader;
.field delegated Ljava/lang/String;
.method <init>(Ljava/lang/String;)V
    aload_0
    invokespecial java/lang/ClassLoader/<init>()V
    aload_0
    aload_1
    putfield Loader/delegated Ljava/lang/String;
    return
.end method
.method public loadClass(Ljava/lang/String;)Ljava/lang/Class;
    aload_1
    invokevirtual java/lang/String/length()I
    iconst_1
    if_icmpeq ofTheCase
    aload_1
    invokestatic java/lang/Class/forName(Ljava/lang/String;)Ljava/lang/Class;
    areturn
ofTheCase:
    aload_1
    aload_0
    getfield Loader/delegated Ljava/lang/String;
    invokevirtual java/lang/String/equals(Ljava/lang/Object;)Z
    ifeq define
    aload_1
    iconst_0
    aload_0
    getfield Loader/other LLoader;
    invokestatic java/lang/Class/forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;
    areturn
define:
    aload_0
    aload_1
    ldc Class Loader
    aload_1
    ldc ".class"
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    invokevirtual java/lang/Class/getResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
    invokevirtual java/io/InputStream/readAllBytes()[B
    dup
    arraylength
    iconst_0
    swap
    invokevirtual Loader/defineClass(Ljava/lang/String;[BII)Ljava/lang/Class;
    areturn
.end method

.class public super X
.field public value I
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public super A
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public m()LX;
    aconst_null
    areturn
.end method

.class public super B
.super A
.method public <init>()V
    aload_0
    invokespecial A/<init>()V
    return
.end method
.method private m()LX;
    new X
    dup
    invokespecial X/<init>()V
    areturn
.end method

.class public super C
.super B
.method <init>()V
    aload_0
    invokespecial B/<init>()V
    return
.end method
.method static <clinit>()V
    new C
    dup
    invokespecial C/<init>()V
    invokespecial A/m()LX;
    getfield X/value I
    pop
    return
.end method
