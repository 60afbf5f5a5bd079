//! The new diagram with the changes on it. What is gone is drawn where it was.

use super::{Change, Kind, Victim};
use crate::Loaded;
use crate::picture::{AMBER, GREEN, Paint, Picture, RED, text};
use crate::words;
use mmd2rs_compiler::internals::drawing::{Drawing, Edge, Endpoint, Scope, ShapeId, ShapeKind};
use mmd2rs_compiler::internals::source::Span;
use std::collections::{BTreeMap, HashMap};

fn paint_of(kind: Kind) -> Paint {
    let (name, style) = match kind {
        Kind::Added => ("added", GREEN),
        Kind::Removed => ("removed", RED),
        Kind::Changed => ("changed", AMBER),
    };
    Paint { name, style }
}

struct Painter<'a> {
    old: &'a Drawing,
    renamed: &'a [(String, String)],
    picture: Picture,
}

pub fn paint(old: &Loaded, new: &Loaded, changes: &[Change]) -> String {
    let mut painter = Painter {
        old: old.drawing(),
        renamed: &new.chart().settings.renamed,
        picture: Picture::of(new.machine()),
    };
    let edges = [old, new].map(|it| {
        let spans = it.drawing().edges.iter().map(|edge| edge.span);
        spans.zip(0..).collect::<HashMap<Span, usize>>()
    });
    let old_shapes: HashMap<_, _> = old
        .drawing()
        .shapes
        .iter()
        .map(|it| &*it.id)
        .zip(0..)
        .collect();
    let (mut on_edges, mut notes) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for change in changes {
        let [was, is] = [0, 1].map(|side| edges[side].get(&change.spans[side]?).copied());
        if change.subject == "arrow"
            && (is.is_some() || was.is_some() && change.kind == Kind::Removed)
        {
            on_edges.entry(is.ok_or(was)).or_default().push(change);
            continue;
        }
        let state = change.state.as_deref();
        let gone = || Some(*old_shapes.get(state?)?);
        let shape = state.and_then(|id| painter.picture.shape(id));
        let shape = shape.or_else(|| gone().map(|shape| painter.carry(shape)));
        let is_own = !["arrow", "priority"].contains(&change.subject);
        if let Some(shape) = shape {
            let kind = if is_own { change.kind } else { Kind::Changed };
            painter
                .picture
                .paints
                .entry(shape)
                .or_insert(paint_of(kind));
        }
        let mut lines = Vec::new();
        if !is_own || shape.is_none() {
            lines.push(format!("{change}{}", warning(change)));
        } else if change.kind != Kind::Added && !warning(change).is_empty() {
            lines.push(warning(change).trim().to_owned());
        }
        if change.kind == Kind::Changed {
            lines.extend(change.details.iter().map(ToString::to_string));
        }
        notes.entry(shape).or_default().extend(lines);
    }
    for (edge, changes) in on_edges {
        match edge {
            Ok(edge) => painter.mark(edge, &changes),
            Err(gone) => gone
                .into_iter()
                .for_each(|edge| painter.restore(edge, &changes)),
        }
    }
    let mut picture = painter.picture;
    for (shape, lines) in notes {
        match shape {
            Some(shape) => picture.add_note(shape, lines),
            None => {
                let shape = picture.add_shape("Other changes", ShapeKind::State, Scope::Top);
                let rows = ["Other changes".to_owned(), lines.join("\n")];
                picture.drawing.shapes[shape].descriptions = rows.map(text).into();
                picture.paints.insert(shape, paint_of(Kind::Changed));
            }
        }
    }
    picture.print().text
}

/// Returns a warning such as ` ⚠ breaks callers`, or an empty text if the change breaks nothing.
fn warning(change: &Change) -> String {
    let victims = [Victim::Callers, Victim::Saves].into_iter();
    match words::list(victims.filter(|&it| change.harms(it))) {
        none if none.is_empty() => none,
        victims => format!(" ⚠ breaks {victims}"),
    }
}

impl Painter<'_> {
    /// The shape that stands for an old one. It is added if the new diagram lacks it.
    fn carry(&mut self, shape: ShapeId) -> ShapeId {
        let shape = &self.old.shapes[shape];
        let renamed = self.renamed.iter().find(|(from, _)| *from == shape.id);
        if let Some(known) = self.picture.shape(renamed.map_or(&shape.id, |(_, to)| to)) {
            return known;
        }
        let scope = self.carry_scope(shape.scope);
        let ghost = self.picture.add_shape(&shape.id, shape.kind, scope);
        self.picture.drawing.shapes[ghost]
            .descriptions
            .clone_from(&shape.descriptions);
        self.picture.paints.insert(ghost, paint_of(Kind::Removed));
        ghost
    }

    fn carry_scope(&mut self, scope: Scope) -> Scope {
        let Scope::Inside { owner, region } = scope else {
            return Scope::Top;
        };
        let owner = self.carry(owner);
        match &self.picture.drawing.shapes[owner] {
            shape if matches!(shape.kind, ShapeKind::Composite { .. }) => {
                Scope::Inside { owner, region }
            }
            shape => shape.scope,
        }
    }

    fn mark(&mut self, edge: usize, changes: &[&Change]) {
        let details = changes
            .iter()
            .flat_map(|it| &it.details)
            .map(|it| match &*it.old {
                "" => format!("had no {}", it.aspect),
                old => format!("{} was {old}", it.aspect),
            });
        let (details, warning) = (words::list(details), warning(changes[0]));
        self.picture.relabel(edge, |label| match &*details {
            "" => format!("🟢 {label} (added){warning}"),
            details => format!("🟠 {label} ({details}){warning}"),
        });
    }

    fn restore(&mut self, edge: usize, changes: &[&Change]) {
        let edge = &self.old.edges[edge];
        let [from, to] = [edge.from, edge.to].map(|end| Endpoint {
            shape: end.shape.map(|shape| self.carry(shape)),
            ..end
        });
        let scope = self.carry_scope(edge.scope);
        let edges = &mut self.picture.drawing.edges;
        edges.push(Edge {
            from,
            to,
            scope,
            ..edge.clone()
        });
        let (index, warning) = (edges.len() - 1, warning(changes[0]));
        (self.picture).relabel(index, |label| format!("🔴 {label} (removed){warning}"));
    }
}
