//! The small universe: the verification types that frames are made of, and the values of each.

use std::sync::LazyLock;

use refjvm_proofs::World;

/// A verification type, as the text format spells it in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type(pub &'static str);

pub const TOP: Type = Type("top");
pub const INT: Type = Type("int");
pub const FLOAT: Type = Type("float");
pub const LONG: Type = Type("long");
pub const DOUBLE: Type = Type("double");
pub const NULL: Type = Type("null");
pub const OBJECT: Type = Type("java/lang/Object");
pub const A: Type = Type("p/A");
pub const NEW_A: Type = Type("uninitialized NewA");
pub const NEW_B: Type = Type("uninitialized NewB");
pub const THIS: Type = Type("uninitializedThis");
pub const ADDRESS: Type = Type("returnAddress");

/// One of each sort, for the places where the whole universe would be too many.
pub const FEW: [Type; 7] = [TOP, INT, LONG, A, NEW_B, THIS, ADDRESS];

/// The types that have several values, with the code for each. A class or array type also has null. A word in angle
/// brackets is a new instance of that class.
const VALUES: [(&str, &[&str]); 23] = [
    ("int", &["iconst_0", "iconst_1", "iconst_m1"]),
    ("float", &["fconst_1", "ldc NaNf"]),
    ("long", &["lconst_0", "ldc2_w -1"]),
    ("double", &["dconst_1", "ldc2_w NaNd"]),
    ("java/lang/Object", &["<java/lang/Object>", "<B>", "iconst_1, newarray int"]),
    ("p/A", &["<p/A>", "<B>"]),
    ("B", &["<B>"]),
    ("T", &["<T>"]),
    ("I", &["<B>", "<p/A>", "iconst_1, newarray int"]),
    ("java/lang/String", &["ldc \"\""]),
    ("java/lang/Throwable", &["<java/lang/Error>"]),
    ("[Z", &["iconst_1, newarray boolean"]),
    ("[B", &["iconst_1, newarray byte"]),
    ("[C", &["iconst_1, newarray char"]),
    ("[S", &["iconst_1, newarray short"]),
    ("[I", &["iconst_1, newarray int"]),
    ("[J", &["iconst_1, newarray long"]),
    ("[F", &["iconst_1, newarray float"]),
    ("[D", &["iconst_1, newarray double"]),
    ("[[I", &[MATRIX]),
    ("[Ljava/lang/Object;", &["iconst_1, anewarray java/lang/Object", ARRAY_OF_B, MATRIX]),
    ("[Lp/A;", &[ARRAY_OF_A, ARRAY_OF_B]),
    ("[LI;", &["iconst_1, anewarray I", ARRAY_OF_A]),
];
const MATRIX: &str = "iconst_1, iconst_1, multianewarray [[I 2";
const ARRAY_OF_A: &str = "iconst_1, anewarray p/A, dup, iconst_0, <p/A>, aastore";
const ARRAY_OF_B: &str = "iconst_1, anewarray B, dup, iconst_0, <B>, aastore";

pub static ALL: LazyLock<Vec<Type>> = LazyLock::new(|| {
    VALUES.iter().map(|(name, _)| Type(name)).chain([NULL, NEW_A, NEW_B, THIS, ADDRESS, TOP]).collect()
});

/// Besides the usual classes, one for each type, whose method gives each of its values in turn.
pub static WORLD: LazyLock<World> = LazyLock::new(|| {
    let class = |(number, &(name, values)): (usize, &(&'static str, &[&str]))| {
        let (held, mut code) = (Type(name), String::new());
        let values: Vec<_> = values.iter().chain(held.is_named().then_some(&"aconst_null")).collect();
        for (choice, value) in values.iter().enumerate() {
            let lines = value.split(", ").map(|line| match line.strip_circumfix('<', '>') {
                Some(class) => format!("new {class}, dup, invokespecial {class}/<init>()V, "),
                None => format!("{line}, "),
            });
            code += &format!("V{choice}:, {}{}return, ", lines.collect::<String>(), held.prefix());
        }
        let (count, labels) =
            (values.len(), (0..values.len()).map(|choice| format!("V{choice}, ")).collect::<String>());
        format!(
            ".version 49, .class Of{number}, .method static any(){}, bipush {count}, invokestatic Main/choose(I)I, \
             tableswitch 0, {labels}default: V0, {code}.end method, ",
            held.descriptor()
        )
    };
    let classes: String = VALUES.iter().enumerate().map(class).collect();
    World::with(&(classes.replace(", ", "\n") + include_str!("linkage.j")))
});

impl Type {
    pub fn slots(self) -> usize {
        if self == LONG || self == DOUBLE { 2 } else { 1 }
    }

    /// Whether it is a class or array type.
    pub fn is_named(self) -> bool {
        ![TOP, INT, FLOAT, LONG, DOUBLE, NULL, NEW_A, NEW_B, THIS, ADDRESS].contains(&self)
    }

    /// The first letter of its load, store and return instructions.
    pub fn prefix(self) -> &'static str {
        if [INT, FLOAT, LONG, DOUBLE].contains(&self) { &self.0[..1] } else { "a" }
    }

    pub fn descriptor(self) -> String {
        match self {
            LONG => "J".into(),
            INT | FLOAT | DOUBLE => self.prefix().to_uppercase(),
            _ if self.0.starts_with('[') => self.0.into(),
            _ => format!("L{};", self.0),
        }
    }

    /// Code that pushes a value with just this static type. A stack map frame must then turn an `int` into `top`.
    /// `label` is one that the code may define.
    pub fn push(self, label: &str) -> String {
        match (self, VALUES.iter().position(|(name, _)| *name == self.0)) {
            (_, Some(number)) => format!("invokestatic Of{number}/any(){}", self.descriptor()),
            (TOP, _) => "iconst_0".into(),
            (NULL, _) => "aconst_null".into(),
            (ADDRESS, _) => format!("jsr {label}, return, {label}:"),
            _ => match KEPT.iter().position(|(kept, _)| *kept == self) {
                Some(place) => format!("aload {}", FIRST_KEPT + place),
                None => format!("aconst_null, checkcast {}", self.0),
            },
        }
    }
}

/// An uninitialized type has one value, which is made once and kept in a variable from [`FIRST_KEPT`] on.
pub const KEPT: [(Type, &str); 3] = [(THIS, "aload_0"), (NEW_A, "NewA:, new p/A"), (NEW_B, "NewB:, new B")];
pub const FIRST_KEPT: usize = 7;
