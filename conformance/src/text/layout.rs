//! The layout and syntax of the predefined attributes, as data that `asm`, `dis` and `dis --hex` all follow.

use refjvm_spec::ch4_class_file::attributes::Location;
use refjvm_spec::ch4_class_file::{FieldType, Predefined};
use refjvm_spec::ch7_opcodes::Opcode;

use super::words::{CLASS_FLAGS, FlagNames, GRANT_FLAGS, MODULE_FLAGS, PARAMETER_FLAGS, REQUIRES_FLAGS};

/// How deep annotations and constants may nest in the text. Deeper attributes are stated as bytes.
pub const MAX_DEPTH: usize = 200;

/// The kind of constant that a place expects, which need not then be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Any,
    Utf8,
    /// A `Utf8` that is always shown in quotes.
    Text,
    /// The four numeric kinds accept any constant, and give a type to numbers that have no suffix.
    Int,
    Float,
    Long,
    Double,
    Class,
    String,
    Field,
    Method,
    InterfaceMethod,
    NameAndType,
    MethodHandle,
    MethodType,
    Dynamic,
    InvokeDynamic,
    Module,
    Package,
}

impl Want {
    /// What an instruction's pool index should name.
    pub fn of_operand(opcode: Opcode) -> Want {
        use Opcode::*;
        match opcode {
            Ldc | LdcW => Want::Int,
            Ldc2W => Want::Long,
            Getstatic | Putstatic | Getfield | Putfield => Want::Field,
            Invokevirtual | Invokespecial | Invokestatic => Want::Method,
            Invokeinterface => Want::InterfaceMethod,
            Invokedynamic => Want::InvokeDynamic,
            _ => Want::Class,
        }
    }

    /// What the initial value of a field should be.
    pub fn of_field(descriptor: &[u8]) -> Want {
        match FieldType::parse(descriptor) {
            Some(FieldType::Long) => Want::Long,
            Some(FieldType::Float) => Want::Float,
            Some(FieldType::Double) => Want::Double,
            _ => Want::Any,
        }
    }

    /// Whether the place takes literals, and any other constant after the name of its kind.
    pub fn takes_literals(self) -> bool {
        matches!(self, Want::Any | Want::Int | Want::Float | Want::Long | Want::Double)
    }
}

/// The JVMS's name for an item.
type Name = &'static str;

