; Runs cases from standard input, each in a loader of its own. An instance of this class is that loader.
; A request is a count, then a name, a length and the bytes of each class.
; A reply is a marker, how the case ended (see `launch`), a length and the output.
.version 49
.class public super refjvm/Worker
.super java/lang/ClassLoader
.field files Ljava/util/HashMap;

.method <init>(Ljava/io/DataInputStream;)V
    aload_0
    aconst_null
    invokespecial java/lang/ClassLoader/<init>(Ljava/lang/ClassLoader;)V
    aload_0
    new java/util/HashMap
    dup
    invokespecial java/util/HashMap/<init>()V
    putfield refjvm/Worker/files Ljava/util/HashMap;
    aload_1
    invokevirtual java/io/DataInputStream/readInt()I
    istore_2
next:
    iload_2
    ifle done
    aload_0
    getfield refjvm/Worker/files Ljava/util/HashMap;
    aload_1
    invokevirtual java/io/DataInputStream/readUTF()Ljava/lang/String;
    ldc ".class"
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    aload_1
    invokevirtual java/io/DataInputStream/readInt()I
    newarray byte
    dup
    aload_1
    swap
    invokevirtual java/io/DataInputStream/readFully([B)V
    invokevirtual java/util/HashMap/put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
    pop
    iinc 2 -1
    goto next
done:
    return
.end method

.method file(Ljava/lang/String;)[B
    aload_0
    getfield refjvm/Worker/files Ljava/util/HashMap;
    aload_1
    invokevirtual java/util/HashMap/get(Ljava/lang/Object;)Ljava/lang/Object;
    checkcast [B
    areturn
.end method

.method protected findClass(Ljava/lang/String;)Ljava/lang/Class;
    aload_0
    aload_1
    bipush 46
    bipush 47
    invokevirtual java/lang/String/replace(CC)Ljava/lang/String;
    ldc ".class"
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    invokevirtual refjvm/Worker/file(Ljava/lang/String;)[B
    dup
    astore_2
    ifnull absent
    aload_0
    aload_1
    aload_2
    iconst_0
    aload_2
    arraylength
    invokevirtual refjvm/Worker/defineClass(Ljava/lang/String;[BII)Ljava/lang/Class;
    areturn
absent:
    new java/lang/ClassNotFoundException
    dup
    aload_1
    invokespecial java/lang/ClassNotFoundException/<init>(Ljava/lang/String;)V
    athrow
.end method

.method public getResourceAsStream(Ljava/lang/String;)Ljava/io/InputStream;
    aload_0
    aload_1
    invokevirtual refjvm/Worker/file(Ljava/lang/String;)[B
    dup
    astore_2
    ifnull absent
    new java/io/ByteArrayInputStream
    dup
    aload_2
    invokespecial java/io/ByteArrayInputStream/<init>([B)V
    areturn
absent:
    aconst_null
    areturn
.end method

; Returns "" if main returns, the class name of an uncaught exception, or "/" if main cannot be found.
.method launch()Ljava/lang/String;
    .catch all from start to found using unlaunched
    .catch java/lang/reflect/InvocationTargetException from found to returned using thrown
    .catch java/lang/Error from found to returned using uncaught
start:
    ldc "Main"
    iconst_0
    aload_0
    invokestatic java/lang/Class/forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;
    ldc "main"
    iconst_1
    anewarray java/lang/Class
    dup
    iconst_0
    ldc Class [Ljava/lang/String;
    aastore
    invokevirtual java/lang/Class/getMethod(Ljava/lang/String;[Ljava/lang/Class;)Ljava/lang/reflect/Method;
    dup
    iconst_1
    invokevirtual java/lang/reflect/Method/setAccessible(Z)V
found:
    aconst_null
    iconst_1
    anewarray java/lang/Object
    dup
    iconst_0
    iconst_0
    anewarray java/lang/String
    aastore
    invokevirtual java/lang/reflect/Method/invoke(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;
returned:
    pop
    ldc ""
    areturn
thrown:
    invokevirtual java/lang/reflect/InvocationTargetException/getTargetException()Ljava/lang/Throwable;
uncaught:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
    areturn
unlaunched:
    pop
    ldc "/"
    areturn
.end method

; Local 0 holds the requests, 1 the replies, 2 what the case prints, and 3 how it ended.
.method public static main([Ljava/lang/String;)V
    new java/io/DataInputStream
    dup
    getstatic java/lang/System/in Ljava/io/InputStream;
    invokespecial java/io/DataInputStream/<init>(Ljava/io/InputStream;)V
    astore_0
    new java/io/DataOutputStream
    dup
    new java/io/BufferedOutputStream
    dup
    getstatic java/lang/System/out Ljava/io/PrintStream;
    invokespecial java/io/BufferedOutputStream/<init>(Ljava/io/OutputStream;)V
    invokespecial java/io/DataOutputStream/<init>(Ljava/io/OutputStream;)V
    astore_1
    new java/io/ByteArrayOutputStream
    dup
    invokespecial java/io/ByteArrayOutputStream/<init>()V
    astore_2
    new java/io/PrintStream
    dup
    aload_2
    iconst_1
    invokespecial java/io/PrintStream/<init>(Ljava/io/OutputStream;Z)V
    invokestatic java/lang/System/setOut(Ljava/io/PrintStream;)V
next:
    new refjvm/Worker
    dup
    aload_0
    invokespecial refjvm/Worker/<init>(Ljava/io/DataInputStream;)V
    invokevirtual refjvm/Worker/launch()Ljava/lang/String;
    astore_3
    aload_1
    ldc 0x7265666A
    invokevirtual java/io/DataOutputStream/writeInt(I)V
    aload_1
    aload_3
    invokevirtual java/io/DataOutputStream/writeUTF(Ljava/lang/String;)V
    aload_1
    aload_2
    invokevirtual java/io/ByteArrayOutputStream/size()I
    invokevirtual java/io/DataOutputStream/writeInt(I)V
    aload_2
    aload_1
    invokevirtual java/io/ByteArrayOutputStream/writeTo(Ljava/io/OutputStream;)V
    aload_1
    invokevirtual java/io/DataOutputStream/flush()V
    aload_2
    invokevirtual java/io/ByteArrayOutputStream/reset()V
    goto next
.end method
