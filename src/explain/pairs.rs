//! Pairs of whole programs that differ in a word or two, so that one breaks a rule and the other keeps it.
//!
//! In `pairs.txt` a pair starts with `== ID`, and its language if that is not the text format. `«a|b»` is `a` in the
//! program that breaks the rule and `b` in the other; within it, write a bar as `¦`. A pair in the text format is the
//! body of `Main.main`, and after `--` the rest of the file. [`expand`] has the abbreviations.

use super::cases::{Example, Language};

const PAIRS: &str = include_str!("pairs.txt");

const LOADER: &str = r#"
/** Defines the classes that it is told to, and leaves the rest to its parent. */
class Own extends ClassLoader {
    final java.util.List<String> own;

    Own(ClassLoader parent, String... own) { super(parent); this.own = java.util.List.of(own); }

    Class<?> define(String name) {
        try (var in = Main.class.getResourceAsStream(name.concat(".class"))) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (java.io.IOException e) { throw new Error(e); }
    }

    public Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : own.contains(name) ? define(name) : super.loadClass(name, resolve);
    }

    void make(String name) throws Exception { loadClass(name).getConstructor().newInstance(); }
}"#;

/// The program that breaks the rule or duty `id`, and the one that keeps it.
pub(super) fn pair(id: &str) -> Option<[Example; 2]> {
    let (language, body) = PAIRS.split("\n== ").skip(1).find_map(|pair| {
        let (heading, body) = pair.split_once('\n')?;
        let (name, language) = heading.split_once(' ').unwrap_or((heading, "j"));
        (name == id).then(|| (language, body.split("\n# ").next().unwrap_or(body).trim_end()))
    })?;
    let (language, template) = match language {
        "java" => (Language::Java, body.to_owned()),
        "sh" => (Language::Shell, body.to_owned()),
        "text" => (Language::Prose, body.to_owned()),
        _ => {
            let (main, rest) = body.split_once("\n--\n").unwrap_or((body, ""));
            let start = ".class public Main\n.method public static main([Ljava/lang/String;)V";
            (Language::Assembly, format!("{start}\n{main}\n    return\n.end method\n\n{rest}"))
        }
    };
    Some([0, 1].map(|side| {
        let lines: Vec<_> = template.lines().filter_map(|line| choose(line, side)).map(expand).collect();
        Example { language, file: None, text: lines.join("\n").trim_end().to_owned() }
    }))
}

/// One side of `line`, or none if that side is empty.
fn choose(line: &str, side: usize) -> Option<String> {
    let pieces = line.split(['«', '»']).enumerate();
    let chosen: String =
        pieces.filter_map(|(at, piece)| if at % 2 == 0 { Some(piece) } else { piece.split('|').nth(side) }).collect();
    (line.is_empty() || !chosen.trim().is_empty()).then(|| chosen.trim_end().replace('¦', "|"))
}

fn expand(line: String) -> String {
    match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
        (".new", class) => format!("    new {class}\n    dup\n    invokespecial {class}/<init>()V"),
        (".empty", method) => format!(".method {method}\n    return\n.end method"),
        (".constructor", superclass) => format!(
            ".method public <init>()V\n    aload_0\n    invokespecial {superclass}/<init>()V\n    return\n.end method"
        ),
        (".print", text) => format!(
            "    getstatic java/lang/System/out Ljava/io/PrintStream;\n    ldc \"{text}\"\n    \
            invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V"
        ),
        (".loader", _) => LOADER.into(),
        _ => line,
    }
}
