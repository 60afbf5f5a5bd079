//! A sketch is the drawing as a graph that can be reshaped. Each step of [`of`] removes something
//! that the model lacks, such as forks or arrows to `[*]`.

mod branches;
mod cues;
mod endings;
mod entries;
mod events;
mod finals;
mod forks;
mod joins;
mod labels;
mod properties;
mod questions;
mod shapes;
mod state_names;
mod weighted;
mod wildcards;

pub(super) use properties::Assignment;
pub(super) use shapes::kind_of;

use std::collections::HashMap;
use std::rc::Rc;

use super::settings::Declared;
use crate::diagnostic::picture::{too_large, too_many};
use crate::diagnostic::{Diagnostic, meaning};
use crate::drawing::{Drawing, Edge};
use crate::label::{Label, Line, Trigger};
use crate::limits;
use crate::model::{Event, EventId};
use crate::report::Report;
use crate::span::{Span, Text};

/// An index into [`Sketch::vertices`]. The index of a drawn shape is its `ShapeId`.
pub(super) type VertexId = usize;
/// An index into [`Sketch::regions`].
pub(super) type RegionIndex = usize;
pub(super) const TOP: RegionIndex = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    State,
    Choice,
    /// No arrow touches a fork or a join once those are resolved.
    Fork,
    Join,
    History {
        deep: bool,
    },
    Any,
    Pop,
}

#[derive(Clone, Debug)]
pub(super) struct Vertex {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub region: RegionIndex,
    /// The regions of a composite.
    pub inner: Vec<RegionIndex>,
    pub span: Span,
    pub docs: Vec<String>,
    /// The action lines on a state, except for internal transitions, which are among the arrows.
    pub lines: Vec<(Line, Span)>,
    /// The properties that its lines and classes set.
    pub properties: Vec<Assignment>,
    pub final_for: Option<RegionIndex>,
    /// The vertex is not drawn in the diagram.
    pub is_generated: bool,
    /// A `weighted` line names this choice.
    pub is_weighted: bool,
    /// A `machine` line has made the vertex a composite.
    pub holds_machine: bool,
    /// What the question of a generated choice is named after.
    pub question: Option<String>,
    /// For each join that finishes a region of this composite, the join's final states inside it.
    pub joins: Vec<Vec<VertexId>>,
}

/// The top level, the inside of a composite, one `--` part of it, or a branch of a fork.
#[derive(Clone, Debug, Default)]
pub(super) struct Region {
    pub owner: Option<VertexId>,
    /// Where the region starts if it has no arrow from `[*]`: at a fork's targets, or else at a guess.
    pub start: Vec<VertexId>,
    /// The span of the fork, if the region was made from a fork's branch.
    pub fork: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Start(RegionIndex),
    Vertex(VertexId),
}

/// What an arrow waits for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cue {
    Nothing,
    Event(EventId),
    /// The arrow waits for a timer. Timers of the same length have the same key.
    Timer(String),
    /// An index into [`Sketch::completions`].
    Completion(usize),
    /// The arrow's label has a mistake, or its trigger is a `*` that is yet to be expanded.
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Arrow<'d> {
    pub from: Origin,
    /// The targets. An internal transition has none, nor has an arrow to `[*]` until the final
    /// states are added.
    pub to: Vec<VertexId>,
    /// The block in which the arrow is written.
    pub block: RegionIndex,
    pub drawn: Option<&'d Edge>,
    pub label: Rc<Label>,
    pub cue: Cue,
    /// The index of the arrow's trigger in its label. A label with several triggers gives an arrow
    /// for each.
    pub trigger: usize,
    /// The arrow has no trigger, and takes a sub-machine's ending if the guards of its own arrows fail.
    pub is_fallback: bool,
    pub span: Span,
}

