//! Expands a sub-machine: puts the drawing of another diagram inside a state.
//!
//! The inner diagram's texts are rewritten with the names that they have in this use, so the result is
//! an ordinary drawing, as if its states had been pasted by hand. A rewritten text keeps its place.

mod arguments;
mod naming;
mod texts;

use std::collections::{HashMap, HashSet};

use super::Context;
use super::settings::{self, Declared, first_word, invalid};
use super::sketch::{Kind, kind_of};
use crate::diagnostic::{Diagnostic, meaning, picture, quoted};
use crate::drawing::{Drawing, Scope, ShapeId, ShapeKind, SubMachine};
use crate::limits;
use crate::report::Report;
use crate::span::{Span, Text};

pub(crate) use super::settings::MachineLine;

/// The settings that describe the generated module. They are read only from the outermost diagram.
const OF_THE_MODULE: [&str; 4] = ["uml", "name", "with", "derive"];

/// The expansion has passed [`limits::EXPANDED_BYTES`].
pub(crate) struct TooLarge;

/// A diagram into which others are expanded.
pub(crate) struct Outer {
    pub drawing: Drawing,
    declared: Declared,
    ids: HashMap<String, ShapeId>,
    /// The names of the fields of its states.
    fields: HashSet<String>,
}

fn is_setting(line: &Text, name: &str) -> bool {
    first_word(line).0.value == name
}

pub(crate) fn has_machine_lines(drawing: &Drawing) -> bool {
    drawing.settings.iter().any(|it| is_setting(it, "machine"))
}

pub(crate) fn has_uml_line(drawing: &Drawing) -> bool {
    drawing.settings.iter().any(|it| is_setting(it, "uml"))
}

/// Returns the number of composites around a shape.
fn depth(drawing: &Drawing, shape: ShapeId) -> usize {
    let owner = |&shape: &ShapeId| drawing.shapes[shape].scope.owner();
    std::iter::successors(owner(&shape), owner).count()
}

impl Outer {
    /// Returns the diagram with those of its `machine` lines that can be followed, and reports the others.
    pub fn new(drawing: Drawing, uml: bool, report: &mut Report) -> (Self, Vec<MachineLine>) {
        let context = Context {
            uml,
            ..Context::default()
        };
        // Unless they stop the expansion, mistakes in settings are reported with those of the whole machine.
        let mut of_settings = Report::default();
        let mut declared = settings::read(&drawing, &context, &mut of_settings);
        let written = drawing
            .settings
            .iter()
            .filter(|it| is_setting(it, "machine"));
        if written.count() > declared.machines.len() || !declared.settings.uml {
            of_settings.found.into_iter().for_each(|it| report.add(it));
        }
        let mut lines = std::mem::take(&mut declared.machines);
        let fields = declared.data.iter().flat_map(|line| &line.fields);
        let outer = Self {
            ids: drawing
                .shapes
                .iter()
                .map(|it| it.id.clone())
                .zip(0..)
                .collect(),
            fields: fields.map(|field| field.name.clone()).collect(),
            drawing,
            declared,
        };
        lines.retain(|line| outer.declared.settings.uml && outer.can_hold(&line.state, report));
        (outer, lines)
    }

    fn can_hold(&self, state: &Text, report: &mut Report) -> bool {
        let name = quoted(&state.value);
        let Some(&shape) = self.ids.get(&state.value) else {
            let mistake =
                meaning::UNKNOWN_STATE.at(state.span, format!("no state is called {name}"));
            let known = self.drawing.shapes.iter().map(|it| it.id.as_str());
            report.unknown(
                mistake.help("draw an arrow to the state that is to hold the diagram"),
                &state.value,
                known,
            );
            return false;
        };
        let shape = &self.drawing.shapes[shape];
        let is_simple = shape.kind == ShapeKind::State && kind_of(shape) == Kind::State;
        if !is_simple {
            let message =
                format!("{name} is not a simple state, so it cannot hold another diagram");
            report.add(invalid(state.span, message).also(shape.mentions[0], "it is drawn here"));
        }
        is_simple
    }

