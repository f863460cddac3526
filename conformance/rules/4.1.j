; §4.1 and §4.8: the ClassFile structure.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public Plain
.implements java/lang/Runnable java/io/Serializable

; valid
.interface public Interface

; breaks 4.8/magic
.class public Magic
.patch 0 x"cafed00d"

; breaks 4.8/truncated
.class public Truncated
.truncate 1

; breaks 4.8/extra-bytes
.class public ExtraBytes
.bytes 0

; breaks 4.1/pool-count
.class public EmptyPool
.patch 8 u2 0

; valid
.version 45 0
.class public Oldest

; valid
.version 55 7
.class public AnyMinor

; breaks 4.1/major-version
.version 44 0
.class public TooOld

; breaks 4.1/major-version
.version 70 0
.class public TooNew

; breaks 4.1/minor-version
.version 56 1
.class public Minor

; breaks 4.1/preview-enabled
.version 69 65535
.class public Preview

; breaks 4.1/preview-release 4.1/preview-enabled
.version 60 65535
.class public OldPreview

; breaks 4.1/interface-abstract
.version 50 0
.class interface InterfaceNotAbstract

; breaks 4.1/interface-abstract
.version 49 0
.class interface OldInterfaceNotAbstract

; breaks 4.1/interface-super
.version 49 0
.class interface abstract super InterfaceSuper

; breaks 4.1/interface-super
.version 48 0
.class interface abstract super OldInterfaceSuper

; breaks 4.1/interface-enum
.version 49 0
.class interface abstract enum InterfaceEnum

; breaks 4.1/interface-enum
.version 48 0
.class interface abstract enum OldInterfaceEnum

; breaks 4.1/annotation-interface
.version 49 0
.class annotation AnnotationClass

; breaks 4.1/annotation-interface
.version 48 0
.class annotation OldAnnotationClass

; breaks 4.1/interface-final
.interface final FinalInterface

; breaks 4.1/final-abstract
.class final abstract FinalAbstract

; breaks 4.1/reserved-flags
.class 0x0100 ReservedFlag

; breaks 4.1/this-class
.class #bad
.file ThisIsInt
.const #bad = Int 1

; breaks 4.1/this-is-array
.class [I
.file ThisIsArray

; breaks 4.1/super-class
.class public SuperIsInt
.const #bad = Int 1
.super #bad

; breaks 4.1/no-superclass
.class public NoSuper
.super none

; breaks 4.1/interface-superclass
.interface public InterfaceExtendsClass
.super java/lang/Number

; breaks 4.1/interfaces
.class public InterfaceIsInt
.const #bad = Int 1
.implements #bad

; breaks 4.1/supertype-is-array
.class public ExtendsArray
.super [I

; breaks 4.1/supertype-is-array
.class public ImplementsArray
.implements [I

; breaks 4.1/repeated-interface
.class public RepeatedInterface
.implements java/lang/Runnable java/lang/Runnable

; breaks 4.1/module-version
.version 52 0
.class module EarlyModuleFlag
.super java/lang/Object
