//! The few lines that one diagnostic shows: printable, and cut down where they are very long.

use super::{Position, Source};
use crate::diagnostic::printable;
use crate::span::Span;
use codespan_reporting::files::{Error, Files, Location};
use std::collections::BTreeMap;
use std::ops::Range;

/// The bytes of a line that are shown, and how many of them come before the place.
const WIDTH: usize = 240;
const LEAD: usize = 60;
/// The most lines that are marked for one place. A taller place has only its first line marked.
const HEIGHT: usize = 4;

struct Line {
    /// The part of the file that is shown.
    shown: Span,
    /// Where that part starts in the snippet.
    origin: usize,
    /// The whole line in the snippet.
    range: Range<usize>,
}

pub(super) struct Snippet {
    name: String,
    position: Position,
    text: String,
    /// The lines that are shown, by their index in the file.
    lines: BTreeMap<usize, Line>,
}

impl Snippet {
    /// Cuts the lines of `spans` out of the file, and returns the range of each span in the
    /// snippet. The first span is the primary place.
    pub fn new(source: &Source, spans: &[Span]) -> (Self, Vec<Range<usize>>) {
        let mut snippet = Self {
            name: printable(source.name()),
            position: source.position(spans[0].start),
            text: String::new(),
            lines: BTreeMap::new(),
        };
        let mut next_lines = Vec::new();
        let ranges = spans.iter().map(|span| {
            let first = source.line_index(span.start);
            let last = source.line_index(span.end.saturating_sub(1).max(span.start));
            let last = if last - first < HEIGHT { last } else { first };
            (first..=last).for_each(|index| snippet.add(source, index, span.start));
            next_lines.push(last + 1);
            let start = snippet.offset(source, first, span.start);
            start..snippet.offset(source, last, span.end.max(span.start))
        });
        let ranges = ranges.collect();
        // A gap of one line between two places is filled in.
        for index in next_lines {
            snippet.add(source, index, 0);
        }
        (snippet, ranges)
    }

    fn add(&mut self, source: &Source, index: usize, place: usize) {
        if self.lines.contains_key(&index) {
            return;
        }
        let whole = source.line(index);
        let mut shown = whole;
        if whole.range().len() > WIDTH {
            shown.start = source.floor(place.saturating_sub(LEAD).clamp(whole.start, whole.end));
            shown.end = source.floor((shown.start + WIDTH).min(whole.end));
        }
        let start = self.text.len();
        self.text.extend((shown.start > whole.start).then_some('…'));
        let origin = self.text.len();
        self.text
            .push_str(&printable(&source.text()[shown.range()]));
        self.text.extend((shown.end < whole.end).then_some('…'));
        self.text.push('\n');
        let range = start..self.text.len();
        let line = Line {
            shown,
            origin,
            range,
        };
        self.lines.insert(index, line);
    }

    fn offset(&self, source: &Source, index: usize, at: usize) -> usize {
        let Line { shown, origin, .. } = self.lines[&index];
        let at = source.floor(at.clamp(shown.start, shown.end));
        origin + printable(&source.text()[shown.start..at]).len()
    }
}

/// The snippet of each file that a diagnostic points into.
pub(super) struct Snippets(pub Vec<Snippet>);

impl<'a> Files<'a> for Snippets {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.0[file].name)
    }

    fn source(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.0[file].text)
    }

    fn line_index(&'a self, file: usize, at: usize) -> Result<usize, Error> {
        let mut lines = self.0[file].lines.iter();
        let found = lines.find(|(_, line)| line.range.contains(&at));
        found.map(|(&index, _)| index).ok_or(Error::FileMissing)
    }

    fn line_range(&'a self, file: usize, index: usize) -> Result<Range<usize>, Error> {
        Ok((self.0[file].lines.get(&index)).map_or(0..0, |line| line.range.clone()))
    }

    /// Returns the file's first place whatever is asked for, since only a diagnostic's heading
    /// calls this.
    fn location(&'a self, file: usize, _: usize) -> Result<Location, Error> {
        Ok(Location {
            line_number: self.0[file].position.line,
            column_number: self.0[file].position.column,
        })
    }
}
