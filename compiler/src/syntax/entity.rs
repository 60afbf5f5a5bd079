//! Entities: Mermaid's `#58;` and `#lt;`, and HTML's `&lt;`.

use super::is_word;
use pulldown_cmark::{Event, Parser};

/// The name of the entity with which `text` starts, given what follows its `#` or `&`.
pub(super) fn name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(is_word);
    (rest.len() < text.len() && rest.starts_with(';')).then(|| &text[..text.len() - rest.len()])
}

pub(super) fn decode(mut text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    while !text.is_empty() {
        text = &text[decode_first(text, &mut decoded)..];
    }
    decoded
}

/// Appends the entity or the character with which `text` starts, and gives its length as written.
pub(super) fn decode_first(text: &str, decoded: &mut String) -> usize {
    let marked = text.strip_prefix("&#").or(text.strip_prefix(['#', '&']));
    match marked.and_then(|rest| Some((rest, name(rest)?))) {
        Some((rest, name)) => {
            push(name, decoded);
            text.len() - rest.len() + name.len() + 1
        }
        None => copy_first(text, decoded),
    }
}

/// Appends the character with which `text` starts, and gives its length. No entity is decoded.
pub(super) fn copy_first(text: &str, decoded: &mut String) -> usize {
    let first = text.chars().next();
    decoded.extend(first);
    first.map_or(0, char::len_utf8)
}

fn push(name: &str, decoded: &mut String) {
    if name.bytes().all(|b| b.is_ascii_digit()) {
        let known = name.parse().ok().and_then(char::from_u32);
        decoded.push(known.filter(|&c| c != '\0').unwrap_or('\u{fffd}'));
    } else if name.contains('_') {
        decoded.extend(["&", name, ";"]);
    } else {
        // The Markdown parser has HTML's table of names, and leaves unknown ones as they are.
        for event in Parser::new(&format!("&{name};")) {
            if let Event::Text(text) = event {
                decoded.push_str(&text);
            }
        }
    }
}
