//! A diagram with marks on it, as Mermaid text.
//!
//! It is printed afresh from the drawing, so that the author's styles cannot hide the marks.

pub(crate) mod escape;
mod print;

pub use print::Printed;

use mmd2rs_compiler::Machine;
use mmd2rs_compiler::internals::drawing::{Drawing, Note, Scope, Shape, ShapeId, ShapeKind};
use mmd2rs_compiler::internals::source::Text;
use std::collections::{BTreeMap, HashMap};

/// A style for states, which is printed as a `classDef`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint {
    pub name: &'static str,
    pub style: &'static str,
}

// Each style sets the colour of its text, so that it can be read in a dark theme too.
pub const GREEN: &str = "fill:#d3f5dc,stroke:#1a7f37,color:#000";
pub const AMBER: &str = "fill:#fff1c2,stroke:#9a6700,color:#000";
pub const RED: &str = "fill:#ffdcd9,stroke:#cf222e,color:#000,stroke-dasharray:5 3";

pub struct Picture {
    pub drawing: Drawing,
    pub paints: BTreeMap<ShapeId, Paint>,
    direction: Option<String>,
    ids: HashMap<String, ShapeId>,
}

pub fn text(value: impl Into<String>) -> Text {
    Text {
        value: value.into(),
        ..Text::default()
    }
}

impl Picture {
    /// Starts from the machine's drawing, with the diagrams of its sub-machines inside it.
    pub fn of(machine: &Machine) -> Self {
        let drawing = machine.expanded_drawing().cloned().unwrap_or_default();
        let ids = drawing.shapes.iter().map(|shape| shape.id.clone());
        Self {
            ids: ids.zip(0..).collect(),
            drawing,
            paints: BTreeMap::new(),
            direction: direction(machine.text()),
        }
    }

    /// Returns the shape with this id. A generated state is not drawn, and so has none.
    pub fn shape(&self, id: &str) -> Option<ShapeId> {
        self.ids.get(id).copied()
    }

    pub fn add_shape(&mut self, id: &str, kind: ShapeKind, scope: Scope) -> ShapeId {
        self.drawing.shapes.push(Shape {
            id: id.to_owned(),
            kind,
            scope,
            descriptions: Vec::new(),
            mentions: Vec::new(),
        });
        let shape = self.drawing.shapes.len() - 1;
        self.ids.entry(id.to_owned()).or_insert(shape);
        shape
    }

    pub fn add_note(&mut self, shape: ShapeId, lines: Vec<String>) {
        self.drawing.notes.push(Note {
            shape: Some(shape),
            text: lines.join("\n"),
            lines: lines.into_iter().map(text).collect(),
        });
    }

    /// Rewrites an arrow's label, which is empty if it has none.
    pub fn relabel(&mut self, edge: usize, new: impl FnOnce(&str) -> String) {
        let label = &mut self.drawing.edges[edge].label;
        let new = new(label.as_ref().map_or("", |label| &label.value));
        *label = Some(text(new.split_whitespace().collect::<Vec<_>>().join(" ")));
    }
}

/// Returns the `direction` of the diagram's top level, if it has one.
fn direction(diagram: &str) -> Option<String> {
    let (mut depth, mut found) = (0_usize, None);
    for line in diagram.lines().map(str::trim) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["direction", way @ ("TB" | "BT" | "LR" | "RL")] if depth == 0 => found = Some(way),
            ["}"] => depth = depth.saturating_sub(1),
            _ if line.ends_with('{') && !line.starts_with("%%") => depth += 1,
            _ => {}
        }
    }
    found.map(str::to_owned)
}
