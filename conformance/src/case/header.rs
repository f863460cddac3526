//! The directives in the comments at the top of a case's source.

use std::fs;
use std::path::Path;

use super::{Case, CaseError};

/// The directory beside a `case.j` that holds the case's files.
const RESOURCE_DIRECTORY: &str = "classes";
/// The keys that [`format_header`] writes.
const GENERATED_KEYS: [&str; 4] = ["options", "main-class", "main-arguments", "resource-directory"];

/// Directives such as `// options: -Xmx64m` and `// release: 21`. In a `.j` file they start with `;`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub options: Vec<String>,
    /// The oldest Java release that can run the case.
    pub release: u16,
    pub main_class: Option<String>,
    pub arguments: Vec<String>,
    /// A directory below that of the source, whose files are on the case's class path.
    pub resource_directory: Option<String>,
}

impl Header {
    pub fn of(path: &Path) -> Result<Header, CaseError> {
        let text = fs::read_to_string(path).map_err(CaseError::at(path))?;
        Header::parse(&text).map_err(|problem| CaseError::Malformed { path: path.into(), problem })
    }

    pub(super) fn parse(text: &str) -> Result<Header, String> {
        let mut header = Header::default();
        for (key, value) in text.trim_start_matches('\u{feff}').lines().map_while(parse_comment) {
            match key {
                "options" => header.options.extend(value.split_whitespace().map(String::from)),
                "release" => {
                    header.release = value.parse().map_err(|_| format!("the release {value:?} is not a number"))?;
                }
                "main-class" => header.main_class = Some(serde_json::from_str(value).unwrap_or_else(|_| value.into())),
                "main-arguments" => {
                    header.arguments = serde_json::from_str(value)
                        .map_err(|_| format!("main-arguments must be a JSON array of strings, not {value}"))?;
                }
                "resource-directory" if crate::out_folder::stays_inside(value) => {
                    header.resource_directory = Some(value.into());
                }
                "resource-directory" => {
                    return Err(format!("resource-directory must be a relative path without `..`, not {value}"));
                }
                _ => {}
            }
        }
        match header.options.iter().find(|option| !is_harmless(option)) {
            Some(option) => Err(format!("a case may ask only for -Xmx, -Xss, -ea and --enable-preview, not {option}")),
            None => Ok(header),
        }
    }
}

/// Splits a comment line into a key and a value, both empty if it is no directive. Returns `None` for any other line.
fn parse_comment(line: &str) -> Option<(&str, &str)> {
    let comment = line.strip_prefix("//").or(line.strip_prefix(';'))?;
    Some(comment.trim().split_once(": ").unwrap_or_default())
}

/// Other launcher options can run commands or change the rules under test.
fn is_harmless(option: &str) -> bool {
    option.starts_with("-Xmx") || option.starts_with("-Xss") || matches!(option, "-ea" | "--enable-preview")
}

/// The directives that describe `case`, as lines of a `.j` file.
pub(super) fn format_header(case: &Case) -> String {
    let values = [
        (!case.options.is_empty()).then(|| case.options.join(" ")),
        case.main_class.as_ref().map(|name| {
            let needs_quotes = name.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"');
            if needs_quotes { serde_json::json!(name).to_string() } else { name.replace('/', ".") }
        }),
        (!case.arguments.is_empty()).then(|| serde_json::json!(case.arguments).to_string()),
        (!case.resources.is_empty()).then(|| RESOURCE_DIRECTORY.into()),
    ];
    GENERATED_KEYS.iter().zip(values).filter_map(|(key, value)| Some(format!("; {key}: {}\n", value?))).collect()
}

/// Returns `text` without the directives that [`format_header`] writes.
pub(super) fn strip_header(text: &str) -> String {
    let mut is_in_header = true;
    let is_retained = |line: &&str| {
        let comment = parse_comment(line).filter(|_| is_in_header);
        is_in_header = comment.is_some();
        comment.is_none_or(|(key, _)| !GENERATED_KEYS.contains(&key))
    };
    text.trim_start_matches('\u{feff}').split_inclusive('\n').filter(is_retained).collect()
}
