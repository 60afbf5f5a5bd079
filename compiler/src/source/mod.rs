//! A file as text: its encoding, its lines, the blocks that hold diagrams, and diagnostics drawn on it.

mod blocks;
mod decode;
mod doc_comments;
mod edit;
mod excerpt;
mod format;
mod headings;
mod markdown;
mod render;
mod snippet;
mod used;

pub use decode::Decoder;
pub(crate) use doc_comments::is_generated;
pub(crate) use excerpt::Excerpt;
pub use format::MARKDOWN_EXTENSIONS;
pub(crate) use format::{Format, split_name};
pub(crate) use headings::Section;
pub(crate) use markdown::Fence;
pub use render::render;
pub use used::Use;

use crate::diagnostic::Diagnostic;
use crate::span::Span;
use decode::{Decoded, Encoding};

/// A place in a file, as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
}

/// The decoded text to which every [`Span`] refers.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    pub(crate) format: Format,
    /// The text, without its byte order mark. A `\r` that ends a line by itself has become `\n`.
    text: String,
    /// The text as it was written, if it had any such lone `\r`.
    with_returns: Option<String>,
    encoding: Encoding,
    /// Whether the file starts with a byte order mark.
    is_marked: bool,
    line_starts: Vec<u32>,
    /// The diagrams that `machine` lines have brought in, whose offsets follow those of the text.
    uses: Vec<Use>,
}

impl Source {
    /// Decodes a file. After an error, the text serves only to show where that error is.
    pub fn decode(name: &str, bytes: &[u8]) -> (Self, Option<Diagnostic>) {
        let Decoded {
            text: written,
            encoding,
            is_marked,
            error,
        } = decode::decode(bytes);
        let is_alone = |(at, _): (usize, &str)| !written[at + 1..].starts_with('\n');
        let (text, with_returns) = if written.match_indices('\r').any(is_alone) {
            let lines: Vec<_> =
                (written.split("\r\n").map(|run| run.replace('\r', "\n"))).collect();
            (lines.join("\r\n"), Some(written))
        } else {
            (written, None)
        };
        let breaks = text.bytes().zip(1..).filter(|&(byte, _)| byte == b'\n');
        let source = Self {
            name: name.to_owned(),
            format: Format::of(name),
            line_starts: [0].into_iter().chain(breaks.map(|(_, at)| at)).collect(),
            text,
            with_returns,
            encoding,
            is_marked,
            uses: Vec::new(),
        };
        (source, error)
    }

    /// The file's name as the caller gave it. Print it through [`crate::diagnostic::printable`].
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where an offset is in the file that holds it, which [`Self::file_at`] gives.
    pub fn position(&self, offset: usize) -> Position {
        let (file, span) = self.locate(Span::new(offset, offset));
        file.own_position(span.start)
    }

    fn own_position(&self, offset: usize) -> Position {
        let offset = self.floor(offset);
        let index = self.line_index(offset);
        let before = &self.text[self.line_starts[index] as usize..offset];
        Position {
            line: index + 1,
            column: before.chars().count() + 1,
        }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_index(&self, offset: usize) -> usize {
        let after = (self.line_starts).partition_point(|&start| start as usize <= offset);
        after - 1
    }

    /// The span of a line, without its line break. It is empty past the last line.
    pub fn line(&self, index: usize) -> Span {
        let start_of = |index: usize| match self.line_starts.get(index) {
            Some(&start) => start as usize,
            None => self.text.len(),
        };
        let start = start_of(index);
        let line = self.text[start..start_of(index + 1)].trim_end_matches(['\n', '\r']);
        Span::new(start, start + line.len())
    }

    /// The start of the character at `offset`.
    pub(crate) fn floor(&self, offset: usize) -> usize {
        (0..=offset.min(self.text.len()))
            .rfind(|&at| self.text.is_char_boundary(at))
            .unwrap_or(0)
    }
}
