//! `refjvm run`.

mod argument_file;
mod command_line;
mod program;
mod settings;
mod tracing;
mod vm_flags;
mod vm_options;

use std::ffi::OsString;
use std::io::Write;

use anyhow::bail;
use clap::CommandFactory;
use refjvm::conformance::Case;
use refjvm::departures::{Departure, Effect, History, Like};
use refjvm::machine::{self, Ending, Entry, Imitator, Options};
use refjvm::sources::Jdk;
use refjvm::spec::{Referee, Rule};

use super::{Cli, Common, Outcome, Status, output};
use command_line::CommandLine;
use program::Program;
use settings::Setting;
use tracing::Tracing;

/// Run a program, as `java` does
///
/// Takes java's options as java spells them: -cp, -p, --add-modules, --add-opens, --add-exports, -D, -Xmx, -Xss, -ea,
/// --enable-preview, -Xverify:all, -verbose:class, @FILE and more, also from JDK_JAVA_OPTIONS, JAVA_TOOL_OPTIONS and
/// _JAVA_OPTIONS. An -XX flag that changes behavior is honored or refused. Tuning options have no effect.
///
/// Its own are --engine checked|fast, and --seed N, which varies the thread schedule and identity hashes.
///
/// --trace KINDS says what the JVM does and why: any of load, verify, resolve, select, init, exec, threads and unload,
/// joined by commas, or all. --trace-classes PREFIX adds classes of the JDK, and --html FILE writes a page that steps
/// through the run.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  refjvm run -cp classes Main\n  refjvm run --like hotspot-25 -jar app.jar")]
#[command(override_usage = "refjvm run [OPTIONS] (CLASS | -jar FILE | -m MODULE[/CLASS] | FILE.java | CASE) [ARGS]...")]
pub struct Args {
    #[arg(hide = true)]
    words: Vec<OsString>,
}

pub fn main(args: Args, common: &Common) -> Outcome {
    let CommandLine { settings, entry, arguments } = CommandLine::parse(args.words)?;
    let Some(entry) = entry else { return print_help() };
    let (mut common, mut tracing) = (common.clone(), Tracing::default());
    apply_own_settings(&settings, &mut common, &mut tracing)?;
    let (mut options, case) = build_options(settings, entry.clone(), arguments, &common)?;
    tracing.attach(&mut options, &entry, common.json)?;
    let case_on_jdk = case.filter(|_| options.jdk.is_some());
    let _case_directory = case_on_jdk.map(|case| program::copy_to_class_path(&case, &mut options)).transpose()?;
    let outcome = machine::run(options);
    tracing.finish()?;
    match outcome.ending {
        Ending::Exit(status) => Ok(Status::Program(status as u8)),
        other => {
            other.to_string().lines().for_each(output::error);
            Ok(Status::Unusable)
        }
    }
}

/// Waives and adds checks as another JVM does.
struct Imitation(Like);

impl Referee for Imitation {
    fn enforces(&mut self, rule: &'static Rule, major: u16, _minor: u16) -> bool {
        self.0.enforces(rule, major)
    }
}

/// Returns an imitator of the departures in which `like` only checks in another order.
fn imitate_check_order(like: Like) -> Imitator {
    let departures = Departure::with_imitations()
        .filter(|departure| departure.effect == Effect::Reorders && departure.releases.contains(&like.release()));
    let imitations: Vec<_> = departures.filter_map(|departure| departure.imitation).collect();
    let history = History::default();
    Box::new(move |situation| imitations.iter().find_map(|imitation| imitation(situation, &history)))
}

fn print_help() -> Outcome {
    let (mut cli, mut out) = (Cli::command(), output::stdout());
    cli.build();
    write!(out, "{}", cli.find_subcommand_mut("run").expect("`run` is a subcommand").render_long_help())?;
    out.flush()?;
    Ok(Status::Fine)
}

