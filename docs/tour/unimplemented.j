; javac would refuse Lazy, which implements Task without its method.
.interface Task
.method public abstract run()V
.end method

.class Lazy
.implements Task
.method <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.class public Main
.method public static main([Ljava/lang/String;)V
    new Lazy
    dup
    invokespecial Lazy/<init>()V
    invokeinterface Task/run()V
    return
.end method
