//! Chapter 7: the one table of opcodes. Decoding, dispatch and the text format derive from it.

mod coding;

pub use coding::{
    DecodeError, Instruction, Switch, decode, decode_operands, encode_lookupswitch, encode_tableswitch, instructions,
};

/// The operands that follow an opcode, and the fields of [`Instruction`] that receive them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// No operands.
    Bare,
    /// None; the opcode implies `value`.
    ImplicitConstant(i8),
    /// None; the opcode implies the local variable `index`.
    ImplicitLocal(u8),
    /// A signed byte: `value`.
    Byte,
    /// A signed short: `value`.
    Short,
    /// A local variable: `index`. One byte, or two after `wide`.
    Local,
    /// A local variable and a signed increment: `index` and `value`. One byte each, or two after `wide`.
    Iinc,
    /// A one-byte constant pool `index`.
    NarrowPool,
    /// A two-byte constant pool `index`.
    Pool,
    /// A two-byte jump: `target`.
    Branch,
    /// A four-byte jump: `target`.
    WideBranch,
    /// The default is `target`; the cases are in [`Instruction::switch`].
    Tableswitch,
    /// The default is `target`; the cases are in [`Instruction::switch`].
    Lookupswitch,
    /// A pool `index`, the count (`value`) and one `reserved` byte.
    Invokeinterface,
    /// A pool `index` and two `reserved` bytes.
    Invokedynamic,
    /// The code of the element type: `value`.
    Newarray,
    /// A pool `index` and the number of dimensions (`value`).
    Multianewarray,
    /// The prefix. The decoder folds it into the instruction that it modifies.
    Wide,
}

impl Form {
    /// 0 if it varies.
    const fn fixed_length(self) -> u8 {
        match self {
            Form::Tableswitch | Form::Lookupswitch | Form::Wide => 0,
            Form::Bare | Form::ImplicitConstant(_) | Form::ImplicitLocal(_) => 1,
            Form::Byte | Form::Local | Form::NarrowPool | Form::Newarray => 2,
            Form::Short | Form::Iinc | Form::Pool | Form::Branch => 3,
            Form::Multianewarray => 4,
            Form::WideBranch | Form::Invokeinterface | Form::Invokedynamic => 5,
        }
    }
}

macro_rules! opcodes {
    ($($byte:literal $name:ident $mnemonic:literal $form:ident $(($implied:literal))?,)*) => {
        /// An opcode that may appear in a class file. The reserved opcodes of §6.2 may not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Opcode { $($name = $byte,)* }

        impl Opcode {
            /// Every opcode, indexed by its byte.
            pub const ALL: &[Opcode] = &[$(Opcode::$name,)*];

            #[inline(always)]
            pub const fn from_byte(byte: u8) -> Option<Opcode> {
                match byte { $($byte => Some(Opcode::$name),)* _ => None }
            }

            pub fn from_mnemonic(mnemonic: &str) -> Option<Opcode> {
                match mnemonic { $($mnemonic => Some(Opcode::$name),)* _ => None }
            }

            pub const fn mnemonic(self) -> &'static str {
                match self { $(Opcode::$name => $mnemonic,)* }
            }

            #[inline]
            pub const fn form(self) -> Form {
                const FORMS: &[Form] = &[$(Form::$form $(($implied))?,)*];
                FORMS[self as usize]
            }

            /// The length of the instruction, unless that depends on its operands.
            #[inline]
            pub fn fixed_length(self) -> Option<u32> {
                const LENGTHS: &[u8] = &[$(Opcode::$name.form().fixed_length(),)*];
                Some(u32::from(LENGTHS[self as usize])).filter(|&length| length > 0)
            }
        }
    };
}

impl Opcode {
    /// Whether control can pass straight to the next instruction. After `jsr` it gets there only through `ret`.
    #[inline]
    pub const fn falls_through(self) -> bool {
        use Opcode::*;
        !matches!(self, Goto | GotoW | Jsr | JsrW | Ret | Tableswitch | Lookupswitch | Athrow) && !self.is_return()
    }

    #[inline]
    pub const fn invokes(self) -> bool {
        use Opcode::*;
        matches!(self, Invokevirtual | Invokespecial | Invokestatic | Invokeinterface | Invokedynamic)
    }

    #[inline]
    pub const fn is_return(self) -> bool {
        use Opcode::*;
        matches!(self, Ireturn | Lreturn | Freturn | Dreturn | Areturn | Return)
    }

    /// How many local variables the instruction reads or writes, starting at its `index`.
    #[inline]
    pub const fn local_slots(self) -> u16 {
        use Opcode::*;
        match self {
            Lload | Lload0 | Lload1 | Lload2 | Lload3 | Dload | Dload0 | Dload1 | Dload2 | Dload3 => 2,
            Lstore | Lstore0 | Lstore1 | Lstore2 | Lstore3 | Dstore | Dstore0 | Dstore1 | Dstore2 | Dstore3 => 2,
            _ => matches!(self.form(), Form::Local | Form::ImplicitLocal(_) | Form::Iinc) as u16,
        }
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.mnemonic())
    }
}

