; The handle behaves as invokespecial does (§5.4.3.5): NullPointerException.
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

.class public T
.method public m()Ljava/lang/String;
    ldc "T"
    areturn
.end method
.method public static site()Ljava/lang/String;
    ldc MethodHandle invokeSpecial T/m()Ljava/lang/String;
    aconst_null
    invokevirtual java/lang/invoke/MethodHandle/invoke(Ljava/lang/Object;)Ljava/lang/String;
    areturn
.end method
