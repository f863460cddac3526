; Chapters 5 and 6, as far as `verify --links` applies them.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; breaks 5.3/class-not-found
.class public MissingSuper
.super Missing

; breaks 5.3/class-not-found
.class public BelowMissingSuper
.super MissingSuper

; breaks 5.3.5/superclass-is-final
.class public FinalSuper
.super java/lang/String

; breaks 5.3.5/superclass-is-final 5.3/class-not-found
.class public FinalSuperAndMissingInterface
.super java/lang/String
.implements Missing

; breaks 5.3.5/interface-overrides-final
.interface public DeclaresNotify
.method public abstract notify()V
.end method

; valid
.interface public DeclaresToString
.method public abstract toString()Ljava/lang/String;
.end method

; The flags of an old class initialization method are ignored (§4.6), so it is not final and nothing overrides it.
; valid
.version 49
.class public FinalInitializer
.method public final <clinit>()V
    return
.end method

; valid
.version 49
.class public BelowFinalInitializer
.super FinalInitializer
.method public <clinit>()V
    return
.end method

; breaks 5.3.5/circular
.class public OwnSuper
.super OwnSuper

; breaks 4.9.2/stack-underflow
.class public Unverifiable
.method static m()V
    pop
    return
.end method

; Linking a class links its supertypes.
; breaks 4.9.2/stack-underflow
.class public BelowUnverifiable
.super Unverifiable

; breaks 5.4.4/package-not-exported
.class public ImplementsInternal
.implements sun/nio/ch/Interruptible

; valid
.class public Links
.method static m()V
    getstatic java/lang/System/out Ljava/io/PrintStream;
    ldc MethodType ()V
    ldc MethodHandle invokeStatic Links/m()V
    return
.end method
.method static <clinit>()V
    invokestatic Links/m()V
    return
.end method

; breaks 5.4.3.2/no-such-field
.class public NoField
.method static m()V
    getstatic java/lang/System/x I
    return
.end method
.method static <clinit>()V
    invokestatic NoField/m()V
    return
.end method

; breaks 5.4.3.3/class-is-interface
.class public MethodrefToInterface
.method static m()V
    invokestatic java/util/List/of()Ljava/util/List;
    return
.end method
.method static <clinit>()V
    invokestatic MethodrefToInterface/m()V
    return
.end method

; breaks 5.4.3.3/no-such-method
.class public HandleToNothing
.method static m()V
    ldc MethodHandle invokeStatic Links/n()V
    return
.end method
.method static <clinit>()V
    invokestatic HandleToNothing/m()V
    return
.end method

; breaks 6.5/new-abstract
.class public NewAbstract
.method static m()V
    new java/lang/Number
    return
.end method
.method static <clinit>()V
    invokestatic NewAbstract/m()V
    return
.end method

; breaks 6.5/final-field-outside-initializer
.version 53 0
.class public FinalWrite
.field static final f I
.method static m()V
    iconst_0
    putstatic FinalWrite/f I
    return
.end method
.method static <clinit>()V
    invokestatic FinalWrite/m()V
    return
.end method

; breaks 6.5/final-field-outside-initializer
.version 52 0
.class public OldFinalWrite
.field static final f I
.method static m()V
    iconst_0
    putstatic OldFinalWrite/f I
    return
.end method
.method static <clinit>()V
    invokestatic OldFinalWrite/m()V
    return
.end method