pub(super) struct Sketch<'d> {
    pub drawing: &'d Drawing,
    pub uml: bool,
    /// Whether the diagram has `allow odd-shape`.
    allows_odd_shapes: bool,
    /// The extents of the sub-machines that have `allow odd-shape`.
    odd_extents: Vec<Span>,
    pub vertices: Vec<Vertex>,
    pub regions: Vec<Region>,
    /// The arrows are in written order once the labels are read, with generated ones last.
    pub arrows: Vec<Arrow<'d>>,
    /// Each completion is a composite, with the final states of each region that it waits for.
    pub completions: Vec<(VertexId, Vec<Vec<VertexId>>)>,
    /// The number of completions that belong to joins. They come before those of whole composites.
    pub join_count: usize,
    pub events: events::Events,
    /// The endings of each sub-machine, by the state that holds it.
    endings: HashMap<VertexId, endings::Endings>,
    /// Words such as `Exit` that start an action line, but are spelled as an event would be.
    capitalised: Vec<Text>,
}

/// Returns the finished sketch, or `None` if the diagram has no state or passes a limit.
pub(super) fn of<'d>(
    drawing: &'d Drawing,
    declared: &Declared,
    report: &mut Report,
) -> Option<Sketch<'d>> {
    let mut sketch = shapes::read(drawing, declared, report);
    sketch.read_labels(declared, report)?;
    sketch.add_finals(report);
    sketch.find_endings();
    if sketch
        .vertices
        .iter()
        .all(|vertex| vertex.kind != Kind::State)
    {
        let mistake = meaning::NO_STATES.at(drawing.header, "the diagram has no states");
        report.add(mistake.help("add one, with a line such as `[*] --> Idle`"));
        return None;
    }
    sketch.resolve_forks(report)?;
    sketch.check_branches(report);
    sketch.resolve_joins(report);
    sketch.check_size(report)?;
    sketch.name_states(report);
    sketch.check_crossings(report);
    sketch.find_cues(declared, report)?;
    sketch.route_endings(declared, report);
    sketch.expand_wildcards(report)?;
    sketch.resolve_entries(report);
    sketch.ask_where_ambiguous(report);
    Some(sketch)
}

/// Returns a sketch whose labels and lines are read, but in which no labelled arrow is reshaped.
pub(super) fn labelled<'d>(drawing: &'d Drawing, declared: &Declared) -> Sketch<'d> {
    let report = &mut Report::default();
    let mut sketch = shapes::read(drawing, declared, report);
    sketch.read_labels(declared, report);
    if !drawing.sub_machines.is_empty() {
        sketch.add_finals(report);
        sketch.find_endings();
    }
    sketch
}

impl Vertex {
    fn new(id: String, kind: Kind, region: RegionIndex, span: Span) -> Self {
        Self {
            name: String::new(),
            id,
            kind,
            region,
            inner: Vec::new(),
            span,
            docs: Vec::new(),
            lines: Vec::new(),
            properties: Vec::new(),
            final_for: None,
            is_generated: false,
            is_weighted: false,
            holds_machine: false,
            question: None,
            joins: Vec::new(),
        }
    }
}

impl Arrow<'_> {
    fn generated(from: Origin, to: VertexId, span: Span) -> Self {
        Self {
            from,
            to: vec![to],
            block: TOP,
            drawn: None,
            label: Rc::default(),
            cue: Cue::Nothing,
            trigger: 0,
            is_fallback: false,
            span,
        }
    }

    pub fn source(&self) -> Option<VertexId> {
        match self.from {
            Origin::Start(_) => None,
            Origin::Vertex(vertex) => Some(vertex),
        }
    }

    /// Whether the arrow is one of those that a `*` stands for.
    pub fn is_wildcard(&self) -> bool {
        let trigger = self.label.triggers.get(self.trigger);
        matches!(trigger, Some(Trigger::Wildcard))
    }

    /// Whether the arrow is tried after the others of its source, whatever their guards are.
    pub fn is_tried_last(&self) -> bool {
        self.is_wildcard() || self.is_fallback
    }

    /// Returns the label as written.
    pub fn text(&self) -> Option<&Text> {
        self.drawn?.label.as_ref()
    }
}

