; §5.3.5, §5.4.1, §5.5: each way in which deriving, linking or initializing a class fails.
.format 1

; Invokes each method that is named, and prints its name and the class of what it threw.
.class public Main
.method public static main([Ljava/lang/String;)V
    ldc "sound"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "missing"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "circular"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "wrongName"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "superclassIsInterface"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "superclassIsFinal"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "superinterfaceIsClass"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "superclassIsHidden"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "overridesFinal"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "permitted"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "permittedElsewhere"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "notPermitted"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "permittedButNotPublic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "unverifiable"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "unverifiableAgain"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "initializerThrows"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "initializerThrows"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "belowErroneous"
    invokestatic Main/attempt(Ljava/lang/String;)V
    return
.end method

.method static attempt(Ljava/lang/String;)V
    .catch java/lang/reflect/InvocationTargetException from Start to End using Failed
    getstatic java/lang/System/out Ljava/io/PrintStream;
    aload_0
    invokevirtual java/io/PrintStream/print(Ljava/lang/String;)V
    ldc Class Probes
    aload_0
    aconst_null
    invokevirtual java/lang/Class/getMethod(Ljava/lang/String;[Ljava/lang/Class;)Ljava/lang/reflect/Method;
Start:
    aconst_null
    aconst_null
    invokevirtual java/lang/reflect/Method/invoke(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;
End:
    pop
    ldc "fine"
    goto Print
Failed:
    invokevirtual java/lang/Throwable/getCause()Ljava/lang/Throwable;
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
Print:
    ldc ": "
    swap
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.class public Probes

.method public static sound()V
    new Sound
    dup
    invokespecial Sound/<init>()V
    return
.end method

.method public static missing()V
    ldc Class Missing
    return
.end method

.method public static circular()V
    ldc Class Egg
    return
.end method

.method public static wrongName()V
    ldc Class Misfiled
    return
.end method

.method public static superclassIsInterface()V
    ldc Class ExtendsInterface
    return
.end method

.method public static superclassIsFinal()V
    ldc Class ExtendsFinal
    return
.end method

.method public static superinterfaceIsClass()V
    ldc Class ImplementsClass
    return
.end method

.method public static superclassIsHidden()V
    ldc Class ExtendsHidden
    return
.end method

.method public static overridesFinal()V
    ldc Class OverridesFinal
    return
.end method

.method public static permitted()V
    new Permitted
    dup
    invokespecial Permitted/<init>()V
    return
.end method

.method public static permittedElsewhere()V
    new p/Permitted
    dup
    invokespecial p/Permitted/<init>()V
    return
.end method

.method public static notPermitted()V
    ldc Class NotPermitted
    return
.end method

.method public static permittedButNotPublic()V
    ldc Class p/NotPublic
    return
.end method

.method public static unverifiable()V
    invokestatic Unverifiable/m()V
    return
.end method

.method public static unverifiableAgain()V
    getstatic Unverifiable/f I
    return
.end method

.method public static initializerThrows()V
    getstatic Throwing/f I
    return
.end method

.method public static belowErroneous()V
    new BelowThrowing
    return
.end method

.class public Sound
.implements java/io/Serializable
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public final m()V
    return
.end method

.class public Egg
.super Hen

.class public Hen
.super Egg

.class public Other
.file Misfiled

.class public ExtendsInterface
.super java/lang/Runnable

.class public ExtendsFinal
.super java/lang/String

.class public ImplementsClass
.implements Sound

.class p/Hidden

.class public ExtendsHidden
.super p/Hidden

.class public OverridesFinal
.super Sound
.method public m()V
    return
.end method

.interface public Sealed
.permittedsubclasses Permitted p/Permitted p/NotPublic

.class Permitted
.implements Sealed
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public p/Permitted
.implements Sealed
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public NotPermitted
.implements Sealed

.class p/NotPublic
.implements Sealed

.class public Unverifiable
.field static f I
.method static m()V
    pop
    return
.end method

.class public Throwing
.field static f I
.method static <clinit>()V
    aconst_null
    athrow
.end method

.class public BelowThrowing
.super Throwing
