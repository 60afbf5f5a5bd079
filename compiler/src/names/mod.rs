//! Rust names for the diagram's words.

mod lookalike;
mod markup;
mod unique;
mod words;

pub(crate) use lookalike::{ascii_twin, respelled};
pub(crate) use markup::{FORMATTING_TAGS, line_breaks, without_markup};
pub(crate) use unique::Namespace;

use unicode_ident::is_xid_start;
use unicode_normalization::UnicodeNormalization;

/// The items of every generated module.
#[rustfmt::skip]
pub(crate) const GENERATED_TYPES: &[&str] = &[
    "State", "Superstate", "Event", "EventKind", "Machine", "Actions", "Vars", "Behaviors",
    "Behavior", "WithBehaviors", "typed",
    "Outcome", "Fault", "TryError", "Transition", "InvalidStates", "UnknownName",
];

/// Rust's keywords in every edition, reserved ones included.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// The name of a machine's module.
pub fn module(text: &str) -> String {
    if text.trim().is_empty() {
        return "machine".to_owned();
    }
    member(text)
}

/// Makes an `UpperCamelCase` name that is valid as a variant of any generated enum.
pub fn camel(text: &str) -> String {
    let mut name = String::new();
    for word in words::split(text) {
        // The underscore keeps `1.5` apart from `15`.
        if name.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            name.push('_');
        }
        let mut letters = word.chars();
        let mut first = letters.next().into_iter().flat_map(char::to_uppercase);
        name.extend(first.next());
        name.extend(first.flat_map(char::to_lowercase).chain(letters));
    }
    // A few letters, such as `ĸ`, have no capital.
    let lacks_capital = name.starts_with(char::is_lowercase);
    let name = identifier(&name, lacks_capital, 'N');
    // `ALL` is a constant of the enums.
    if name == "Self" || name == "ALL" {
        name + "_"
    } else {
        name
    }
}

/// Makes a `snake_case` name, which may be a keyword until [`escape`] is applied.
pub fn snake(text: &str) -> String {
    identifier(&words::split(text).join("_"), false, 'n')
}

/// Makes a `snake_case` name that is a keyword usable.
pub fn escape(name: &str) -> String {
    match name {
        "self" | "super" | "crate" => format!("{name}_"),
        _ if KEYWORDS.contains(&name) => format!("r#{name}"),
        _ => name.to_owned(),
    }
}

/// Whether the word can be a Rust identifier as it stands, keywords aside.
pub(crate) fn is_identifier(word: &str) -> bool {
    word.starts_with(|c| is_xid_start(c) || c == '_')
        && word.chars().all(unicode_ident::is_xid_continue)
        && word != "_"
}

/// The last segment of a Rust path, such as `Serialize` in `serde::Serialize`.
pub fn last_segment(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path).trim()
}

/// A Rust name without its `r#`.
pub fn bare(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}

/// The name of a method, field or variable.
pub fn member(text: &str) -> String {
    escape(&snake(bare(text)))
}

/// Returns a key that is equal for labels that differ only in case, spacing, `_` or a trailing
/// `()`.
pub fn event_key(label: &str) -> String {
    let key: String = words::normalised(label)
        .chars()
        .filter(|&c| !c.is_whitespace() && c != '_')
        .flat_map(char::to_lowercase)
        .collect();
    match key.strip_suffix("()").unwrap_or(&key) {
        "" => label.to_owned(),
        key => key.to_owned(),
    }
}

/// Makes `name` an identifier. It is put in NFC again, since rustc compares names in that form
/// and a change of case can undo it.
fn identifier(name: &str, needs_prefix: bool, prefix: char) -> String {
    let prefix = (needs_prefix || !name.starts_with(is_xid_start)).then_some(prefix);
    let letters = prefix.into_iter().chain(name.chars());
    if name.is_ascii() {
        letters.collect()
    } else {
        letters.nfc().collect()
    }
}
