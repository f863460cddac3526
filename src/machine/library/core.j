; The embedded core: the classes that the JVMS names, and enough besides to print. core.rs adds the errors, the
; wrappers, PrintStream and StringBuilder, whose methods follow patterns.
;
; Two shorthands stand for whole methods: `native` for one that is written in Rust, and `absent` for one that only the
; JDK has. A class that programs may extend lists those, so that lookup and overriding go as they do there.

.class public super java/lang/Object
.method public <init>()V
    return
.end method
native public final getClass()Ljava/lang/Class;
native public hashCode()I
native protected clone()Ljava/lang/Object;
native public final notify()V
native public final notifyAll()V
.method public equals(Ljava/lang/Object;)Z
    aload_0
    aload_1
    if_acmpeq same
    iconst_0
    ireturn
same:
    iconst_1
    ireturn
.end method
.method public toString()Ljava/lang/String;
    aload_0
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
    ldc "@"
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    aload_0
    invokevirtual java/lang/Object/hashCode()I
    invokestatic java/lang/Integer/toHexString(I)Ljava/lang/String;
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    areturn
.end method
.method protected finalize()V
    return
.end method
absent public final wait()V
absent public final wait(J)V
absent public final wait(JI)V

.interface public java/lang/Cloneable

.interface public java/io/Serializable

.interface public java/lang/Runnable
.method public abstract run()V
.end method

