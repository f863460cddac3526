.version 49 0
.class public Main
.method public static main([Ljava/lang/String;)V
    return
.end method
