//! Finds Mermaid blocks that CommonMark does not know: those of Markdown's dialects, of
//! reStructuredText and of AsciiDoc. Each kind can be recognised line by line, with no parser for
//! its format.

use super::headings::{Headings, Section};
use super::markdown::{fence_mark, is_mermaid};
use super::{Excerpt, Fence, Source};
use crate::span::Span;

/// A line of the file, without its line break.
#[derive(Clone, Copy)]
struct Line<'s> {
    /// The number of spaces and tabs before the text.
    indent: usize,
    text: &'s str,
}

fn lines(source: &Source) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for line in source.text().lines() {
        let text = line.trim_start_matches([' ', '\t']);
        lines.push(Line {
            indent: line.len() - text.len(),
            text: text.trim_end(),
        });
    }
    lines
}

/// The index of the first line from `start` on that `is_end` accepts, or else the number of lines.
fn find(lines: &[Line<'_>], start: usize, is_end: &dyn Fn(Line<'_>) -> bool) -> usize {
    let mut at = start.min(lines.len());
    while at < lines.len() && !is_end(lines[at]) {
        at += 1;
    }
    at
}

/// The block that opens at the line `opening` and ends before `end`. Its body loses the directive's
/// options, such as `:caption: Door`, and the indentation of its first line.
fn block(
    source: &Source,
    lines: &[Line<'_>],
    opening: usize,
    end: usize,
    section: Section,
) -> Option<Fence> {
    let is_option = |line: Line<'_>| line.text.starts_with(':') && line.text[1..].contains(':');
    let mut first = opening + 1;
    while first < end && (lines[first].text.is_empty() || is_option(lines[first])) {
        let line = lines[first];
        // The value of an option may go on in lines that are indented further.
        let is_next = |next: Line<'_>| !is_option(line) || next.indent <= line.indent;
        first = find(lines, first + 1, &|next| {
            next.text.is_empty() || is_next(next)
        });
    }
    let margin = lines[..end].get(first)?.indent;
    let mut body = Excerpt {
        parts: Vec::new(),
        line: first as u32 + 1,
    };
    for (index, line) in (first..).zip(&lines[first..end]) {
        let start = source.line(index).start + line.indent.min(margin);
        body.push(start..source.line(index + 1).start);
    }
    let line = source.line(opening);
    Some(Fence {
        body,
        opening: Span::new(line.start + lines[opening].indent, line.end),
        is_mermaid: true,
        section,
    })
}

/// Whether a fence is a MyST directive with Markdown in it, such as `{note}`.
fn holds_markdown(info: &str) -> bool {
    let verbatim = ["{code", "{source", "{literal", "{raw", "{eval", "{.", "{="];
    info.starts_with('{') && !verbatim.iter().any(|start| info.starts_with(start))
}

/// Finds the blocks in MkDocs admonitions and tabs, in MyST directives, and between `:::` lines.
/// The result may include blocks that CommonMark finds too. `sections` has the offset at which each
/// section starts.
pub(super) fn in_markdown(source: &Source, sections: &[(usize, Section)]) -> Vec<Fence> {
    let lines = lines(source);
    let mut found = Vec::new();
    // These are the indentations of the open admonitions, and the marks of the open directives.
    let mut admonitions: Vec<usize> = Vec::new();
    let mut directives: Vec<&str> = Vec::new();
    let mut next = 0;
    while let Some(&Line { indent, text }) = lines.get(next) {
        let at = next;
        next += 1;
        while !text.is_empty() && admonitions.last().is_some_and(|&outer| indent <= outer) {
            admonitions.pop();
        }
        let colons = &text[..text.len() - text.trim_start_matches(':').len()];
        let Some(mark) = fence_mark(text).or((colons.len() >= 3).then_some(colons)) else {
            let openers = ["!!! ", "??? ", "???+ ", "=== ", "===+ ", "===! "];
            if openers.iter().any(|opener| text.starts_with(opener)) {
                admonitions.push(indent);
            } else if text.starts_with("<!--") {
                next = find(&lines, at, &|line| line.text.contains("-->")) + 1;
            }
            continue;
        };
        let info = text[mark.len()..].trim_start();
        if info.is_empty() && directives.last().is_some_and(|it| mark.starts_with(it)) {
            directives.pop();
            continue;
        }
        let is_wanted = is_mermaid(info);
        if !is_wanted && (holds_markdown(info) || mark == colons) {
            directives.extend((!info.is_empty()).then_some(mark));
            continue;
        }
        let closes = |line: Line<'_>| {
            line.text.starts_with(mark) && line.text.bytes().all(|it| it == mark.as_bytes()[0])
        };
        let end = find(&lines, next, &closes);
        next = end + 1;
        // Anywhere else, four spaces make a fence an example of one.
        let is_code = indent >= 4 && admonitions.is_empty() && !info.starts_with('{');
        if is_wanted && !is_code {
            let above = sections.partition_point(|(start, _)| *start <= source.line(at).start);
            let section = sections[..above].last().map(|(_, section)| section.clone());
            found.extend(block(source, &lines, at, end, section.unwrap_or_default()));
        }
    }
    found
}

