//! Gathers what the passes after the drawing find.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Edit, Severity, has_room, nearest, quoted};
use crate::span::Span;

/// Looking for a similar name reads them all, so only the first few mistakes get a suggestion.
const SUGGESTIONS: usize = 100;

#[derive(Clone, Default)]
pub(crate) struct Report {
    pub found: Vec<Diagnostic>,
    pub failed: bool,
    /// A label with several events is read once for each, and its mistakes count once.
    seen: HashSet<(&'static str, Span, Option<Span>)>,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity() == Severity::Error;
        let other = diagnostic.related.first().map(|place| place.span);
        let key = (diagnostic.code(), diagnostic.primary.span, other);
        if is_error && !self.failed || has_room(&self.found) && !self.seen.contains(&key) {
            self.seen.insert(key);
            self.found.push(diagnostic);
        }
        self.failed |= is_error;
    }

    /// Adds it, offering the known name nearest to the one written at its primary place.
    pub fn unknown<'a>(
        &mut self,
        mut diagnostic: Diagnostic,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        if self.found.len() < SUGGESTIONS {
            if let Some(name) = nearest(written, known) {
                let edit = Edit::new(diagnostic.primary.span, name);
                diagnostic =
                    diagnostic.suggest(format!("perhaps you meant {}", quoted(name)), vec![edit]);
            }
        }
        self.add(diagnostic);
    }
}
