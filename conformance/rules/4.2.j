; §4.2 and §4.3: names and descriptors.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public OddNames
.field "a-b <c>" I
.method static "1 + 1" ()V
    return
.end method

; valid
.version 48 0
.class public OldNames
.field a_$1 Ljava/lang/Object;
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.2.2/java-identifier
.version 48 0
.class public NotAnIdentifier
.field a-b I

; breaks 4.2.1/binary-name
.class public DottedName
.const #c = Class java.lang.Object
.field f I
.method static m()V
    ldc #c
    pop
    return
.end method

; breaks 4.2.1/binary-name
.class public EmptyPart
.method static m()V
    ldc Class a//b
    pop
    return
.end method

; breaks 4.2.1/binary-name
.class public TrailingSlash
.method static m()V
    ldc Class a/
    pop
    return
.end method

; breaks 4.2.2/unqualified-name
.class public FieldName
.field "a;b" I

; breaks 4.2.2/unqualified-name
.class public EmptyName
.field "" I

; breaks 4.2.2/method-name
.class public MethodName
.method static "<m>" ()V
    return
.end method

; breaks 4.3.2/field-descriptor
.class public VoidField
.field f V

; breaks 4.3.2/field-descriptor
.class public UnendedClass
.field f Ljava/lang/Object

; valid
.class public DeepestArray
.field f [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[I

; breaks 4.3.2/dimensions 4.3.2/field-descriptor
.class public TooDeepArray
.field f [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[I

; breaks 4.3.3/method-descriptor
.class public VoidParameter
.method native m (V)V
.end method

; valid
.class public MostParameters
.method static native m(JJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJI)V
.end method

; breaks 4.3.3/parameters
.class public ParametersAndThis
.method native m(JJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJI)V
.end method

; breaks 4.3.3/reference-parameters
.class public LongReference
.method static m()V
    ldc MethodType (JJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJII)V
    pop
    return
.end method

; breaks 4.3.3/reference-parameters
.class public LongInvocation
.method static m()V
    aconst_null
    .repeat 127 lconst_0
    iconst_0
    invokevirtual LongInvocation/n(JJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJJI)V
    return
.end method

; breaks 4.2.2/java-identifier
.version 48 0
.class public StartsWithNull
.field "\0a" I
