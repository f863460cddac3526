; §4.7: the attributes of classes, fields and methods.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public Attributes
.implements java/lang/Runnable
.source A.java
.sourcedebugextension "SMAP"
.synthetic
.synthetic
.deprecated
.attribute Unknown 1 2 3
.attribute Code 1
.signature <T:Ljava/lang/Object;L::Ljava/lang/Comparable<-TT;>;>Ljava/lang/Object;La/B<*[I+[TT;>.C<TL;>;
.enclosing method a/B m ()V
.innerclasses
    a/B$C a/B C public static
    a/B$1 none none
.end innerclasses
.nestmembers a/C
.permittedsubclasses a/C
.record
    x I
.end record
.runtime visible annotations
    .annotation LA;
        i = int 1
        s = string "s"
        c = class V
        e = enum LE; X
    .end annotation
.end runtime
.runtime visible typeannotations
    .annotation supertype 0 path argument 1 array 0 : LA;
    .end annotation
.end runtime
.field static f Ljava/lang/String; = "s"
.field g I = "a ConstantValue that is ignored"
.method native m(Ljava/lang/Object;I)V
    .throws java/lang/Exception
    .signature <T:Ljava/lang/Object;>(TT;I)V^TT;
    .methodparameters
        a final
        none
    .end methodparameters
    .runtime visible typeannotations
        .annotation throws 0 : LA;
        .end annotation
    .end runtime
    .annotationdefault int 1
.end method

; valid
.class public NestMember
.nesthost a/B

; valid
.version 48 0
.class public TooOldToMatter
.attribute NestHost 1
.attribute Signature 1

; breaks 4.7/name
.class public NameIsInt
.const #bad = Int 1
.attribute #bad 0

; breaks 4.7/at-most-one
.class public TwoSourceFiles
.sourcefile A.java
.sourcefile B.java

; breaks 4.7/at-most-one-metadata
.class public TwoAnnotationTables
.runtime visible annotations
    .annotation LA;
    .end annotation
.end runtime
.runtime visible annotations
    .annotation LA;
    .end annotation
.end runtime

; breaks 4.7/at-most-one-metadata
.class public TwoDebugExtensions
.sourcedebugextension "a"
.sourcedebugextension "a"

; breaks 4.7/at-most-one-metadata
.class public TwoParameterTables
.method native m()V
    .attribute MethodParameters 0
    .attribute MethodParameters 0
.end method

; breaks 4.7/early-attribute
.version 51 0
.class public EarlyParameters
.method native m(I)V
    .attribute MethodParameters 1
.end method

; breaks 4.8/attribute-length
.class public LongSynthetic
.attribute Synthetic 0

; breaks 4.8/attribute-length
.class public ShortExceptions
.method native m()V
    .attribute Exceptions u2 1
.end method

; breaks 4.8/attribute-length
.class public ShortParameters
.method native m(I)V
    .attribute MethodParameters 1
.end method

; breaks 4.7.2/type
.class public ConstantOfWrongType
.field static f J
.constantvalue Int 1
.end field

; breaks 4.7.2/instance-field
.class public InstanceConstant
.field f I
.attribute ConstantValue 0
.end field

; breaks 4.7/at-most-one
.class public TwoExceptions
.method native m()V
    .exceptions a/B
    .exceptions a/C
.end method

; breaks 4.7.5/classes
.class public ThrowsInt
.const #bad = Int 1
.method native m()V
    .exceptions #bad
.end method

; breaks 4.7.6/indices
.class public InnerIsInt
.const #bad = Int 1
.innerclasses
    #bad none none
.end innerclasses

; breaks 4.7.6/own-outer
.class public OwnOuter
.innerclasses
    a/B a/B B
.end innerclasses

; breaks 4.7.6/outer-is-array
.class public ArrayOuter
.innerclasses
    a/B [I B
.end innerclasses

; breaks 4.7.6/anonymous-outer
.class public AnonymousOuter
.innerclasses
    a/B$1 a/B none
.end innerclasses

; valid
.version 50 0
.class public OldAnonymousOuter
.innerclasses
    a/B$1 a/B none
.end innerclasses

; breaks 4.7.6/repeated-entry 4.7.6/one-entry-a-class
.class public RepeatedInner
.innerclasses
    a/B$C a/B C
    a/B$C a/B C
.end innerclasses

; breaks 4.7.6/repeated-entry 4.7.6/one-entry-a-class
.version 48 0
.class public OldRepeatedInner
.innerclasses
    a/B$C a/B C
    a/B$C a/B C
.end innerclasses

; breaks 4.7.6/one-entry-a-class
.class public InnerTwice
.innerclasses
    a/B$C a/B C
    a/B$C a/B D
.end innerclasses

; breaks 4.7.6/reserved-flags
.class public InnerReserved
.innerclasses
    a/B$C a/B C 0x0100
.end innerclasses

; breaks 4.7.6/flags
.class public InnerFlags
.innerclasses
    a/B$C a/B C final abstract
.end innerclasses

; breaks 4.7.6/module-flag 4.7.6/reserved-flags
.class public InnerModule
.innerclasses
    a/B$C a/B C 0x8000
.end innerclasses

; breaks 4.7.7/indices
.class public EnclosedByInt
.const #bad = Int 1
.enclosing method #bad none

; breaks 4.7.7/method
.class public EnclosedByField
.enclosing method a/B f I

; breaks 4.7.9/index
.class public SignatureIsInt
.const #bad = Int 1
.signature #bad

; breaks 4.7.9.1/grammar
.class public BadSignature
.signature Ljava/lang/Object<>;

; breaks 4.7.10/index
.class public SourceIsInt
.const #bad = Int 1
.attribute SourceFile #bad

; breaks 4.7.11/encoding
.class public DebugExtensionBytes
.attribute SourceDebugExtension 0xff

; breaks 4.7.16/structure
.class public ShortAnnotations
.attribute RuntimeVisibleAnnotations u2 1

; breaks 4.7.16/type
.class public AnnotationType
.runtime visible annotations
    .annotation A
    .end annotation
.end runtime

; breaks 4.7.16/element-name
.class public ElementName
.const #bad = Int 1
.runtime visible annotations
    .annotation LA;
        #bad = int 1
    .end annotation
.end runtime

; breaks 4.7.16.1/value
.class public ElementValue
.const #bad = Int 1
.runtime visible annotations
    .annotation LA;
        x = long #bad
    .end annotation
.end runtime

; breaks 4.7.20/target-location
.class public FieldTargetOnClass
.runtime visible typeannotations
    .annotation field : LA;
    .end annotation
.end runtime

; breaks 4.7.20.1/target
.class public NoSuchSupertype
.runtime visible typeannotations
    .annotation supertype 0 : LA;
    .end annotation
.end runtime

; breaks 4.7.20.2/path
.class public BadPath
.attribute RuntimeVisibleTypeAnnotations u2 1 0x10 u2 65535 1 0 1 Utf8 LA; u2 0

; breaks 4.7.23/method
.class public BootstrapIsInt
.const #bad = Int 1
.bootstrapmethods
    #bad
.end bootstrapmethods

; breaks 4.7.23/argument
.class public ArgumentIsUtf8
.bootstrapmethods
    invokeStatic B/link(Ljava/lang/invoke/MethodHandles$Lookup;)Ljava/lang/Object; Utf8 a
.end bootstrapmethods

; breaks 4.7.24/count
.class public ParameterCount
.method native m()V
    .methodparameters
        a
    .end methodparameters
.end method

; breaks 4.7.24/name
.class public ParameterName
.method native m(I)V
    .methodparameters
        "a.b"
    .end methodparameters
.end method

; breaks 4.7.25/outside-module
.class public MainClassInClass
.modulemainclass a/B

; breaks 4.7.28/class
.class public HostIsInt
.const #bad = Int 1
.nesthost #bad

; breaks 4.7.29/classes
.class public MemberIsInt
.const #bad = Int 1
.nestmembers #bad

; breaks 4.7.29/host-and-members
.class public HostAndMembers
.nesthost a/B
.nestmembers a/C

; breaks 4.7.30/name-and-descriptor
.class public ComponentIsInt
.const #bad = Int 1
.record
    #bad I
.end record

; breaks 4.7.31/final
.class final FinalSealed
.permittedsubclasses a/B

; breaks 4.7.31/classes
.class public PermitsInt
.const #bad = Int 1
.permittedsubclasses #bad

; valid
.class public PermitsNothing
.attribute PermittedSubclasses u2 0

; breaks 4.7.6/extra-bytes
.version 48 0
.class public OldInnerExtraBytes
.attribute InnerClasses u2 0 0
