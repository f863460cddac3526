; §4.9.2 and §4.10.2: verification by type inference.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.version 49 0
.class public MergesToNumber
.method static m(ILjava/lang/Integer;Ljava/lang/Long;)Ljava/lang/Number;
    iload_0
    ifeq A
    aload_1
    goto B
A:
    aload_2
B:
    areturn
.end method

; valid
.version 49 0
.class public MergesArrays
.method static m(I[[I[[F)[Ljava/lang/Object;
    iload_0
    ifeq A
    aload_1
    goto B
A:
    aload_2
B:
    areturn
.end method

; breaks 4.10.1.9/operand-type
.version 49 0
.class public MergesTooFar
.method static m(ILjava/lang/Integer;Ljava/lang/Long;)Ljava/lang/Integer;
    iload_0
    ifeq A
    aload_1
    goto B
A:
    aload_2
B:
    areturn
.end method

; breaks 4.10.1.2/class-needed
.version 49 0
.class public MergesMissing
.method static m(ILMissing;Ljava/lang/String;)Ljava/lang/Object;
    iload_0
    ifeq A
    aload_1
    goto B
A:
    aload_2
B:
    areturn
.end method

; breaks 4.10.2.2/class-needed-to-merge
.version 49 0
.class public MergesMissingWithObject
.method static m(ILMissing;Ljava/lang/Object;)Ljava/lang/Object;
    iload_0
    ifeq A
    aload_1
    goto B
A:
    aload_2
B:
    areturn
.end method

; valid
.version 49 0
.class public MergesStringWithObject
.method static m(ILjava/lang/String;Ljava/lang/Object;)Ljava/lang/Object;
    iload_0
    ifeq A
    aload_1
    goto B
A:
    aload_2
B:
    areturn
.end method

; breaks 4.10.2.4/uninitialized-use
.version 49 0
.class public LocksUninitialized
.method static m()V
    new java/lang/Object
    monitorenter
    return
.end method

; valid
.version 49 0
.class public LocksThis
.method m()V
    aload_0
    monitorenter
    return
.end method

; breaks 4.10.2.2/invokespecial-interface
.version 49 0
.class public SpecialOfInterface
.implements java/lang/Runnable
.method m()V
    aload_0
    invokespecial java/lang/Runnable/run()V
    return
.end method

; valid
.version 49 0
.class public IllTypedDeadCode
.method static m()V
    return
    iadd
.end method

; breaks 4.9.2/falls-off-end
.version 49 0
.class public FallsOff
.method static m()V
    nop
.end method

; breaks 4.10.2.2/array-as-interface
.version 49 0
.class public ArrayAsRunnable
.method static m([I)Ljava/lang/Runnable;
    aload_0
    areturn
.end method

; breaks 4.10.2.2/stack-height
.version 49 0
.class public GrowingLoop
.method static m()V
    .limit stack 9
A:
    iconst_0
    goto A
.end method

; breaks 4.10.2.2/stack-types
.version 49 0
.class public IntOrFloat
.method static m(I)V
    iload_0
    ifeq A
    iconst_0
    goto B
A:
    fconst_0
B:
    return
.end method

; breaks 4.10.1.7/local-type
.version 49 0
.class public LoopChangesLocal
.method static m(I)V
A:
    iload_0
    i2f
    fstore_0
    goto A
.end method

; breaks 4.10.1.7/local-type
.version 49 0
.class public HandlerSeesStore
.method static m(I)V
    .catch all from A to B using B
A:
    fconst_0
    fstore_0
    return
B:
    iload_0
    return
.end method

; valid
.version 49 0
.class public HandlerOverSuper
.method <init>()V
    .catch all from A to B using H
    aload_0
A:
    invokespecial java/lang/Object/<init>()V
B:
    return
H:
    athrow
.end method

; breaks 4.10.1.9/return-uninitialized
.version 49 0
.class public SkipsSuper
.method <init>(I)V
    iload_1
    ifeq A
    aload_0
    invokespecial java/lang/Object/<init>()V
A:
    return
.end method

; The subroutine leaves local 0 alone, so each caller keeps its own type for it.
; valid
.version 49 0
.class public Polymorphic
.method static m()V
    iconst_0
    istore_0
    jsr S
    iload_0
    i2f
    fstore_0
    jsr S
    fload_0
    return
S:
    astore_1
    ret 1
.end method

; breaks 4.10.1.7/local-type
.version 49 0
.class public SubroutineStores
.method static m()V
    iconst_0
    istore_0
    jsr S
    iload_0
    return
S:
    astore_1
    fconst_0
    fstore_0
    ret 1
.end method

; breaks 4.10.1.7/local-type
.version 49 0
.class public InnerSubroutineStores
.method static m()V
    iconst_0
    istore_0
    jsr S
    iload_0
    return
S:
    astore_1
    jsr T
    ret 1
T:
    astore_2
    fconst_0
    fstore_0
    ret 2
.end method

; breaks 4.10.1.7/local-type
.version 49 0
.class public SubroutineSplitsLong
.method static m()V
    iconst_0
    istore_0
    jsr S
    lconst_0
    lstore_0
    jsr S
    lload_0
    return
S:
    astore_2
    iconst_0
    istore_1
    ret 2
.end method

; valid
.version 49 0
.class public ReturnsTwoLevels
.method static m()V
    jsr S
    return
S:
    astore_0
    jsr T
    return
T:
    pop
    ret 0
.end method

; valid
.version 49 0
.class public LeavesByGoto
.method static m(I)V
A:
    jsr S
    return
S:
    astore_1
    iload_0
    ifeq A
    ret 1
.end method

; breaks 4.10.1.7/local-type
.version 49 0
.class public LoadsReturnAddress
.method static m()V
    jsr S
S:
    astore_0
    aload_0
    return
.end method

; breaks 4.10.2.5/return-address
.version 49 0
.class public RetOfInt
.method static m(I)V
    ret 0
.end method

; breaks 4.10.2.5/return-address
.version 49 0
.class public MergedSubroutines
.method static m(I)V
    iload_0
    ifeq A
    jsr S
    return
A:
    jsr T
    return
S:
    astore_1
    goto R
T:
    astore_1
R:
    ret 1
.end method

; breaks 4.9.2/stale-return-address
.version 49 0
.class public ReturnsTwice
.method static m()V
    jsr S
    ret 0
S:
    astore_0
    ret 0
.end method

; breaks 4.9.2/single-ret
.version 49 0
.class public TwoRets
.method static m(I)V
    jsr S
    return
S:
    astore_1
    iload_0
    ifeq A
    ret 1
A:
    ret 1
.end method

; breaks 4.9.2/recursive-jsr
.version 49 0
.class public RecursiveJsr
.method static m(I)V
    jsr S
    return
S:
    astore_1
    iload_0
    ifeq A
    jsr S
A:
    ret 1
.end method

; breaks 4.9.2/recursive-jsr-without-return
.version 49 0
.class public EndlessRecursiveJsr
.method static m()V
    jsr S
    return
S:
    astore_0
    jsr S
    return
.end method

; breaks 4.9.2/jsr-uninitialized
.version 49 0
.class public UninitializedAtJsr
.method static m()V
    new java/lang/Object
    astore_0
    jsr S
    return
S:
    astore_1
    ret 1
.end method

; breaks 4.10.2.2/handler-at-start
.version 49 0
.class public HandlerAtStart
.method static m()V
Start:
    return
Dead:
    return
End:
    .catch all from Dead to End using Start
.end method

; breaks 4.10.2.2/reference-array-as-interface
.version 49 0
.class public StringsAsRunnable
.method static m([Ljava/lang/String;)Ljava/lang/Runnable;
    aload_0
    areturn
.end method

; valid
.version 49 0
.class public ArraysAsCloneable
.method static m([I)Ljava/lang/Cloneable;
    aload_0
    areturn
.end method
.method static m([[I)Ljava/lang/Cloneable;
    aload_0
    areturn
.end method

; breaks 4.10.2.4/this-stored
.version 49 0
.class public StoresThis
.field f Ljava/lang/Object;
.method <init>()V
    aload_0
    aload_0
    putfield StoresThis/f Ljava/lang/Object;
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; valid
.version 49 0
.class public StoresNewObject
.field f Ljava/lang/Object;
.method <init>()V
    aload_0
    new java/lang/Object
    dup
    invokespecial java/lang/Object/<init>()V
    putfield StoresNewObject/f Ljava/lang/Object;
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
