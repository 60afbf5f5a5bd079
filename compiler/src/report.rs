//! Gathers what the passes after the drawing find.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Edit, Severity, has_room, nearest, quoted};
use crate::order::Order;
use crate::span::Span;

/// Looking for a similar name reads every known name, so only this many mistakes get a suggestion.
const SUGGESTIONS: usize = 100;

#[derive(Default)]
pub(crate) struct Report {
    pub found: Vec<Diagnostic>,
    pub failed: bool,
    /// The diagnostics that were added. A label with several events is read once for each of them,
    /// and its mistakes must be reported only once.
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

    /// Moves all the diagnostics to `diagnostics`, in source order.
    pub fn append_to(mut self, diagnostics: &mut Vec<Diagnostic>) {
        self.found.order_by_key(|found| found.primary.span);
        diagnostics.append(&mut self.found);
    }

    /// Adds a diagnostic about an unknown name. If one of the `known` names is near to the one that is
    /// `written` at its primary place, that name is offered as a fix.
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
