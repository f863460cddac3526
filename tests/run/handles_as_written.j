; §5.4.3.5: the failures on which HotSpot departs from the JVMS. The expected output is what the JVMS says.
.format 1

; Invokes each method that is named, and prints its name and the class of what it threw.
.class public Main
.method public static main([Ljava/lang/String;)V
    ldc Class DeclaresNotify
    pop
    ldc "inheritedConstructor"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "protectedThroughSuperclass"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "instanceAsStatic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "varargsWithoutArray"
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
.super p/Base

.method public static inheritedConstructor()V
    ldc MethodHandle newInvokeSpecial BelowStranger/<init>()V
    return
.end method

.method public static protectedThroughSuperclass()V
    ldc MethodHandle getField p/Base/guarded I
    return
.end method

.method public static instanceAsStatic()V
    ldc MethodHandle invokeStatic Stranger/m()V
    return
.end method

.method public static varargsWithoutArray()V
    ldc MethodHandle invokeStatic Stranger/many(I)V
    return
.end method

.class public p/Base
.field protected guarded I

.class public Stranger
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public m()V
    return
.end method
.method static varargs many(I)V
    return
.end method

.class public BelowStranger
.super Stranger

; §5.3.5 forbids only a class to override a final method.
.interface public DeclaresNotify
.method public abstract notify()V
.end method
