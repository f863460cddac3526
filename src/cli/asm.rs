//! `refjvm asm`.

use std::collections::btree_map::Entry;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, bail};
use refjvm::conformance::Case;
use refjvm::conformance::out_folder::{OutFolder, stays_inside};
use refjvm::conformance::text::{self, TextError};
use refjvm::sources::{ClassPath, read_file};

use super::{Common, Outcome, Status, output};

/// Assemble .j files into class files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  refjvm asm Hello.j --out classes && java -cp classes Hello")]
pub struct Args {
    #[arg(required = true, value_name = "FILE.j")]
    files: Vec<PathBuf>,
    /// The folder for the class files. Nothing is written unless every file assembles, and a file that refjvm did not write is never replaced
    #[arg(long, short = 'd', value_name = "DIR")]
    out: PathBuf,
    /// Classes, besides the JDK's, whose superclasses the computed stack maps should know
    #[arg(long, value_name = "PATH")]
    class_path: Option<OsString>,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let mut library = ClassPath::new(common.find_jdk()?.as_ref());
    args.class_path.iter().try_for_each(|paths| library.add_paths(paths))?;
    let mut all = Case::default();
    let mut status = Status::Fine;
    for path in &args.files {
        let bytes = read_file(path)?;
        let classes = text::assemble_file(&bytes, &library).unwrap_or_else(|error| {
            report(path, &bytes, &error);
            status = Status::Unusable;
            Vec::new()
        });
        for class in classes {
            let Entry::Vacant(entry) = all.classes.entry(class.name.clone()) else {
                bail!("{}: {} is defined twice; give one another file name with `.file`", path.display(), class.name);
            };
            library.add_class(path.display().to_string(), Some(class.name), entry.insert(class.bytes).clone());
        }
    }
    if status == Status::Fine {
        let files: Vec<_> = all.classes.iter().map(|(name, bytes)| (format!("{name}.class"), &bytes[..])).collect();
        if let Some((file, _)) = files.iter().find(|(file, _)| !stays_inside(file)) {
            bail!("{file:?} cannot be a file's path inside {}", args.out.display());
        }
        OutFolder::open_when_unlocked(&args.out)
            .and_then(|directory| directory.write_all(&files))
            .with_context(|| format!("cannot write to {}", args.out.display()))?;
        let mut out = output::stdout();
        for name in all.classes.keys().filter(|_| common.json) {
            let file = args.out.join(format!("{name}.class"));
            out.json(&serde_json::json!({ "class": name.replace('/', "."), "file": file.to_string_lossy() }))?;
        }
        out.flush()?;
    }
    Ok(status)
}

fn report(path: &Path, bytes: &[u8], error: &TextError) {
    let Ok(text) = str::from_utf8(bytes) else { return output::error(format_args!("{}:{error}", path.display())) };
    let path = path.to_string_lossy();
    let snippet =
        Snippet::source(text).path(output::safe(&path)).annotation(AnnotationKind::Primary.span(error.span.clone()));
    let report = [Level::ERROR.primary_title(output::safe(&error.message)).element(snippet)];
    let mut stderr = std::io::stderr();
    let renderer = if output::has_colour(&stderr) { Renderer::styled() } else { Renderer::plain() };
    let rendered = renderer.render(&report);
    // The renderer replaces the control characters of ASCII, but not those above it.
    let _ = writeln!(stderr, "{}", rendered.replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "\u{fffd}"));
}
