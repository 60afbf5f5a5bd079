//! The part of a file that holds one diagram.

use crate::span::Span;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// The byte ranges of the text, in order. There is at least one. In a Markdown block quote, the
    /// `>` marks lie between them.
    pub parts: Vec<Range<usize>>,
    /// The line of the first part, from 1.
    pub line: u32,
}

impl Excerpt {
    pub fn whole(file: &str) -> Self {
        let parts = std::iter::once(0..file.len()).collect();
        Self { parts, line: 1 }
    }

    /// Adds the next part, which is joined to the last one if they touch.
    pub fn push(&mut self, part: Range<usize>) {
        match self.parts.last_mut() {
            Some(last) if last.end == part.start => last.end = part.end,
            _ => self.parts.push(part),
        }
    }

    pub fn span(&self) -> Span {
        let start = self.parts.first().map_or(0, |part| part.start);
        Span::new(start, self.parts.last().map_or(0, |part| part.end))
    }

    pub fn text(&self, file: &str) -> String {
        self.parts.iter().map(|part| &file[part.clone()]).collect()
    }
}
