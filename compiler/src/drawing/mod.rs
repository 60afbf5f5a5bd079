//! The diagram as Mermaid draws it: boxes, nesting, arrows and notes, with no meaning yet.

mod build;
mod embedded;
mod lint;
mod nesting;
mod read;

pub use embedded::for_mermaid_11;
pub use read::read;
pub(crate) use read::read_excerpt;

use crate::span::{Span, Text};
use std::collections::{BTreeMap, HashMap};

/// An index into [`Drawing::shapes`].
pub type ShapeId = usize;

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The word `stateDiagram-v2`.
    pub header: Span,
    /// The title that the front matter gives.
    pub title: Option<Text>,
    /// The shapes are in order of first mention. No shape is its own ancestor.
    pub shapes: Vec<Shape>,
    /// The arrows, in written order.
    pub edges: Vec<Edge>,
    /// The notes, in written order.
    pub notes: Vec<Note>,
    /// The `class` lines and each `:::`, in written order.
    pub classes: Vec<Class>,
    /// What follows `%% mmd2rs:` on each line that starts so, verbatim.
    pub settings: Vec<Text>,
    /// The lines of each embedded diagram that is no state diagram, by the state that shows it.
    pub illustrations: BTreeMap<ShapeId, Vec<String>>,
    /// The descriptions that Mermaid does not trim, by their span, as it keeps them.
    pub untrimmed: HashMap<Span, String>,
    /// The states into which other diagrams have been expanded, in the order of their extents.
    pub sub_machines: Vec<SubMachine>,
    /// The method by which each choice of those diagrams asks, if it is a question.
    pub questions: BTreeMap<ShapeId, String>,
}

/// A composite that holds another diagram.
#[derive(Clone, Copy, Debug)]
pub struct SubMachine {
    pub state: ShapeId,
    /// Its `machine` line.
    pub line: Span,
    /// The offsets of that diagram, and of the diagrams that it uses in turn.
    pub extent: Span,
}

impl SubMachine {
    pub fn holds(&self, span: Span) -> bool {
        (self.extent.start..=self.extent.end).contains(&span.start)
    }
}

impl Drawing {
    /// Returns the innermost sub-machine in whose diagram something is written.
    pub fn sub_machine_at(&self, span: Span) -> Option<&SubMachine> {
        let all = &self.sub_machines;
        let count = all.partition_point(|it| it.extent.start <= span.start);
        all[..count].last().filter(|it| it.holds(span))
    }
}

/// The top level, or one region of a composite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Top,
    /// `region` is 0 in a composite without `--`.
    Inside {
        owner: ShapeId,
        region: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    State,
    /// A state with a block. It has one region if the block has no `--`. A region may hold no
    /// shape.
    Composite {
        regions: usize,
    },
    Choice,
    Fork,
    Join,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub id: String,
    pub kind: ShapeKind,
    /// Where it is drawn: in the last block that mentions it.
    pub scope: Scope,
    /// The alias and descriptions in written order. The first replaces the id in the picture.
    pub descriptions: Vec<Text>,
    /// Each place where the id is written, in order. There is at least one.
    pub mentions: Vec<Span>,
}

/// One end of an edge.
#[derive(Clone, Copy, Debug)]
pub struct Endpoint {
    /// `None` is the `[*]` of the edge's scope.
    pub shape: Option<ShapeId>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: Endpoint,
    pub to: Endpoint,
    /// The label, whose text is never empty.
    pub label: Option<Text>,
    /// The block in which it is written.
    pub scope: Scope,
    /// The whole statement.
    pub span: Span,
    /// The line of the statement, counted from 1.
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Note {
    /// `None` is a note on `[*]`.
    pub shape: Option<ShapeId>,
    /// The whole text, as Mermaid keeps it.
    pub text: String,
    /// Its lines that are not blank.
    pub lines: Vec<Text>,
}

/// A statement that gives classes to states. It draws nothing, so its ids may name no shape.
#[derive(Clone, Debug)]
pub struct Class {
    /// The ids, with commas between them.
    pub states: Text,
    /// The names of the classes, with spaces between them.
    pub names: Text,
    /// The state in whose embedded diagram it is written.
    pub diagram: Option<ShapeId>,
}
