//! Prints a picture in the part of Mermaid's syntax that has no traps.

use super::{Picture, escape};
use mmd2rs_compiler::internals::diagnostic::printable;
use mmd2rs_compiler::internals::drawing::{Drawing, Edge, Note, Scope, ShapeId, ShapeKind};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::iter::successors;

/// What is written in one region.
#[derive(Default)]
struct Block<'a> {
    shapes: Vec<ShapeId>,
    /// Each arrow, with the indices of those in the drawing that it shows.
    edges: Vec<(Edge, Vec<usize>)>,
    notes: Vec<&'a Note>,
}

struct Printer<'a> {
    drawing: &'a Drawing,
    ids: Vec<String>,
    blocks: BTreeMap<Scope, Block<'a>>,
}

/// A picture as Mermaid text, which has its own ids and order of arrows.
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// The id in the text of each shape of the drawing.
    pub ids: Vec<String>,
    /// For each arrow of the drawing, the offset of the line in the text that shows it.
    pub edges: Vec<usize>,
}

impl Picture {
    pub fn print(&self) -> Printed {
        let printer = Printer::new(&self.drawing);
        let mut out = Printed {
            edges: vec![0; self.drawing.edges.len()],
            ..Printed::default()
        };
        if let Some(title) = &self.drawing.title {
            let title = serde_json::Value::from(printable(&title.value));
            _ = writeln!(out.text, "---\ntitle: {title}\n---");
        }
        out.text.push_str("stateDiagram-v2\n");
        if let Some(direction) = &self.direction {
            line(&mut out, 1, &format!("direction {direction}"));
        }
        // A marker counts only on the first mention.
        for (shape, id) in self.drawing.shapes.iter().zip(&printer.ids) {
            if let Some(marker) = marker(shape.kind) {
                line(&mut out, 1, &format!("state {id} <<{marker}>>"));
            }
        }
        if let Some(top) = printer.blocks.get(&Scope::Top) {
            printer.declare(top, 1, &mut out);
            printer.edges(top, 1, &mut out);
            printer.notes(top, 1, &mut out);
        }
        let mut painted = BTreeMap::<_, Vec<_>>::new();
        for (&shape, paint) in &self.paints {
            painted.entry(paint).or_default().push(&*printer.ids[shape]);
        }
        for (paint, ids) in painted {
            let (name, style) = (paint.name, paint.style);
            line(&mut out, 1, &format!("classDef {name} {style}"));
            line(&mut out, 1, &format!("class {} {name}", ids.join(",")));
        }
        out.ids = printer.ids;
        out
    }
}

fn line(out: &mut Printed, depth: usize, text: &str) {
    out.text.extend([&"  ".repeat(depth), text, "\n"]);
}

fn marker(kind: ShapeKind) -> Option<&'static str> {
    match kind {
        ShapeKind::Choice => Some("choice"),
        ShapeKind::Fork => Some("fork"),
        ShapeKind::Join => Some("join"),
        ShapeKind::State | ShapeKind::Composite { .. } => None,
    }
}

/// The diagram's own ids where they are safe, and else numbers.
fn ids(drawing: &Drawing) -> Vec<String> {
    let taken: HashSet<_> = drawing.shapes.iter().map(|shape| &shape.id).collect();
    let mut spare = (1..).map(|number| format!("s{number}"));
    let id = |id: &String| {
        let own = escape::is_safe_id(id).then(|| id.clone());
        own.or_else(|| spare.find(|it| !taken.contains(it)))
    };
    let own = drawing.shapes.iter().map(|shape| &shape.id);
    own.filter_map(id).collect()
}

/// Where an arrow can be written without moving a state: at the top, unless it needs a `[*]`.
fn home(drawing: &Drawing, edge: &Edge) -> Scope {
    let shape = match (edge.from.shape, edge.to.shape) {
        (Some(_), Some(_)) => return Scope::Top,
        (None, None) => return edge.scope,
        (Some(shape), None) | (None, Some(shape)) => shape,
    };
    let own = drawing.shapes[shape].scope;
    let outer = |scope: &Scope| Some(drawing.shapes[scope.owner()?].scope);
    let mut around = successors(Some(own), outer);
    around.find(|&scope| scope == edge.scope).unwrap_or(own)
}

