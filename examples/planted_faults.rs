//! Measures attribution: plants one fault at a time in a JVM, and checks which opcode `diff --family execution` names.
//!
//! A faulty JVM is this program run as a wrapper. It replaces one opcode with another in the case's classes, and then
//! runs them on HotSpot or on the embedded core. The campaign sees only the wrapper's command.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use refjvm::conformance::Case;
use refjvm::conformance::campaign::{Campaign, Finding, Plan};
use refjvm::conformance::generate::steering::Steered;
use refjvm::conformance::generate::{Family, Source};
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::subject::Subject;
use refjvm::machine::{self, Ending};
use refjvm::oracle::Oracle;
use refjvm::spec::ch4_class_file::ClassFile;
use refjvm::spec::ch7_opcodes::{Opcode, instructions};

/// Opcodes that take and give the same types, or the same slots. Those after a bar are only replacements.
const GROUPS: &str = "iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5; lconst_0 lconst_1;
    fconst_0 fconst_1 fconst_2; dconst_0 dconst_1;
    iload_0 iload_1 iload_2 iload_3; lload_0 lload_1 lload_2 lload_3; fload_0 fload_1 fload_2 fload_3;
    dload_0 dload_1 dload_2 dload_3; aload_0 aload_1 aload_2 aload_3;
    istore_0 istore_1 istore_2 istore_3; lstore_0 lstore_1 lstore_2 lstore_3; fstore_0 fstore_1 fstore_2 fstore_3;
    dstore_0 dstore_1 dstore_2 dstore_3; astore_0 astore_1 astore_2 astore_3;
    iadd isub imul idiv irem ishl ishr iushr iand ior ixor; ladd lsub lmul ldiv lrem land lor lxor; lshl lshr lushr;
    fadd fsub fmul fdiv frem; dadd dsub dmul ddiv drem; ineg i2b i2c i2s; lneg | nop; fneg | nop; dneg | nop;
    fcmpl fcmpg; dcmpl dcmpg; ifeq ifne iflt ifge ifgt ifle;
    if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple; if_acmpeq if_acmpne; ifnull ifnonnull;
    iaload baload caload saload; iastore bastore castore sastore; monitorenter monitorexit pop;
    swap | nop; dup dup_x1 dup_x2; dup2 dup2_x1 dup2_x2; iload | bipush; bipush | iload";
const WRAPPER_MODE: &str = "wrap";

#[derive(Parser)]
struct Args {
    /// The opcodes to plant faults in [default: all that have a replacement]
    opcodes: Vec<String>,
    /// HotSpot's launcher [default: the embedded core]
    #[arg(long)]
    java: Option<PathBuf>,
    /// The number of cases for each fault
    #[arg(long, default_value_t = 20)]
    count: u64,
    /// Try every replacement of each opcode, instead of the next in its group
    #[arg(long)]
    all_pairs: bool,
    /// Leave out the instruction sweep, so that only random cases can find a fault
    #[arg(long)]
    no_sweep: bool,
    /// Rewrite the cases that are sent to the worker, instead of the worker's own class
    #[arg(long, requires = "java")]
    rewrite_requests: bool,
}

