; A method handle constant that the JDK's own handles cannot represent. See direct_handles.rs.
.version 61
.class final super sun/invoke/BytecodeBehavior
.field type Ljava/lang/invoke/MethodType;
.field kind I
.field named Ljava/lang/Class;
.field caller Ljava/lang/Class;
.field holder Ljava/lang/Class;
.field member I
.method native invoke([Ljava/lang/Object;)Ljava/lang/Object;
.end method
; The argument is whether the handle has variable arity.
.method toMethodHandle(Z)Ljava/lang/invoke/MethodHandle;
    ldc MethodHandle invokeVirtual sun/invoke/BytecodeBehavior/invoke([Ljava/lang/Object;)Ljava/lang/Object;
    aload_0
    invokevirtual java/lang/invoke/MethodHandle/bindTo(Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;

    ldc Class [Ljava/lang/Object;
    aload_0
    getfield sun/invoke/BytecodeBehavior/type Ljava/lang/invoke/MethodType;
    invokevirtual java/lang/invoke/MethodType/parameterCount()I
    invokevirtual java/lang/invoke/MethodHandle/asCollector(Ljava/lang/Class;I)Ljava/lang/invoke/MethodHandle;

    aload_0
    getfield sun/invoke/BytecodeBehavior/type Ljava/lang/invoke/MethodType;
    invokestatic java/lang/invoke/MethodHandles/explicitCastArguments(Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;

    iload_1
    invokevirtual java/lang/invoke/MethodHandle/withVarargs(Z)Ljava/lang/invoke/MethodHandle;
    areturn
.end method