impl<'a> Printer<'a> {
    fn new(drawing: &'a Drawing) -> Self {
        let mut blocks = BTreeMap::<_, Block>::new();
        for (id, shape) in drawing.shapes.iter().enumerate() {
            blocks.entry(shape.scope).or_default().shapes.push(id);
        }
        for note in &drawing.notes {
            if let Some(shape) = note.shape {
                let scope = drawing.shapes[shape].scope;
                blocks.entry(scope).or_default().notes.push(note);
            }
        }
        // Mermaid draws only one self-arrow of a state, so that one gets all the labels.
        let mut loops = HashMap::new();
        for (index, edge) in drawing.edges.iter().enumerate() {
            let edges = &mut blocks.entry(home(drawing, edge)).or_default().edges;
            let looped = edge.from.shape.filter(|&it| edge.to.shape == Some(it));
            let at = looped.map_or(edges.len(), |it| *loops.entry(it).or_insert(edges.len()));
            match (edges.get_mut(at).map(|it| &mut it.0.label), &edge.label) {
                (None, _) => edges.push((edge.clone(), Vec::new())),
                (Some(Some(first)), Some(label)) => first.value.extend(["\n", &label.value]),
                (Some(first @ None), label) => first.clone_from(label),
                (Some(Some(_)), None) => {}
            }
            edges[at].1.push(index);
        }
        let ids = ids(drawing);
        Self {
            drawing,
            ids,
            blocks,
        }
    }

    fn declare(&self, block: &Block, depth: usize, out: &mut Printed) {
        for &owner in &block.shapes {
            let (shape, id) = (&self.drawing.shapes[owner], &self.ids[owner]);
            let rows = shape.descriptions.iter().map(|it| escape::text(&it.value));
            let mut rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
            if rows.is_empty() && *id != shape.id && marker(shape.kind).is_none() {
                rows.push(escape::text(&shape.id));
            }
            let [first, last] = [0, usize::MAX].map(|region| Scope::Inside { owner, region });
            let mut regions = self.blocks.range(first..=last).peekable();
            if regions.peek().is_none() {
                if rows.is_empty() && (depth > 1 || marker(shape.kind).is_none()) {
                    line(out, depth, id);
                }
                for row in rows {
                    line(out, depth, &format!("{id} : {row}"));
                }
                continue;
            }
            let alias = (!rows.is_empty()).then(|| format!("\"{}\" as ", rows.join("<br>")));
            let alias = alias.unwrap_or_default();
            line(out, depth, &format!("state {alias}{id} {{"));
            for (index, (_, region)) in regions.enumerate() {
                if index > 0 {
                    line(out, depth + 1, "--");
                }
                // The arrows come first. Written after an inner block, an arrow would make Mermaid
                // move its state out of that block.
                self.edges(region, depth + 1, out);
                self.declare(region, depth + 1, out);
                self.notes(region, depth + 1, out);
            }
            line(out, depth, "}");
        }
    }

    fn edges(&self, block: &Block, depth: usize, out: &mut Printed) {
        for (edge, shown) in &block.edges {
            for &index in shown {
                out.edges[index] = out.text.len();
            }
            let [from, to] =
                [edge.from, edge.to].map(|end| end.shape.map_or("[*]", |it| &self.ids[it]));
            let label = edge.label.as_ref().map(|it| escape::text(&it.value));
            match label.filter(|label| !label.is_empty()) {
                Some(label) => line(out, depth, &format!("{from} --> {to} : {label}")),
                None => line(out, depth, &format!("{from} --> {to}")),
            }
        }
    }

    fn notes(&self, block: &Block, depth: usize, out: &mut Printed) {
        for note in block.notes.iter().filter(|note| !note.lines.is_empty()) {
            let id = note.shape.map_or("", |shape| &self.ids[shape]);
            line(out, depth, &format!("note right of {id}"));
            for row in &note.lines {
                line(out, depth + 1, &escape::text(&row.value));
            }
            line(out, depth, "end note");
        }
    }
}
