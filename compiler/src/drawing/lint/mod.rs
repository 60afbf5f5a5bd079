//! Warnings on the picture: where Mermaid draws something other than what was meant.

mod ignored;
mod moved;
mod rendering;
mod stray;
mod text;

use super::build::Builder;
use crate::diagnostic::{Diagnostic, has_room};
use crate::span::Span;
use crate::syntax::{Prepared, Range, Statement, line_end};

/// The warnings for one line are limited, because each may copy the line for its fix, and one line
/// can be the whole file.
const WARNINGS_PER_LINE: usize = 8;

/// The linter sees each statement after the builder has taken it, and then the whole drawing.
pub(super) struct Linter<'a> {
    source: &'a Prepared<'a>,
    found: &'a mut Vec<Diagnostic>,
    /// The states, arrows, notes and dividers so far on this line, and where the last one ends.
    line: Vec<Statement>,
    line_end: usize,
    /// Where the next line starts, and how many findings there may be before it.
    next_line: usize,
    allowance: usize,
    /// Each `state A` that declares nothing: the id, the whole line, and its area.
    bare_declarations: Vec<(Range, Range, u32)>,
    /// The labels that have a colon in them, which share one warning.
    colons: Vec<Range>,
}

impl<'a> Linter<'a> {
    pub fn new(source: &'a Prepared<'a>, found: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            source,
            found,
            line: Vec::new(),
            line_end: 0,
            next_line: 0,
            allowance: WARNINGS_PER_LINE,
            bare_declarations: Vec::new(),
            colons: Vec::new(),
        }
    }

    pub fn statement(&mut self, statement: &Statement, builder: &Builder) {
        if let Some(first) = statement.start().filter(|it| it.start >= self.next_line) {
            self.next_line = line_end(&self.source.masked, first.start) + 1;
            self.allowance = self.found.len() + WARNINGS_PER_LINE;
        }
        // These two statements may be the cause of a syntax error, so they are checked even past
        // the line's limit.
        let swallows = matches!(
            statement,
            Statement::Direction { .. } | Statement::Unclosed(_)
        );
        if has_room(self.found) && (swallows || self.found.len() < self.allowance) {
            self.gather_line(statement);
            self.texts(statement);
            self.ignored(statement, builder);
        }
    }

    pub fn finish(mut self, builder: &Builder) {
        self.end_line();
        self.old_mermaid();
        self.undeclared(builder);
        self.moved_states(builder);
        self.rendering(builder);
    }

    fn span(&self, range: &Range) -> Span {
        self.source.span(range.clone())
    }

    fn raw(&self, range: &Range) -> &'a str {
        self.source.raw(range.clone())
    }

    fn push(&mut self, found: impl IntoIterator<Item = Diagnostic>) {
        if has_room(self.found) {
            self.found.extend(found);
        }
    }
}
