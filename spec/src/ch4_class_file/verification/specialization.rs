//! A copy of a pass's step for each common opcode. In a copy, the tests of the opcode and its form fold away.

/// Evaluates `$step`, which uses the variable `$opcode`. Only an optimized build makes the copies.
macro_rules! specialized {
    ($opcode:ident => $step:expr) => {
        specialized!($opcode => $step; Aload0 Aload1 Aload2 Aload3 Aload Astore Dup Getfield Getstatic Invokevirtual
            Invokespecial Invokestatic Invokeinterface Checkcast New Areturn Aastore Bipush Goto Iconst0 Iconst1
            AconstNull Iload Ldc LdcW Return Ifeq Putfield Pop Astore1 Astore2 Astore3 Iload1 Iload2 Iload3 Istore Iconst2
            Iconst3 Sipush Ifne Ifnull Ifnonnull Ireturn Putstatic Anewarray Aaload Instanceof Athrow Iadd)
    };
    ($opcode:ident => $step:expr; $($common:ident)*) => {
        match $opcode {
            $(
                // A closure is simplified before it is inlined, which saves minutes of compilation.
                #[cfg(not(debug_assertions))]
                Opcode::$common => (|| {
                    let $opcode = Opcode::$common;
                    $step
                })(),
            )*
            $opcode => $step,
        }
    };
}

pub(super) use specialized;
