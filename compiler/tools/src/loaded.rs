//! The machine that a tool works on.

use crate::words;
use mmd2rs_compiler::internals::drawing::Drawing;
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::source::{Source, Span};
use mmd2rs_compiler::{Compilation, Machine};
use std::path::PathBuf;

/// One machine without errors.
pub struct Loaded(Compilation);

impl Loaded {
    /// Wraps a compilation that has exactly one machine, and no error.
    pub fn new(compilation: Compilation) -> Self {
        debug_assert!(compilation.machines().len() == 1 && !compilation.has_errors());
        Self(compilation)
    }

    pub fn machine(&self) -> &Machine {
        &self.0.machines()[0]
    }

    pub fn chart(&self) -> &Chart {
        self.machine().chart().expect("it has no errors")
    }

    /// The drawing, with the diagrams of its sub-machines inside it.
    pub fn drawing(&self) -> &Drawing {
        self.machine().expanded_drawing().expect("it has no errors")
    }

    /// The whole file, to which spans refer.
    pub fn source(&self) -> &Source {
        self.0.source()
    }

    /// The other files that its `machine` lines name.
    pub fn used_files(&self) -> &[PathBuf] {
        self.0.used_files()
    }

    /// The line on which the span begins in its file, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.source().line_number(span)
    }

    /// The name of the file that has the span, if that is not the machine's own.
    pub fn other_file(&self, span: Span) -> Option<&str> {
        self.source().other_file(span)
    }

    /// The line and the file of the span, in words.
    pub fn place(&self, span: Span) -> String {
        words::place(self.line(span), self.other_file(span))
    }
}
