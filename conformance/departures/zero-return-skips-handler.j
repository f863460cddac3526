; If return throws, the handler that covers it catches the exception (§2.10). So main prints nothing, or "inside".
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch java/lang/IllegalMonitorStateException from Try to Caught using Caught
Try:
    invokestatic Main/site()V
    return
Caught:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "outside"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method
.method static site()V
    ldc Class Main
    monitorenter
    .catch java/lang/IllegalMonitorStateException from Try to Caught using Caught
Try:
    return
Caught:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc "inside"
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    ldc Class Main
    monitorexit
    return
.end method
