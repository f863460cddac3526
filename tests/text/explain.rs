//! `explain` and `completions`.

use std::path::Path;

use refjvm::explain::{Instruction, Section, Topic};
use refjvm::spec::Rule;
use refjvm::spec::ch7_opcodes::Opcode;

use crate::commands::{outcome, refjvm};

fn run(arguments: &[&str]) -> (i32, String, String) {
    outcome(refjvm(Path::new("."), arguments))
}

#[test]
fn every_name_finds_its_own_topic() {
    for name in Topic::names() {
        assert_eq!(Topic::find(name).map(|topic| topic.name()), Some(name));
    }
}

#[test]
fn every_rule_lies_in_a_section_of_the_jvms() {
    Rule::all().iter().for_each(|rule| assert!(Section::by_number(rule.section()).is_some(), "{}", rule.id));
}

#[test]
fn every_opcode_is_found_by_each_of_its_names() {
    let found = |name: String| Topic::find(&name).map(|topic| topic.name());
    for byte in 0..=201 {
        let mnemonic = found(format!("{byte:#04x}")).unwrap();
        assert_eq!(Opcode::from_mnemonic(mnemonic).map(|opcode| opcode as u8), Some(byte));
        assert!(found(format!("6.5/{mnemonic}")).is_some_and(|name| name.ends_with(mnemonic)), "{mnemonic}");
    }
    assert_eq!(found("impdep1".into()), Some("6.2"));
}

/// An id that is not a declared rule's can only be printed from a string in the source.
#[test]
fn every_id_that_the_source_spells_is_explained() {
    let mut ids = Vec::new();
    for folder in ["src", "spec/src", "conformance/src"] {
        let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter().flatten();
        for file in files.filter(|file| file.path().extension() == Some("rs".as_ref())) {
            let source = std::fs::read_to_string(file.path()).unwrap();
            ids.extend(source.split(['"', '[', ']', '`']).filter(|piece| looks_like_an_id(piece)).map(String::from));
        }
    }
    assert!(ids.len() > Rule::all().len());
    let names = Topic::names();
    ids.retain(|id| !names.contains(&&**id) && Topic::find(id).is_none());
    assert_eq!(ids, Vec::<String>::new(), "declare each with `rule!`, or as a `Duty`");
}

fn looks_like_an_id(text: &str) -> bool {
    text.split_once('/').is_some_and(|(section, name)| {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        section.contains('.') && Section::by_number(section).is_some() && !name.is_empty() && is_plain
    })
}

#[test]
fn every_section_has_rules_or_a_reason() {
    for section in Section::all().filter(|section| !section.number.starts_with('3')) {
        let has_rules = !section.rules().is_empty() || section.duties().next().is_some();
        assert_ne!(has_rules, section.why_no_rules().is_some(), "{}", section.number);
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = run(&["--help"]).1;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.contains(&"book"));
    for command in commands {
        let help = run(&[command, "--help"]).1;
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("refjvm {command}"))),
            "{help}"
        );
    }
}

#[test]
fn an_instruction_is_described_for_its_own_type_and_operand() {
    for (opcode, stack, summary, heading) in [
        (Opcode::Dload2, "→ double", "Pushes the double in local variable 2.", "dload_n"),
        (Opcode::IconstM1, "→ int", "Pushes the int -1.", "iconst_i"),
        (Opcode::F2d, "float → double", "Converts exactly.", "f2d"),
        (Opcode::IfIcmple, "int, int →", "Jumps if the value beneath is at most the top one.", "if_icmp_cond"),
        (Opcode::Ifne, "int →", "Jumps if the value is not equal to zero.", "if_cond"),
        (Opcode::Ifnull, "reference →", "Jumps if the reference is null.", "ifnull"),
    ] {
        let found = Instruction::of(opcode);
        assert_eq!((&*found.stack, &*found.summary, &*found.heading()), (stack, summary, heading));
    }
}

#[test]
fn a_rule_is_explained_with_its_error_and_its_place() {
    let (status, stdout, _) = run(&["explain", "--json", "division-by-zero"]);
    let page: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(
        (status, &page["name"], &page["errors"][0]),
        (0, &"6.5/division-by-zero".into(), &"java.lang.ArithmeticException".into())
    );
    assert!(run(&["explain", "§5.4.3"]).1.contains("5.4.3.3 Method Resolution"));
}

#[test]
fn a_mistyped_name_gets_suggestions() {
    for (typed, meant) in
        [("invokevirtaul", "invokevirtual"), ("4.10.1.9/operand-typ", "4.10.1.9/operand-type"), ("overriding", "5.4.5")]
    {
        let (status, stdout, stderr) = run(&["explain", typed]);
        assert!(status == 2 && stdout.is_empty() && stderr.contains(meant), "{stderr}");
    }
    assert!(run(&["explain", "zzzzzz"]).2.contains("--list"));
}

#[test]
fn bash_completes_commands_and_names() {
    let script = run(&["completions", "bash"]).1;
    for (words, expected) in [("refjvm ver", "verify\n"), ("refjvm explain multia", "multianewarray\n")] {
        let ask =
            "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _refjvm refjvm ${COMP_WORDS[$COMP_CWORD]} refjvm; echo $COMPREPLY";
        let scratch = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&scratch, format!("{script}\nCOMP_WORDS=({words}); {ask}")).unwrap();
        let mut bash = std::process::Command::new("bash");
        bash.arg(scratch.path());
        assert_eq!(outcome(bash).1, expected);
    }
}

#[test]
fn a_rule_and_a_departure_are_shown_by_their_cases() {
    let page = |name| serde_json::from_str::<serde_json::Value>(&run(&["explain", "--json", name]).1).unwrap();
    let rule = page("4.10.2.2/stack-height");
    for (label, expected) in [("broken_by", "4.10.2.2/stack-height"), ("kept_by", "\"valid\"")] {
        let lines: Vec<&str> = rule[label].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
        let file = tempfile::NamedTempFile::with_suffix(".j").unwrap();
        std::fs::write(&file, lines.join("\n")).unwrap();
        let verdict = run(&["verify", "--json", file.path().to_str().unwrap()]).1;
        assert!(verdict.contains(expected), "{verdict}");
    }
    assert!(page("array-clone")["shown_by"].to_string().contains("ArrayClone"));
}
