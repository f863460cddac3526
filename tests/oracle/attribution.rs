//! Which rule and instruction a wrong value is attributed to, with and without a subject to experiment on.

use std::fs;

use refjvm::conformance::attribution::{Attributor, build_instruction_sweep};
use refjvm::conformance::jvm::CommandLine;
use refjvm::conformance::subject::Examination;
use refjvm::conformance::verdict::Breach;
use refjvm::conformance::{Case, Observation, Reference, test_jdks};
use refjvm::machine::{self, Ending};

use crate::commands::Desk;
use crate::{ON_CORE, with_jdk};

const OUT: &str = "getstatic java/lang/System/out Ljava/io/PrintStream;";
const PRINTLN: &str = "invokevirtual java/io/PrintStream/println(I)V";

fn assemble_main(code: &str) -> Case {
    let main = ".class public Main\n.field static f I\n.method public static main([Ljava/lang/String;)V";
    Case::from_text(format!("{main}\n{code}\nreturn\n.end method")).unwrap()
}

fn judge_output(case: &Case, output: &str) -> Breach {
    let verdict = ON_CORE.judge(case, &Observation::exited(output, 0));
    verdict.breach().unwrap_or_else(|| panic!("{verdict}")).clone()
}

fn list_mnemonics(breach: &Breach) -> Vec<&str> {
    breach.dependencies.iter().filter_map(|dependency| dependency.split(' ').next()).collect()
}

/// Runs `case` on the embedded core, after `plant_fault` has edited its text.
fn run_with_fault(case: &Case, plant_fault: &dyn Fn(&str) -> String) -> Examination {
    let faulty = Case::from_text(plant_fault(&case.to_text())).unwrap();
    let outcome = machine::run(refjvm::laws::isolated(&faulty, None, 100_000));
    let status = if let Ending::Exit(status) = outcome.ending { status } else { 124 };
    let observed = Observation {
        stderr: String::from_utf8(outcome.stderr).unwrap(),
        ..Observation::exited(outcome.stdout, status)
    };
    Examination { verdict: ON_CORE.judge(case, &observed), observed, command: CommandLine::of("core".as_ref()) }
}

fn attribute_fault(case: &Case, plant_fault: &dyn Fn(&str) -> String) -> Breach {
    let verdict = run_with_fault(case, plant_fault).verdict;
    let mut breach = verdict.breach().unwrap_or_else(|| panic!("{verdict}")).clone();
    let mut run_case = |probe: &Case| Ok(run_with_fault(probe, plant_fault));
    Attributor::default().attribute_breach(case, &mut breach, &ON_CORE, &mut run_case).unwrap();
    breach
}

fn replace_opcode(text: &str, faulty: &str, replacement: &str) -> String {
    let replace_line = |line: &str| {
        if line.split_whitespace().next() == Some(faulty) { line.replace(faulty, replacement) } else { line.into() }
    };
    text.lines().map(|line| replace_line(line) + "\n").collect()
}

#[test]
fn a_wrong_concatenation_lists_its_dependencies_and_cites_no_instruction() {
    let directory = Desk::new();
    let source = r#"class Main {
        static int a = -7, b = 2;
        public static void main(String[] args) { int q = a / b; int unused = a * b; System.out.println("q=" + q); }
    }"#;
    fs::write(directory.path("Concat.java"), source).unwrap();
    let case = Case::load(&directory.path("Concat.java"), Some(&test_jdks::home(17))).unwrap();
    let verdict = with_jdk(17).judge(&case, &Observation::exited("q=-4\n", 0));
    let breach = verdict.breach().unwrap_or_else(|| panic!("{verdict}"));
    assert_eq!((&*breach.cause.rule, &breach.cause.instruction), ("2.11/computed-value", &None));
    let mnemonics = list_mnemonics(breach);
    assert!(["bipush", "idiv", "invokedynamic"].iter().all(|name| mnemonics.contains(name)), "{mnemonics:?}");
    assert!(!mnemonics.contains(&"imul"), "{mnemonics:?}");
}

