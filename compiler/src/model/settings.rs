//! What the `%% mmd2rs:` lines ask for.

use std::collections::BTreeMap;

use super::Expr;
use crate::names;
use crate::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub uml: bool,
    /// The paths that `use` lines import. Each parses as a `syn::UseTree`, after an optional
    /// leading `::`.
    pub uses: Vec<String>,
    /// The paths that `derive Event:` lists, without repeats.
    pub event_derives: Vec<String>,
    /// The derives of the other types, in written order and without repeats.
    pub derives: Vec<Derive>,
    /// Where each of the user's types, imports and derives is first written, by its spelling here.
    pub origins: BTreeMap<String, Span>,
    pub with: With,
    /// Where a `with` line has the word `serde`, if one does.
    pub serde_at: Option<Span>,
    pub capacity: Capacity,
    /// Each pair is a state's id in an older diagram, and its id in this one.
    pub renamed: Vec<(String, String)>,
    pub never: Vec<Never>,
}

/// The types that a `derive` line can name.
pub const DERIVING: [&str; 7] = [
    "Event",
    "Machine",
    "State",
    "Superstate",
    "EventKind",
    "Vars",
    "Marker",
];

#[derive(Clone, Debug)]
pub struct Derive {
    /// One of [`DERIVING`].
    pub target: &'static str,
    pub path: String,
    pub span: Span,
}

impl Derive {
    /// Returns the last segment of its path.
    pub fn name(&self) -> &str {
        names::last_segment(&self.path)
    }
}

impl Settings {
    /// Returns the derive of this name that a line gives a type other than `Event`.
    pub fn derive(&self, target: &str, name: &str) -> Option<&Derive> {
        (self.derives.iter()).find(|it| it.target == target && it.name() == name)
    }

    /// Whether the module has a marker type for each state, which any `derive Marker:` line asks for.
    pub fn has_markers(&self) -> bool {
        self.derives.iter().any(|it| it.target == "Marker")
    }

    /// Whether the type must compare in the way that `Eq` and `Hash` need. What holds for `Machine` holds
    /// for all that is in it.
    pub fn compares_exactly(&self, target: &str) -> bool {
        let mut derives = self.derives.iter();
        derives.any(|it| {
            [target, "Machine"].contains(&it.target) && ["Eq", "Hash"].contains(&it.name())
        })
    }
}

/// The optional parts of the generated module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct With {
    pub serde: bool,
    pub fallible: bool,
    pub asyncness: Asyncness,
    pub behaviors: bool,
    pub typestate: bool,
    pub run: bool,
    pub lean: bool,
    pub setup: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Asyncness {
    #[default]
    Blocking,
    /// The diagram says `with async`, so futures are `Send`.
    Send,
    /// The diagram says `with async_local`, so futures need not be `Send`.
    Local,
}

/// The sizes of the stack and of the queues. Each is at least 1.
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
