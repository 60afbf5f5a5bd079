//! Spelling ids and text so that Mermaid takes none of it for syntax.

use mmd2rs_compiler::internals::diagnostic::printable;
use std::fmt::Write;

/// Keywords, and names on which Mermaid's renderer fails.
const RESERVED: &str = "accdescr acctitle as class classdef click constructor default \
    hasownproperty href isprototypeof note propertyisenumerable root scale state statediagram \
    style tolocalestring tostring valueof";

/// The tags that are left to do their work.
const TAGS: [&str; 7] = ["<br>", "<br/>", "<br />", "<b>", "</b>", "<i>", "</i>"];

/// Whether the id can stand anywhere, a `class` line included.
pub fn is_safe_id(id: &str) -> bool {
    let id = id.to_ascii_lowercase();
    id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.split(' ').any(|word| word == id)
        && !["_start", "_end", "direction"]
            .iter()
            .any(|it| id.ends_with(it))
}

/// Escapes a label, a description or a line of a note.
pub fn text(value: &str) -> String {
    let value = printable(&value.trim().replace('\n', "<br>"));
    let mut escaped = String::new();
    for (at, c) in value.char_indices() {
        let starts = |word: &str| {
            let here = value[at..].get(..word.len());
            here.is_some_and(|here| here.eq_ignore_ascii_case(word))
        };
        let next = value[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_syntax = match c {
            ':' | ';' | '#' | '"' | '{' | '`' => true,
            '%' | '[' => next == c,
            '&' => next.is_alphanumeric(),
            '<' => !" =".contains(next) && !TAGS.into_iter().any(starts),
            '\u{2028}' | '\u{2029}' => true,
            _ => starts("direction") || starts("end note"),
        };
        if is_syntax {
            _ = write!(escaped, "#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
