//! Changes words in the texts of a drawing, which keep their places in the file.

use std::ops::Range;

use crate::diagnostic::Edit;
use crate::drawing::Drawing;
use crate::order::Order;
use crate::span::{Span, Text};

/// The offset of the first text in a [`Layout`]. It lies beyond every real offset, so that the two
/// kinds of span cannot be confused.
const FIRST_OFFSET: usize = 1 << 30;

/// Visits every setting, label, description, line of a note and id with a class, always in the same order.
fn visit(drawing: &mut Drawing, visit: &mut dyn FnMut(&mut Text)) {
    drawing.settings.iter_mut().for_each(&mut *visit);
    for edge in &mut drawing.edges {
        edge.label.iter_mut().for_each(&mut *visit);
    }
    for shape in &mut drawing.shapes {
        shape.descriptions.iter_mut().for_each(&mut *visit);
    }
    for note in &mut drawing.notes {
        note.lines.iter_mut().for_each(&mut *visit);
    }
    for class in &mut drawing.classes {
        visit(&mut class.states);
    }
}

/// A copy of a drawing whose texts lie end to end at offsets of their own. Entities and earlier changes
/// make a text differ from the file, but a span in this copy counts the bytes of the text itself.
pub(super) struct Layout {
    pub drawing: Drawing,
    /// Each text as it was, and the offset at which it starts here.
    texts: Vec<(usize, Text)>,
}

impl Layout {
    pub fn of(drawing: &Drawing) -> Self {
        let (mut drawing, mut texts) = (drawing.clone(), Vec::new());
        let mut start = FIRST_OFFSET;
        visit(&mut drawing, &mut |text| {
            texts.push((start, text.clone()));
            text.span = Span::new(start, start + text.value.len());
            text.shifts = Box::default();
            start = text.span.end + 1;
        });
        Self { drawing, texts }
    }

    /// Returns the text in which a span of the copy lies, and the span's range in it.
    pub fn find(&self, span: Span) -> Option<(&Text, Range<usize>)> {
        let count = self
            .texts
            .partition_point(|(start, _)| *start <= span.start);
        let (start, text) = self.texts[..count].last()?;
        let range = span.start - start..span.end - start;
        text.value.get(range.clone()).map(|_| (text, range))
    }

    /// Returns the words at a span of the copy, and what follows them in their text.
    pub fn words(&self, span: Span) -> (&str, &str) {
        self.find(span).map_or(("", ""), |(text, range)| {
            (&text.value[range.clone()], &text.value[range.end..])
        })
    }

    /// Returns where the words at a span of the copy are written.
    pub fn written_at(&self, span: Span) -> Span {
        self.find(span)
            .map_or(span, |(text, range)| text.span_of(range))
    }

    /// Returns the span of the whole text in which a span of the copy lies.
    pub fn whole(&self, span: Span) -> Span {
        self.find(span).map_or(span, |(text, range)| {
            let start = span.start - range.start;
            Span::new(start, start + text.value.len())
        })
    }

    /// Applies edits of the copy to the drawing that it was made from. Of two that overlap, the one
    /// that starts later is left out.
    pub fn apply(&self, mut edits: Vec<Edit>, drawing: &mut Drawing) {
        edits.order_by_key(|edit| edit.span);
        let (mut edits, mut texts) = (&edits[..], self.texts.iter());
        visit(drawing, &mut |text| {
            let start = texts.next().map_or(0, |(start, _)| *start);
            let count = edits.partition_point(|it| it.span.start <= start + text.value.len());
            let own;
            (own, edits) = edits.split_at(count);
            if !own.is_empty() {
                *text = edited(text, start, own);
            }
        });
    }
}

/// Returns the text after the edits, in which `start` is the offset of its first byte.
fn edited(text: &Text, start: usize, edits: &[Edit]) -> Text {
    let (mut value, mut shifts) = (String::new(), Vec::new());
    let mut add = |range: Range<usize>, replacement: Option<&str>| {
        let origin = text.span_of(range.clone()).start;
        shifts.push((value.len() as u32, origin as u32));
        for &(from, origin) in text.shifts.iter().filter(|_| replacement.is_none()) {
            if range.start < from as usize && (from as usize) < range.end {
                shifts.push(((value.len() + from as usize - range.start) as u32, origin));
            }
        }
        value += replacement.unwrap_or(&text.value[range]);
    };
    let mut copied = 0;
    for edit in edits {
        let range = edit.span.start - start..edit.span.end - start;
        if copied <= range.start && text.value.get(range.clone()).is_some() {
            add(copied..range.start, None);
            copied = range.end;
            add(range, Some(&edit.text));
        }
    }
    add(copied..text.value.len(), None);
    Text {
        value,
        shifts: shifts.into(),
        ..text.clone()
    }
}
