; Most of the syntax, in a class that HotSpot runs.
.format 1
.bytecode 61.0
.source Everything.java
.class public super Main
.implements java/lang/Cloneable java/io/Serializable
.nestmembers Main$Point

.const #out = Field java/lang/System out Ljava/io/PrintStream;
.const #show = Method Main.show(Ljava/lang/Object;)V

.field static final big J = 0xffffffffffffffff
.field static final "größe 1" F = 2
    .deprecated
    .runtime visible typeannotations
        .annotation field path array 0 : LMark;
        .end annotation
    .end runtime
.end field

.method static show : (Ljava/lang/Object;)V
    .throws java/lang/Exception
    .code stack 2 locals 1
Start:
        getstatic #out
        aload_0
        invokevirtual Method java/io/PrintStream println (Ljava/lang/Object;)V
        return
End:
        .var 0 is value Ljava/lang/Object; from Start to End
        .attribute Custom 1 u2 2 offset End Class Main
    .end code
    .methodparameters
        value final
    .end methodparameters
    .runtime visible annotations
        .annotation LMark;
            values = array
                enum LColour; RED
                double 1
            .end array
        .end annotation
    .end runtime
.end method

.method static name(I)Ljava/lang/String;
    .line 7
    iload_0
    tableswitch 0 1
        Zero
        Other
        default : Sparse
Sparse:
    .stack same
    wide iload 0
    lookupswitch
        -5: Zero
        1000 : Other
        default: Other
Zero:
    .stack full
        locals Integer
    .end stack
    ldc "tab\t\u0041"
    areturn
Other:
    .stack chop 1
    ldc 'other'
    areturn
.end method

.method public static main([Ljava/lang/String;)V
    .repeat 3 nop
    bipush -5
    invokestatic Main/name(I)Ljava/lang/String;
    invokestatic #show
    getstatic Main/big J
    getstatic Main "größe 1" F
    ldc2_w 1e300
    ldc NaNf
    invokedynamic invokeStatic java/lang/invoke/StringConcatFactory/makeConcatWithConstants(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite; \
        "\u0001 \u0001 \u0001 \u0001 \u0002" 5L : concat(JFDF)Ljava/lang/String;
    invokestatic #show
    invokestatic InterfaceMethod java/util/List/of()Ljava/util/List;
    invokeinterface java/util/List/size()I
    newarray long
    astore 300
Try: aload 300
    iconst_0
    laload
    return
Caught:
    .stack stack_1 java/lang/RuntimeException
    invokevirtual java/lang/Object/getClass()Ljava/lang/Class;
    invokestatic #show
    return
    .catch java/lang/RuntimeException from Try to Caught using Caught
.end method

.class final Main$Point
.super java/lang/Record
.nesthost Main
.record
    x I .attributes
        .signature I
    .end attributes
.end record
