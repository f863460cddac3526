; A null receiver comes before an abstract method in the exceptions of invokespecial: NullPointerException.
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch all from Try to Caught using Caught
Try:
    invokestatic T/site()Ljava/lang/String;
    goto Print
Caught:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
Print:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.class public abstract T
.method abstract m()Ljava/lang/String;
.end method
.method public static site()Ljava/lang/String;
    aconst_null
    invokespecial T/m()Ljava/lang/String;
    areturn
.end method