/// Applies the settings that every command takes, and those of traces.
fn apply_own_settings(settings: &[Setting], common: &mut Common, tracing: &mut Tracing) -> anyhow::Result<()> {
    for setting in settings {
        match (setting.name.as_str(), &setting.value) {
            (option, Some(value)) if tracing::OPTIONS.contains(&option) => tracing.set(option, value)?,
            ("--json", _) => common.json = true,
            ("--jdk", Some(home)) => common.jdk = Some(home.into()),
            ("--like", Some(name)) => match clap::ValueEnum::from_str(name, false) {
                Ok(like) => common.like = Some(like),
                Err(_) => bail!("--like takes hotspot-17, hotspot-21 or hotspot-25, not {name}"),
            },
            _ => {}
        }
    }
    Ok(())
}

/// Returns the options of the run, and the case if `entry` names one.
fn build_options(
    command_settings: Vec<Setting>,
    entry: Entry,
    arguments: Vec<OsString>,
    common: &Common,
) -> anyhow::Result<(Options, Option<Case>)> {
    let jdk = match Jdk::find_enclosing().filter(|_| common.jdk.is_none()) {
        Some(home) => Some(Jdk::open(&home)?),
        None => common.find_jdk()?,
    };
    let mut options = Options::new(jdk, entry.clone());
    (options.arguments, options.handles_signals) = (arguments, true);
    let forces_source_mode = command_settings.iter().any(|setting| setting.name == "--source");

    // In the order in which HotSpot applies them.
    let mut settings = vm_options::read_image_options(options.jdk.as_ref())?;
    settings.extend(vm_options::read_vm_variable("JAVA_TOOL_OPTIONS")?);
    let default_path = if matches!(entry, Entry::Module(_)) { "" } else { "." };
    let class_path = std::env::var("CLASSPATH").unwrap_or_else(|_| default_path.into());
    settings.push(Setting { name: "-cp".into(), value: Some(class_path) });
    let command_start = settings.len();
    settings.extend(command_settings);
    settings.extend(vm_options::read_vm_variable("_JAVA_OPTIONS")?);

    let (mut is_compiled_by_jdk, mut loaded_case) = (false, None);
    if let Entry::Class(name) = entry {
        let program = match forces_source_mode {
            true => Program::SourceFile,
            false => program::classify_program(&name, settings::find_class_path(&settings), options.jdk.as_ref())?,
        };
        is_compiled_by_jdk = name.ends_with(".java") || forces_source_mode;
        match program {
            Program::Class => {}
            Program::SourceFile => {
                settings.push(Setting::from_word("--add-modules=ALL-DEFAULT"));
                options.entry = Entry::SourceFile(name);
            }
            Program::Case(case) => {
                options.set_classes(&case);
                settings.splice(command_start..command_start, case.options.iter().map(|word| Setting::from_word(word)));
                options.entry = Entry::Class(case.get_main_class().replace('/', "."));
                if options.arguments.is_empty() {
                    options.arguments = case.arguments.iter().map(OsString::from).collect();
                }
                loaded_case = Some(case);
            }
        }
    } else if forces_source_mode {
        bail!("--source needs a source file, and cannot be combined with -jar or --module");
    }
    if options.jdk.is_none() && options.classes.is_empty() {
        bail!(
            "no JDK was found; pass one with --jdk or set JAVA_HOME. Without one, only a .j case or a case's folder runs"
        );
    }
    settings::apply_settings(&vm_options::expand_options_files(settings)?, &mut options)?;
    if let Some(like) = common.like {
        options.referee = Box::new(Imitation(like));
        (options.loads_interfaces_first, options.imitator) = (true, Some(imitate_check_order(like)));
        // The JDK's compiler targets the JDK's own release.
        let is_older_than_jdk = options.jdk.as_ref().is_none_or(|jdk| like.release() < jdk.release());
        options.highest_major = (is_older_than_jdk && !is_compiled_by_jdk).then(|| like.highest_major());
    }
    Ok((options, loaded_case))
}
