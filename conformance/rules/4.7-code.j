; §4.7.3, §4.7.4 and §4.7.12 to §4.7.14: the Code attribute and its tables.
; A comment before each class says that it is valid, or which rules it breaks.
.format 1

; valid
.class public Tables
.method static m()V
    .code
        .line 1
A:
        sipush 1
        istore_0
B:
        return
End:
        .localvariabletable
            0 is x I from A to End
        .end localvariabletable
        .localvariabletypetable
            0 is x TT; from A to End
        .end localvariabletypetable
        .runtime visible typeannotations
            .annotation local A End 0 : : LA;
            .end annotation
        .end runtime
    .end code
.end method

; valid
.class public Longest
.method static m()V
    .repeat 65534 nop
    return
.end method

; breaks 4.7.3/code-required
.class public NoCode
.method static m()V
.end method

; breaks 4.7.3/code-forbidden
.class public NativeWithCode
.method static native m()V
    return
.end method

; breaks 4.7.3/max-locals
.class public NoRoomForThis
.method m()V
    .limit locals 0
    return
.end method

; breaks 4.7.3/code-length
.class public EmptyCode
.method static m()V
    .limit stack 0
.end method

; breaks 4.7.3/code-length
.class public TooLong
.method static m()V
    .repeat 65535 nop
    return
.end method

; valid
.class public Handler
.method static m()V
    .catch java/lang/Error from A to B using H
A:
    sipush 1
    pop
B:
    return
H:
    .stack stack_1 java/lang/Throwable
    athrow
.end method

; breaks 4.7.3/handler-range
.class public EmptyRange
.method static m()V
    .catch all from A to A using H
A:
    sipush 1
    pop
B:
    return
H:
    .stack stack_1 java/lang/Throwable
    athrow
.end method

; breaks 4.7.3/catch-type
.class public CatchesInt
.const #bad = Int 1
.method static m()V
    .catch #bad from A to B using H
A:
    sipush 1
    pop
B:
    return
H:
    .stack stack_1 java/lang/Throwable
    athrow
.end method

; breaks 4.7.3/handler-offsets
.class public RangeInsideInstruction
.method static m()V
    .catch all from A+1 to B using H
A:
    sipush 1
    pop
B:
    return
H:
    .stack stack_1 java/lang/Throwable
    athrow
.end method

; breaks 4.7.3/handler-offsets
.version 49 0
.class public OldRangeInsideInstruction
.method static m()V
    .catch all from A+1 to B using H
A:
    sipush 1
    pop
B:
    return
H:
    athrow
.end method

; breaks 4.7.4/structure
.class public ReservedFrameType
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable u2 1 128
.end method

; breaks 4.7.4/structure
.class public MissingFrame
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable u2 1
.end method

; breaks 4.7.4/empty
.class public EmptyMap
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable
.end method

; breaks 4.7.4/extra-bytes
.class public MapExtraBytes
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable u2 1 0 0
.end method

; breaks 4.7.4/object
.class public FrameOfInt
.const #bad = Int 1
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable u2 1 67 7 #bad
.end method

; breaks 4.7.4/uninitialized
.class public UninitializedWithoutNew
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable u2 1 67 8 u2 0
.end method

; breaks 4.7.4/chop
.class public ChopsNothing
.method static m()V
    .stack chop 1
    return
.end method

; breaks 4.7.4/max-locals
.class public FrameLocals
.method static m()V
    .limit locals 1
    .stack append long
    return
.end method

; breaks 4.7.4/max-stack
.class public FrameStack
.method static m()V
    .limit stack 1
    return
    .stack stack_1 long
    return
.end method

; breaks 4.10.1.5/frame-offset
.class public FrameInsideInstruction
.method static m()V
    sipush 1
    pop
    return
    .attribute StackMapTable u2 1 1
.end method

; breaks 4.7.12/start
.class public LineBeyondCode
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .linenumbertable
        End 1
    .end linenumbertable
.end method

; breaks 4.7.13/duplicate
.version 49 0
.class public RepeatedVariable
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A to End
        0 is x I from A to End
    .end localvariabletable
.end method

