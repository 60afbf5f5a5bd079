//! Draws a diagnostic. Whatever comes from the user passes through [`printable`].

use super::Source;
use super::snippet::{Snippet, Snippets};
use crate::diagnostic::{Diagnostic, Edit, Fix, Severity, printable};
use crate::order::Order;
use crate::span::Span;
use codespan_reporting::diagnostic as drawn;
use codespan_reporting::term::{self, termcolor};
use std::ptr;

/// The most related places, or corrected lines, that one diagnostic shows.
const SHOWN: usize = 8;
/// The most characters that one line shows, since a message may quote a label of 4 KiB.
const LINE: usize = 400;

fn line(text: &str) -> String {
    match text.char_indices().nth(LINE) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

pub fn render(source: &Source, diagnostic: &Diagnostic, color: bool) -> String {
    let related = &diagnostic.related[..diagnostic.related.len().min(SHOWN)];
    let places: Vec<_> = [&diagnostic.primary].into_iter().chain(related).collect();
    let mut files: Vec<&Source> = Vec::new();
    let (mut snippets, mut labels) = (Vec::new(), Vec::new());
    for file in places.iter().map(|place| source.file_at(place.span)) {
        if files.iter().any(|&known| ptr::eq(known, file)) {
            continue;
        }
        let mut own = places.clone();
        own.retain(|place| ptr::eq(source.file_at(place.span), file));
        let spans: Vec<_> = own.iter().map(|it| source.locate(it.span).1).collect();
        let (snippet, ranges) = Snippet::new(file, &spans);
        for (place, range) in own.into_iter().zip(ranges) {
            let label = match labels.is_empty() {
                true => drawn::Label::primary(files.len(), range),
                false => drawn::Label::secondary(files.len(), range),
            };
            labels.push(label.with_message(line(&place.label)));
        }
        files.push(file);
        snippets.push(snippet);
    }
    let snippets = Snippets(snippets);
    let help = diagnostic.help.iter();
    let mut notes: Vec<_> = help.map(|help| format!("help: {}", line(help))).collect();
    notes.extend(diagnostic.fix.iter().map(|fix| corrected(source, fix)));
    let severity = match diagnostic.severity() {
        Severity::Warning => drawn::Severity::Warning,
        Severity::Error => drawn::Severity::Error,
    };
    let drawn = drawn::Diagnostic::new(severity)
        .with_code(diagnostic.code())
        .with_message(line(&diagnostic.message))
        .with_labels(labels)
        .with_notes(notes);
    let mut buffer = match color {
        true => termcolor::Buffer::ansi(),
        false => termcolor::Buffer::no_color(),
    };
    term::emit_to_write_style(&mut buffer, &term::Config::default(), &snippets, &drawn)
        .expect("the snippet has every line, and the buffer is in memory");
    String::from_utf8_lossy(buffer.as_slice()).into_owned()
}

/// The title of a fix, and the lines that it changes as they would then be.
fn corrected(source: &Source, fix: &Fix) -> String {
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.order_by_key(|edit| edit.span);
    let first_line = |edit: &Edit| source.line_index(edit.span.start);
    let last_line = |edit: &Edit| source.line_index(edit.span.end);
    let mut lines = Vec::new();
    for group in (edits.chunk_by(|a, b| last_line(a) >= first_line(b))).take(SHOWN + 1) {
        let (first, last) = (group[0], group[group.len() - 1]);
        let start = source.line(first_line(first)).start;
        let within = Span::new(start, source.line(last_line(last)).end);
        let text = source.edited(within, group);
        let filled = (text.split(['\r', '\n']).map(str::trim)).filter(|text| !text.is_empty());
        lines.extend(filled.take(SHOWN + 1).map(line));
    }
    if lines.len() > SHOWN {
        lines.truncate(SHOWN);
        lines.push("…".to_owned());
    }
    let colon = if lines.is_empty() { "" } else { ":" };
    let title = format!("help: {}{colon}", line(&fix.title));
    lines
        .iter()
        .fold(title, |note, text| note + "\n    " + text)
}
