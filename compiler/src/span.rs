//! Positions in the user's file.

use std::ops::Range;

/// A byte range in the decoded text of the whole file, Markdown around the diagram included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A piece of diagram text and where it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// Trimmed, with entities such as `#58;` decoded. HTML tags and Markdown are kept as written.
    pub value: String,
    pub span: Span,
    /// The line on which it starts, from 1.
    pub line: u32,
    /// Pairs of an offset in `value` and the matching offset in the file. There is one wherever
    /// decoding has made the two drift apart.
    pub shifts: Box<[(u32, u32)]>,
}

impl Text {
    /// A text that is in no file, for trying how it would be read.
    pub(crate) fn unplaced(value: &str) -> Self {
        Self {
            value: value.to_owned(),
            span: Span::new(0, value.len()),
            ..Self::default()
        }
    }

    fn origin(&self, at: usize) -> usize {
        let widen = |&(from, origin): &(u32, u32)| (from as usize, origin as usize);
        let (before, after) = (self.shifts).split_at(self.shifts_up_to(at));
        let (from, origin) = before.last().map_or((0, self.span.start), widen);
        (origin + at - from).min(after.first().map_or(self.span.end, |next| widen(next).1))
    }

    fn shifts_up_to(&self, at: usize) -> usize {
        (self.shifts).partition_point(|&(from, _)| from as usize <= at)
    }

    /// Returns the place in the file where a part of the value was written.
    pub(crate) fn span_of(&self, part: Range<usize>) -> Span {
        Span::new(self.origin(part.start), self.origin(part.end))
    }

    /// Makes a trimmed `Text` of `slice`, which must be a part of this text's value.
    pub(crate) fn part(&self, slice: &str) -> Self {
        let slice = slice.trim();
        let start = slice.as_ptr() as usize - self.value.as_ptr() as usize;
        let end = start + slice.len();
        let shifts = self.shifts[self.shifts_up_to(start)..self.shifts_up_to(end)].iter();
        Self {
            value: slice.to_owned(),
            span: self.span_of(start..end),
            line: self.line,
            shifts: shifts
                .map(|&(from, origin)| (from - start as u32, origin))
                .collect(),
        }
    }
}