.class public final super java/lang/String
.implements java/io/Serializable
.field private final value [B
.field private final coder B
native public length()I
native public charAt(I)C
native public concat(Ljava/lang/String;)Ljava/lang/String;
native public equals(Ljava/lang/Object;)Z
native public hashCode()I
native public intern()Ljava/lang/String;
.method public toString()Ljava/lang/String;
    aload_0
    areturn
.end method
native public static valueOf(Z)Ljava/lang/String;
native public static valueOf(C)Ljava/lang/String;
native public static valueOf(I)Ljava/lang/String;
native public static valueOf(J)Ljava/lang/String;
native public static valueOf(F)Ljava/lang/String;
native public static valueOf(D)Ljava/lang/String;
.method public static valueOf(Ljava/lang/Object;)Ljava/lang/String;
    aload_0
    ifnull none
    aload_0
    invokevirtual java/lang/Object/toString()Ljava/lang/String;
    areturn
none:
    ldc "null"
    areturn
.end method

.class public final super java/lang/Class
.implements java/io/Serializable
.field private name Ljava/lang/String;
.field private classLoader Ljava/lang/ClassLoader;
.field private componentType Ljava/lang/Class;
.field private module Ljava/lang/Module;
.field private protectionDomain Ljava/security/ProtectionDomain;
.field private modifiers C
.field private primitive Z
native private initClassName()Ljava/lang/String;
native private static forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;
native private static callersLoader()Ljava/lang/ClassLoader;
native public isInstance(Ljava/lang/Object;)Z
native public isAssignableFrom(Ljava/lang/Class;)Z
native public isInterface()Z
native public isArray()Z
native public getSuperclass()Ljava/lang/Class;
native public desiredAssertionStatus()Z
native public getResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
.method public getName()Ljava/lang/String;
    aload_0
    invokespecial java/lang/Class/initClassName()Ljava/lang/String;
    areturn
.end method
native public toString()Ljava/lang/String;
.method public getClassLoader()Ljava/lang/ClassLoader;
    aload_0
    getfield java/lang/Class/classLoader Ljava/lang/ClassLoader;
    areturn
.end method
.method public getComponentType()Ljava/lang/Class;
    aload_0
    getfield java/lang/Class/componentType Ljava/lang/Class;
    areturn
.end method
.method public static forName(Ljava/lang/String;)Ljava/lang/Class;
    aload_0
    iconst_1
    invokestatic java/lang/Class/callersLoader()Ljava/lang/ClassLoader;
    aconst_null
    invokestatic java/lang/Class/forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;
    areturn
.end method
.method public static forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;
    aload_0
    iload_1
    aload_2
    aconst_null
    invokestatic java/lang/Class/forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;
    areturn
.end method

.class public final super java/lang/System
.field public static final out Ljava/io/PrintStream;
.field public static final err Ljava/io/PrintStream;
.method static <clinit>()V
    iconst_0
    invokestatic java/lang/System/standardStream(Z)Ljava/io/PrintStream;
    putstatic java/lang/System/out Ljava/io/PrintStream;
    iconst_1
    invokestatic java/lang/System/standardStream(Z)Ljava/io/PrintStream;
    putstatic java/lang/System/err Ljava/io/PrintStream;
    return
.end method
native private static standardStream(Z)Ljava/io/PrintStream;
native public static arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
native public static identityHashCode(Ljava/lang/Object;)I
native public static exit(I)V

.class public super java/lang/Throwable
.implements java/io/Serializable
.field private detailMessage Ljava/lang/String;
.field private cause Ljava/lang/Throwable;
.field private backtrace Ljava/lang/Object;
.field private depth I
.method public <init>()V
    aload_0
    aconst_null
    aconst_null
    invokespecial java/lang/Throwable/<init>(Ljava/lang/String;Ljava/lang/Throwable;)V
    return
.end method
.method public <init>(Ljava/lang/String;)V
    aload_0
    aload_1
    aconst_null
    invokespecial java/lang/Throwable/<init>(Ljava/lang/String;Ljava/lang/Throwable;)V
    return
.end method
.method public <init>(Ljava/lang/String;Ljava/lang/Throwable;)V
    aload_0
    invokespecial java/lang/Object/<init>()V
    aload_0
    invokevirtual java/lang/Throwable/fillInStackTrace()Ljava/lang/Throwable;
    pop
    aload_0
    aload_1
    putfield java/lang/Throwable/detailMessage Ljava/lang/String;
    aload_0
    aload_2
    putfield java/lang/Throwable/cause Ljava/lang/Throwable;
    return
.end method
; The core keeps no stack traces, and offers no way to ask for one.
.method public fillInStackTrace()Ljava/lang/Throwable;
    aload_0
    areturn
.end method
.method public getMessage()Ljava/lang/String;
    aload_0
    getfield java/lang/Throwable/detailMessage Ljava/lang/String;
    areturn
.end method
.method public getLocalizedMessage()Ljava/lang/String;
    aload_0
    invokevirtual java/lang/Throwable/getMessage()Ljava/lang/String;
    areturn
.end method
.method public getCause()Ljava/lang/Throwable;
    aload_0
    getfield java/lang/Throwable/cause Ljava/lang/Throwable;
    areturn
.end method
.method public toString()Ljava/lang/String;
    aload_0
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
    aload_0
    invokevirtual java/lang/Throwable/getLocalizedMessage()Ljava/lang/String;
    dup
    astore_1
    ifnull bare
    ldc ": "
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    aload_1
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
bare:
    areturn
.end method
absent public initCause(Ljava/lang/Throwable;)Ljava/lang/Throwable;
absent public printStackTrace()V
absent public printStackTrace(Ljava/io/PrintStream;)V
absent public printStackTrace(Ljava/io/PrintWriter;)V
absent public getStackTrace()[Ljava/lang/StackTraceElement;
absent public setStackTrace([Ljava/lang/StackTraceElement;)V
absent public final addSuppressed(Ljava/lang/Throwable;)V
absent public final getSuppressed()[Ljava/lang/Throwable;

.class public abstract super java/lang/ClassLoader
.field private final parent Ljava/lang/ClassLoader;
.field private final nameAndId Ljava/lang/String;
.field private final unnamedModule Ljava/lang/Module;
.field private final parallelLockMap Ljava/util/concurrent/ConcurrentHashMap;
.method protected <init>()V
    aload_0
    invokestatic java/lang/ClassLoader/getSystemClassLoader()Ljava/lang/ClassLoader;
    invokespecial java/lang/ClassLoader/<init>(Ljava/lang/ClassLoader;)V
    return
.end method
.method protected <init>(Ljava/lang/ClassLoader;)V
    aload_0
    invokespecial java/lang/Object/<init>()V
    aload_0
    aload_1
    putfield java/lang/ClassLoader/parent Ljava/lang/ClassLoader;
    return
.end method
native public static getSystemClassLoader()Ljava/lang/ClassLoader;
native private static findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;
native private findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;
native private static defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;
.method public final getParent()Ljava/lang/ClassLoader;
    aload_0
    getfield java/lang/ClassLoader/parent Ljava/lang/ClassLoader;
    areturn
.end method
.method public loadClass(Ljava/lang/String;)Ljava/lang/Class;
    aload_0
    aload_1
    iconst_0
    invokevirtual java/lang/ClassLoader/loadClass(Ljava/lang/String;Z)Ljava/lang/Class;
    areturn
.end method
.method protected loadClass(Ljava/lang/String;Z)Ljava/lang/Class;
    .catch java/lang/ClassNotFoundException from delegate to bootstrap using absent
    aload_0
    aload_1
    invokevirtual java/lang/ClassLoader/findLoadedClass(Ljava/lang/String;)Ljava/lang/Class;
    dup
    ifnonnull found
    pop
    aload_0
    getfield java/lang/ClassLoader/parent Ljava/lang/ClassLoader;
    ifnull bootstrap
delegate:
    aload_0
    getfield java/lang/ClassLoader/parent Ljava/lang/ClassLoader;
    aload_1
    iconst_0
    invokevirtual java/lang/ClassLoader/loadClass(Ljava/lang/String;Z)Ljava/lang/Class;
    goto asked
bootstrap:
    aload_1
    invokestatic java/lang/ClassLoader/findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;
asked:
    dup
    ifnonnull found
absent:
    pop
    aload_0
    aload_1
    invokevirtual java/lang/ClassLoader/findClass(Ljava/lang/String;)Ljava/lang/Class;
found:
    areturn
.end method
.method protected findClass(Ljava/lang/String;)Ljava/lang/Class;
    new java/lang/ClassNotFoundException
    dup
    aload_1
    invokespecial java/lang/ClassNotFoundException/<init>(Ljava/lang/String;)V
    athrow
.end method
.method protected final findLoadedClass(Ljava/lang/String;)Ljava/lang/Class;
    aload_0
    aload_1
    invokespecial java/lang/ClassLoader/findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;
    areturn
.end method
.method protected final defineClass(Ljava/lang/String;[BII)Ljava/lang/Class;
    aload_0
    aload_1
    aload_2
    iload_3
    iload 4
    aconst_null
    aconst_null
    invokestatic java/lang/ClassLoader/defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;
    areturn
.end method
absent public getName()Ljava/lang/String;
absent protected getClassLoadingLock(Ljava/lang/String;)Ljava/lang/Object;
absent protected findClass(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Class;
absent protected final defineClass([BII)Ljava/lang/Class;
absent protected final defineClass(Ljava/lang/String;[BIILjava/security/ProtectionDomain;)Ljava/lang/Class;
absent protected final defineClass(Ljava/lang/String;Ljava/nio/ByteBuffer;Ljava/security/ProtectionDomain;)Ljava/lang/Class;
absent protected final resolveClass(Ljava/lang/Class;)V
absent protected final findSystemClass(Ljava/lang/String;)Ljava/lang/Class;
absent protected final setSigners(Ljava/lang/Class;[Ljava/lang/Object;)V
absent protected findResource(Ljava/lang/String;Ljava/lang/String;)Ljava/net/URL;
absent public getResource(Ljava/lang/String;)Ljava/net/URL;
absent public getResources(Ljava/lang/String;)Ljava/util/Enumeration;
absent public resources(Ljava/lang/String;)Ljava/util/stream/Stream;
absent protected findResource(Ljava/lang/String;)Ljava/net/URL;
absent protected findResources(Ljava/lang/String;)Ljava/util/Enumeration;
absent protected static registerAsParallelCapable()Z
absent public final isRegisteredAsParallelCapable()Z
absent public static getSystemResource(Ljava/lang/String;)Ljava/net/URL;
absent public static getSystemResources(Ljava/lang/String;)Ljava/util/Enumeration;
absent public getResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
absent public static getSystemResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
absent public final getUnnamedModule()Ljava/lang/Module;
absent public static getPlatformClassLoader()Ljava/lang/ClassLoader;
absent protected definePackage(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;)Ljava/lang/Package;
absent public final getDefinedPackage(Ljava/lang/String;)Ljava/lang/Package;
absent public final getDefinedPackages()[Ljava/lang/Package;
absent protected getPackage(Ljava/lang/String;)Ljava/lang/Package;
absent protected getPackages()[Ljava/lang/Package;
absent protected findLibrary(Ljava/lang/String;)Ljava/lang/String;
absent public setDefaultAssertionStatus(Z)V
absent public setPackageAssertionStatus(Ljava/lang/String;Z)V
absent public setClassAssertionStatus(Ljava/lang/String;Z)V
absent public clearAssertionStatus()V

; The loader of the program's own classes.
.class final super java/lang/ClassLoader$Application
.super java/lang/ClassLoader
native protected findClass(Ljava/lang/String;)Ljava/lang/Class;

; Only a class file that was asked for as a resource is read through it.
.class public abstract super java/io/InputStream
.field private bytes [B
.method public readAllBytes()[B
    aload_0
    getfield java/io/InputStream/bytes [B
    aload_0
    iconst_0
    newarray byte
    putfield java/io/InputStream/bytes [B
    areturn
.end method
.method public close()V
    return
.end method

.class public abstract super java/lang/Number
.implements java/io/Serializable

.class abstract super java/lang/AbstractStringBuilder

.class public final super java/lang/invoke/MethodHandles$Lookup
.field private final lookupClass Ljava/lang/Class;
.method public lookupClass()Ljava/lang/Class;
    aload_0
    getfield java/lang/invoke/MethodHandles$Lookup/lookupClass Ljava/lang/Class;
    areturn
.end method

.class public final super java/lang/invoke/MethodType
.implements java/io/Serializable
.field private final rtype Ljava/lang/Class;
.field private final ptypes [Ljava/lang/Class;
native public toMethodDescriptorString()Ljava/lang/String;
.method public returnType()Ljava/lang/Class;
    aload_0
    getfield java/lang/invoke/MethodType/rtype Ljava/lang/Class;
    areturn
.end method
absent public equals(Ljava/lang/Object;)Z
absent public hashCode()I
absent public toString()Ljava/lang/String;

.class public abstract super java/lang/invoke/MethodHandle
.field private final type Ljava/lang/invoke/MethodType;
; The kind of reference, the class that it names, the class whose constant it is, and the member that it resolved to.
.field private final kind I
.field private final named Ljava/lang/Class;
.field private final caller Ljava/lang/Class;
.field private final holder Ljava/lang/Class;
.field private final member I
native public final varargs invoke([Ljava/lang/Object;)Ljava/lang/Object;
native public final varargs invokeExact([Ljava/lang/Object;)Ljava/lang/Object;
.method public type()Ljava/lang/invoke/MethodType;
    aload_0
    getfield java/lang/invoke/MethodHandle/type Ljava/lang/invoke/MethodType;
    areturn
.end method
absent public toString()Ljava/lang/String;
; What an instruction calls to reach a handle, with its arguments and then a MethodType or a CallSite.
native private static callExact(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callExact(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callExact(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callAdapted(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callAdapted(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callAdapted(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callTarget(Ljava/lang/Object;)Ljava/lang/Object;
native private static callTarget(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
native private static callTarget(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;

.class public abstract super java/lang/invoke/CallSite
.field target Ljava/lang/invoke/MethodHandle;

.class public super java/lang/invoke/ConstantCallSite
.super java/lang/invoke/CallSite
.method public <init>(Ljava/lang/invoke/MethodHandle;)V
    aload_0
    invokespecial java/lang/Object/<init>()V
    aload_1
    invokevirtual java/lang/invoke/MethodHandle/type()Ljava/lang/invoke/MethodType;
    pop
    aload_0
    aload_1
    putfield java/lang/invoke/CallSite/target Ljava/lang/invoke/MethodHandle;
    return
.end method