fn main() -> anyhow::Result<ExitCode> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    if let [mode, faulty, replacement, rewrites_requests, java, arguments @ ..] = &words[..]
        && mode == WRAPPER_MODE
    {
        let fault = Fault { faulty: parse_opcode(faulty), replacement: parse_opcode(replacement) };
        return run_wrapper(fault, rewrites_requests.parse()?, java, arguments);
    }
    let args = Args::parse();
    let (mut named_count, mut misnamed_count, mut single_count) = (0, 0, 0);
    let faults = list_faults(&args);
    for &fault in &faults {
        let findings = run_campaign(fault, &args)?;
        let names_fault =
            |finding: &&Finding| finding.breach.cause.instruction.as_deref() == Some(fault.faulty.mnemonic());
        let names_other = |finding: &Finding| {
            let cause = &finding.breach.cause;
            let mut named = cause.instruction.as_deref().into_iter().chain(cause.rule.strip_prefix("6.5/"));
            named.any(|name| Opcode::from_mnemonic(name).is_some_and(|opcode| opcode != fault.faulty))
        };
        named_count += usize::from(findings.iter().any(|finding| names_fault(&finding)));
        misnamed_count += usize::from(findings.iter().any(names_other));
        single_count += usize::from(findings.len() == 1);
        let titles: Vec<_> =
            findings.iter().map(|each| format!("{} ({}, {} cases)", each.title(), each.origin, each.cases)).collect();
        println!("{} as {}: {}", fault.faulty, fault.replacement, titles.join("; "));
    }
    println!(
        "faults: {}; named: {named_count}; a correct opcode named: {misnamed_count}; exactly one finding: {single_count}",
        faults.len()
    );
    Ok(if misnamed_count == 0 && named_count * 100 >= faults.len() * 95 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

#[derive(Clone, Copy)]
struct Fault {
    faulty: Opcode,
    replacement: Opcode,
}

impl Fault {
    fn rewrite_class(self, bytes: &mut [u8]) {
        let original = bytes.to_vec();
        let Ok(class) = ClassFile::read(&original) else { return };
        for code in class.methods.iter().filter_map(|method| class.code(method)) {
            let start = code.code.as_ptr().addr() - original.as_ptr().addr();
            for instruction in
                instructions(&code.code).flatten().filter(|each| each.opcode == self.faulty && !each.wide)
            {
                bytes[start + instruction.offset as usize] = self.replacement as u8;
            }
        }
    }
}

fn parse_opcode(mnemonic: &str) -> Opcode {
    Opcode::from_mnemonic(mnemonic).expect("GROUPS holds only mnemonics")
}

fn list_faults(args: &Args) -> Vec<Fault> {
    let mut faults = Vec::new();
    for group in GROUPS.split(';') {
        let opcodes: Vec<Opcode> = group.split_whitespace().filter(|&word| word != "|").map(parse_opcode).collect();
        for index in 0..group.split_whitespace().take_while(|&word| word != "|").count() {
            let steps = 1..if args.all_pairs { opcodes.len() } else { 2 };
            faults.extend(
                steps
                    .map(|step| Fault { faulty: opcodes[index], replacement: opcodes[(index + step) % opcodes.len()] }),
            );
        }
    }
    faults.retain(|fault| args.opcodes.is_empty() || args.opcodes.iter().any(|name| name == fault.faulty.mnemonic()));
    faults
}

fn run_campaign(fault: Fault, args: &Args) -> anyhow::Result<Vec<Finding>> {
    let java = args.java.as_deref().map_or_default(|java| java.display().to_string());
    let words = [
        WRAPPER_MODE,
        fault.faulty.mnemonic(),
        fault.replacement.mnemonic(),
        &args.rewrite_requests.to_string(),
        &java,
    ];
    let command = CommandLine::of(&std::env::current_exe()?).with(words);
    let subjects = [Subject::jvm(command, Duration::from_secs(5), args.java.is_some())?];
    let source = Source { families: vec![Family::Execution], seed: 0, corpus: Default::default() };
    // The sweep is the first case, and so belongs to the first shard.
    let (shard, count) = if args.no_sweep { ("2/2", 2 * args.count) } else { ("1/1", args.count) };
    let plan = Plan {
        series: Some(Steered::new(source, Oracle::default())),
        count: Some(count),
        shard: shard.parse().map_err(anyhow::Error::msg)?,
        ..Plan::default()
    };
    let campaign = Campaign { plan: &plan, subjects: &subjects, reference: &Oracle::default(), jobs: 1 };
    Ok(campaign.run(tempfile::tempdir()?.path(), |_| {})?.findings)
}

/// Acts as a launcher. An empty `java` stands for the embedded core.
fn run_wrapper(fault: Fault, rewrites_requests: bool, java: &str, arguments: &[String]) -> anyhow::Result<ExitCode> {
    let mut hotspot = Command::new(java);
    hotspot.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]).args(arguments);
    let [.., _, class_path, main_class] = arguments else {
        return if java.is_empty() { Ok(ExitCode::SUCCESS) } else { Err(hotspot.exec().into()) };
    };
    if rewrites_requests && main_class == "refjvm.Worker" {
        let mut worker = hotspot.stdin(Stdio::piped()).spawn()?;
        let result = forward_requests(fault, &mut worker.stdin.take().context("the worker has no input pipe")?);
        return Ok(worker.wait().and(result).map(|()| ExitCode::SUCCESS)?);
    }
    let mut case = Case::from_folder(Path::new(class_path))?;
    case.classes.values_mut().for_each(|bytes| fault.rewrite_class(bytes));
    if !java.is_empty() {
        case.write_to(Path::new(class_path))?;
        return Err(hotspot.exec().into());
    }
    case.set_main_class(main_class);
    let outcome = machine::run(refjvm::laws::isolated(&case, None, 100_000));
    io::stdout().write_all(&outcome.stdout)?;
    io::stderr().write_all(&outcome.stderr)?;
    Ok(ExitCode::from(if let Ending::Exit(status) = outcome.ending { status as u8 } else { 124 }))
}

/// Copies the worker's requests from standard input, with each class rewritten, until that is closed.
fn forward_requests(fault: Fault, worker: &mut impl Write) -> io::Result<()> {
    let read_bytes = |length: usize| {
        let mut bytes = vec![0; length];
        io::stdin().read_exact(&mut bytes).map(|()| bytes)
    };
    let decode_length = |bytes: &[u8]| bytes.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
    while let Ok(mut request) = read_bytes(4) {
        for _ in 0..decode_length(&request) {
            let name_length = read_bytes(2)?;
            let (name, class_length) = (read_bytes(decode_length(&name_length))?, read_bytes(4)?);
            let mut class = read_bytes(decode_length(&class_length))?;
            fault.rewrite_class(&mut class);
            request.extend([name_length, name, class_length, class].concat());
        }
        worker.write_all(&request)?;
    }
    Ok(())
}
