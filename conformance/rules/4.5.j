; §4.5 and §4.6: fields and methods.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public Overloads
.field f I
.field f J
.method static m()V
    return
.end method
.method static m()I
    iconst_0
    ireturn
.end method

; valid
.interface public InterfaceMembers
.field public static final synthetic f I = 1
.method public abstract a()V
.end method
.method private p()V
    return
.end method
.method static <clinit>()V
    return
.end method

; valid
.version 49 0
.interface public OldInterfaceMembers
.method public abstract a()V
.end method

; breaks 4.5/duplicate
.class public TwoFields
.field f I
.field static f I

; breaks 4.5/access
.class public FieldAccess
.field public private f I

; breaks 4.5/final-volatile
.class public FinalVolatile
.field final volatile f I

; breaks 4.5/interface-field
.interface public InstanceFieldInInterface
.field public final f I

; breaks 4.5/reserved-flags
.class public FieldReserved
.field 0x0100 f I

; breaks 4.5/name-and-descriptor
.class public FieldNamedByInt
.const #bad = Int 1
.field #bad I

; breaks 4.5/interface-field-enum
.version 49 0
.interface public InterfaceEnumField
.field public static final enum f I

; breaks 4.5/interface-field-enum
.version 48 0
.interface public OldInterfaceEnumField
.field public static final enum f I

; breaks 4.6/duplicate
.class public TwoMethods
.method static m()V
    return
.end method
.method m()V
    return
.end method

; breaks 4.6/access
.class public MethodAccess
.method public protected m()V
    return
.end method

; breaks 4.6/interface-method
.interface public FinalInterfaceMethod
.method public final m()V
    return
.end method

; breaks 4.6/interface-method-modifiers
.version 49 0
.interface public ProtectedInterfaceMethod
.method public protected abstract m()V
.end method

; breaks 4.6/interface-method-modifiers
.version 48 0
.interface public OldProtectedInterfaceMethod
.method public protected abstract m()V
.end method

; breaks 4.6/interface-method-access
.version 49 0
.interface public PublicPrivateInterfaceMethod
.method public private abstract m()V
.end method

; breaks 4.6/interface-method-access
.version 48 0
.interface public OldPublicPrivateInterfaceMethod
.method public private abstract m()V
.end method

; breaks 4.6/interface-method-access
.interface public PackageInterfaceMethod
.method m()V
    return
.end method

; breaks 4.6/old-interface-method
.version 51 0
.interface public EarlyDefaultMethod
.method public m()V
    return
.end method

; breaks 4.6/abstract
.class abstract AbstractStatic
.method abstract static m()V
.end method

; breaks 4.6/abstract-synchronized
.version 49 0
.class abstract AbstractSynchronized
.method abstract synchronized m()V
.end method

; breaks 4.6/abstract-synchronized
.version 48 0
.class abstract OldAbstractSynchronized
.method abstract synchronized m()V
.end method

; breaks 4.6/abstract-strict
.version 49 0
.class abstract AbstractStrict
.method abstract strict m()V
.end method

; breaks 4.6/abstract-strict
.version 48 0
.class abstract OldAbstractStrict
.method abstract strict m()V
.end method

; breaks 4.6/reserved-flags
.class abstract StrictIsUnassigned
.method abstract strict m()V
.end method

; breaks 4.6/init-flags
.class public FinalInit
.method final <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.6/init-bridge
.version 49 0
.class abstract BridgeInit
.method bridge <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.6/init-bridge
.version 48 0
.class abstract OldBridgeInit
.method bridge <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.6/clinit-static
.version 51 0
.class public InstanceClinit
.method <clinit>()V
    .limit locals 1
    return
.end method

; Its flags are ignored, and it has no this.
; valid
.version 50 0
.class public OldClinit
.method public private native <clinit>()V
    .limit locals 0
    return
.end method

; breaks 4.6/name-and-descriptor
.class public MethodNamedByInt
.const #bad = Int 1
.method static #bad ()V
    return
.end method

; breaks 4.6/interface-init
.interface public InterfaceInit
.method public <init>()V
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

; breaks 4.6/initializer-is-void
.class public ClinitResult
.method static <clinit>()I
    iconst_0
    ireturn
.end method

; breaks 4.6/clinit-parameters
.version 51 0
.class public ClinitParameters
.method static <clinit>(I)V
    return
.end method