    /// Puts a diagram, whose own sub-machines are expanded, inside the state that the line names. What
    /// the longer names add is taken from `budget`, in bytes.
    pub fn insert(
        &mut self,
        line: &MachineLine,
        mut inner: Drawing,
        extent: Span,
        budget: &mut usize,
        report: &mut Report,
    ) -> Result<(), TooLarge> {
        let state = self.ids[&line.state.value];
        if let Some(mistake) = self.misfit(line, state, &inner) {
            report.add(mistake);
            return Ok(());
        }
        naming::rename(&mut inner, line, self, budget, report)?;
        for (shape, index) in inner.shapes.iter().zip(self.drawing.shapes.len()..) {
            if let Some(other) = self.ids.insert(shape.id.clone(), index) {
                let message = format!(
                    "{} is also the id of a state in a sub-machine",
                    quoted(&shape.id)
                );
                report.add(
                    invalid(self.drawing.shapes.get(other).unwrap_or(shape).mentions[0], message)
                        .also(shape.mentions[0], "this is that state")
                        .help("no arrow can lead into a sub-machine or out of one of its states: draw it to or from the state that holds the diagram"),
                );
            }
        }
        let line = line.span;
        (self.drawing.sub_machines).push(SubMachine {
            state,
            line,
            extent,
        });
        append(&mut self.drawing, state, inner);
        Ok(())
    }

    /// Returns the reason why the diagram cannot stand inside the state, if there is one.
    fn misfit(&self, line: &MachineLine, state: ShapeId, inner: &Drawing) -> Option<Diagnostic> {
        if inner.shapes.is_empty() && inner.edges.is_empty() {
            let message = format!("{} has no states", quoted(&line.path.value));
            return Some(meaning::NO_STATES.at(line.path.span, message));
        }
        if let Some(pop) = inner.shapes.iter().find(|it| kind_of(it) == Kind::Pop) {
            let mistake =
                meaning::MISPLACED.at(pop.mentions[0], "a sub-machine cannot have a `[pop]` state");
            return Some(
                mistake.help(
                    "the stack belongs to the whole machine: use it in the outermost diagram",
                ),
            );
        }
        if self.drawing.shapes.len() + inner.shapes.len() > limits::STATES {
            return Some(picture::too_many(line.span, "states", limits::STATES));
        }
        let deepest = (0..inner.shapes.len())
            .map(|shape| depth(inner, shape))
            .max()?;
        (depth(&self.drawing, state) + 1 + deepest > limits::NESTING).then(|| too_deep(line.span))
    }
}

pub(crate) fn too_deep(line: Span) -> Diagnostic {
    let limit = limits::NESTING;
    let message = format!("sub-machines nest states deeper than the limit of {limit} levels");
    picture::too_large(line, message)
}

/// Moves all that `inner` draws into the one region of `state`.
fn append(drawing: &mut Drawing, state: ShapeId, inner: Drawing) {
    let first = drawing.shapes.len();
    let moved = |scope| match scope {
        Scope::Top => Scope::Inside {
            owner: state,
            region: 0,
        },
        Scope::Inside { owner, region } => Scope::Inside {
            owner: first + owner,
            region,
        },
    };
    drawing.shapes[state].kind = ShapeKind::Composite { regions: 1 };
    for mut shape in inner.shapes {
        shape.scope = moved(shape.scope);
        drawing.shapes.push(shape);
    }
    for mut edge in inner.edges {
        edge.scope = moved(edge.scope);
        edge.from.shape = edge.from.shape.map(|it| first + it);
        edge.to.shape = edge.to.shape.map(|it| first + it);
        drawing.edges.push(edge);
    }
    for mut note in inner.notes {
        note.shape = note.shape.map(|it| first + it);
        drawing.notes.push(note);
    }
    for mut class in inner.classes {
        class.diagram = None;
        drawing.classes.push(class);
    }
    for line in inner.settings {
        if !line.value.is_empty() && !OF_THE_MODULE.iter().any(|it| is_setting(&line, it)) {
            drawing.settings.push(line);
        }
    }
    for (shape, lines) in inner.illustrations {
        drawing.illustrations.insert(first + shape, lines);
    }
    for (shape, method) in inner.questions {
        drawing.questions.insert(first + shape, method);
    }
    for mut nested in inner.sub_machines {
        nested.state += first;
        drawing.sub_machines.push(nested);
    }
}
