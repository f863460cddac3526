; §2.11.10, §6.5: the exceptions of the instructions on objects, monitors, arrays and integers.
.format 1

; Invokes each method that is named, and prints its name and the class of what it threw.
.class public Main
.method public static main([Ljava/lang/String;)V
    ldc "newAbstract"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "newInterface"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "checkcast"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "athrowNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "monitorenterNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "monitorexitNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "monitorexitUnowned"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "monitorsBalanced"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "entryWithoutExit"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "exitInCallee"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "arraylengthNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "ialoadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "iastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "ialoadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "iastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "laloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "lastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "laloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "lastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "faloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "fastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "faloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "fastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "daloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "dastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "daloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "dastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "aaloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "aastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "aaloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "aastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "baloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "bastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "baloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "bastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "caloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "castoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "caloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "castoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "saloadNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "sastoreNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "saloadOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "sastoreOutside"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "aastoreOfOtherType"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "newarrayNegative"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "anewarrayNegative"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "multianewarrayNegative"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "idivByZero"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "iremByZero"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "ldivByZero"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "lremByZero"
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

.method public static newAbstract()V
    new Abstract
    return
.end method

.method public static newInterface()V
    new Face
    return
.end method

.method public static checkcast()V
    ldc "text"
    checkcast java/lang/CharSequence
    checkcast Holder
    return
.end method

.method public static athrowNull()V
    aconst_null
    athrow
.end method

.method public static monitorenterNull()V
    aconst_null
    monitorenter
    return
.end method

.method public static monitorexitNull()V
    aconst_null
    monitorexit
    return
.end method

.method public static monitorexitUnowned()V
    ldc "text"
    monitorexit
    return
.end method

.method public static monitorsBalanced()V
    ldc "text"
    dup
    monitorenter
    monitorexit
    return
.end method

.method public static entryWithoutExit()V
    new Holder
    dup
    invokespecial Holder/<init>()V
    monitorenter
    return
.end method

.method public static exitInCallee()V
    invokestatic Holder/locked()V
    return
.end method

.method public static arraylengthNull()V
    aconst_null
    arraylength
    return
.end method

.method public static ialoadNull()V
    aconst_null
    iconst_0
    iaload
    return
.end method

.method public static iastoreNull()V
    aconst_null
    iconst_0
    iconst_0
    iastore
    return
.end method

.method public static ialoadOutside()V
    iconst_1
    newarray int
    iconst_m1
    iaload
    return
.end method

.method public static iastoreOutside()V
    iconst_1
    newarray int
    iconst_1
    iconst_0
    iastore
    return
.end method

.method public static laloadNull()V
    aconst_null
    iconst_0
    laload
    return
.end method

.method public static lastoreNull()V
    aconst_null
    iconst_0
    lconst_0
    lastore
    return
.end method

.method public static laloadOutside()V
    iconst_1
    newarray long
    iconst_m1
    laload
    return
.end method

.method public static lastoreOutside()V
    iconst_1
    newarray long
    iconst_1
    lconst_0
    lastore
    return
.end method

.method public static faloadNull()V
    aconst_null
    iconst_0
    faload
    return
.end method

.method public static fastoreNull()V
    aconst_null
    iconst_0
    fconst_0
    fastore
    return
.end method

.method public static faloadOutside()V
    iconst_1
    newarray float
    iconst_m1
    faload
    return
.end method

.method public static fastoreOutside()V
    iconst_1
    newarray float
    iconst_1
    fconst_0
    fastore
    return
.end method

.method public static daloadNull()V
    aconst_null
    iconst_0
    daload
    return
.end method

.method public static dastoreNull()V
    aconst_null
    iconst_0
    dconst_0
    dastore
    return
.end method

.method public static daloadOutside()V
    iconst_1
    newarray double
    iconst_m1
    daload
    return
.end method

.method public static dastoreOutside()V
    iconst_1
    newarray double
    iconst_1
    dconst_0
    dastore
    return
.end method

.method public static aaloadNull()V
    aconst_null
    iconst_0
    aaload
    return
.end method

.method public static aastoreNull()V
    aconst_null
    iconst_0
    aconst_null
    aastore
    return
.end method

.method public static aaloadOutside()V
    iconst_1
    anewarray Holder
    iconst_m1
    aaload
    return
.end method

.method public static aastoreOutside()V
    iconst_1
    anewarray Holder
    iconst_1
    aconst_null
    aastore
    return
.end method

.method public static baloadNull()V
    aconst_null
    iconst_0
    baload
    return
.end method

.method public static bastoreNull()V
    aconst_null
    iconst_0
    iconst_0
    bastore
    return
.end method

.method public static baloadOutside()V
    iconst_1
    newarray byte
    iconst_m1
    baload
    return
.end method

.method public static bastoreOutside()V
    iconst_1
    newarray byte
    iconst_1
    iconst_0
    bastore
    return
.end method

.method public static caloadNull()V
    aconst_null
    iconst_0
    caload
    return
.end method

.method public static castoreNull()V
    aconst_null
    iconst_0
    iconst_0
    castore
    return
.end method

.method public static caloadOutside()V
    iconst_1
    newarray char
    iconst_m1
    caload
    return
.end method

.method public static castoreOutside()V
    iconst_1
    newarray char
    iconst_1
    iconst_0
    castore
    return
.end method

.method public static saloadNull()V
    aconst_null
    iconst_0
    saload
    return
.end method

.method public static sastoreNull()V
    aconst_null
    iconst_0
    iconst_0
    sastore
    return
.end method

.method public static saloadOutside()V
    iconst_1
    newarray short
    iconst_m1
    saload
    return
.end method

.method public static sastoreOutside()V
    iconst_1
    newarray short
    iconst_1
    iconst_0
    sastore
    return
.end method

.method public static aastoreOfOtherType()V
    iconst_1
    anewarray Holder
    iconst_0
    ldc "text"
    aastore
    return
.end method

.method public static newarrayNegative()V
    iconst_m1
    newarray int
    return
.end method

.method public static anewarrayNegative()V
    iconst_m1
    anewarray Holder
    return
.end method

.method public static multianewarrayNegative()V
    iconst_0
    iconst_m1
    multianewarray [[I 2
    return
.end method

.method public static idivByZero()V
    iconst_1
    iconst_0
    idiv
    return
.end method

.method public static iremByZero()V
    iconst_1
    iconst_0
    irem
    return
.end method

.method public static ldivByZero()V
    lconst_1
    lconst_0
    ldiv
    return
.end method

.method public static lremByZero()V
    lconst_1
    lconst_0
    lrem
    return
.end method

.class public abstract Abstract

.interface public Face

.class public Holder
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method static synchronized locked()V
    invokestatic Holder/unlock()V
    return
.end method
.method static unlock()V
    ldc Class Holder
    monitorexit
    return
.end method
