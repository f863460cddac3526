//! `refjvm natives`.

use std::io::Write;

use super::{Common, Outcome, Status, output};

/// List the JDK's native methods that refjvm does not implement
///
/// Invoking one throws UnsatisfiedLinkError. Choose the release with --jdk.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  refjvm natives\n  refjvm natives java.management jdk.net")]
pub struct Args {
    /// The modules to look in
    #[arg(default_value = "java.base", value_name = "MODULE")]
    modules: Vec<String>,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let (jdk, mut out) = (common.require_jdk()?, output::stdout());
    for module in &args.modules {
        anyhow::ensure!(jdk.image().resource(module, "module-info.class").is_some(), "the JDK has no module {module}");
        let natives = refjvm::machine::native_methods(&jdk, module)?;
        let missing: Vec<_> = natives.iter().filter(|native| !native.is_implemented).collect();
        for native in &missing {
            match common.json {
                true => out.json(native)?,
                false => writeln!(
                    out,
                    "{}",
                    output::safe(&format!("{}.{}{}", native.class, native.name, native.descriptor))
                )?,
            }
        }
        out.flush()?;
        let (release, missing, all) = (jdk.release(), missing.len(), natives.len());
        output::note(format_args!("{module} of JDK {release}: {missing} of {all} native methods are not implemented"));
    }
    Ok(Status::Fine)
}
