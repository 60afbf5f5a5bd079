//! States that a mention has pulled into a composite.

use super::Linter;
use crate::diagnostic::{Diagnostic, picture};
use crate::drawing::build::{Builder, Mention, Role};
use crate::drawing::{Scope, ShapeId, ShapeKind};
use crate::order::Order;
use crate::span::Span;

/// Whether the author, and not only Mermaid, puts the state where this is written.
fn is_deliberate(mention: &Mention) -> bool {
    matches!(
        mention.role,
        Role::Initial | Role::Bare | Role::Declared | Role::Block
    )
}

impl Linter<'_> {
    pub(super) fn moved_states(&mut self, builder: &Builder) {
        // An arrow between a state and a composite around it suggests that they are side by side.
        let mut beside = vec![None; builder.drawing.shapes.len()];
        for edge in &builder.drawing.edges {
            for (inner, outer) in [(edge.from, edge.to), (edge.to, edge.from)] {
                if let (Some(shape), Some(outer)) = (inner.shape, outer.shape) {
                    let is_reported = builder.records[outer].inside_itself.is_some();
                    if !is_reported && builder.ancestors(shape).any(|ancestor| ancestor == outer) {
                        beside[shape].get_or_insert(inner.span);
                    }
                }
            }
        }
        for (shape, beside) in beside.into_iter().enumerate() {
            self.push(moved(builder, shape, beside));
        }
    }
}

fn moved(builder: &Builder, shape: ShapeId, beside: Option<Span>) -> Option<Diagnostic> {
    let (record, shapes) = (&builder.records[shape], &builder.drawing.shapes);
    let (id, scope, spans) = (
        &shapes[shape].id,
        shapes[shape].scope,
        &shapes[shape].mentions,
    );
    let placed = spans[record
        .placed_by
        .filter(|_| record.inside_itself.is_none())?];
    let scope_of = |mention: &Mention| builder.areas[mention.area as usize].scope;
    let mentions = || record.mentions.iter().zip(spans.iter().copied());
    let is_meant =
        mentions().any(|(mention, _)| scope_of(mention) == scope && is_deliberate(mention));
    let around: Vec<_> = builder
        .ancestors(shape)
        .map(|outer| shapes[outer].scope)
        .collect();

    let is_there =
        |role| mentions().any(|(other, _)| other.role == role && scope_of(other) == scope);
    // A state with arrows in and out here belongs here, even if its own block is written further
    // out, as in Mermaid's examples.
    let is_passed_through = is_there(Role::Source) && is_there(Role::Target);

    let rival = mentions().find(|(mention, _)| {
        let other = scope_of(mention);
        match mention.role {
            _ if other == scope => false,
            Role::Block if is_passed_through && around.contains(&other) => false,
            role if around.contains(&other) => {
                !is_meant && matches!(role, Role::Initial | Role::Block)
            }
            _ => !is_meant || is_deliberate(mention),
        }
    });
    let place = |scope: Scope| match scope {
        Scope::Top => "at the top level".to_owned(),
        Scope::Inside { owner, .. }
            if shapes[owner].kind == ShapeKind::Composite { regions: 1 } =>
        {
            format!("in `{}`", shapes[owner].id)
        }
        Scope::Inside { owner, region } => {
            format!("in region {} of `{}`", region + 1, shapes[owner].id)
        }
    };
    let (other, label) = match rival {
        Some((mention, span)) => (span, format!("written {} here", place(scope_of(mention)))),
        None => (
            beside.filter(|_| !is_meant)?,
            "used here as if it were outside".to_owned(),
        ),
    };
    let message = format!(
        "`{id}` is drawn {}, the last block that mentions it",
        place(scope)
    );
    let decisive = "this puts it there".to_owned();
    let mut places = [(other, label), (placed, decisive)];
    places.order_by_key(|(span, _)| *span);
    let [(earlier, earlier_label), (later, later_label)] = places;
    let warning =
        (picture::MOVED_STATE.at(later, message).label(later_label)).also(earlier, earlier_label);
    Some(if is_meant {
        warning.help("ids are global: if these are two states, give each its own id")
    } else {
        (warning
            .help("write an arrow that crosses a border at the top level, where it moves nothing"))
        .help(format!(
            "if it does belong there, say so with a line `{id}` in that block"
        ))
    })
}
