; §5.4.6, §6.5: the exceptions of the instructions on fields and methods.
.format 1

; Invokes each method that is named, and prints its name and the class of what it threw.
.class public Main
.method public static main([Ljava/lang/String;)V
    ldc "getstaticOfInstance"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putstaticOfInstance"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "getfieldOfStatic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putfieldOfStatic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "getfieldNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putfieldNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putstaticFinalOfOther"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putfieldFinalOfOther"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putstaticFinalLater"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "putfieldFinalLater"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokestaticOfInstance"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokevirtualOfStatic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokespecialOfStatic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokeinterfaceOfStatic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "inheritedConstructor"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokevirtualNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokespecialNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokeinterfaceNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "receiverLacksInterface"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "selectedNotPublic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokevirtualAbstract"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokespecialAbstract"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokeinterfaceAbstract"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokevirtualNothing"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokeinterfaceNothing"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "oneDefault"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokevirtualConflict"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokespecialConflict"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokeinterfaceConflict"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokestaticUnbound"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokevirtualUnbound"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokespecialUnbound"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "invokeinterfaceUnbound"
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
.super Abstract
.method public <init>()V
    aload_0
    invokespecial Abstract/<init>()V
    return
.end method
.method public native unbound()V
.end method

.method public static getstaticOfInstance()V
    getstatic Holder/own I
    return
.end method

.method public static putstaticOfInstance()V
    iconst_0
    putstatic Holder/own I
    return
.end method

.method public static getfieldOfStatic()V
    aconst_null
    getfield Holder/shared I
    return
.end method

.method public static putfieldOfStatic()V
    aconst_null
    iconst_0
    putfield Holder/shared I
    return
.end method

.method public static getfieldNull()V
    aconst_null
    getfield Holder/own I
    return
.end method

.method public static putfieldNull()V
    aconst_null
    iconst_0
    putfield Holder/own I
    return
.end method

.method public static putstaticFinalOfOther()V
    iconst_0
    putstatic Holder/sharedFinal I
    return
.end method

.method public static putfieldFinalOfOther()V
    new Holder
    dup
    invokespecial Holder/<init>()V
    iconst_0
    putfield Holder/ownFinal I
    return
.end method

.method public static putstaticFinalLater()V
    invokestatic Holder/setShared()V
    return
.end method

.method public static putfieldFinalLater()V
    new Holder
    dup
    invokespecial Holder/<init>()V
    invokevirtual Holder/setOwn()V
    return
.end method

.method public static invokestaticOfInstance()V
    invokestatic Holder/setOwn()V
    return
.end method

.method public static invokevirtualOfStatic()V
    aconst_null
    invokevirtual Holder/setShared()V
    return
.end method

.method public static invokespecialOfStatic()V
    aconst_null
    invokespecial Probes/getfieldNull()V
    return
.end method

.method public static invokeinterfaceOfStatic()V
    aconst_null
    invokeinterface Face/shared()V
    return
.end method

.method public static inheritedConstructor()V
    new BelowHolder
    dup
    invokespecial BelowHolder/<init>()V
    return
.end method

.method public static invokevirtualNull()V
    aconst_null
    invokevirtual Holder/setOwn()V
    return
.end method

.method public static invokespecialNull()V
    aconst_null
    invokespecial Probes/unbound()V
    return
.end method

.method public static invokeinterfaceNull()V
    aconst_null
    invokeinterface Face/m()V
    return
.end method

.method public static receiverLacksInterface()V
    new Holder
    dup
    invokespecial Holder/<init>()V
    invokeinterface Face/m()V
    return
.end method

.method public static selectedNotPublic()V
    new Shy
    dup
    invokespecial Shy/<init>()V
    invokeinterface Face/m()V
    return
.end method

.method public static invokevirtualAbstract()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokevirtual Abstract/m()V
    return
.end method

.method public static invokespecialAbstract()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokespecial Abstract/m()V
    return
.end method

.method public static invokeinterfaceAbstract()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokeinterface Face/m()V
    return
.end method

.method public static invokevirtualNothing()V
    new Empty
    dup
    invokespecial Empty/<init>()V
    invokevirtual Empty/m()V
    return
.end method

.method public static invokeinterfaceNothing()V
    new Empty
    dup
    invokespecial Empty/<init>()V
    invokeinterface Face/m()V
    return
.end method

.method public static oneDefault()V
    new Single
    dup
    invokespecial Single/<init>()V
    invokeinterface Left/both()V
    return
.end method

.method public static invokevirtualConflict()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokevirtual Probes/both()V
    return
.end method

.method public static invokespecialConflict()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokespecial Abstract/both()V
    return
.end method

.method public static invokeinterfaceConflict()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokeinterface Left/both()V
    return
.end method

.method public static invokestaticUnbound()V
    invokestatic Holder/unbound()V
    return
.end method

.method public static invokevirtualUnbound()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokevirtual Probes/unbound()V
    return
.end method

.method public static invokespecialUnbound()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokespecial Probes/unbound()V
    return
.end method

.method public static invokeinterfaceUnbound()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    invokeinterface Face/unbound()V
    return
.end method

.class public Holder
.field own I
.field static shared I
.field final ownFinal I
.field static final sharedFinal I
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method setOwn()V
    aload_0
    iconst_0
    putfield Holder/ownFinal I
    return
.end method
.method static setShared()V
    iconst_0
    putstatic Holder/sharedFinal I
    return
.end method
.method static native unbound()V
.end method

.class public BelowHolder
.super Holder

.interface public Face
.method public abstract m()V
.end method
.method public abstract unbound()V
.end method
.method public static shared()V
    return
.end method

.interface public Left
.method public both()V
    return
.end method

.interface public Right
.method public both()V
    return
.end method

.class public abstract Abstract
.implements Face Left Right
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public abstract m()V
.end method

.class public Shy
.implements Face
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method m()V
    return
.end method

.class public Empty
.implements Face
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public Single
.implements Left
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