#[test]
fn a_slice_follows_fields_variables_and_branches_past_earlier_lines() {
    let stored = format!("iconst_3\nineg\nputstatic Main/f I\n{OUT}\niconst_1\niconst_1\niadd\n{PRINTLN}");
    let breach = judge_output(&assemble_main(&format!("{stored}\n{OUT}\ngetstatic Main/f I\n{PRINTLN}")), "2\n3\n");
    assert_eq!(breach.cause.rule, "6.5/ineg");
    assert_eq!(list_mnemonics(&breach), ["iconst_3", "ineg", "putstatic", "getstatic", "getstatic", "invokevirtual"]);

    let branch =
        format!("iconst_4\nistore_1\niconst_2\nineg\nifgt end\niconst_5\nistore_1\nend:\n{OUT}\niload_1\n{PRINTLN}");
    let breach = judge_output(&assemble_main(&branch), "4\n");
    assert_eq!(breach.cause.rule, "2.11/computed-value");
    assert_eq!(list_mnemonics(&breach)[..5], ["iconst_2", "ineg", "ifgt", "iconst_5", "istore_1"]);
}

#[test]
fn probes_name_the_planted_opcode_even_if_other_probes_rely_on_it() {
    let sweep = build_instruction_sweep();
    for (faulty, replacement) in
        [("dconst_1", "dconst_0"), ("fcmpl", "fcmpg"), ("lstore_2", "lstore_0"), ("iload", "bipush")]
    {
        let breach = attribute_fault(&sweep, &|text| replace_opcode(text, faulty, replacement));
        assert_eq!((breach.cause.instruction.as_deref(), breach.cause.rule), (Some(faulty), format!("6.5/{faulty}")));
    }
}

#[test]
fn a_fault_in_a_constant_is_not_attributed_to_the_instruction_that_uses_it() {
    let case = assemble_main(&format!("{OUT}\nbipush -7\niconst_3\nirem\n{PRINTLN}"));
    let breach = attribute_fault(&case, &|text| replace_opcode(text, "iconst_3", "iconst_4"));
    assert_eq!(breach.cause.rule, "6.5/iconst_3");
}

#[test]
fn a_fault_that_depends_on_its_operands_is_probed_with_them() {
    let case = assemble_main(&format!("{OUT}\nldc 123456\nldc 654321\nimul\nineg\n{PRINTLN}"));
    let plant_fault =
        |text: &str| if text.contains("ldc 654321") { replace_opcode(text, "imul", "iadd") } else { text.to_owned() };
    assert_eq!(attribute_fault(&case, &plant_fault).cause.instruction.as_deref(), Some("imul"));
}

#[test]
fn no_opcode_is_named_if_the_probe_passes_or_its_control_fails() {
    let case = assemble_main(&format!("{OUT}\nbipush -7\niconst_3\nirem\n{PRINTLN}"));
    let fails_only_the_case = |text: &str| text.replace("iconst_3\nirem", "iconst_4\nirem");
    let prints_wrong_digits = |text: &str| text.replace(PRINTLN, &format!("iconst_5\nixor\n{PRINTLN}"));
    for plant_fault in [&fails_only_the_case as &dyn Fn(&str) -> String, &prints_wrong_digits] {
        let cause = attribute_fault(&case, plant_fault).cause;
        assert_eq!((&*cause.rule, cause.instruction), ("2.11/computed-value", None));
    }
}

/// The wrapper rewrites only the class path, so the campaign must notice that the worker hides the fault.
#[test]
fn diff_reports_a_planted_fault_in_hotspot_once() {
    let directory = Desk::new();
    let (refjvm, java) = (env!("CARGO_BIN_EXE_refjvm"), test_jdks::java(25));
    let rewrite =
        format!("'{refjvm}' dis classes | sed 's/dconst_1$/dconst_0/' > all.j && '{refjvm}' asm all.j --out faulty");
    let script = format!(
        "if [ \"$2\" = classes ]; then {rewrite} > /dev/null; shift 2; set -- -cp faulty \"$@\"; fi\nexec '{}' \"$@\"",
        java.display()
    );
    fs::write(directory.path("faulty.sh"), script).unwrap();
    directory.run("diff --jvm 'sh faulty.sh' --family execution --count 12 --out out", 1);
    let [finding] = &directory.results("out").findings[..] else { panic!("expected exactly one finding") };
    assert_eq!(finding.breach.cause.instruction.as_deref(), Some("dconst_1"));
    assert!(finding.cases > 1 && finding.size.instructions < 30, "{finding:?}");
    assert!(finding.subject_version.as_ref().is_some_and(|version| version.contains("25")), "{finding:?}");
    directory.run(&format!("diff --jvm ./java out/{}/case.j", finding.folder()), 0);
}