/// The one punctuation mark that `text` repeats, if it does so at least `count` times.
fn rule(text: &str, count: usize) -> Option<u8> {
    let sign = text.bytes().next().filter(u8::is_ascii_punctuation)?;
    (text.len() >= count && text.bytes().all(|it| it == sign)).then_some(sign)
}

/// Finds the `.. mermaid::` directives, and the code blocks whose language is Mermaid.
pub(super) fn in_restructured_text(source: &Source) -> Vec<Fence> {
    let lines = lines(source);
    let mut found = Vec::new();
    let mut headings = Headings::default();
    // A heading's level is the rank of its underline, in order of first use.
    let mut underlines = Vec::new();
    let mut next = 0;
    while let Some(&Line { indent, text }) = lines.get(next) {
        let at = next;
        next += 1;
        let is_outside = |line: Line<'_>| !line.text.is_empty() && line.indent <= indent;
        let directive = text.strip_prefix(".. ").and_then(|it| it.split_once("::"));
        let (name, argument) = directive.map_or(("", ""), |it| (it.0.trim(), it.1.trim()));
        let is_code = matches!(name, "code" | "code-block" | "sourcecode");
        let is_comment = text.starts_with(".. ") || text == "..";
        let underline = lines.get(next).and_then(|below| rule(below.text, 3));
        if name == "mermaid" || is_code && is_mermaid(argument) {
            next = find(&lines, next, &is_outside);
            found.extend(block(source, &lines, at, next, headings.section()));
        } else if is_code || directive.is_none() && (is_comment || text.ends_with("::")) {
            next = find(&lines, next, &is_outside);
        } else if let Some(sign) = underline.filter(|_| !text.is_empty()) {
            if !underlines.contains(&sign) {
                underlines.push(sign);
            }
            let level = underlines.iter().take_while(|&&it| it != sign).count();
            headings.add(level, text.to_owned(), Vec::new());
            next += 1;
        }
    }
    found
}

/// Finds the blocks and paragraphs below `[mermaid]` or `[source,mermaid]`.
pub(super) fn in_asciidoc(source: &Source) -> Vec<Fence> {
    let lines = lines(source);
    let mut found = Vec::new();
    let mut headings = Headings::default();
    let mut is_marked = false;
    let mut next = 0;
    while let Some(&Line { text, .. }) = lines.get(next) {
        let at = next;
        next += 1;
        let is_delimiter = matches!(rule(text, 4), Some(b'-' | b'.' | b'/' | b'+'));
        if is_delimiter || is_marked && text == "--" {
            let end = find(&lines, next, &|line| line.text == text);
            if std::mem::take(&mut is_marked) {
                found.extend(block(source, &lines, at, end, headings.section()));
            }
            next = end + 1;
        } else if text.starts_with('[') && text.ends_with(']') {
            let mut words = text.split(['[', ']', ',', '#', '.', '%', '"', ' ']);
            is_marked |= words.find(|it| !matches!(*it, "" | "source")) == Some("mermaid");
        } else if text.is_empty() || text.starts_with('.') || text.starts_with("//") {
            // A title or a comment may stand between the attributes and their block.
        } else if std::mem::take(&mut is_marked) {
            next = find(&lines, at, &|line| line.text.is_empty());
            found.extend(block(source, &lines, at - 1, next, headings.section()));
        } else if let Some((signs, title)) = text.split_once(' ') {
            if rule(signs, 1) == Some(b'=') {
                headings.add(signs.len(), title.to_owned(), Vec::new());
            }
        }
    }
    found
}
