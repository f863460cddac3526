; Step 1 of §5.4.3.6 fails before step 4 resolves the argument: BootstrapMethodError.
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
.method static bootstrap(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
    aconst_null
    areturn
.end method
.method static varargs odd(I)V
    return
.end method
.method public static site()Ljava/lang/String;
    ldc Dynamic invokeStatic T/bootstrap(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object; MethodHandle invokeStatic T/odd(I)V : x Ljava/lang/String;
    areturn
.end method
