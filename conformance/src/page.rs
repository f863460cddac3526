//! HTML from templates. Every value is escaped, so text from a class file or a subject stays text.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, escape_formatter};

use crate::printable::lines_safe;

/// The look that all pages share.
pub const STYLE: &str = include_str!("page.css");

/// Renders the first of `templates`, which may use the others and `page.css`. Each is a name that ends in `.html`,
/// and its source.
///
/// # Panics
///
/// If a template is malformed, or prints a value that `context` lacks.
pub fn render(templates: &[(&str, &str)], context: &impl serde::Serialize) -> String {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => escape_formatter(out, state, &Value::from(lines_safe(text))),
        None => escape_formatter(out, state, value),
    });
    let added = (templates.iter().chain(&[("page.css", STYLE)]))
        .try_for_each(|(name, source)| environment.add_template(name, source));
    added
        .and_then(|()| environment.get_template(templates[0].0)?.render(Serde(context)))
        .unwrap_or_else(|error| panic!("a page's template is wrong: {error:#}"))
}
