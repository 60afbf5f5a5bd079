//! What the `%% mmd2rs:` lines ask for.

use super::Expr;
use crate::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub uml: bool,
    /// What follows `use`; each parses as a `syn::UseTree`, after an optional leading `::`.
    pub uses: Vec<String>,
    /// Paths that `derive Event:` lists, each once.
    pub event_derives: Vec<String>,
    pub with: With,
    /// The word `serde`, if a `with` line has it.
    pub serde_at: Option<Span>,
    pub capacity: Capacity,
    /// A state's id in an older diagram, and its id now.
    pub renamed: Vec<(String, String)>,
    pub never: Vec<Never>,
}

/// The optional parts of the generated module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct With {
    pub serde: bool,
    pub fallible: bool,
    pub asyncness: Asyncness,
    pub behaviors: bool,
    pub typestate: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Asyncness {
    #[default]
    Blocking,
    /// `with async`: futures are `Send`.
    Send,
    /// `with async_local`.
    Local,
}

/// Each is at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    pub stack: usize,
    pub deferred: usize,
    pub raised: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self {
            stack: 8,
            deferred: 8,
            raised: 32,
        }
    }
}

/// A condition on states and variables that must not come to hold.
#[derive(Clone, Debug)]
pub struct Never {
    pub condition: Expr,
    pub written: String,
    pub span: Span,
}
