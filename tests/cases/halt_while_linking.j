; Faulty has a bad method, and then two that need a class each. The loader exits when it is asked for either.
.format 1

.class public Main
.super java/lang/ClassLoader
.method <init>()V
    aload_0
    invokespecial java/lang/ClassLoader/<init>()V
    return
.end method
.method protected findClass(Ljava/lang/String;)Ljava/lang/Class;
    getstatic java/lang/System/out Ljava/io/PrintStream;
    aload_1
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    bipush 7
    invokestatic java/lang/System/exit(I)V
    aconst_null
    areturn
.end method
.method public static main([Ljava/lang/String;)V
    .catch java/lang/VerifyError from Try to Caught using Caught
    ldc Class Main
    ldc "Faulty.class"
    invokevirtual java/lang/Class/getResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
    invokevirtual java/io/InputStream/readAllBytes()[B
    astore_0
    new Main
    dup
    invokespecial Main/<init>()V
    dup
    astore_1
    ldc "Faulty"
    aload_0
    iconst_0
    aload_0
    arraylength
    invokevirtual Main/defineClass(Ljava/lang/String;[BII)Ljava/lang/Class;
Try:
    ldc "Faulty"
    iconst_1
    aload_1
    invokestatic java/lang/Class/forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;
    return
Caught:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "still running"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.class public Faulty
.method static bad()V
    iadd
    return
.end method
.method static first(LFirst;)Ljava/lang/Throwable;
    aload_0
    areturn
.end method
.method static second(LSecond;)Ljava/lang/Throwable;
    aload_0
    areturn
.end method
