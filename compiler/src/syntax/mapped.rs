//! Text that is edited step by step and still knows where each part came from.

use super::{Range, entity, trim};
use crate::source::Excerpt;
use crate::span::{Span, Text};

/// Where runs of text start after an edit, and where they started before it.
type Layer = Vec<(u32, u32)>;

pub(super) struct Mapped<'f> {
    pub text: String,
    pub file: &'f str,
    layers: Vec<Layer>,
    pub extent: Span,
    first_line: u32,
    line_breaks: Vec<u32>,
}

impl<'f> Mapped<'f> {
    pub fn new(file: &'f str, excerpt: &Excerpt) -> Self {
        let (mut text, mut layer) = (String::new(), Layer::new());
        for part in &excerpt.parts {
            layer.push((text.len() as u32, part.start as u32));
            text.push_str(&file[part.clone()]);
        }
        let extent = excerpt.span();
        let line_breaks = (extent.range())
            .filter(|&at| file.as_bytes()[at] == b'\n')
            .map(|at| at as u32)
            .collect();
        Self {
            text,
            file,
            layers: vec![layer],
            extent,
            first_line: excerpt.line,
            line_breaks,
        }
    }

    /// Applies the replacements that `find` reports, which must be in order and disjoint.
    pub fn edit(&mut self, find: impl FnOnce(&str, &mut dyn FnMut(Range, &str))) {
        let (mut text, mut layer, mut copied) = (String::new(), vec![(0, 0)], 0);
        find(&self.text, &mut |range, replacement| {
            text.push_str(&self.text[copied..range.start]);
            text.push_str(replacement);
            copied = range.end;
            layer.push((text.len() as u32, copied as u32));
        });
        if layer.len() > 1 {
            text.push_str(&self.text[copied..]);
            self.text = text;
            self.layers.push(layer);
        }
    }

    fn origin(&self, at: usize) -> usize {
        self.layers.iter().rev().fold(at, |at, layer| {
            let runs = layer.partition_point(|run| run.0 as usize <= at);
            let (after, before) = layer[runs - 1];
            at - after as usize + before as usize
        })
    }

    fn boundary(&self, at: usize) -> usize {
        (at..self.extent.end)
            .find(|&at| self.file.is_char_boundary(at))
            .unwrap_or(self.extent.end)
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.boundary(self.origin(range.start));
        // An end belongs with the character before it, not with what follows deleted text.
        let end = || self.boundary(self.origin(range.end - 1) + 1);
        if !range.is_empty() {
            Span::new(start, end())
        } else if range.end == 0 || self.text[..range.end].ends_with('\n') {
            Span::new(start, start)
        } else {
            Span::new(end(), end())
        }
    }

    /// Returns the trimmed text of `range`, with its entities as written.
    pub fn verbatim(&self, range: Range) -> Text {
        self.read(range, entity::copy_first)
    }

    /// Returns the trimmed text of `range`, with its entities decoded.
    pub fn decoded(&self, range: Range) -> Text {
        self.read(range, entity::decode_first)
    }

    fn read(&self, range: Range, read_first: fn(&str, &mut String) -> usize) -> Text {
        let range = trim(&self.text, range);
        let (span, written) = (self.span(range.clone()), &self.text[range.clone()]);
        let (mut value, mut shifts) = (String::with_capacity(written.len()), Vec::new());
        if written == &self.file[span.range()] && !written.contains(';') {
            value.push_str(written);
        } else {
            let (mut at, mut expected) = (range.start, span.start);
            while at < range.end {
                let (from, origin) = (value.len(), self.boundary(self.origin(at)));
                shifts.extend((origin != expected).then_some((from as u32, origin as u32)));
                at += read_first(&self.text[at..range.end], &mut value);
                expected = origin + value.len() - from;
            }
            shifts.extend((span.end != expected).then_some((value.len() as u32, span.end as u32)));
        }
        Text {
            value,
            span,
            line: self.line(span),
            shifts: shifts.into(),
        }
    }

    pub fn line(&self, span: Span) -> u32 {
        let before = (self.line_breaks).partition_point(|&at| (at as usize) < span.start);
        self.first_line + before as u32
    }
}
