//! What Mermaid does to the text before it parses it, in Mermaid's order.

use super::mapped::Mapped;
use super::token::{consumed, spaces, word};
use super::{Range, entity, front_matter, is_space, is_word, lines, setting};
use crate::diagnostic::{Diagnostic, Edit, has_room, picture};
use crate::source::Excerpt;
use crate::span::{Span, Text};
use nom::Parser;
use nom::bytes::complete::tag;
use nom::combinator::opt;

/// A diagram without its front matter, directives and comment lines.
pub(crate) struct Prepared<'f> {
    mapped: Mapped<'f>,
    /// The text with the punctuation that the parser must not see blanked out, offset for offset.
    pub masked: String,
    pub title: Option<Text>,
    pub settings: Vec<Text>,
}

impl Prepared<'_> {
    pub fn file(&self) -> &str {
        self.mapped.file
    }

    /// Where the diagram starts, comments and front matter included.
    pub fn start(&self) -> Span {
        Span::new(self.mapped.extent.start, self.mapped.extent.start)
    }

    /// The text as written.
    pub fn raw(&self, range: Range) -> &str {
        &self.mapped.text[range]
    }

    pub fn span(&self, range: Range) -> Span {
        self.mapped.span(range)
    }

    pub fn line(&self, span: Span) -> u32 {
        self.mapped.line(span)
    }

    pub fn edit(&self, range: Range, text: impl Into<String>) -> Edit {
        Edit::new(self.span(range), text)
    }

    pub fn decoded(&self, range: Range) -> String {
        entity::decode(self.raw(range))
    }

    pub fn text(&self, range: Range) -> Text {
        self.mapped.decoded(range)
    }
}

pub(crate) fn prepare<'f>(
    file: &'f str,
    excerpt: &Excerpt,
    diagnostics: &mut Vec<Diagnostic>,
) -> Prepared<'f> {
    let mut mapped = Mapped::new(file, excerpt);
    mapped.edit(|text, replace| {
        for (at, found) in text.match_indices(['\r', '\u{a0}', '\u{202f}']) {
            let plain = match found {
                "\r" if text[at + 1..].starts_with('\n') => "",
                "\r" => "\n",
                _ => " ",
            };
            replace(at..at + found.len(), plain);
        }
    });
    let title = front_matter::take(&mut mapped, diagnostics);
    remove_directives(&mut mapped, diagnostics);
    let settings = take_comments(&mut mapped, diagnostics);
    for keyword in ["style", "classDef"] {
        if !mapped.text.contains(keyword) {
            continue;
        }
        mapped.edit(|text, replace| {
            for (at, line) in lines(text) {
                if let Some(semicolon) = after_colour(line, keyword) {
                    replace(at + semicolon..at + semicolon + 1, "");
                }
            }
        });
    }
    mapped.text.push('\n');
    Prepared {
        masked: mask(&mapped.text),
        mapped,
        title,
        settings,
    }
}

/// Removes each `%%{name: ...}%%`.
fn remove_directives(mapped: &mut Mapped, diagnostics: &mut Vec<Diagnostic>) {
    let text = &mapped.text;
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find("%%{").map(|at| from + at) {
        from = start + 3;
        let mut head = (spaces, word, spaces, opt(tag(":")), spaces);
        let Ok((body, (_, name, ..))) = head.parse(&text[from..]) else {
            continue;
        };
        from = text.len() - body.len();
        let opening = mapped.span(start..start + 3);
        if let Some(length) = consumed((word, spaces, opt(tag("}%%"))), body) {
            from += length;
        } else if let Some(length) = body.find("}%%") {
            from += length + 3;
        } else {
            from = text.len();
            let message =
                "this directive is never closed, so Mermaid ignores the rest of the diagram";
            let warning = picture::SWALLOWED_LINE.at(opening, message);
            diagnostics.push(warning.help("close it with `}%%`"));
        }
        if name == "mmd2rs" && has_room(diagnostics) {
            diagnostics.push(setting::ignored(opening, "in a directive"));
        }
        found.push(start..from);
    }
    mapped.edit(|_, replace| found.into_iter().for_each(|range| replace(range, "")));
}