; breaks 4.7.13/duplicate
.version 48 0
.class public OldRepeatedVariable
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A to End
        0 is x I from A to End
    .end localvariabletable
.end method

; breaks 4.7.13/range
.class public VariableBeyondCode
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A to End+1
    .end localvariabletable
.end method

; breaks 4.7.13/name-and-descriptor
.class public VariableNamedByInt
.const #bad = Int 1
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is #bad I from A to End
    .end localvariabletable
.end method

; breaks 4.7.13/index
.class public VariableIndex
.method static m()V
    .limit locals 1
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x J from A to End
    .end localvariabletable
.end method

; breaks 4.7.13/offsets
.version 51 0
.class public VariableOffsets
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A+1 to End
    .end localvariabletable
.end method

; breaks 4.7.13/offsets
.version 50 0
.class public OldVariableOffsets
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A+1 to End
    .end localvariabletable
.end method

; breaks 4.7.14/duplicate
.class public RepeatedTyped
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A to End
    .end localvariabletable
    .localvariabletypetable
        0 is x TT; from A to End
        0 is x TT; from A to End
    .end localvariabletypetable
.end method

; valid
.class public TypedAlone
.method static m(Ljava/lang/Object;)V
A:
    return
End:
    .localvariabletypetable
        0 is x TT; from A to End
    .end localvariabletypetable
.end method

; breaks 4.7.14/duplicate-alone
.class public RepeatedTypedAlone
.method static m(Ljava/lang/Object;)V
A:
    return
End:
    .localvariabletypetable
        0 is x TT; from A to End
        0 is x TT; from A to End
    .end localvariabletypetable
.end method

; breaks 4.7.14/range
.class public TypedBeyondCode
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletypetable
        0 is x TT; from A to End+1
    .end localvariabletypetable
.end method

; breaks 4.7.14/name-and-signature
.class public TypedSignatureIsInt
.const #bad = Int 1
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletypetable
        0 is x #bad from A to End
    .end localvariabletypetable
.end method

; breaks 4.7.14/index
.class public TypedIndex
.method static m()V
    .limit locals 1
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletypetable
        1 is x TT; from A to End
    .end localvariabletypetable
.end method

; breaks 4.7.14/offsets
.class public TypedOffsets
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletypetable
        0 is x TT; from A+1 to End
    .end localvariabletypetable
.end method

; breaks 4.7.14/twin
.class public TypedWithoutTwin
.method static m()V
A:
    sipush 1
    istore_0
B:
    return
End:
    .localvariabletable
        0 is x I from A to End
    .end localvariabletable
    .localvariabletypetable
        0 is y TT; from A to End
    .end localvariabletypetable
.end method

; breaks 4.7.20/at-most-one-in-code
.class public TwoTablesInCode
.method static m()V
    .code
        return
        .attribute RuntimeVisibleTypeAnnotations u2 0
        .attribute RuntimeVisibleTypeAnnotations u2 0
    .end code
.end method

; breaks 4.7.4/bytes-without-frames
.class public BytesWithoutFrames
.method static m()V
    return
    .attribute StackMapTable u2 0 0
.end method

; valid
.class public MapWithoutFrames
.method static m()V
    return
    .attribute StackMapTable u2 0
.end method

; breaks 4.7.13/several-tables
.class public VariableInTwoTables
.method static m(I)V
A:
    nop
B:
    return
End:
    .localvariabletable
        0 is x I from A to B
    .end localvariabletable
    .localvariabletable
        0 is x I from A to End
    .end localvariabletable
.end method

; valid
.class public SuccessiveVariablesInTwoTables
.method static m(I)V
A:
    nop
B:
    return
End:
    .localvariabletable
        0 is x I from A to B
    .end localvariabletable
    .localvariabletable
        0 is x I from B to End
    .end localvariabletable
.end method

; breaks 4.7.14/several-tables
.class public TypedInTwoTables
.method static m(Ljava/lang/Object;)V
A:
    nop
B:
    return
End:
    .localvariabletypetable
        0 is x TT; from A to B
    .end localvariabletypetable
    .localvariabletypetable
        0 is x TT; from A to End
    .end localvariabletypetable
.end method