opcodes! {
    0 Nop "nop" Bare,
    1 AconstNull "aconst_null" Bare,
    2 IconstM1 "iconst_m1" ImplicitConstant(-1),
    3 Iconst0 "iconst_0" ImplicitConstant(0),
    4 Iconst1 "iconst_1" ImplicitConstant(1),
    5 Iconst2 "iconst_2" ImplicitConstant(2),
    6 Iconst3 "iconst_3" ImplicitConstant(3),
    7 Iconst4 "iconst_4" ImplicitConstant(4),
    8 Iconst5 "iconst_5" ImplicitConstant(5),
    9 Lconst0 "lconst_0" ImplicitConstant(0),
    10 Lconst1 "lconst_1" ImplicitConstant(1),
    11 Fconst0 "fconst_0" ImplicitConstant(0),
    12 Fconst1 "fconst_1" ImplicitConstant(1),
    13 Fconst2 "fconst_2" ImplicitConstant(2),
    14 Dconst0 "dconst_0" ImplicitConstant(0),
    15 Dconst1 "dconst_1" ImplicitConstant(1),
    16 Bipush "bipush" Byte,
    17 Sipush "sipush" Short,
    18 Ldc "ldc" NarrowPool,
    19 LdcW "ldc_w" Pool,
    20 Ldc2W "ldc2_w" Pool,
    21 Iload "iload" Local,
    22 Lload "lload" Local,
    23 Fload "fload" Local,
    24 Dload "dload" Local,
    25 Aload "aload" Local,
    26 Iload0 "iload_0" ImplicitLocal(0),
    27 Iload1 "iload_1" ImplicitLocal(1),
    28 Iload2 "iload_2" ImplicitLocal(2),
    29 Iload3 "iload_3" ImplicitLocal(3),
    30 Lload0 "lload_0" ImplicitLocal(0),
    31 Lload1 "lload_1" ImplicitLocal(1),
    32 Lload2 "lload_2" ImplicitLocal(2),
    33 Lload3 "lload_3" ImplicitLocal(3),
    34 Fload0 "fload_0" ImplicitLocal(0),
    35 Fload1 "fload_1" ImplicitLocal(1),
    36 Fload2 "fload_2" ImplicitLocal(2),
    37 Fload3 "fload_3" ImplicitLocal(3),
    38 Dload0 "dload_0" ImplicitLocal(0),
    39 Dload1 "dload_1" ImplicitLocal(1),
    40 Dload2 "dload_2" ImplicitLocal(2),
    41 Dload3 "dload_3" ImplicitLocal(3),
    42 Aload0 "aload_0" ImplicitLocal(0),
    43 Aload1 "aload_1" ImplicitLocal(1),
    44 Aload2 "aload_2" ImplicitLocal(2),
    45 Aload3 "aload_3" ImplicitLocal(3),
    46 Iaload "iaload" Bare,
    47 Laload "laload" Bare,
    48 Faload "faload" Bare,
    49 Daload "daload" Bare,
    50 Aaload "aaload" Bare,
    51 Baload "baload" Bare,
    52 Caload "caload" Bare,
    53 Saload "saload" Bare,
    54 Istore "istore" Local,
    55 Lstore "lstore" Local,
    56 Fstore "fstore" Local,
    57 Dstore "dstore" Local,
    58 Astore "astore" Local,
    59 Istore0 "istore_0" ImplicitLocal(0),
    60 Istore1 "istore_1" ImplicitLocal(1),
    61 Istore2 "istore_2" ImplicitLocal(2),
    62 Istore3 "istore_3" ImplicitLocal(3),
    63 Lstore0 "lstore_0" ImplicitLocal(0),
    64 Lstore1 "lstore_1" ImplicitLocal(1),
    65 Lstore2 "lstore_2" ImplicitLocal(2),
    66 Lstore3 "lstore_3" ImplicitLocal(3),
    67 Fstore0 "fstore_0" ImplicitLocal(0),
    68 Fstore1 "fstore_1" ImplicitLocal(1),
    69 Fstore2 "fstore_2" ImplicitLocal(2),
    70 Fstore3 "fstore_3" ImplicitLocal(3),
    71 Dstore0 "dstore_0" ImplicitLocal(0),
    72 Dstore1 "dstore_1" ImplicitLocal(1),
    73 Dstore2 "dstore_2" ImplicitLocal(2),
    74 Dstore3 "dstore_3" ImplicitLocal(3),
    75 Astore0 "astore_0" ImplicitLocal(0),
    76 Astore1 "astore_1" ImplicitLocal(1),
    77 Astore2 "astore_2" ImplicitLocal(2),
    78 Astore3 "astore_3" ImplicitLocal(3),
    79 Iastore "iastore" Bare,
    80 Lastore "lastore" Bare,
    81 Fastore "fastore" Bare,
    82 Dastore "dastore" Bare,
    83 Aastore "aastore" Bare,
    84 Bastore "bastore" Bare,
    85 Castore "castore" Bare,
    86 Sastore "sastore" Bare,
    87 Pop "pop" Bare,
    88 Pop2 "pop2" Bare,
    89 Dup "dup" Bare,
    90 DupX1 "dup_x1" Bare,
    91 DupX2 "dup_x2" Bare,
    92 Dup2 "dup2" Bare,
    93 Dup2X1 "dup2_x1" Bare,
    94 Dup2X2 "dup2_x2" Bare,
    95 Swap "swap" Bare,
    96 Iadd "iadd" Bare,
    97 Ladd "ladd" Bare,
    98 Fadd "fadd" Bare,
    99 Dadd "dadd" Bare,
    100 Isub "isub" Bare,
    101 Lsub "lsub" Bare,
    102 Fsub "fsub" Bare,
    103 Dsub "dsub" Bare,
    104 Imul "imul" Bare,
    105 Lmul "lmul" Bare,
    106 Fmul "fmul" Bare,
    107 Dmul "dmul" Bare,
    108 Idiv "idiv" Bare,
    109 Ldiv "ldiv" Bare,
    110 Fdiv "fdiv" Bare,
    111 Ddiv "ddiv" Bare,
    112 Irem "irem" Bare,
    113 Lrem "lrem" Bare,
    114 Frem "frem" Bare,
    115 Drem "drem" Bare,
    116 Ineg "ineg" Bare,
    117 Lneg "lneg" Bare,
    118 Fneg "fneg" Bare,
    119 Dneg "dneg" Bare,
    120 Ishl "ishl" Bare,
    121 Lshl "lshl" Bare,
    122 Ishr "ishr" Bare,
    123 Lshr "lshr" Bare,
    124 Iushr "iushr" Bare,
    125 Lushr "lushr" Bare,
    126 Iand "iand" Bare,
    127 Land "land" Bare,
    128 Ior "ior" Bare,
    129 Lor "lor" Bare,
    130 Ixor "ixor" Bare,
    131 Lxor "lxor" Bare,
    132 Iinc "iinc" Iinc,
    133 I2l "i2l" Bare,
    134 I2f "i2f" Bare,
    135 I2d "i2d" Bare,
    136 L2i "l2i" Bare,
    137 L2f "l2f" Bare,
    138 L2d "l2d" Bare,
    139 F2i "f2i" Bare,
    140 F2l "f2l" Bare,
    141 F2d "f2d" Bare,
    142 D2i "d2i" Bare,
    143 D2l "d2l" Bare,
    144 D2f "d2f" Bare,
    145 I2b "i2b" Bare,
    146 I2c "i2c" Bare,
    147 I2s "i2s" Bare,
    148 Lcmp "lcmp" Bare,
    149 Fcmpl "fcmpl" Bare,
    150 Fcmpg "fcmpg" Bare,
    151 Dcmpl "dcmpl" Bare,
    152 Dcmpg "dcmpg" Bare,
    153 Ifeq "ifeq" Branch,
    154 Ifne "ifne" Branch,
    155 Iflt "iflt" Branch,
    156 Ifge "ifge" Branch,
    157 Ifgt "ifgt" Branch,
    158 Ifle "ifle" Branch,
    159 IfIcmpeq "if_icmpeq" Branch,
    160 IfIcmpne "if_icmpne" Branch,
    161 IfIcmplt "if_icmplt" Branch,
    162 IfIcmpge "if_icmpge" Branch,
    163 IfIcmpgt "if_icmpgt" Branch,
    164 IfIcmple "if_icmple" Branch,
    165 IfAcmpeq "if_acmpeq" Branch,
    166 IfAcmpne "if_acmpne" Branch,
    167 Goto "goto" Branch,
    168 Jsr "jsr" Branch,
    169 Ret "ret" Local,
    170 Tableswitch "tableswitch" Tableswitch,
    171 Lookupswitch "lookupswitch" Lookupswitch,
    172 Ireturn "ireturn" Bare,
    173 Lreturn "lreturn" Bare,
    174 Freturn "freturn" Bare,
    175 Dreturn "dreturn" Bare,
    176 Areturn "areturn" Bare,
    177 Return "return" Bare,
    178 Getstatic "getstatic" Pool,
    179 Putstatic "putstatic" Pool,
    180 Getfield "getfield" Pool,
    181 Putfield "putfield" Pool,
    182 Invokevirtual "invokevirtual" Pool,
    183 Invokespecial "invokespecial" Pool,
    184 Invokestatic "invokestatic" Pool,
    185 Invokeinterface "invokeinterface" Invokeinterface,
    186 Invokedynamic "invokedynamic" Invokedynamic,
    187 New "new" Pool,
    188 Newarray "newarray" Newarray,
    189 Anewarray "anewarray" Pool,
    190 Arraylength "arraylength" Bare,
    191 Athrow "athrow" Bare,
    192 Checkcast "checkcast" Pool,
    193 Instanceof "instanceof" Pool,
    194 Monitorenter "monitorenter" Bare,
    195 Monitorexit "monitorexit" Bare,
    196 Wide "wide" Wide,
    197 Multianewarray "multianewarray" Multianewarray,
    198 Ifnull "ifnull" Branch,
    199 Ifnonnull "ifnonnull" Branch,
    200 GotoW "goto_w" WideBranch,
    201 JsrW "jsr_w" WideBranch,
}
