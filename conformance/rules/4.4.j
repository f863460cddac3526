; §4.4: the constant pool.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public EveryKind
.const #20 = Int 1
.const #22 = Float 1
.const #24 = Long 1
.const #26 = Double 1
.const #28 = Class [[I
.const #30 = String "\u0000\ud800\U0001f600"
.const #32 = Field a/B/f I
.const #34 = Method a/B/<init>()V
.const #36 = InterfaceMethod a/B/<init>()V
.const #38 = MethodType (I)V
.const #40 = MethodHandle getField a/B/f I
.const #42 = MethodHandle newInvokeSpecial a/B/<init>()V
.const #44 = MethodHandle invokeInterface InterfaceMethod a/B/m()V
.const #46 = MethodHandle invokeStatic InterfaceMethod a/B/m()V
.const #48 = Dynamic invokeStatic B/link(Ljava/lang/invoke/MethodHandles$Lookup;)Ljava/lang/Object; 1 : c I
.const #50 = InvokeDynamic invokeStatic B/link(Ljava/lang/invoke/MethodHandles$Lookup;)Ljava/lang/Object; : m()V

; breaks 4.4/tag
.class public UnknownTag
.const #1 = Int 0x12345678
.patch x"0312345678" x"0212345678"

; breaks 4.4.5/second-index
.rawclass LongLast
.bytes x"cafebabe 0000 003d 0002 05 0000000000000000"

; breaks 4.4/tag-version
.version 50 0
.class public EarlyMethodType
.const #20 = MethodType ()V

; breaks 4.4.1/name
.class public ClassOfInt
.const #bad = Int 1
.const #20 = Class #bad

; breaks 4.4.2/class
.class public MemberOfInt
.const #bad = Int 1
.const #20 = Field #bad f I

; breaks 4.4.2/name-and-type
.class public MemberNamedByInt
.const #bad = Int 1
.const #20 = Field a/B #bad

; breaks 4.4.2/descriptor
.class public FieldWithMethodType
.const #20 = NameAndType m()V
.const #22 = Field a/B #20

; breaks 4.4.2/descriptor
.class public MethodWithFieldType
.const #20 = NameAndType f I
.const #22 = Method a/B #20

; breaks 4.4.2/special-name 4.4.6/clinit
.class public MethodrefToClinit
.const #20 = Method a/B/<clinit>()V

; breaks 4.4.2/init-is-void 4.4.6/special-descriptor
.class public InitResult
.const #20 = Method a/B/<init>()I

; breaks 4.4.6/special-descriptor
.class public InterfaceInitResult
.const #20 = InterfaceMethod a/B/<init>()I

; breaks 4.4.3/string
.class public StringOfInt
.const #bad = Int 1
.const #20 = String #bad

; breaks 4.4.6/name-and-descriptor
.class public NameIsInt
.const #bad = Int 1
.const #20 = NameAndType #bad I

; breaks 4.4.6/clinit
.class public NamesClinit
.const #20 = NameAndType <clinit>()V

; breaks 4.4.7/bytes
.class public ZeroByte
.const #20 = Utf8 x"00"

; breaks 4.4.7/bytes
.class public FourBytes
.const #20 = Utf8 x"f0 9f 98 80"

; breaks 4.4.7/bytes
.class public BrokenOff
.const #20 = Utf8 x"e2 82"

; breaks 4.4.7/shortest-form
.version 48 0
.class public Overlong
.const #20 = Utf8 x"c1 81"

; breaks 4.4.7/shortest-form
.version 47 0
.class public OldOverlong
.const #20 = Utf8 x"c1 81"

; breaks 4.4.8/kind
.class public HandleKind
.const #20 = MethodHandle 10 Method a/B/m()V

; breaks 4.4.8/reference
.class public FieldHandleToMethod
.const #20 = MethodHandle getField Method a/B/m()V

; breaks 4.4.8/reference
.version 51 0
.class public EarlyInterfaceHandle
.const #20 = MethodHandle invokeStatic InterfaceMethod a/B/m()V

; breaks 4.4.8/name
.class public HandleToInit
.const #20 = MethodHandle invokeVirtual a/B/<init>()V

; breaks 4.4.8/name
.class public NewHandleToMethod
.const #20 = MethodHandle newInvokeSpecial a/B/m()V

; breaks 4.4.8/interface-name
.class public InterfaceHandleToInit
.const #20 = MethodHandle invokeInterface InterfaceMethod a/B/<init>()V

; breaks 4.4.9/descriptor
.class public MethodTypeOfInt
.const #bad = Int 1
.const #20 = MethodType #bad

; breaks 4.4.10/name-and-type
.class public DynamicNamedByInt
.const #bad = Int 1
.const #20 = Dynamic invokeStatic B/link(Ljava/lang/invoke/MethodHandles$Lookup;)Ljava/lang/Object; : #bad

; breaks 4.4.10/descriptor
.class public DynamicWithMethodType
.const #20 = NameAndType m()V
.const #22 = Dynamic invokeStatic B/link(Ljava/lang/invoke/MethodHandles$Lookup;)Ljava/lang/Object; : #20

; breaks 4.4.10/bootstrap-index
.class public BootstrapIndex
.const #20 = InvokeDynamic bootstrap 1 : m()V
.bootstrapmethods
    invokeStatic B/link(Ljava/lang/invoke/MethodHandles$Lookup;)Ljava/lang/Object;
.end bootstrapmethods

; breaks 4.7.23/required
.class public NoBootstrapMethods
.const #20 = InvokeDynamic bootstrap 0 : m()V

; breaks 4.4.11/only-in-module
.class public ModuleInClass
.const #20 = Module m

; breaks 4.4.12/only-in-module
.class public PackageInClass
.const #20 = Package p
