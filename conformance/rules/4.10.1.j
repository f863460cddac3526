; §4.9.2 and §4.10.1: verification by type checking.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public ClassAsInterface
.method static m(Ljava/lang/String;)Ljava/lang/Runnable;
    aload_0
    areturn
.end method

; valid
.class public CovariantArrays
.method static m([[Ljava/lang/Integer;)[[Ljava/lang/Number;
    aload_0
    areturn
.end method

; valid
.class public ArraysAsCloneables
.method static m([[I)[Ljava/lang/Cloneable;
    aload_0
    areturn
.end method

; valid
.class public MissingAsItself
.method static m(LMissing;)LMissing;
    aload_0
    areturn
.end method

; breaks 4.10.1.9/operand-type
.class public Downcast
.method static m(Ljava/lang/Object;)Ljava/lang/String;
    aload_0
    areturn
.end method

; breaks 4.10.1.9/operand-type
.class public IntsAsObjects
.method static m([I)[Ljava/lang/Object;
    aload_0
    areturn
.end method

; breaks 4.10.1.9/operand-type
.class public BytesAsBooleans
.method static m([B)[Z
    aload_0
    areturn
.end method

; breaks 4.10.1.9/operand-type
.class public ArrayAsRunnable
.method static m([I)Ljava/lang/Runnable;
    aload_0
    areturn
.end method

; breaks 4.10.1.2/class-needed
.class public MissingAsNumber
.method static m(LMissing;)Ljava/lang/Number;
    aload_0
    areturn
.end method

; breaks 4.10.1.2/class-needed-for-object
.class public MissingAsObject
.method static m(LMissing;)Ljava/lang/Object;
    aload_0
    areturn
.end method

; breaks 4.10.1.9/operand-type
.class public AddsString
.method static m(Ljava/lang/String;)V
    aload_0
    iconst_1
    iadd
    return
.end method

; breaks 4.10.1.9/operand-type
.class public CastsUninitialized
.method static m()V
    new java/lang/Object
    checkcast java/lang/Object
    return
.end method

; breaks 4.10.1.9/operand-type
.class public InitializesTwice
.method static m()V
    new java/lang/Object
    dup
    invokespecial java/lang/Object/<init>()V
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.10.1.9/operand-type
.class public LengthOfObject
.method static m(Ljava/lang/Object;)V
    aload_0
    arraylength
    return
.end method

; breaks 4.10.1.9/operand-type
.class public BaloadOfInts
.method static m([I)V
    aload_0
    iconst_0
    baload
    return
.end method

; breaks 4.9.2/stack-overflow
.class public Overflow
.method static m()V
    .limit stack 1
    lconst_0
    return
.end method

; breaks 4.9.2/stack-underflow
.class public Underflow
.method static m()V
    pop
    return
.end method

; breaks 4.9.2/falls-off-end
.class public FallsOff
.method static m()V
    nop
.end method

; breaks 4.9.2/catch-type
.class public CatchesString
.method static m()V
    .catch java/lang/String from A to B using B
A:
    return
B:
    return
.end method

; breaks 4.10.1.7/local-type
.class public Unassigned
.method static m()V
    .limit locals 1
    iload_0
    return
.end method

; breaks 4.10.1.7/local-type
.class public SplitLong
.method static m(J)V
    iconst_0
    istore_1
    lload_0
    return
.end method

; valid
.class public Shuffles
.method static m()V
    iconst_0
    fconst_0
    swap
    dup_x1
    dup_x2
    istore_0
    fstore_0
    dup2
    istore_0
    istore_0
    lconst_0
    dup2_x2
    lstore_0
    istore_0
    istore_0
    dup2
    lstore_0
    fconst_0
    dup_x2
    fstore_0
    dup2_x1
    lstore_0
    fstore_0
    lstore_0
    return
.end method

; breaks 4.10.1.9/value-category
.class public PopsHalf
.method static m()V
    lconst_0
    pop
    return
.end method

; breaks 4.10.1.9/value-category
.class public Dup2AcrossLong
.method static m()V
    lconst_0
    iconst_0
    dup2
    return
.end method

; breaks 4.10.1.9/return-kind
.class public ReturnsIntFromVoid
.method static m()V
    iconst_0
    ireturn
.end method

; breaks 4.10.1.9/return-uninitialized
.class public NoSuperCall
.method <init>()V
    return
.end method

; breaks 4.10.1.9/init-this
.class public InitOfStranger
.method <init>()V
    aload_0
    invokespecial java/lang/String/<init>()V
    return
.end method

; breaks 4.10.1.9/init-new
.class public InitOfOtherClass
.method static m()V
    new java/lang/String
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.10.1.9/init-is-void 4.4.6/special-descriptor
.class public InitWithResult
.method static m()V
    new a/B
    invokespecial InterfaceMethod a/B/<init>()I
    return
.end method

; breaks 4.10.1.9/new-on-stack
.class public NewTwice
.method static m()V
    return
A:
    .stack stack_1 uninitialized A
    new java/lang/Object
    return
.end method

; valid
.class public EarlyPutfield
.field f I
.method <init>()V
    aload_0
    iconst_0
    putfield EarlyPutfield/f I
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.10.1.9/putfield-uninitialized
.class public EarlyPutfieldUndeclared
.method <init>()V
    aload_0
    iconst_0
    putfield EarlyPutfieldUndeclared/f I
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; valid
.class public SpecialOfGrandparent
.super java/lang/Number
.method m()V
    aload_0
    invokespecial java/lang/Object/notify()V
    return
.end method

; breaks 4.10.1.9/invokespecial-class
.class public SpecialOfStranger
.method m()V
    aload_0
    invokespecial java/lang/String/notify()V
    return
.end method

; breaks 4.10.1.9/invokespecial-class
.class public SpecialOfIndirectInterface
.implements java/io/Closeable
.method m()V
    aload_0
    invokespecial InterfaceMethod java/lang/AutoCloseable/close()V
    return
.end method

; breaks 4.10.1.9/invokespecial-interface-as-class
.class public SpecialInterfaceAsClass
.method m()V
    aload_0
    invokespecial java/lang/Runnable/run()V
    return
.end method

; breaks 4.10.1.4/frame-locals
.class public FrameLocal
.method static m(I)V
    goto A
A:
    .stack full locals float
    return
.end method

; breaks 4.10.1.4/frame-locals
.class public StoreUnderHandler
.method static m(I)V
    .catch all from A to B using B
A:
    fconst_0
    fstore_0
    return
B:
    .stack stack_1 java/lang/Throwable
    athrow
.end method

; breaks 4.10.1.4/frame-locals
.class public ChoppedLocalComesBack
.method static m(I)V
    goto A
A:
    .stack chop 1
    goto B
B:
    .stack append int
    return
.end method

; breaks 4.10.1.4/frame-locals
.class public HandlerKeepsUninitialized
.method static m()V
    .catch all from A to B using H
N:
    new java/lang/Object
    astore_0
    aload_0
A:
    invokespecial java/lang/Object/<init>()V
B:
    return
H:
    .stack full locals uninitialized N stack java/lang/Throwable
    athrow
.end method

; breaks 4.10.1.4/frame-stack-height
.class public FrameHeight
.method static m()V
    iconst_0
    .stack same
    return
.end method

; breaks 4.10.1.4/frame-stack
.class public FrameStackType
.method static m()V
    iconst_0
    .stack stack_1 float
    return
.end method

; breaks 4.10.1.4/frame-this-uninitialized
.class public FrameForgetsThis
.method <init>()V
    goto A
A:
    .stack chop 1
    return
.end method

; breaks 4.10.1.4/frame-this-uninitialized
.class public HandlerOverSuper
.method <init>()V
    .catch all from A to B using H
    aload_0
A:
    invokespecial java/lang/Object/<init>()V
B:
    return
H:
    .stack full stack java/lang/Throwable
    athrow
.end method

; breaks 4.10.1.5/handler-frame
.class public HandlerWithoutFrame
.method static m()V
    .stack none
    .catch all from A to B using B
A:
    aconst_null
B:
    athrow
.end method

; breaks 4.10.1.6/target-frame
.class public TargetWithoutFrame
.method static m()V
    .stack none
    iconst_0
    ifeq A
A:
    return
.end method

; breaks 4.10.1.6/frame-after-jump
.class public DeadCodeWithoutFrame
.method static m()V
    .stack none
    return
    return
.end method

; valid
.class public BackwardUninitialized
.method static m()V
    new java/lang/Object
A:
    nop
    goto A
.end method

; breaks 4.10.1.6/target-frame
.version 50 0
.class public Failover
.method static m()V
    .stack none
    iconst_0
    ifeq A
A:
    return
.end method

; breaks 4.10.1.9/subroutine
.version 50 0
.class public FailoverForJsr
.method static m()V
    jsr A
    return
A:
    astore_0
    ret 0
.end method

; breaks 4.10.1.6/target-frame 4.10.1/failover-version
.version 50 1
.class public LateFailover
.method static m()V
    .stack none
    iconst_0
    ifeq A
A:
    return
.end method

; breaks 4.7.4/structure 4.10.1/failover-with-unreadable-map
.version 50 0
.class public FailoverWithUnreadableMap
.method static m()V
    return
    .attribute StackMapTable 0
.end method

; breaks 4.7.4/max-locals
.version 50 0
.class public FailoverBeforeMapIsCutShort
.method static m()V
    .limit locals 0
    return
    .attribute StackMapTable x"0001ff0000000101"
.end method

; breaks 4.7.4/structure 4.10.1/failover-with-unreadable-map
.version 50 0
.class public FailoverWithListCutShort
.method static m()V
    .limit locals 2
    return
    .attribute StackMapTable x"0001fd0000080000"
.end method

; breaks 4.10.1.6/target-frame 4.7.4/extra-bytes
.version 50 0
.class public FailoverByOrderOfMethods
.method static unmapped()V
    .stack none
    iconst_0
    ifeq A
A:
    return
.end method
.method static overlong()V
    return
    .attribute StackMapTable x"000100ff"
.end method

; breaks 4.10.1.9/field-of-array
.class public FieldOfArray
.method static m([I)V
    aload_0
    getfield [I/length I
    return
.end method

; valid
.class public ClonesSubclass
.method static m(LSubclass;)V
    aload_0
    invokevirtual java/lang/Object/clone()Ljava/lang/Object;
    return
.end method

; valid
.class public Subclass
.super ClonesSubclass

; breaks 4.10.1.8/protected-target
.class public ClonesString
.method static m(Ljava/lang/String;)V
    aload_0
    invokevirtual java/lang/Object/clone()Ljava/lang/Object;
    return
.end method

; breaks 4.10.1.8/array-clone
.class public ArrayClone
.method static m([I)V
    aload_0
    invokevirtual java/lang/Object/clone()Ljava/lang/Object;
    return
.end method

; breaks 4.10.1.8/array-clone
.version 48 0
.class public OldArrayClone
.method static m([I)V
    aload_0
    invokevirtual java/lang/Object/clone()Ljava/lang/Object;
    return
.end method

; breaks 4.10.1.8/protected-target
.class public NewsProtected
.super java/lang/ClassLoader
.method static m()V
    new java/lang/ClassLoader
    dup
    invokespecial java/lang/ClassLoader/<init>()V
    return
.end method

; breaks 4.10.1.8/inherited-member
.class public p/InheritedProtected
.super java/util/ArrayList
.method static m(Ljava/util/ArrayList;)V
    aload_0
    getfield java/util/ArrayList/modCount I
    return
.end method

; breaks 4.10.1.8/inherited-member
.version 49 0
.class public p/OldInheritedProtected
.super java/util/ArrayList
.method static m(Ljava/util/ArrayList;)V
    aload_0
    getfield java/util/ArrayList/modCount I
    return
.end method

; valid
.class public p/InheritedProtectedOnNull
.super java/util/ArrayList
.method static m()V
    aconst_null
    getfield java/util/ArrayList/modCount I
    return
.end method

; breaks 4.10.1.8/object-as-interface
.interface public ProtectedInInterface
.method public static m(Ljava/lang/Object;)V
    aload_0
    invokevirtual java/lang/Object/clone()Ljava/lang/Object;
    return
.end method

; breaks 4.10.1.9/invokespecial-class-as-interface
.class public SpecialClassAsInterface
.super java/lang/Exception
.method m()V
    aload_0
    invokespecial InterfaceMethod java/lang/Throwable/printStackTrace()V
    return
.end method
