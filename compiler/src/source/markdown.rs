//! The fenced code blocks of a Markdown text.

use super::Source;
use crate::diagnostic::{Diagnostic, picture};
use crate::limits;
use crate::span::Span;
use crate::syntax::Excerpt;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(super) struct Fence {
    pub body: Excerpt,
    /// Its first line.
    pub opening: Span,
    pub is_mermaid: bool,
    /// The nearest one above it.
    pub heading: Option<String>,
}

/// `mermaid`, also as other renderers spell it: `{mermaid}`, `{.mermaid}`, `mermaid title="x"`.
fn is_mermaid(info: &str) -> bool {
    let mut words = info.split(|c: char| c.is_whitespace() || "{}.,:".contains(c));
    let language = words.find(|word| !word.is_empty()).unwrap_or_default();
    language.eq_ignore_ascii_case("mermaid") || language.eq_ignore_ascii_case("mmd")
}

/// Past this, a heading is no use as a name.
const HEADING_BYTES: usize = 1 << 10;

fn check_size(text: &str) -> Result<(), Box<Diagnostic>> {
    const LIMIT: usize = limits::MARKDOWN_MARKS;
    let is_mark = |(_, byte): &(usize, u8)| byte.is_ascii_punctuation() || *byte == b'\n';
    let Some((at, _)) = text.bytes().enumerate().filter(is_mark).nth(LIMIT) else {
        return Ok(());
    };
    let message =
        format!("this Markdown has more punctuation and line breaks than the limit of {LIMIT}");
    let error = picture::LIMIT_EXCEEDED.at(Span::new(at, at + 1), message);
    Err(error.help("move the diagrams to files of their own").into())
}

/// Those that are not empty, in order.
pub(super) fn fences(source: &Source) -> Result<Vec<Fence>, Box<Diagnostic>> {
    let text = source.text();
    if !text.contains("```") && !text.contains("~~~") {
        return Ok(Vec::new());
    }
    check_size(text)?;
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_FOOTNOTES;
    let (mut fences, mut open) = (Vec::new(), None);
    let (mut heading, mut in_heading) = (String::new(), false);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) => (heading, in_heading) = (String::new(), true),
            (Event::End(TagEnd::Heading(_)), _) => in_heading = false,
            (Event::Text(text) | Event::Code(text), _) if in_heading => {
                heading.extend(Some(&*text).filter(|_| heading.len() + text.len() < HEADING_BYTES));
            }
            (Event::SoftBreak, _) if in_heading && heading.len() < HEADING_BYTES => {
                heading.push(' ')
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let index = source.line_index(range.start);
                open = Some(Fence {
                    body: Excerpt {
                        parts: Vec::new(),
                        line: index as u32 + 2,
                    },
                    opening: Span::new(range.start, source.line(index).end),
                    is_mermaid: is_mermaid(&info),
                    heading: Some(heading.trim().to_owned()).filter(|text| !text.is_empty()),
                });
            }
            (Event::Text(_), Some(fence)) if !range.is_empty() => {
                match fence.body.parts.last_mut() {
                    Some(last) if last.end == range.start => last.end = range.end,
                    _ => fence.body.parts.push(range),
                }
            }
            (Event::End(TagEnd::CodeBlock), _) => {
                fences.extend(open.take().filter(|fence| !fence.body.parts.is_empty()));
            }
            _ => {}
        }
    }
    Ok(fences)
}
