//! The structure of a case's text, and the spans of lines that the shrinker tries to remove.

use std::collections::HashSet;
use std::ops::Range;

use refjvm_spec::ch7_opcodes::Opcode;

/// Every run of up to this many lines is tried.
const LONGEST_RUN: usize = 5;

pub(super) fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

pub(super) fn is_label(line: &str) -> bool {
    line.trim_end().ends_with(':')
}

/// How many exception handlers are also reached from the line above. That may be valid, but it misleads a reader.
pub(super) fn falls_into_handlers(lines: &[String]) -> usize {
    let handlers: HashSet<_> = lines
        .iter()
        .filter(|line| first_word(line) == ".catch")
        .filter_map(|line| line.split(' ').next_back())
        .collect();
    let falls = |line: &str| Opcode::from_mnemonic(first_word(line)).is_some_and(Opcode::falls_through);
    lines.windows(2).filter(|pair| falls(&pair[0]) && handlers.contains(pair[1].trim().trim_end_matches(':'))).count()
}

pub(super) fn opens_class(line: &str) -> bool {
    matches!(first_word(line), ".class" | ".interface" | ".rawclass")
}

/// Replaces a class's name where it stands alone or before a member's name.
pub(super) fn renamed(line: &str, old: &str, new: &str) -> String {
    let rename = |word: &str| match word.strip_prefix(old) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{new}{rest}"),
        _ => word.replace(&format!("L{old};"), &format!("L{new};")),
    };
    line.split(' ').map(rename).collect::<Vec<_>>().join(" ")
}

pub(super) fn classes(lines: &[String]) -> Vec<Range<usize>> {
    let is_header = |at: usize| matches!(first_word(&lines[at]), ".version" | ".bytecode");
    let starts = (0..lines.len()).filter(|&at| opens_class(&lines[at]));
    let starts: Vec<usize> =
        starts.map(|at| at.checked_sub(1).filter(|&before| is_header(before)).unwrap_or(at)).collect();
    let end = |index: usize| starts.get(index + 1).copied().unwrap_or(lines.len());
    (0..starts.len()).map(|index| starts[index]..end(index)).collect()
}

pub(super) fn methods(lines: &[String]) -> Vec<Range<usize>> {
    let end =
        |start: usize| Some(start + 1 + lines[start..].iter().position(|line| line.trim().starts_with(".end method"))?);
    (0..lines.len())
        .filter(|&at| first_word(&lines[at]) == ".method")
        .filter_map(|start| Some(start..end(start)?))
        .collect()
}

fn bodies(lines: &[String]) -> impl Iterator<Item = Range<usize>> {
    methods(lines).into_iter().map(|method| method.start + 1..method.end - 1)
}

/// The lines of code between blank lines, which generators make whole statements.
pub(super) fn paragraphs(lines: &[String]) -> Vec<Range<usize>> {
    let within = |body: Range<usize>| {
        let breaks: Vec<usize> = body.filter(|&at| lines[at].trim().is_empty()).collect();
        breaks.windows(2).map(|pair| pair[0]..pair[1]).collect::<Vec<_>>()
    };
    bodies(lines).flat_map(within).collect()
}

/// Outside methods: each line, and each block up to its `.end`.
pub(super) fn directives(lines: &[String]) -> Vec<Range<usize>> {
    let mut is_outside = vec![true; lines.len()];
    methods(lines).into_iter().for_each(|method| is_outside[method].fill(false));
    let is_removable = |at: &usize| {
        is_outside[*at] && !opens_class(&lines[*at]) && !matches!(first_word(&lines[*at]), "" | ".version" | ".end")
    };
    let closings: HashSet<&str> =
        lines.iter().map(|line| line.trim()).filter(|line| line.starts_with(".end ")).collect();
    let spans = |at: usize| {
        let closing = format!(".end {}", first_word(&lines[at]).trim_start_matches('.'));
        let rest_of_class = lines[at..].iter().take_while(|line| !opens_class(line));
        let searched = if closings.contains(closing.as_str()) { usize::MAX } else { 0 };
        let block =
            rest_of_class.take(searched).position(|line| line.trim() == closing).map(|length| at..at + length + 1);
        std::iter::once(at..at + 1).chain(block)
    };
    (0..lines.len()).filter(is_removable).flat_map(spans).collect()
}

/// From each line, all the rest of its method but the last line; and runs whose length doubles.
pub(super) fn long_runs(lines: &[String]) -> Vec<Range<usize>> {
    let within = |body: Range<usize>| {
        let lengths =
            (3..usize::BITS).map(|power| 1 << power).take_while(move |&length| length < body.end - body.start);
        let halves = lengths.flat_map(move |length| {
            (body.start..body.end - length).step_by(length / 2).map(move |start| start..start + length)
        });
        let tails = (body.start..body.end - 1).map(move |start| start..body.end - 1);
        let heads = (body.start + 1..body.end).map(move |end| body.start..end);
        halves.chain(tails).chain(heads)
    };
    let mut runs: Vec<_> = bodies(lines).filter(|body| body.len() > LONGEST_RUN).flat_map(within).collect();
    runs.sort_by_key(Range::len);
    runs
}

pub(super) fn short_runs(lines: &[String]) -> Vec<Range<usize>> {
    let within = |body: Range<usize>| {
        body.clone().flat_map(move |start| (start + 1..=body.end.min(start + LONGEST_RUN)).map(move |end| start..end))
    };
    let is_tight = |run: &Range<usize>| [run.start, run.end - 1].iter().all(|&at| !lines[at].trim().is_empty());
    bodies(lines).flat_map(within).filter(is_tight).collect()
}

/// The name of the first class that `lines` declare.
pub(super) fn find_class_name(lines: &[String]) -> Option<String> {
    Some(lines.iter().find(|line| opens_class(line))?.split_whitespace().last()?.to_owned())
}

/// Runs of 2, 4, 8... consecutive classes, and of consecutive methods of one class, the longest last.
pub(super) fn find_member_groups(lines: &[String]) -> Vec<Range<usize>> {
    let mut groups = Vec::new();
    let mut add_groups = |offset: usize, spans: &[Range<usize>]| {
        for count in (1..usize::BITS).map(|power| 1 << power).take_while(|&count| count < spans.len()) {
            groups
                .extend(spans.chunks(count).map(|chunk| offset + chunk[0].start..offset + chunk[chunk.len() - 1].end));
        }
    };
    let classes = classes(lines);
    add_groups(0, &classes);
    for class in classes {
        add_groups(class.start, &methods(&lines[class]));
    }
    groups.sort_by_key(Range::len);
    groups
}
