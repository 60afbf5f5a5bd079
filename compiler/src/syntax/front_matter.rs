//! The YAML between `---` lines. Only the title matters, so only the outermost keys are read,
//! and a YAML crate stays out of every build script.

use super::mapped::Mapped;
use super::prepare::ignored_setting;
use super::{Range, is_space, lines, trim};
use crate::diagnostic::{Diagnostic, Edit, has_room, picture};
use crate::span::Text;
use std::collections::BTreeMap;

/// Removes the front matter and returns its title.
pub(super) fn take(mapped: &mut Mapped, diagnostics: &mut Vec<Diagnostic>) -> Option<Text> {
    let (body, end) = find(&mapped.text)?;
    let title = read(mapped, body, diagnostics);
    mapped.edit(|_, replace| replace(0..end, ""));
    title
}

/// The body, and the end of the closing line.
fn find(text: &str) -> Option<(Range, usize)> {
    let mut filled = lines(text).filter(|(_, line)| !line.trim_matches(is_space).is_empty());
    let (at, opening) = filled.next()?;
    if opening.trim_matches(is_space) != "---" {
        return None;
    }
    let start = at + opening.len() + 1;
    let (at, closing) = filled.find(|(_, line)| line.trim_end() == opening.trim_end())?;
    (start < at).then_some((start..at, at + closing.len()))
}

fn read(mapped: &Mapped, body: Range, diagnostics: &mut Vec<Diagnostic>) -> Option<Text> {
    let (mut title, mut outermost, mut keys) = (None, None, BTreeMap::new());
    for (at, line) in lines(&mapped.text[body.clone()]) {
        let content = trim(&mapped.text, body.start + at..body.start + at + line.len());
        let entry = &mapped.text[content.clone()];
        if entry.is_empty() || entry.starts_with('#') || !has_room(diagnostics) {
            continue;
        }
        let indent = content.start - body.start - at;
        let is_outermost = indent == *outermost.get_or_insert(indent);
        let pair = entry.split_once(": ");
        let Some(key) = pair.map(|pair| pair.0).or(entry.strip_suffix(':')) else {
            continue;
        };
        let place = mapped.span(content.start..content.start + key.len());
        if key == "mmd2rs" {
            diagnostics.push(ignored_setting(place, "in the front matter"));
        }
        if !is_outermost || entry.starts_with(['-', '{', '[']) {
            continue;
        }
        if let Some(first) = keys.insert(key, place) {
            let message = "the front matter has this key twice";
            let error = picture::SYNTAX.at(place, message).also(first, "first here");
            diagnostics.push(error.help("keep one of them"));
        }
        if key == "title" {
            let value = mapped.verbatim(content.start + key.len() + 1..content.end);
            title = scalar(value, diagnostics);
        }
    }
    title
}

fn scalar(mut text: Text, diagnostics: &mut Vec<Diagnostic>) -> Option<Text> {
    let value = text.value.as_str();
    text.value = match value.chars().next()? {
        '|' | '>' => return None,
        quote @ ('"' | '\'') => {
            let inner = value[1..].rsplit_once(quote)?.0;
            inner.replace(if quote == '"' { "\\\"" } else { "''" }, &value[..1])
        }
        _ => {
            let plain = value.split(" #").next()?.trim_end();
            if plain.contains(": ") || plain.ends_with(':') {
                let quoted = format!("'{}'", value.replace('\'', "''"));
                diagnostics.push(
                    picture::SYNTAX
                        .at(text.span, "a title with a colon needs quotes in YAML")
                        .fix("quote it", vec![Edit::new(text.span, quoted)]),
                );
            }
            plain.to_owned()
        }
    };
    Some(text).filter(|text| !text.value.is_empty())
}
