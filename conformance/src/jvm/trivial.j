; What any JVM of Java SE 17 or later can run.
.version 61
.class public super Main
.method public static main([Ljava/lang/String;)V
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "ready"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method