/// Removes comment lines, with the blank lines above them, and returns those that are settings.
fn take_comments(mapped: &mut Mapped, diagnostics: &mut Vec<Diagnostic>) -> Vec<Text> {
    let (mut settings, mut comments) = (Vec::new(), Vec::<Range>::new());
    if !mapped.text.contains("%%") && !mapped.text.contains("mmd2rs") {
        return settings;
    }
    let mut blank_from = 0;
    for (at, line) in lines(&mapped.text) {
        let content = line.trim_start_matches(is_space);
        if content.is_empty() {
            continue;
        }
        let end = at + line.len();
        let next = (end + 1).min(mapped.text.len());
        let start = end - content.len();
        let is_comment =
            content.len() > 2 && content.starts_with("%%") && !content.starts_with("%%{");
        if let Some(mark) = setting::mark(content) {
            settings.push(mapped.verbatim(start + mark..end));
        } else if has_room(diagnostics) {
            diagnostics.extend(ignored_setting(mapped, start..end, is_comment));
        }
        if is_comment {
            match comments.last_mut() {
                Some(last) if last.end == blank_from => last.end = next,
                _ => comments.push(blank_from..next),
            }
        }
        blank_from = next;
    }
    mapped.edit(|_, replace| comments.into_iter().for_each(|range| replace(range, "")));
    settings
}

/// The warning for a line that is no setting, but seems to hold one.
fn ignored_setting(mapped: &Mapped, line: Range, is_comment: bool) -> Option<Diagnostic> {
    let text = &mapped.text[line.clone()];
    let rewrite = |range: Range, before: &str| {
        vec![Edit::new(
            mapped.span(range),
            format!("{before}{} ", setting::MARK),
        )]
    };
    if let Some(mark) = setting::near_mark(text) {
        let place = format!("that does not start with `{}`", setting::MARK);
        let warning = setting::ignored(mapped.span(line.clone()), &place);
        return Some(warning.suggest(
            "correct its start",
            rewrite(line.start..line.start + mark, ""),
        ));
    }
    let mut comments = text.match_indices("%%").filter(|_| !is_comment);
    let (at, mark) = comments.find_map(|(at, _)| Some((at, setting::near_mark(&text[at..])?)))?;
    let replaced = line.start + text[..at].trim_end().len()..line.start + at + mark;
    let warning = setting::ignored(
        mapped.span(line.start + at..line.end),
        "at the end of another line",
    );
    Some(warning.suggest("give it its own line", rewrite(replaced, "\n")))
}

/// Finds the `;` that Mermaid drops from a line like `style A fill:#f00;`, so that the colour is
/// not read as an entity.
fn after_colour(line: &str, keyword: &str) -> Option<usize> {
    let semicolon = line.rfind(';')?;
    let start = line[..semicolon].find(keyword)?;
    let is_colour = |word: &str| {
        word.split_once(':')
            .is_some_and(|(_, value)| value.contains('#'))
    };
    let mut words = line[start..semicolon].split(is_space);
    words.any(is_colour).then_some(semicolon)
}

/// Hides the `#` and `;` of entities, and the quotes of attributes in HTML tags.
fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for (at, _) in text.match_indices('#') {
        if let Some(name) = entity::name(&text[at + 1..]) {
            bytes[at] = b'&';
            bytes[at + 1 + name.len()] = b'&';
        }
    }
    let mut from = 0;
    while let Some(open) = text[from..].find('<') {
        from += open + 1;
        if !text[from..].starts_with(is_word) {
            continue;
        }
        let Some(end) = text[from..].find('>').map(|at| from + at) else {
            break;
        };
        while let Some(first) = text[from..end].find("=\"").map(|at| from + at + 1) {
            let Some(second) = text[first + 1..end].find('"').map(|at| first + 1 + at) else {
                break;
            };
            (bytes[first], bytes[second]) = (b'\'', b'\'');
            from = second + 1;
        }
        from = end;
    }
    String::from_utf8(bytes).expect("only ASCII was replaced, and by ASCII")
}