impl Sketch<'_> {
    fn add(&mut self, vertex: Vertex) -> VertexId {
        self.vertices.push(vertex);
        self.vertices.len() - 1
    }

    fn kind(&self, origin: Origin) -> Option<Kind> {
        match origin {
            Origin::Start(_) => None,
            Origin::Vertex(vertex) => Some(self.vertices[vertex].kind),
        }
    }

    fn region(&self, origin: Origin) -> RegionIndex {
        match origin {
            Origin::Start(region) => region,
            Origin::Vertex(vertex) => self.vertices[vertex].region,
        }
    }

    /// Returns the vertex, then each composite around it from the inside out.
    fn lineage(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> {
        std::iter::successors(Some(vertex), |&vertex| {
            self.regions[self.vertices[vertex].region].owner
        })
    }

    /// Returns the region, then each region around it from the inside out.
    fn around(&self, region: RegionIndex) -> impl Iterator<Item = RegionIndex> {
        std::iter::successors(Some(region), |&region| {
            Some(self.vertices[self.regions[region].owner?].region)
        })
    }

    /// Returns the direct child of `region` that is or holds `vertex`.
    fn lift(&self, vertex: VertexId, region: RegionIndex) -> Option<VertexId> {
        self.lineage(vertex)
            .find(|&outer| self.vertices[outer].region == region)
    }

    /// Returns the innermost region that holds both regions.
    fn common_region(&self, one: RegionIndex, other: RegionIndex) -> RegionIndex {
        let (depth, other_depth) = (self.around(one).count(), self.around(other).count());
        let one = self.around(one).skip(depth.saturating_sub(other_depth));
        let mut pairs = one.zip(self.around(other).skip(other_depth.saturating_sub(depth)));
        pairs
            .find(|(one, other)| one == other)
            .map_or(TOP, |(region, _)| region)
    }

    /// Returns, for each vertex, the indices of the arrows that leave it and of those that lead to it.
    fn adjacency(&self) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
        let mut outs = vec![Vec::new(); self.vertices.len()];
        let mut ins = outs.clone();
        for (index, arrow) in self.arrows.iter().enumerate() {
            arrow
                .source()
                .into_iter()
                .for_each(|source| outs[source].push(index));
            arrow.to.iter().for_each(|&target| ins[target].push(index));
        }
        (outs, ins)
    }

    /// Returns the direct children of each region.
    pub fn members(&self) -> Vec<Vec<VertexId>> {
        let mut members = vec![Vec::new(); self.regions.len()];
        for (id, vertex) in self.vertices.iter().enumerate() {
            members[vertex.region].push(id);
        }
        members
    }

    /// Returns the diagnostic for an odd shape. It is an error in UML, unless the diagram allows
    /// it. Otherwise it is a warning that says how the shape is `read`.
    fn odd(&self, span: Span, message: impl Into<String>, read: &str) -> Diagnostic {
        let oddity = meaning::ODD_SHAPE.at(span, message);
        let is_allowed = self
            .odd_extents
            .iter()
            .any(|it| it.range().contains(&span.start));
        if self.uml && !self.allows_odd_shapes && !is_allowed {
            oddity.into_error()
        } else {
            oddity.label(read)
        }
    }

    fn is_too_deep(&self, vertex: VertexId) -> bool {
        self.lineage(vertex).nth(limits::NESTING + 1).is_some()
    }

    /// Checks the limits again, since generated states and the regions of forks count towards them too.
    fn check_size(&self, report: &mut Report) -> Option<()> {
        let mut states =
            (0..self.vertices.len()).filter(|&it| self.vertices[it].kind == Kind::State);
        report.add(if let Some(vertex) = states.clone().nth(limits::STATES) {
            too_many(self.vertices[vertex].span, "states", limits::STATES)
        } else if let Some(vertex) = states.find(|&it| self.is_too_deep(it)) {
            let message = format!(
                "forks nest states deeper than the limit of {} levels",
                limits::NESTING
            );
            too_large(self.vertices[vertex].span, message)
        } else {
            return Some(());
        });
        None
    }
}
