; §5.4.3, §5.4.4: each way in which resolving a class, a field or a method fails.
.format 1

; Invokes each method that is named, and prints its name and the class of what it threw.
.class public Main
.method public static main([Ljava/lang/String;)V
    ldc "inheritedField"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "noSuchField"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "noSuchField"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "fieldOfOtherType"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "methodOfInterface"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "noSuchMethod"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "interfaceMethod"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "interfaceMethodOfClass"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "noSuchInterfaceMethod"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "classNotPublic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "arrayOfClassNotPublic"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "packageNotExported"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "privateOfNestmate"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "privateOfStranger"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "privateOfPretender"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "defaultOfOtherPackage"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "protectedFromStranger"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "protectedThroughSelf"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "protectedThroughSibling"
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
.nesthost Host
.method public <init>()V
    aload_0
    invokespecial p/Base/<init>()V
    return
.end method

.method public static inheritedField()V
    getstatic Probes/guardedStatic I
    return
.end method

.method public static noSuchField()V
    getstatic p/Base/absent I
    return
.end method

.method public static fieldOfOtherType()V
    getstatic p/Base/guardedStatic J
    return
.end method

.method public static methodOfInterface()V
    invokestatic Face/m()V
    return
.end method

.method public static noSuchMethod()V
    invokestatic p/Base/absent()V
    return
.end method

.method public static interfaceMethod()V
    invokestatic InterfaceMethod Face/m()V
    return
.end method

.method public static interfaceMethodOfClass()V
    invokestatic InterfaceMethod Host/m()V
    return
.end method

.method public static noSuchInterfaceMethod()V
    invokestatic InterfaceMethod Face/absent()V
    return
.end method

.method public static classNotPublic()V
    ldc Class p/Hidden
    return
.end method

.method public static arrayOfClassNotPublic()V
    ldc Class [[Lp/Hidden;
    return
.end method

.method public static packageNotExported()V
    ldc Class jdk/internal/misc/VM
    return
.end method

.method public static privateOfNestmate()V
    invokestatic Host/m()V
    return
.end method

.method public static privateOfStranger()V
    getstatic p/Base/secret I
    return
.end method

.method public static privateOfPretender()V
    invokestatic Pretender/m()V
    return
.end method

.method public static defaultOfOtherPackage()V
    getstatic p/Base/near I
    return
.end method

.method public static protectedFromStranger()V
    invokestatic Stranger/m()V
    return
.end method

.method public static protectedThroughSelf()V
    new Probes
    dup
    invokespecial Probes/<init>()V
    getfield Probes/guarded I
    return
.end method

.method public static protectedThroughSibling()V
    aconst_null
    getfield Sibling/guarded I
    return
.end method

.class public p/Base
.field private static secret I
.field static near I
.field protected static guardedStatic I
.field protected guarded I
.field public open I
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class p/Hidden

.interface public Face
.method public static m()V
    return
.end method

.class public Host
.nestmembers Probes
.method private static m()V
    return
.end method

.class public Pretender
.nesthost Host
.method private static m()V
    return
.end method

.class public Stranger
.method static m()V
    getstatic p/Base/guardedStatic I
    return
.end method

.class public Sibling
.super p/Base
