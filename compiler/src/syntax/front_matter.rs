//! Reads the YAML between `---` lines. Only the title matters, so only the outermost keys are read,
//! and a YAML crate stays out of every build script.

use super::mapped::Mapped;
use super::{Range, is_space, lines, scalar, setting, trim};
use crate::diagnostic::{Diagnostic, Edit, has_room, picture};
use crate::span::Text;
use std::collections::HashMap;

/// Removes the front matter and returns its title.
pub(super) fn take(mapped: &mut Mapped, diagnostics: &mut Vec<Diagnostic>) -> Option<Text> {
    let (body, end) = find(&mapped.text)?;
    let title = read(mapped, body, diagnostics);
    mapped.edit(|_, replace| replace(0..end, ""));
    title
}

/// The front matter's body, and the end of its closing line.
pub(super) fn find(text: &str) -> Option<(Range, usize)> {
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
    let (mut title, mut outermost, mut keys) = (None, None, HashMap::new());
    for (at, line) in lines(&mapped.text[body.clone()]) {
        let content = trim(&mapped.text, body.start + at..body.start + at + line.len());
        let entry = &mapped.text[content.clone()];
        if entry.is_empty() || entry.starts_with('#') || !has_room(diagnostics) {
            continue;
        }
        let indent = content.start - body.start - at;
        let is_outermost = indent == *outermost.get_or_insert(indent);
        let pair = entry.split_once(": ").or_else(|| entry.split_once(":\t"));
        let Some(key) = pair.map(|pair| pair.0).or(entry.strip_suffix(':')) else {
            continue;
        };
        let place = mapped.span(content.start..content.start + key.len());
        if key == "mmd2rs" {
            diagnostics.push(setting::ignored(place, "in the front matter"));
        }
        if !is_outermost || entry.starts_with(['-', '{', '[']) {
            continue;
        }
        if let Some(first) = keys.insert(key, place) {
            let message = "the front matter has this key twice";
            let error = picture::SYNTAX.at(place, message).also(first, "first here");
            diagnostics.push(error.help("keep one of them"));
        }
        if key.trim_end().trim_matches(['"', '\'']) == "title" && title.is_none() {
            let end = value_end(&mapped.text[..body.end], content.end, indent);
            let value = mapped.verbatim(content.start + key.len() + 1..end);
            title = Some(read_title(value, diagnostics));
        }
    }
    title.filter(|title| !title.value.is_empty())
}

/// Returns where a value ends. Its first line ends at `end`, and it goes on over the lines that are
/// indented more than its key.
fn value_end(text: &str, end: usize, indent: usize) -> usize {
    let is_inside = |line: &str| {
        let content = line.trim_start_matches(is_space);
        content.is_empty() || line.len() - content.len() > indent
    };
    let inside = lines(&text[end..])
        .skip(1)
        .take_while(|(_, line)| is_inside(line));
    inside
        .last()
        .map_or(end, |(at, line)| end + at + line.len())
}

fn read_title(mut text: Text, diagnostics: &mut Vec<Diagnostic>) -> Text {
    let plain = scalar::plain(&text.value);
    let quotes = vec![Edit::new(
        text.span,
        format!("'{}'", plain.replace('\'', "''")),
    )];
    if scalar::needs_quotes(&text.value) {
        let error = picture::SYNTAX.at(text.span, "a title with a colon needs quotes in YAML");
        diagnostics.push(error.fix("quote it", quotes));
    } else if scalar::string(&text.value).is_none() {
        let message = "this title is no valid YAML string, so Mermaid may fail to draw the diagram";
        let warning = picture::RENDER_FAILURE.at(text.span, message);
        diagnostics.push(
            warning
                .label("it is taken as written")
                .suggest("put it in single quotes", quotes),
        );
    }
    text.value = scalar::string(&text.value).unwrap_or(plain);
    text
}
