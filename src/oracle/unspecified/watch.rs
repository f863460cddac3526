//! The library methods whose results are specified only in part, and the conditions under which they are.

use crate::machine::supervision::WatchKey;

macro_rules! watches {
    ($($(#[$note:meta])* $name:ident,)*) => {
        /// Why the invocations of a library method are watched.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Watch { $($(#[$note])* $name,)* }

        impl Watch {
            pub fn from_key(key: WatchKey) -> Watch {
                [$(Watch::$name),*][usize::from(key)]
            }
        }
    };
}

watches! {
    /// The result is unspecified for all arguments.
    Unspecified,
    IdentityHash,
    /// Starts an iteration over a hash table, which is the first argument or is viewed by it.
    TableIteration,
    /// Starts an iteration over a set or map from `Set.of` or `Map.of`.
    ImmutableIteration,
    /// Lists the members of a class, in an order that is the JVM's choice.
    MemberOrder,
    /// Describes how a class is declared, which for a library class varies with the release.
    ClassStructure,
    ClassLookup,
    ThrowableCreation,
    Message,
    Cause,
    ClassName,
    Intern,
    /// Returns the bits of a `float` or `double`.
    RawBits,
    /// May be off by an ulp or more.
    InexactMath,
    /// Formats a `float` or `double`. Release 19 changed the digits of some values.
    FloatingPointText,
    /// Loads Unicode data beyond Latin-1, which each release updates.
    UnicodeData,
    PropertyRead,
    PropertyWrite,
    DefaultLocale,
    DefaultCharset,
    AssertionStatus,
    ShutdownHook,
    StderrRedirection,
}

/// Returns why the method `name` of the library class `class` is watched. Undeclared natives are not included.
pub fn find_watch(class: &[u8], name: &[u8], descriptor: &[u8]) -> Option<Watch> {
    let (class, name) = (str::from_utf8(class).ok()?.strip_prefix("java/")?, str::from_utf8(name).ok()?);
    Some(match (class, name) {
        ("lang/Object" | "lang/Enum", "hashCode") | ("lang/System", "identityHashCode") => Watch::IdentityHash,
        ("lang/Throwable", "fillInStackTrace") if descriptor.starts_with(b"()") => Watch::ThrowableCreation,
        ("lang/Throwable", "getMessage") => Watch::Message,
        ("lang/Throwable", "getCause") => Watch::Cause,
        ("lang/Class", "getName") => Watch::ClassName,
        ("lang/Class", "desiredAssertionStatus") => Watch::AssertionStatus,
        (
            "lang/Class",
            "getMethods"
            | "getFields"
            | "getConstructors"
            | "getClasses"
            | "getDeclaredMethods"
            | "getDeclaredFields"
            | "getDeclaredConstructors"
            | "getDeclaredClasses",
        ) => Watch::MemberOrder,
        (
            "lang/Class",
            "getDeclaredField"
            | "getDeclaredMethod"
            | "getDeclaredConstructor"
            | "getInterfaces"
            | "getGenericInterfaces"
            | "getPermittedSubclasses"
            | "isSealed"
            | "getNestMembers"
            | "getAnnotations"
            | "getDeclaredAnnotations",
        ) => Watch::ClassStructure,
        ("lang/Class", "forName") if descriptor.starts_with(b"(Ljava/lang/String;") => Watch::ClassLookup,
        ("lang/String", "intern") => Watch::Intern,
        ("lang/Float", "floatToRawIntBits") | ("lang/Double", "doubleToRawLongBits") => Watch::RawBits,
        ("lang/Float" | "lang/Double", "toString") if !descriptor.starts_with(b"()") => Watch::FloatingPointText,
        ("lang/AbstractStringBuilder", "append") if matches!(descriptor.get(1), Some(b'F' | b'D')) => {
            Watch::FloatingPointText
        }
        (
            "lang/Math",
            "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" | "exp" | "expm1"
            | "log" | "log10" | "log1p" | "pow" | "cbrt" | "hypot",
        ) => Watch::InexactMath,
        (
            "lang/CharacterData00" | "lang/CharacterData01" | "lang/CharacterData02" | "lang/CharacterData03",
            "getType",
        )
        | ("lang/CharacterName", "getName" | "getCodePoint") => Watch::UnicodeData,
        ("lang/System", "getProperty") => Watch::PropertyRead,
        ("lang/System", "setProperty" | "clearProperty") => Watch::PropertyWrite,
        ("lang/System", "setErr") => Watch::StderrRedirection,
        ("lang/Runtime", "addShutdownHook") => Watch::ShutdownHook,
        ("util/Locale", "getDefault") => Watch::DefaultLocale,
        ("nio/charset/Charset", "defaultCharset") => Watch::DefaultCharset,

        // These use a value that was read earlier, or make the collector run the case's code.
        ("lang/Math" | "lang/StrictMath", "random") | ("lang/ref/Finalizer", "register") => Watch::Unspecified,
        ("util/SplittableRandom", "<init>") if descriptor == b"()V" => Watch::Unspecified,
        ("util/Collections", "shuffle") if descriptor == b"(Ljava/util/List;)V" => Watch::Unspecified,
        ("util/stream/AbstractTask", "suggestTargetSize") => Watch::Unspecified,
        ("lang/Thread", "toString") | ("lang/Throwable", "getOurStackTrace") => Watch::Unspecified,

        (
            "util/HashMap$HashIterator"
            | "util/HashMap$HashMapSpliterator"
            | "util/Hashtable$Enumerator"
            | "util/IdentityHashMap$IdentityHashMapIterator"
            | "util/IdentityHashMap$IdentityHashMapSpliterator",
            "<init>",
        )
        | (
            "util/HashMap"
            | "util/HashMap$KeySet"
            | "util/HashMap$Values"
            | "util/HashMap$EntrySet"
            | "util/Hashtable"
            | "util/IdentityHashMap"
            | "util/IdentityHashMap$KeySet"
            | "util/IdentityHashMap$Values"
            | "util/IdentityHashMap$EntrySet",
            "forEach"
            | "replaceAll"
            | "keysToArray"
            | "valuesToArray"
            | "internalWriteEntries"
            | "writeObject"
            | "toArray",
        ) => Watch::TableIteration,
        (_, "iterator" | "spliterator" | "keys" | "elements" | "toString" | "replaceAll" | "writeObject")
            if class.starts_with("util/concurrent/ConcurrentHashMap") =>
        {
            Watch::TableIteration
        }
        _ if class.starts_with("util/concurrent/ConcurrentHashMap")
            && ["forEach", "search", "reduce"].iter().any(|prefix| name.starts_with(prefix)) =>
        {
            Watch::TableIteration
        }
        (
            "util/ImmutableCollections$Set12" | "util/ImmutableCollections$SetN" | "util/ImmutableCollections$MapN",
            "iterator" | "toArray" | "forEach" | "spliterator",
        )
        | ("util/ImmutableCollections$MapN$MapNIterator", "<init>") => Watch::ImmutableIteration,
        _ => return None,
    })
}

/// Whether the API fixes the result of `Math.{name}` for `arguments`, as a special case or because it is exact.
pub fn is_exact_math(name: &[u8], arguments: &[f64]) -> bool {
    const MAX_EXACT_INTEGER: u64 = 1 << f64::MANTISSA_DIGITS;
    let is_integer = |value: f64| value.fract() == 0.0 && value.abs() <= MAX_EXACT_INTEGER as f64;
    let is_extreme = |value: f64| value == 0.0 || !value.is_finite();
    match (name, arguments) {
        (_, [first, rest @ ..]) if first.is_nan() || rest.iter().any(|value| value.is_nan()) => true,
        (b"pow", &[base, exponent]) => {
            let is_representable = |power: u128| power >> power.trailing_zeros() < MAX_EXACT_INTEGER.into();
            let power = (exponent >= 0.0).then(|| (base.abs() as u128).checked_pow(exponent as u32)).flatten();
            is_extreme(base)
                || is_extreme(exponent)
                || exponent == 1.0
                || (base < 0.0 && exponent.fract() != 0.0)
                || (is_integer(base) && is_integer(exponent) && power.is_some_and(is_representable))
        }
        (b"hypot", &[x, y]) => x.is_infinite() || y.is_infinite() || (x == 0.0 && y == 0.0),
        (b"atan2", &[y, x]) => is_extreme(y) || is_extreme(x),
        (b"log" | b"log10", &[x]) if x < 0.0 || x == 1.0 => true,
        (b"log10", &[x]) => is_extreme(x) || (1..=22).any(|exponent| x == 10f64.powi(exponent)),
        (b"log1p", &[x]) => is_extreme(x) || x <= -1.0,
        (b"asin", &[x]) => x == 0.0 || x.abs() > 1.0,
        (b"acos", &[x]) => x == 1.0 || x.abs() > 1.0,
        (_, &[x]) => is_extreme(x),
        _ => false,
    }
}
