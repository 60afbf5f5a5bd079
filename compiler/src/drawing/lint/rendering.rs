//! What parses, and then fails or disappears when Mermaid lays it out.
//!
//! A composite with no states fails too, but it changes the machine, so `resolve` reports it.

use super::Linter;
use crate::diagnostic::{Diagnostic, picture};
use crate::drawing::build::{Builder, Role};
use crate::drawing::{Shape, ShapeId, ShapeKind};
use crate::span::Span;
use std::collections::{BTreeMap, HashSet};

/// The ids that break Mermaid: its own name for the whole diagram, and the properties that every
/// JavaScript object has.
const TAKEN_IDS: [&str; 9] = [
    "root",
    "__proto__",
    "constructor",
    "toString",
    "toLocaleString",
    "valueOf",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
];

fn failure(span: Span, what: &str) -> Diagnostic {
    picture::RENDER_FAILURE.at(span, format!("Mermaid 11 fails to draw {what}"))
}

impl Linter<'_> {
    pub(super) fn rendering(&mut self, builder: &Builder) {
        let drawing = &builder.drawing;
        let (mut terminals, mut loops) = (HashSet::new(), BTreeMap::<_, Vec<_>>::new());
        for edge in &drawing.edges {
            for (end, side) in [(edge.from, "start"), (edge.to, "end")] {
                if end.shape.is_none() {
                    terminals.insert((edge.scope.owner(), side));
                }
            }
            if let Some(shape) = edge.from.shape.filter(|_| edge.from.shape == edge.to.shape) {
                loops.entry(shape).or_default().push(edge.span);
            }
        }
        for (index, shape) in drawing.shapes.iter().enumerate() {
            self.found.extend(overdescribed(shape));
            self.push(crash(builder, index));
            self.push(merged(builder, shape, &terminals));
        }
        let mut dividers = builder.areas.iter().filter(|area| area.is_empty);
        if let Some(divider) = dividers.find_map(|area| area.divider) {
            self.push([failure(divider, "a region with nothing in it").help("remove this `--`")]);
        }
        for (shape, arrows) in loops {
            self.push(hidden(&drawing.shapes[shape], &arrows));
        }
    }
}

fn overdescribed(shape: &Shape) -> Option<Diagnostic> {
    let (ShapeKind::Composite { .. }, [first, second, ..]) = (shape.kind, &shape.descriptions[..])
    else {
        return None;
    };
    let message = format!("the composite `{}` can have only one description", shape.id);
    let note = format!(
        "put the rest in a note: `note right of {} : {}`",
        shape.id, second.value
    );
    Some(
        picture::SYNTAX
            .at(second.span, message)
            .also(first.span, "this is its first")
            .help(note),
    )
}

fn crash(builder: &Builder, index: ShapeId) -> Option<Diagnostic> {
    let (shape, record) = (&builder.drawing.shapes[index], &builder.records[index]);
    let (id, first) = (&shape.id, shape.mentions[0]);
    if TAKEN_IDS.contains(&id.as_str()) {
        let help = format!("show the name through an alias: `state \"{id}\" as {id}_`");
        return Some(failure(first, &format!("a state with the id `{id}`")).help(help));
    }
    if let Some(inside) = record.inside_itself {
        return Some(
            failure(inside, &format!("`{id}`, which is mentioned inside itself"))
                .help("write this line at the top level"),
        );
    }
    let is_bare = shape.kind == ShapeKind::State && shape.descriptions.is_empty();
    (is_bare && record.mentions[0].role == Role::Noted).then(|| {
        failure(first, &format!("`{id}`, whose first mention is a note"))
            .help("move the note below a line that has the state")
    })
}

/// Warns of an id such as `root_start` or `Active_end`, which Mermaid also gives to a `[*]`.
fn merged(
    builder: &Builder,
    shape: &Shape,
    terminals: &HashSet<(Option<ShapeId>, &str)>,
) -> Option<Diagnostic> {
    let id = &shape.id;
    let (owner, side) = id.rsplit_once('_')?;
    let owner = match owner {
        "root" => None,
        _ => Some(builder.find(0, owner)?),
    };
    terminals.contains(&(owner, side)).then(|| {
        let message =
            format!("Mermaid draws `{id}` and a `[*]` as one, since that is its id for `[*]`");
        (picture::RENDER_FAILURE.at(shape.mentions[0], message)).help("give the state another id")
    })
}

fn hidden(shape: &Shape, arrows: &[Span]) -> Option<Diagnostic> {
    let (&last, earlier) = arrows
        .split_last()
        .filter(|(_, earlier)| !earlier.is_empty())?;
    let message = format!(
        "Mermaid 11 draws only the last arrow from `{}` to itself",
        shape.id
    );
    let warning = (picture::HIDDEN_ARROW.at(last, message))
        .help("all of them compile; a note on the state can show what the picture leaves out");
    Some(
        earlier
            .iter()
            .take(8)
            .fold(warning, |warning, &span| warning.also(span, "not drawn")),
    )
}
