; Prints the assertion status, each system property's name and value, `end`, and the time zone, and ends with an
; uncaught NullPointerException. A text is printed as the decimal values of its chars, so that the output does not depend
; on the encoding. The simplest query comes first, because a young JVM may fail at any of them.
.version 52
.class public super Main

.method public static main([Ljava/lang/String;)V
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc Class Main
    invokevirtual java/lang/Class/desiredAssertionStatus()Z
    invokevirtual java/io/PrintStream/println(Z)V

    invokestatic java/lang/System/getProperties()Ljava/util/Properties;
    invokevirtual java/util/Properties/stringPropertyNames()Ljava/util/Set;
    invokeinterface java/util/Set/iterator()Ljava/util/Iterator;
    astore_0
Next:
    aload_0
    invokeinterface java/util/Iterator/hasNext()Z
    ifeq End
    aload_0
    invokeinterface java/util/Iterator/next()Ljava/lang/Object;
    checkcast java/lang/String
    dup
    invokestatic Main/printChars(Ljava/lang/String;)V
    invokestatic java/lang/System/getProperty(Ljava/lang/String;)Ljava/lang/String;
    invokestatic Main/printChars(Ljava/lang/String;)V
    goto Next
End:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "end"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V

    invokestatic java/util/TimeZone/getDefault()Ljava/util/TimeZone;
    invokevirtual java/util/TimeZone/getID()Ljava/lang/String;
    invokestatic Main/printChars(Ljava/lang/String;)V
    aconst_null
    athrow
.end method

.method static printChars(Ljava/lang/String;)V
    aload_0
    invokevirtual java/lang/String/length()I
    newarray int
    astore_1
    iconst_0
    istore_2
Next:
    iload_2
    aload_1
    arraylength
    if_icmpge End
    aload_1
    iload_2
    aload_0
    iload_2
    invokevirtual java/lang/String/charAt(I)C
    iastore
    iinc 2 1
    goto Next
End:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    aload_1
    invokestatic java/util/Arrays/toString([I)Ljava/lang/String;
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method
