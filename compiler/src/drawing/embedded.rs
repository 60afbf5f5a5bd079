//! Mermaid 13's embedded diagrams. A state diagram becomes a composite, and any other kind the
//! documentation of a simple state.

use super::ShapeId;
use super::build::{Builder, Limited, Role};
use crate::diagnostic::{Diagnostic, Edit, has_room, meaning, picture, quoted};
use crate::order::Order;
use crate::source::Excerpt;
use crate::syntax::{self, Parser, Range, Statement};
use std::collections::HashSet;

impl Builder<'_> {
    pub(super) fn embed(
        &mut self,
        id: Range,
        title: Option<Range>,
        foreign: Option<Range>,
    ) -> Limited {
        let role = if foreign.is_some() {
            Role::Declared
        } else {
            Role::Block
        };
        let shape = self.mention(id.clone(), role)?;
        if let Some(title) = title {
            self.describe(shape, title)?;
        }
        self.records[shape].is_embedding = true;
        let Some(body) = foreign else {
            self.open(shape, id)?;
            let area = self.area() as usize;
            self.areas[area].diagram = Some(shape);
            return Ok(());
        };
        let lines = self.source.raw(body).lines().map(str::trim);
        let lines = lines.filter(|line| !line.is_empty()).map(str::to_owned);
        self.drawing
            .illustrations
            .entry(shape)
            .or_default()
            .extend(lines);
        Ok(())
    }

    /// Each embedded diagram has ids of its own, but a machine's ids are global. So an inner state
    /// whose id is also used further out, or earlier, gets its composite's id in front.
    pub(super) fn keep_ids_apart(&mut self, found: &mut Vec<Diagnostic>) {
        if self.ids.keys().all(|(diagram, _)| diagram.is_none()) {
            return;
        }
        let shapes = self
            .ids
            .iter()
            .map(|(&(diagram, _), &shape)| (diagram, shape));
        let mut shapes: Vec<(Option<ShapeId>, ShapeId)> = shapes.collect();
        shapes.order();
        let mut taken = HashSet::new();
        for (diagram, shape) in shapes {
            let shapes = &mut self.drawing.shapes;
            let written = shapes[shape].id.clone();
            while let (false, Some(owner)) = (taken.insert(shapes[shape].id.clone()), diagram) {
                shapes[shape].id = format!("{}.{}", shapes[owner].id, shapes[shape].id);
            }
            if shapes[shape].id != written && has_room(found) {
                let (written, id) = (quoted(&written), quoted(&shapes[shape].id));
                let message = format!("another state has the id {written}, so this one is {id}");
                let warning = meaning::NAME_COLLISION.at(shapes[shape].mentions[0], message);
                found.push(
                    warning.help(
                        "an embedded diagram has states of its own: give this one another id",
                    ),
                );
            }
        }
    }

    /// Reports each `Id@{ view: collapsed }` whose state embeds no diagram, as Mermaid does.
    pub(super) fn check_folds(&self, found: &mut Vec<Diagnostic>) {
        for (id, area) in &self.folds {
            let shape = self.find(*area, self.source.raw(id.clone()));
            if !shape.is_some_and(|it| self.records[it].is_embedding) && has_room(found) {
                let span = self.source.span(id.clone());
                let error = picture::SYNTAX.at(span, "only a `mermaid` block can be collapsed");
                found.push(error.help("remove this line"));
            }
        }
    }
}

/// Returns the same states and arrows, in the same order, as text that Mermaid 11 can draw.
///
/// An embedded state diagram is written as a composite, and any other as a simple state.
pub fn for_mermaid_11(text: &str) -> String {
    let source = syntax::prepare(text, &Excerpt::whole(text), &mut Vec::new());
    let (Ok(header), Some(drawing)) = (syntax::header(&source), super::read(text, &mut Vec::new()))
    else {
        return text.to_owned();
    };
    let renamed = drawing.shapes.iter().flat_map(|shape| {
        let mentions = shape
            .mentions
            .iter()
            .filter(|it| text[it.range()] != shape.id);
        mentions.map(|&it| Edit::new(it, &shape.id))
    });
    let mut edits: Vec<Edit> = renamed.collect();
    for statement in Parser::new(&source, &header, false).flatten() {
        match statement {
            Statement::Fold { whole, .. } => edits.push(source.edit(whole, "")),
            Statement::Embedded {
                id,
                title,
                foreign,
                whole,
            } => {
                let shown = source.raw(title.unwrap_or(id.clone())).replace('"', "'");
                let brace = if foreign.is_none() { " {" } else { "" };
                edits.push(source.edit(whole.start..id.start, format!("state \"{shown}\" as ")));
                edits.push(source.edit(id.end..whole.end, brace));
            }
            _ => {}
        }
    }
    edits.order_by_key(|edit| edit.span);
    let mut older = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in &edits {
        older.extend([&text[copied..edit.span.start.max(copied)], &edit.text]);
        copied = edit.span.end.max(copied);
    }
    older + &text[copied..]
}
