//! Places in the diagrams that a file uses as sub-machines.
//!
//! Each use gets a range of offsets of its own, after those of the file's text. So a span tells in which
//! use it lies, and the passes need not know that a machine has more than one file.

use super::Source;
use crate::diagnostic::{Diagnostic, Place, quoted};
use crate::span::Span;
use std::path::PathBuf;
use std::sync::Arc;

/// One use of a diagram.
#[derive(Clone, Debug)]
pub struct Use {
    /// The offsets that stand for the diagram's text in this use.
    pub extent: Span,
    /// The offset at which the diagram's text starts in its own file.
    pub start: usize,
    /// The file that holds the diagram, unless it is the one that is compiled.
    pub file: Option<Arc<Source>>,
    /// A path that is the same for all paths to that file.
    pub identity: PathBuf,
    /// The `machine` line.
    pub line: Span,
    /// The id of the state that holds the diagram, as that line writes it.
    pub state: String,
}

impl Source {
    pub(crate) fn add_use(&mut self, used: Use) {
        self.uses.push(used);
    }

    /// Returns every use by the file's machines, with each before those that are nested in it.
    pub fn uses(&self) -> &[Use] {
        &self.uses
    }

    /// Returns the use in which an offset lies, unless it lies in the file's own text.
    pub fn use_at(&self, offset: usize) -> Option<&Use> {
        let count = self.uses.partition_point(|it| it.extent.start <= offset);
        self.uses[..count].last()
    }

    /// Returns the use in which a span lies, and then each use around that one.
    pub fn uses_around(&self, span: Span) -> impl Iterator<Item = &Use> {
        std::iter::successors(self.use_at(span.start), |it| self.use_at(it.line.start))
    }

    /// If a diagnostic lies in a sub-machine, adds the `machine` lines that lead there as related
    /// places.
    pub fn add_machine_lines(&self, diagnostic: &mut Diagnostic) {
        let mut uses: Vec<_> = self.uses_around(diagnostic.primary.span).collect();
        // A long chain is cut to its innermost and outermost lines, which tell the reader the most.
        if uses.len() > 3 {
            uses.drain(2..uses.len() - 1);
        }
        for used in uses {
            diagnostic.related.push(Place {
                span: used.line,
                label: format!("in the sub-machine {}", quoted(&used.state)),
            });
        }
    }

    /// Returns the file that holds a span, and where the span is in that file.
    pub fn locate(&self, span: Span) -> (&Self, Span) {
        let Some(used) = self.use_at(span.start) else {
            return (self, span);
        };
        let local = |at: usize| {
            at.clamp(used.extent.start, used.extent.end) - used.extent.start + used.start
        };
        let file = used.file.as_deref().unwrap_or(self);
        (file, Span::new(local(span.start), local(span.end)))
    }

    /// Returns the file that holds a span.
    pub fn file_at(&self, span: Span) -> &Self {
        self.locate(span).0
    }

    /// Returns the name of the file that holds a span, unless that is this file.
    pub fn other_file(&self, span: Span) -> Option<&str> {
        Some(self.use_at(span.start)?.file.as_ref()?.name())
    }

    /// Returns the line, from 1, on which a span starts in its file.
    pub fn line_number(&self, span: Span) -> usize {
        let (file, span) = self.locate(span);
        file.line_index(span.start) + 1
    }
}