/// One item of a structure, or one piece of its syntax. A width is in bytes.
pub enum Part {
    Number(Name, usize),
    Index(Name, Want),
    Flags(Name, FlagNames),
    /// An offset in the code, written as a label.
    Offset(Name),
    /// A length of code from the offset before it, written as the label at its end.
    Length,
    /// `start_pc`, `length`, name, type and `index`, written `INDEX is NAME TYPE from START to END`.
    Variable,
    /// A word that stands for no bytes.
    Word(&'static str),
    /// A count of this width, then items on this line. Unless there are none, they follow the word.
    List(Name, usize, &'static str, &'static [Part]),
    /// A count of this width, then items on lines of their own, each after the word.
    Lines(Name, usize, &'static str, &'static [Part]),
    /// A line that closes a block.
    End(&'static str),
    /// A tag byte, written as a word, that says what follows.
    Choice(Name, &'static [(u8, &'static str, &'static [Part])]),
    Group(&'static [Part]),
    Attributes,
    /// All the bytes that remain, as a string.
    Rest(Name),
}

use Part::*;

/// The items of a [`Part::Variable`] in the order of the text.
pub static VARIABLE_SYNTAX: [Part; 8] = [
    Number("index", 2),
    Word("is"),
    utf8("name_index"),
    utf8("descriptor_index"),
    Word("from"),
    Offset("start_pc"),
    Word("to"),
    Length,
];

/// Takes a big-endian number of `width` bytes.
pub fn take_number(bytes: &mut &[u8], width: usize) -> Option<u32> {
    Some(bytes.split_off(..width)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
}

const fn class(name: Name) -> Part {
    Index(name, Want::Class)
}

const fn utf8(name: Name) -> Part {
    Index(name, Want::Utf8)
}

const fn value(want: Want) -> Part {
    Index("const_value_index", want)
}

const CLASSES: Part = List("number_of_classes", 2, "", &[class("class")]);

static ANNOTATION: [Part; 3] = [
    utf8("type_index"),
    Lines("num_element_value_pairs", 2, "", &[utf8("element_name_index"), Word("="), Group(&ELEMENT_VALUE)]),
    End("annotation"),
];

static ELEMENT_VALUE: [Part; 1] = [Choice(
    "tag",
    &[
        (b'B', "byte", &[value(Want::Int)]),
        (b'C', "char", &[value(Want::Int)]),
        (b'D', "double", &[value(Want::Double)]),
        (b'F', "float", &[value(Want::Float)]),
        (b'I', "int", &[value(Want::Int)]),
        (b'J', "long", &[value(Want::Long)]),
        (b'S', "short", &[value(Want::Int)]),
        (b'Z', "boolean", &[value(Want::Int)]),
        (b's', "string", &[value(Want::Text)]),
        (b'e', "enum", &[utf8("type_name_index"), utf8("const_name_index")]),
        (b'c', "class", &[utf8("class_info_index")]),
        (b'@', "annotation", &ANNOTATION),
        (b'[', "array", &[Lines("num_values", 2, "", &ELEMENT_VALUE), End("array")]),
    ],
)];

const TYPE_PARAMETER: &[Part] = &[Number("type_parameter_index", 1)];
const BOUND: &[Part] = &[Number("type_parameter_index", 1), Number("bound_index", 1)];
const RANGES: &[Part] = &[List("table_length", 2, "", &[Offset("start_pc"), Length, Number("index", 2)]), Word(":")];
const AT: &[Part] = &[Offset("offset")];
const ARGUMENT_AT: &[Part] = &[Offset("offset"), Number("type_argument_index", 1)];
const STEP: &[Part] = &[Number("type_argument_index", 1)];

static TYPE_ANNOTATION: [Part; 4] = [
    Choice(
        "target_type",
        &[
            (0x00, "class_parameter", TYPE_PARAMETER),
            (0x01, "method_parameter", TYPE_PARAMETER),
            (0x10, "supertype", &[Number("supertype_index", 2)]),
            (0x11, "class_bound", BOUND),
            (0x12, "method_bound", BOUND),
            (0x13, "field", &[]),
            (0x14, "result", &[]),
            (0x15, "receiver", &[]),
            (0x16, "formal", &[Number("formal_parameter_index", 1)]),
            (0x17, "throws", &[Number("throws_type_index", 2)]),
            (0x40, "local", RANGES),
            (0x41, "resource", RANGES),
            (0x42, "catch", &[Number("exception_table_index", 2)]),
            (0x43, "instanceof", AT),
            (0x44, "new", AT),
            (0x45, "new_reference", AT),
            (0x46, "method_reference", AT),
            (0x47, "cast", ARGUMENT_AT),
            (0x48, "new_argument", ARGUMENT_AT),
            (0x49, "call_argument", ARGUMENT_AT),
            (0x4a, "new_reference_argument", ARGUMENT_AT),
            (0x4b, "method_reference_argument", ARGUMENT_AT),
        ],
    ),
    List(
        "path_length",
        1,
        "path",
        &[Choice(
            "type_path_kind",
            &[(0, "array", STEP), (1, "nested", STEP), (2, "bound", STEP), (3, "argument", STEP)],
        )],
    ),
    Word(":"),
    Group(&ANNOTATION),
];

const EACH_ANNOTATION: Part = Lines("num_annotations", 2, ".annotation", &ANNOTATION);
const ANNOTATIONS: &[Part] = &[EACH_ANNOTATION, End("runtime")];
const PARAMETER_ANNOTATIONS: &[Part] =
    &[Lines("num_parameters", 1, ".paramannotation", &[EACH_ANNOTATION, End("paramannotation")]), End("runtime")];
const TYPE_ANNOTATIONS: &[Part] = &[Lines("num_annotations", 2, ".annotation", &TYPE_ANNOTATION), End("runtime")];

const VERSION: Part = Group(&[Word("version"), Index("version_index", Want::Text)]);
const GRANT: &[Part] = &[
    Index("package_index", Want::Package),
    Flags("flags", GRANT_FLAGS),
    List("to_count", 2, "to", &[Index("to_index", Want::Module)]),
];
const MODULE: &[Part] = &[
    Index("module_name_index", Want::Module),
    Flags("module_flags", MODULE_FLAGS),
    VERSION,
    Lines(
        "requires_count",
        2,
        ".requires",
        &[Index("requires_index", Want::Module), Flags("flags", REQUIRES_FLAGS), VERSION],
    ),
    Lines("exports_count", 2, ".exports", GRANT),
    Lines("opens_count", 2, ".opens", GRANT),
    Lines("uses_count", 2, ".uses", &[class("uses_index")]),
    Lines(
        "provides_count",
        2,
        ".provides",
        &[class("provides_index"), List("with_count", 2, "with", &[class("with_index")])],
    ),
    End("module"),
];

const INNER_CLASS: &[Part] = &[
    class("inner_class_info_index"),
    class("outer_class_info_index"),
    utf8("inner_name_index"),
    Flags("inner_class_access_flags", CLASS_FLAGS),
];
const BOOTSTRAP_METHOD: &[Part] = &[
    Index("bootstrap_method_ref", Want::MethodHandle),
    List("num_bootstrap_arguments", 2, "", &[Index("bootstrap_argument", Want::Any)]),
];
const LINE: &[Part] = &[Offset("start_pc"), Number("line_number", 2)];
const PARAMETER: &[Part] = &[utf8("name_index"), Flags("access_flags", PARAMETER_FLAGS)];
const COMPONENT: &[Part] = &[utf8("name_index"), utf8("descriptor_index"), Attributes];

/// Each attribute's directive and body. `Code` and `StackMapTable` have syntax of their own.
pub static ATTRIBUTES: [(Predefined, &str, &[Part]); 28] = {
    use Predefined as P;
    [
        (P::ConstantValue, ".constantvalue", &[Index("constantvalue_index", Want::Any)]),
        (P::Exceptions, ".exceptions", &[List("number_of_exceptions", 2, "", &[class("exception")])]),
        (P::InnerClasses, ".innerclasses", &[Lines("number_of_classes", 2, "", INNER_CLASS), End("innerclasses")]),
        (P::EnclosingMethod, ".enclosing method", &[class("class_index"), Index("method_index", Want::NameAndType)]),
        (P::Synthetic, ".synthetic", &[]),
        (P::Signature, ".signature", &[utf8("signature_index")]),
        (P::SourceFile, ".source", &[utf8("sourcefile_index")]),
        (P::SourceDebugExtension, ".sourcedebugextension", &[Rest("debug_extension")]),
        (P::LineNumberTable, ".linenumbertable", &[Lines("table_length", 2, "", LINE), End("linenumbertable")]),
        (
            P::LocalVariableTable,
            ".localvariabletable",
            &[Lines("table_length", 2, "", &[Variable]), End("localvariabletable")],
        ),
        (
            P::LocalVariableTypeTable,
            ".localvariabletypetable",
            &[Lines("table_length", 2, "", &[Variable]), End("localvariabletypetable")],
        ),
        (P::Deprecated, ".deprecated", &[]),
        (P::RuntimeVisibleAnnotations, ".runtime visible annotations", ANNOTATIONS),
        (P::RuntimeInvisibleAnnotations, ".runtime invisible annotations", ANNOTATIONS),
        (P::RuntimeVisibleParameterAnnotations, ".runtime visible paramannotations", PARAMETER_ANNOTATIONS),
        (P::RuntimeInvisibleParameterAnnotations, ".runtime invisible paramannotations", PARAMETER_ANNOTATIONS),
        (P::RuntimeVisibleTypeAnnotations, ".runtime visible typeannotations", TYPE_ANNOTATIONS),
        (P::RuntimeInvisibleTypeAnnotations, ".runtime invisible typeannotations", TYPE_ANNOTATIONS),
        (P::AnnotationDefault, ".annotationdefault", &ELEMENT_VALUE),
        (
            P::BootstrapMethods,
            ".bootstrapmethods",
            &[Lines("num_bootstrap_methods", 2, "", BOOTSTRAP_METHOD), End("bootstrapmethods")],
        ),
        (
            P::MethodParameters,
            ".methodparameters",
            &[Lines("parameters_count", 1, "", PARAMETER), End("methodparameters")],
        ),
        (P::Module, ".module", MODULE),
        (
            P::ModulePackages,
            ".modulepackages",
            &[List("package_count", 2, "", &[Index("package_index", Want::Package)])],
        ),
        (P::ModuleMainClass, ".modulemainclass", &[class("main_class_index")]),
        (P::NestHost, ".nesthost", &[class("host_class_index")]),
        (P::NestMembers, ".nestmembers", &[CLASSES]),
        (P::Record, ".record", &[Lines("components_count", 2, "", COMPONENT), End("record")]),
        (P::PermittedSubclasses, ".permittedsubclasses", &[CLASSES]),
    ]
};

/// The directive and body of an attribute, if it is defined to appear at `location`.
pub fn of(kind: Predefined, location: Location) -> Option<(&'static str, &'static [Part])> {
    let &(_, directive, parts) = ATTRIBUTES.iter().find(|entry| entry.0 == kind)?;
    kind.appears_in(location).then_some((directive, parts))
}

/// Whether an attribute of this name belongs to a method's code even without `.code` around it.
pub fn is_for_code(name: Option<&[u8]>) -> bool {
    let kind = name.and_then(Predefined::from_name);
    kind.is_some_and(|kind| kind.appears_in(Location::Code) && !kind.appears_in(Location::Method))
}
