//! The HTML and the line breaks in a label, which are no part of its words.

use std::borrow::Cow;
use std::ops::Range;

/// Tags that someone who writes them means as HTML.
pub(crate) const FORMATTING_TAGS: &str = "a b big br center code del div em font h1 h2 h3 h4 h5 h6 hr \
    i img kbd li mark ol p pre s small span strike strong sub sup table td th tr tt u ul";

/// The name and length of the HTML tag with which `text` starts.
fn tag(text: &str) -> Option<(&str, usize)> {
    let inside = text.strip_prefix('<')?;
    let inside = inside.strip_prefix('/').unwrap_or(inside);
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let end = rest.find(['<', '>'])?;
    let attributes = rest[..end].trim_end_matches(['/', ' ']);
    let is_tag = attributes.is_empty()
        || (attributes.starts_with(' ') && attributes.contains("=\"") || attributes.contains("='"));
    (is_tag && rest[end..].starts_with('>')).then(|| {
        (
            &inside[..inside.len() - rest.len()],
            text.len() - rest.len() + end + 1,
        )
    })
}

fn markup(text: &str, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut covered = 0;
    text.match_indices(['<', '\\']).filter_map(move |(at, _)| {
        let length = match tag(&text[at..]) {
            _ if at < covered => return None,
            Some((name, length)) if is_wanted(&name.to_ascii_lowercase()) => length,
            _ if text[at..].starts_with("\\n") => 2,
            _ => return None,
        };
        covered = at + length;
        Some(at..covered)
    })
}

/// Finds each `<br>` and each written `\n`.
pub(crate) fn line_breaks(text: &str) -> impl Iterator<Item = Range<usize>> {
    markup(text, |tag| tag == "br")
}

/// Replaces line breaks and formatting tags with as many spaces, so that offsets stay valid.
pub(crate) fn without_markup(text: &str) -> Cow<'_, str> {
    let mut clean = Cow::Borrowed(text);
    for part in markup(text, |tag| FORMATTING_TAGS.split(' ').any(|it| it == tag)) {
        let spaces = " ".repeat(part.len());
        clean.to_mut().replace_range(part, &spaces);
    }
    clean
}
