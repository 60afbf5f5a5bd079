//! Puts each shape in the last block that mentions it.

use super::build::{Builder, Limited, too_deep};
use super::{Scope, ShapeId};
use crate::limits;

impl Scope {
    /// The composite that this is a region of.
    pub fn owner(self) -> Option<ShapeId> {
        match self {
            Self::Top => None,
            Self::Inside { owner, .. } => Some(owner),
        }
    }
}

impl Builder<'_> {
    pub(super) fn nest(&mut self) -> Limited {
        for (edge, &area) in self.drawing.edges.iter_mut().zip(&self.edge_areas) {
            edge.scope = self.areas[area as usize].scope;
        }
        for (shape, record) in self.drawing.shapes.iter_mut().zip(&self.records) {
            let area = record
                .placed_by
                .map_or(0, |mention| record.mentions[mention].area);
            shape.scope = self.areas[area as usize].scope;
        }
        for shape in 0..self.drawing.shapes.len() {
            self.break_cycle(shape);
        }
        let too_low = |&shape: &ShapeId| self.ancestors(shape).nth(limits::NESTING).is_some();
        match (0..self.drawing.shapes.len()).find(too_low) {
            Some(shape) => Err(too_deep(self.drawing.shapes[shape].mentions[0])),
            None => Ok(()),
        }
    }

    /// The composites around a shape, innermost first.
    pub(super) fn ancestors(&self, shape: ShapeId) -> impl Iterator<Item = ShapeId> {
        let parent = |&shape: &ShapeId| self.drawing.shapes[shape].scope.owner();
        std::iter::successors(parent(&shape), parent)
    }

    /// Moves a shape to the top level if it would lie inside itself, as when two composites mention
    /// each other.
    fn break_cycle(&mut self, shape: ShapeId) {
        if self
            .ancestors(shape)
            .take(limits::NESTING + 1)
            .any(|other| other == shape)
        {
            let (record, shape) = (&mut self.records[shape], &mut self.drawing.shapes[shape]);
            record.inside_itself = record
                .placed_by
                .take()
                .map(|mention| shape.mentions[mention]);
            shape.scope = Scope::Top;
        }
    }
}
