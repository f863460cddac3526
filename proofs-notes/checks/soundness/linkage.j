
; What the instructions under test link to, besides the members of p/A, B and T.
.version 55
.class public super Members
.field public static z Z
.field public static j J
.field public static d D
.field public static a Lp/A;
.field public static i LI;
.field public static array [Lp/A;
.method public static none()V
    return
.end method
.method public static mixed(JLp/A;F)D
    dconst_0
    dreturn
.end method
.method public static same(Ljava/lang/Object;)Ljava/lang/Object;
    aload_0
    areturn
.end method
.method public static constant(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;
    lconst_1
    invokestatic java/lang/Long/valueOf(J)Ljava/lang/Long;
    areturn
.end method
.method public static site(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    new java/lang/invoke/ConstantCallSite
    dup
    ldc MethodHandle invokeStatic Members/same(Ljava/lang/Object;)Ljava/lang/Object;
    invokespecial java/lang/invoke/ConstantCallSite/<init>(Ljava/lang/invoke/MethodHandle;)V
    areturn
.end method

.version 55
.interface public Defaults
.method public m()I
    iconst_0
    ireturn
.end method
.method public static s()I
    iconst_0
    ireturn
.end method
