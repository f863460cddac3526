//! `refjvm dis`.

use std::io::Write;
use std::path::PathBuf;

use rayon::prelude::*;
use refjvm::conformance::text;
use refjvm::sources::{Entry, SourceError};
use refjvm::spec::ch4_class_file::{ClassFile, names};
use refjvm::verify::{Dispatch, DispatchTables, Options, Verifier};
use serde_json::json;

use super::common::open_inputs;
use super::{Common, Outcome, Status, output};

/// Print class files as text that `asm` turns back into the same bytes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  refjvm dis --no-pool Main.class\n  refjvm dis --hex Main.class\n  \
    refjvm dis jrt:/java.base/java/lang/Object.class")]
pub struct Args {
    /// A class file, a .j file, a folder, a jar, a war, a jmod, or `jrt:[/MODULE[/PATH]]` for the JDK's image
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Show every byte beside its meaning. The exit status is 1 if a structure is damaged
    #[arg(long)]
    hex: bool,
    /// Leave out the constant pool's order: the text then gives the same class, but not the same bytes
    #[arg(long, conflicts_with = "hex")]
    no_pool: bool,
    /// Show each class's dispatch table: for each method, the one selected on an instance and why
    #[arg(long, conflicts_with_all = ["hex", "no_pool"])]
    dispatch: bool,
    /// Where else --dispatch looks for supertypes
    #[arg(long, visible_alias = "cp", value_name = "PATH", requires = "dispatch")]
    class_path: Vec<std::ffi::OsString>,
}

/// How many classes are held as text at once.
const BATCH: usize = 256;

pub fn main(args: Args, common: &Common) -> Outcome {
    let jdk = common.find_jdk()?;
    let (mut classes, status) = open_inputs(&args.inputs, jdk.as_ref());
    args.class_path.iter().try_for_each(|list| classes.add_paths(list))?;
    let verifier = Verifier::new(&classes, jdk.as_ref(), Options { like: common.like, ..Options::default() });
    let entries = classes.entries();
    if entries.is_empty() && status == Status::Fine {
        anyhow::bail!("the inputs hold no class file");
    }
    let listing_status = if args.dispatch {
        verifier.with_dispatch_tables(|tables| {
            write_listings(entries.iter().map(|entry| dispatch_table(entry, tables, common.json)))
        })
    } else {
        let format_batch =
            |batch: &[Entry]| batch.par_iter().map(|entry| print(entry, &args, common.json)).collect::<Vec<_>>();
        write_listings(entries.chunks(BATCH).flat_map(format_batch))
    };
    Ok(status.max(listing_status?))
}

/// Writes each listing or reports its error, until the reader has gone. Returns the worst status.
fn write_listings(listings: impl Iterator<Item = Result<(String, Status), SourceError>>) -> Outcome {
    let (mut out, mut status) = (output::stdout(), Status::Fine);
    for listing in listings {
        let (text, listing_status) = listing.unwrap_or_else(|error| {
            output::error(error);
            (String::new(), Status::Unusable)
        });
        out.write_all(text.as_bytes())?;
        status = status.max(listing_status);
        if out.is_closed() {
            break;
        }
    }
    out.flush()?;
    Ok(status)
}

fn print(entry: &Entry, args: &Args, as_json: bool) -> Result<(String, Status), SourceError> {
    let (source, bytes) = (entry.location(), entry.read()?);
    let meanings = if args.hex { text::meanings(&bytes) } else { Vec::new() };
    let status = if meanings.iter().any(|meaning| meaning.is_damage) { Status::Wrong } else { Status::Fine };
    let text = match (args.hex, args.no_pool) {
        (true, _) => text::hex_listing(&bytes, &meanings),
        (_, true) => text::disassemble_without_pool(&bytes),
        _ => text::disassemble(&bytes),
    };
    if as_json {
        let class = ClassFile::read_prefix(&mut &*bytes).ok().and_then(|class| class.name().map(names::dotted));
        return Ok((
            output::escape_json(format!("{}\n", json!({ "source": source, "class": class, "text": text }))),
            status,
        ));
    }
    Ok((format!("; {}\n{text}\n", output::safe(&source)), status))
}

fn dispatch_table(entry: &Entry, tables: &mut DispatchTables, as_json: bool) -> Result<(String, Status), SourceError> {
    let (source, bytes) = (entry.location(), entry.read()?);
    let class = ClassFile::read(&bytes).map_err(|error| SourceError::new(&source, error))?;
    if class.is_interface() || class.is_module() {
        return Ok((String::new(), Status::Fine));
    }
    let name = class.name().unwrap_or_default();
    let table = tables.build_table(name).map_err(|finding| SourceError::new(&source, finding.message))?;
    if as_json {
        return Ok((
            output::escape_json(format!(
                "{}\n",
                json!({ "source": source, "class": names::dotted(name), "methods": table })
            )),
            Status::Fine,
        ));
    }
    let rows = table.into_iter().flat_map(|Dispatch { resolved, selected, is_abstract, reason }| {
        let note = if is_abstract { ", which is abstract" } else { "" };
        [format!("  {resolved} -> {}{note}", selected.as_deref().unwrap_or("nothing")), format!("      {reason}")]
    });
    let lines = [format!("{} (§5.4.6)", names::dotted(name))].into_iter().chain(rows);
    Ok((lines.map(|line| format!("{}\n", output::safe(&line))).collect(), Status::Fine))
}
