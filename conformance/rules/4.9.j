; §4.9.1: the static constraints on code.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public Operands
.method static m(I)V
    ldc 1
    pop
    ldc2_w 1
    pop2
    wide iinc 0 300
    aconst_null
    invokeinterface java/lang/Runnable/run()V
    iconst_0
    newarray int
    pop
    iconst_0
    anewarray [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[I
    pop
    iconst_0
    multianewarray [[I 1
    pop
    getstatic a/B/f I
    lookupswitch
    -1: A
    1: A
    default: A
A:
    return
.end method

; breaks 4.9.1/opcode
.class public Breakpoint
.method static m()V
    .bytes 0xca
    return
.end method

; breaks 4.9.1/opcode
.version 49 0
.class public OldDeadBreakpoint
.method static m()V
    return
    .bytes 0xca
.end method

; breaks 4.9.1/wide
.class public WideNop
.method static m()V
    .bytes 0xc4 0 0 0
    return
.end method

; breaks 4.9.1/last-instruction
.class public CutShort
.method static m()V
    .bytes 0x11 0
.end method

; breaks 4.9.1/tableswitch-bounds
.class public LowAboveHigh
.method static m()V
    iconst_0
    .bytes 0xaa 0 0 u4 15 u4 1 u4 0
    return
.end method

; breaks 4.9.1/lookupswitch-count
.class public NegativePairs
.method static m()V
    iconst_0
    .bytes 0xab 0 0 u4 11 u4 0xffffffff
    return
.end method

; breaks 4.9.1/lookupswitch-order
.class public RepeatedKey
.method static m()V
    iconst_0
    lookupswitch
    1: A
    1: A
    default: A
A:
    return
.end method

; breaks 4.9.1/switch-padding
.version 51 0
.class public SwitchPadding
.method static m()V
    iconst_0
    .bytes 0xab 0 1 u4 11 u4 0
    .stack same
    return
.end method

; breaks 4.9.1/switch-padding
.version 50 0
.class public OldSwitchPadding
.method static m()V
    iconst_0
    .bytes 0xab 0 1 u4 11 u4 0
    .stack same
    return
.end method

; breaks 4.9.1/subroutine
.version 51 0
.class public LateJsr
.method static m()V
    jsr A
A:
    .stack stack_1 top
    return
.end method

; breaks 4.9.1/branch-target
.class public IntoInstruction
.method static m()V
A:
    sipush 1
    pop
    goto A+1
    .stack none
.end method

; breaks 4.9.1/branch-target
.version 49 0
.class public OldDeadBranch
.method static m()V
    return
    goto @9
.end method

; breaks 4.9.1/ldc
.class public LdcLong
.method static m()V
    ldc Long 1
    return
.end method

; breaks 4.9.1/ldc
.version 48 0
.class public EarlyLdcClass
.method static m()V
    ldc Class java/lang/Object
    return
.end method

; breaks 4.9.1/ldc2
.class public Ldc2Int
.method static m()V
    ldc2_w Int 1
    return
.end method

; breaks 4.9.1/field-operand
.class public GetstaticMethod
.method static m()V
    .limit stack 1
    getstatic Method a/B/m()V
    return
.end method

; breaks 4.9.1/method-operand
.class public InvokevirtualInterface
.method static m()V
    aconst_null
    invokevirtual InterfaceMethod a/B/m()V
    return
.end method

; breaks 4.9.1/method-operand
.version 51 0
.class public EarlyInterfaceStatic
.method static m()V
    invokestatic InterfaceMethod a/B/m()V
    return
.end method

; breaks 4.9.1/invokeinterface-count
.class public InterfaceCount
.method static m()V
    aconst_null
    invokeinterface a/B/m()V 2
    return
.end method

; breaks 4.9.1/reserved-operand
.class public ReservedByte
.method static m()V
    .limit stack 1
    aconst_null
    .bytes 0xb9 InterfaceMethod a/B/m()V 1 1
    return
.end method

; breaks 4.9.1/special-method
.class public InvokestaticInit
.method static m()V
    invokestatic a/B/<init>()V
    return
.end method

; breaks 4.9.1/class-operand
.class public NewString
.method static m()V
    new String "x"
    return
.end method

; breaks 4.9.1/new-array
.class public NewArrayType
.method static m()V
    new [I
    return
.end method

; breaks 4.9.1/anewarray-dimensions
.class public OneDimensionTooMany
.method static m()V
    iconst_0
    anewarray [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[I
    return
.end method

; breaks 4.9.1/multianewarray-dimensions
.class public NoDimensions
.method static m()V
    multianewarray [I 0
    return
.end method

; breaks 4.9.1/multianewarray-dimensions
.class public TooManyDimensions
.method static m()V
    iconst_0
    iconst_0
    multianewarray [I 2
    return
.end method

; breaks 4.9.1/newarray-type
.class public ArrayTypeCode
.method static m()V
    .limit stack 1
    iconst_0
    .bytes 0xbc 3
    return
.end method

; breaks 4.9.1/local-index
.class public HalfInFrame
.method static m()V
    .limit locals 1
    lconst_0
    lstore_0
    return
.end method

; breaks 4.9.1/opcode 4.7.13/offsets
.class public VariableAfterNoOpcode
.method static m(I)V
    .bytes 0xcb
Start:
    nop
    nop
    return
End:
    .var 0 is x I from Start to End
.end method
