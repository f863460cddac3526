//! The cases in `rules/`: small classes as text, each under a comment that says `valid` or which rules it `breaks`.

/// Each file's name and text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));
const DEPARTURES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/departures.rs"));

/// The text of a file in `departures/`.
pub fn departure_case(file: &str) -> Option<&'static str> {
    DEPARTURES.iter().find(|(name, _)| *name == file).map(|(_, text)| *text)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleCase {
    /// Its file's name in `rules/`.
    pub file: &'static str,
    /// The whole of that file, whose other classes it may need.
    pub file_text: &'static str,
    /// Its position among the classes of the file.
    pub index: usize,
    /// The ids of the rules that it breaks.
    pub breaks: Vec<&'static str>,
    pub text: &'static str,
}

impl RuleCase {
    pub fn all() -> Vec<RuleCase> {
        FILES.iter().flat_map(|&(file, text)| RuleCase::in_file(file, text)).collect()
    }

    /// Its text, without the comments at the end, which are about the next case.
    pub fn code(&self) -> &'static str {
        let mut code = self.text;
        while let Some((before, _)) = code.rsplit_once('\n').filter(|(_, last)| last.starts_with(';')) {
            code = before.trim_end();
        }
        code
    }

    fn in_file(file: &'static str, file_text: &'static str) -> Vec<RuleCase> {
        let comments =
            file_text.match_indices("\n; ").map(|(at, _)| (at, file_text[at + 3..].lines().next().unwrap_or_default()));
        let claims: Vec<_> = comments.filter(|(_, claim)| *claim == "valid" || claim.starts_with("breaks ")).collect();
        let ends = claims.iter().skip(1).map(|(at, _)| *at).chain([file_text.len()]);
        let case = |(index, (&(at, claim), end)): (usize, (&(usize, &'static str), usize))| {
            let (breaks, text) =
                (claim.split_whitespace().skip(1).collect(), file_text[at + 3 + claim.len()..end].trim());
            RuleCase { file, file_text, index, breaks, text }
        };
        claims.iter().zip(ends).enumerate().map(case).collect()
    }
}
