//! Deep hierarchies are searched by shortcuts. They must answer as a walk through the superclasses does.

use fastrand::Rng;
use refjvm::verify::{Options, Verdict};

use crate::{assemble, check};

const CLASSES: usize = 600;
const QUESTIONS: usize = 400;

/// Classes `tree/C0` and on, in long branches. Some declare a field `f` and a method `m`.
struct Tree {
    superclasses: Vec<Option<usize>>,
    access: Vec<Option<&'static str>>,
}

impl Tree {
    fn new(random: &mut Rng) -> Tree {
        let superclass = |class: usize| match random.u8(..50) {
            _ if class == 0 => None,
            0 => Some(random.usize(class.saturating_sub(120)..class)),
            _ => Some(class - 1),
        };
        let superclasses = (0..CLASSES).map(superclass).collect();
        let access = (0..CLASSES).map(|_| ["public", "protected"].get(random.usize(..12)).copied()).collect();
        Tree { superclasses, access }
    }

    fn chain(&self, class: usize) -> Vec<usize> {
        std::iter::successors(Some(class), |&class| self.superclasses[class]).collect()
    }

    fn nearest_declaration(&self, class: usize) -> Option<(usize, &'static str)> {
        self.chain(class).into_iter().find_map(|class| Some((class, self.access[class]?)))
    }

    fn source(&self, class: usize) -> String {
        let superclass = self.superclasses[class].map_or("java/lang/Object".into(), |class| format!("tree/C{class}"));
        let members = |access| format!(".field {access} f I\n.method {access} native m()I\n.end method\n");
        let members = self.access[class].map_or_default(members);
        format!(".class public tree/C{class}\n.super {superclass}\n{members}")
    }
}

/// `ask` gives a class-file version, the body of a class and the verdict on it. `verdicts` says how many kinds must occur.
fn assert_answers(options: Options, verdicts: usize, ask: impl Fn(&Tree, &mut Rng) -> (u16, String, Verdict)) {
    let mut random = Rng::with_seed(64);
    let tree = Tree::new(&mut random);
    assert!((0..CLASSES).any(|class| tree.chain(class).len() > 200));
    let (mut source, mut expected) = (String::from_iter((0..CLASSES).map(|class| tree.source(class))), Vec::new());
    for number in 0..QUESTIONS {
        let (major, body, verdict) = ask(&tree, &mut random);
        source += &format!(".version {major} 0\n.class Question{number}\n{body}\n.end method\n");
        expected.push(verdict);
    }
    let reports = check(&assemble(&source), options);
    assert_eq!(Vec::from_iter(reports[CLASSES..].iter().map(|report| report.verdict())), expected);
    expected.sort();
    expected.dedup();
    assert_eq!(expected.len(), verdicts);
}

fn valid_if(holds: bool) -> Verdict {
    if holds { Verdict::Valid } else { Verdict::Invalid }
}

/// §4.10.1.2.
#[test]
fn a_class_is_assignable_to_its_superclasses_only() {
    assert_answers(Options::default(), 2, |tree, random| {
        let (from, to) = (random.usize(..CLASSES), random.usize(..CLASSES));
        let body = format!(".method static m(Ltree/C{from};)Ltree/C{to};\naload_0\nareturn");
        (61, body, valid_if(tree.chain(from).contains(&to)))
    });
}

/// §4.10.2.2.
#[test]
fn two_classes_merge_to_their_first_common_superclass() {
    assert_answers(Options::default(), 2, |tree, random| {
        let (one, other) = (random.usize(..CLASSES), random.usize(..CLASSES));
        let (ones, others) = (tree.chain(one), tree.chain(other));
        let common = ones.iter().position(|class| others.contains(class)).unwrap();
        let to = ones[common.saturating_sub(random.usize(..2))];
        let code = "aload_0\niload_2\nifeq Merged\npop\naload_1\nMerged:\nareturn";
        let body = format!(".method static m(Ltree/C{one};Ltree/C{other};Z)Ltree/C{to};\n{code}");
        (49, body, valid_if(others.contains(&to)))
    });
}

/// §4.10.1.8.
#[test]
fn the_protected_check_finds_the_nearest_declaration() {
    assert_answers(Options::default(), 2, |tree, random| {
        let (superclass, named) = (random.usize(..CLASSES), random.usize(..CLASSES));
        let verdict = match tree.nearest_declaration(named).filter(|_| tree.chain(superclass).contains(&named)) {
            Some((_, "protected")) => Verdict::Invalid,
            _ => Verdict::Valid,
        };
        let code = format!("aload_0\ngetfield tree/C{named}/f I\nireturn");
        (61, format!(".super tree/C{superclass}\n.method static m(Ltree/C{named};)I\n{code}"), verdict)
    });
}

/// §5.4.3.3 and §5.4.4. A null target passes the verifier's protected check.
#[test]
fn a_method_resolves_to_the_nearest_declaration() {
    assert_answers(Options { links: true, ..Options::default() }, 2, |tree, random| {
        let (superclass, named) = (random.usize(..CLASSES), random.usize(..CLASSES));
        let is_accessible = |(_, access)| access == "public" || tree.chain(superclass).contains(&named);
        let code = format!("aconst_null\ninvokevirtual tree/C{named}/m()I\nireturn");
        let verdict = valid_if(tree.nearest_declaration(named).is_some_and(is_accessible));
        (61, format!(".super tree/C{superclass}\n.method static n()I\n{code}"), verdict)
    });
}
