; §4.1 and §4.7.25 to §4.7.27: modules.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class module module-info
.file Module
.module "m\\@1" version none
    .requires java.base mandated version none
    .exports p to n
    .opens p/q
    .uses p/S
    .provides p/S with p/T
.end module
.modulepackages p p/q
.modulemainclass p/Main
.sourcefile module-info.java

; valid
.class module module-info
.file Base
.module java.base version none
.end module

; breaks 4.1/module-flags
.class public module module-info
.file PublicModule
.module m version none
    .requires java.base mandated version none
.end module

; breaks 4.1/module-name
.class module Other
.file MisnamedModule
.module m version none
    .requires java.base mandated version none
.end module

; breaks 4.1/module-members
.class module module-info
.file ModuleWithField
.module m version none
    .requires java.base mandated version none
.end module
.field f I

; breaks 4.1/module-attribute
.class module module-info
.file NoModuleAttribute

; breaks 4.1/module-other-attributes
.class module module-info
.file DeprecatedModule
.module m version none
    .requires java.base mandated version none
.end module
.deprecated

; breaks 4.4.11/name
.class module module-info
.file ModuleName
.module m@1 version none
    .requires java.base mandated version none
.end module

; breaks 4.4.12/name
.class module module-info
.file PackageName
.module m version none
    .requires java.base mandated version none
    .exports p.q
.end module

; breaks 4.7.25/indices
.class module module-info
.file UsesInt
.const #bad = Int 1
.module m version none
    .requires java.base mandated version none
    .uses #bad
.end module

; breaks 4.7.25/duplicate
.class module module-info
.file ExportsTwice
.module m version none
    .requires java.base mandated version none
    .exports p
    .exports p
.end module

; breaks 4.7.25/base-requires
.class module module-info
.file BaseRequires
.module java.base version none
    .requires m version none
.end module

; breaks 4.7.25/requires-base
.class module module-info
.file NoBase
.module m version none
.end module

; breaks 4.7.25/requires-base
.class module module-info
.file StaticBase
.module m version none
    .requires java.base static_phase version none
.end module

; valid
.version 53 0
.class module module-info
.file OldStaticBase
.module m version none
    .requires java.base static_phase version none
.end module

; breaks 4.7.25/open-module
.class module module-info
.file OpenAndOpens
.module m open version none
    .requires java.base mandated version none
    .opens p
.end module

; breaks 4.7.25/provides
.class module module-info
.file ProvidesNothing
.module m version none
    .requires java.base mandated version none
    .provides p/S with
.end module

; breaks 4.7.26/packages
.class module module-info
.file PackageTwice
.module m version none
    .requires java.base mandated version none
.end module
.modulepackages p p

; breaks 4.7.27/class
.class module module-info
.file MainClassIsInt
.const #bad = Int 1
.module m version none
    .requires java.base mandated version none
.end module
.modulemainclass #bad
