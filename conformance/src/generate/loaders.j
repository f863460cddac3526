; Defines each class itself, unless it has been told to delegate it or to fail. It tells classes apart by first letter.
.version 49
.class public super Loader
.super java/lang/ClassLoader
.field delegates [LLoader;
.field faults [I
.method public <init>()V
    aload_0
    invokespecial java/lang/ClassLoader/<init>()V

    aload_0
    bipush 127
    anewarray Loader
    putfield Loader/delegates [LLoader;

    aload_0
    bipush 127
    newarray int
    putfield Loader/faults [I

    return
.end method
.method delegate(Ljava/lang/String;LLoader;)V
    aload_0
    getfield Loader/delegates [LLoader;
    aload_1
    iconst_0
    invokevirtual java/lang/String/charAt(I)C
    aload_2
    aastore
    return
.end method
.method fail(Ljava/lang/String;I)V
    aload_0
    getfield Loader/faults [I
    aload_1
    iconst_0
    invokevirtual java/lang/String/charAt(I)C
    iload_2
    iastore
    return
.end method
.method public loadClass(Ljava/lang/String;)Ljava/lang/Class;
    aload_1
    iconst_0
    invokevirtual java/lang/String/charAt(I)C
    istore_2

    iload_2
    bipush 106 ; j, as in java.lang.Object
    if_icmpne own
    aload_1
    invokestatic java/lang/Class/forName(Ljava/lang/String;)Ljava/lang/Class;
    areturn
own:

    aload_0
    getfield Loader/delegates [LLoader;
    iload_2
    aaload
    dup
    ifnull undelegated
    aload_1
    invokevirtual Loader/loadClass(Ljava/lang/String;)Ljava/lang/Class;
    areturn
undelegated:
    pop

    aload_0
    getfield Loader/faults [I
    iload_2
    iaload
    tableswitch 1
        notFound
        giveNull
        otherClass
        otherBytes
        definesTwice
        default: sound
notFound:
    new java/lang/ClassNotFoundException
    dup
    invokespecial java/lang/ClassNotFoundException/<init>()V
    athrow
giveNull:
    aconst_null
    areturn
otherClass:
    ldc Class java/lang/Object
    areturn
otherBytes:
    aload_0
    aload_1
    ldc "Main"
    invokevirtual Loader/define(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;
    areturn
definesTwice:
    aload_0
    aload_1
    aload_1
    invokevirtual Loader/define(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;
    pop
    goto define
sound:

    aload_0
    aload_1
    invokevirtual Loader/findLoadedClass(Ljava/lang/String;)Ljava/lang/Class;
    dup
    ifnull unloaded
    areturn
unloaded:
    pop

define:
    aload_0
    aload_1
    aload_1
    invokevirtual Loader/define(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;
    areturn
.end method
; Defines the class of the first name from the file of the second.
.method define(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;
    aload_0
    aload_1
    ldc Class Loader
    aload_2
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

.version 61
.class public super X
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.version 61
.class public super A
.field public static field LX;
.field static calls I
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public static make()LX;
    new X
    dup
    invokespecial X/<init>()V
    areturn
.end method
; Its descriptor imposes no constraint.
.method public static hidden()Ljava/lang/Object;
    iconst_0
    anewarray X
    areturn
.end method
.method public static take([LX;)I
    iconst_0
    ireturn
.end method
.method public static count()I
    getstatic A/calls I
    iconst_1
    iadd
    dup
    putstatic A/calls I
    ireturn
.end method
.method static near()I
    iconst_0
    ireturn
.end method
.method public get()LX;
    invokestatic A/make()LX;
    areturn
.end method
; B overrides it only if one loader defines both.
.method own()I
    iconst_1
    ireturn
.end method
.method public callOwn()I
    aload_0
    invokevirtual A/own()I
    ireturn
.end method

.version 61
.class public interface abstract I
.method public abstract get()LX;
.end method

.version 61
.class public super B
.super A
.method public <init>()V
    aload_0
    invokespecial A/<init>()V
    return
.end method
.method public get()LX;
    new X
    dup
    invokespecial X/<init>()V
    areturn
.end method
.method own()I
    iconst_2
    ireturn
.end method

; It inherits the method that implements its interface.
.version 61
.class public super C
.super A
.implements I
.method public <init>()V
    aload_0
    invokespecial A/<init>()V
    return
.end method
