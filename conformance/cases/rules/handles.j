; §5.4.3.5, §5.4.3.6: each way in which resolving a method handle or a dynamic constant or call site fails.
.format 1

; Invokes each method that is named, and prints its name and the class of what it threw.
.class public Main
.method public static main([Ljava/lang/String;)V
    ldc "special"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "specialOfStranger"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "constructor"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "protectedConstructor"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "protectedThroughSelf"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "staticAsInstance"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "varargs"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "typeOfMissingClass"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "ofUnverifiableClass"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "constant"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "constantOfOtherType"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "constantWithoutLookup"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "circularConstant"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "callSiteIsNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    ldc "callSiteIsNull"
    invokestatic Main/attempt(Ljava/lang/String;)V
    return
.end method

.method static attempt(Ljava/lang/String;)V
    .catch java/lang/reflect/InvocationTargetException from Start to End using Failed
    getstatic java/lang/System/out Ljava/io/PrintStream;
    aload_0
    invokevirtual java/io/PrintStream/print(Ljava/lang/String;)V
    ldc Class Probes
    aload_0
    aconst_null
    invokevirtual java/lang/Class/getMethod(Ljava/lang/String;[Ljava/lang/Class;)Ljava/lang/reflect/Method;
Start:
    aconst_null
    aconst_null
    invokevirtual java/lang/reflect/Method/invoke(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;
End:
    pop
    ldc "fine"
    goto Print
Failed:
    invokevirtual java/lang/Throwable/getCause()Ljava/lang/Throwable;
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokevirtual java/lang/Class/getName()Ljava/lang/String;
Print:
    ldc ": "
    swap
    invokevirtual java/lang/String/concat(Ljava/lang/String;)Ljava/lang/String;
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.class public Probes
.super p/Base
.const #name = MethodHandle invokeStatic Stranger/name(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;
.const #circle = Dynamic bootstrap 0 : x Ljava/lang/Object;
.bootstrapmethods
    invokeStatic Stranger/same(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object; #circle
.end bootstrapmethods

.method public static special()V
    ldc MethodHandle invokeSpecial p/Base/m()V
    return
.end method

.method public static specialOfStranger()V
    ldc MethodHandle invokeSpecial Stranger/m()V
    return
.end method

.method public static constructor()V
    ldc MethodHandle newInvokeSpecial Stranger/<init>()V
    return
.end method

.method public static protectedConstructor()V
    ldc MethodHandle newInvokeSpecial p/Base/<init>()V
    return
.end method

.method public static protectedThroughSelf()V
    ldc MethodHandle getField Probes/guarded I
    return
.end method

.method public static staticAsInstance()V
    ldc MethodHandle getField p/Base/guardedStatic I
    return
.end method

.method public static varargs()V
    ldc MethodHandle invokeStatic Stranger/many([I)V
    return
.end method

.method public static typeOfMissingClass()V
    ldc MethodType (LMissing;)V
    return
.end method

.method public static ofUnverifiableClass()V
    ldc MethodHandle invokeStatic Unverifiable/m()V
    return
.end method

.method public static constant()V
    ldc Dynamic #name : x Ljava/lang/String;
    return
.end method

.method public static constantOfOtherType()V
    ldc Dynamic #name : x Ljava/lang/Integer;
    return
.end method

.method public static constantWithoutLookup()V
    ldc Dynamic invokeStatic Stranger/loose(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object; : x Ljava/lang/Object;
    return
.end method

.method public static circularConstant()V
    ldc #circle
    return
.end method

.method public static callSiteIsNull()V
    invokedynamic invokeStatic Stranger/loose(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object; : x ()V
    return
.end method

.class public p/Base
.field private static secret I
.field static near I
.field protected static guardedStatic I
.field protected guarded I
.field public open I
.method protected <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public m()V
    return
.end method

.class public Stranger
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
.method public m()V
    return
.end method
.method static varargs many([I)V
    return
.end method
.method static name(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;
    aload_1
    areturn
.end method
.method static loose(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;
    aconst_null
    areturn
.end method
.method static same(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;
    aload_3
    areturn
.end method

.class public Unverifiable
.method static m()V
    pop
    return
.end method
