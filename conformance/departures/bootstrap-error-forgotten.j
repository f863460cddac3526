; A failed resolution fails again with the same error, and its bootstrap method runs only once (§5.4.3).
.class public Main
.method public static main([Ljava/lang/String;)V
    .catch all from Try1 to Caught1 using Caught1
Try1:
    invokestatic T/site()Ljava/lang/String;
    goto Print1
Caught1:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
Print1:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    .catch all from Try2 to Caught2 using Caught2
Try2:
    invokestatic T/site()Ljava/lang/String;
    goto Print2
Caught2:
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
Print2:
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.class public T
.method static bootstrap(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
    ldc "bootstrap"
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    new java/lang/Error
    dup
    invokespecial java/lang/Error/<init>()V
    athrow
.end method
.method public static site()Ljava/lang/String;
    ldc Dynamic invokeStatic T/bootstrap(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object; : x Ljava/lang/String;
    areturn
.end method
