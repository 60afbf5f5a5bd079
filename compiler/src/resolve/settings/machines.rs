//! Reads the setting `machine`, and what differs for the settings that a sub-machine brings along.

use super::{Declared, halves, invalid, list, repeated};
use crate::diagnostic::{Diagnostic, quoted};
use crate::label::Read;
use crate::span::{Span, Text};

/// A line such as `machine Slam = attack.mmd(windup = 900ms)`.
#[derive(Clone)]
pub(crate) struct MachineLine {
    pub state: Text,
    /// The file, the `#name` of a diagram in it, or both.
    pub path: Text,
    /// Each pair is a name in that diagram, and its value or its name in this use.
    pub arguments: Vec<(Text, Text)>,
    pub span: Span,
}

/// Splits `path(arguments)` into the two. A path that holds parentheses stands in quotes.
fn path_and_arguments(text: &Text) -> Read<(Text, Option<Text>)> {
    let written = text.value.as_str();
    let (path, rest) = match written.strip_prefix('"').and_then(|it| it.split_once('"')) {
        Some(parts) => parts,
        None => written.split_at(written.find(['(', ')', '"']).unwrap_or(written.len())),
    };
    let rest = rest.trim();
    let inside = rest.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    if path.trim().is_empty() || inside.is_none() && !rest.is_empty() {
        let message = "expected a path, then any parameters and renamings in parentheses";
        return Err(invalid(text.span, message).into());
    }
    Ok((text.part(path), inside.map(|it| text.part(it))))
}

/// Returns the error for a declaration in a sub-machine that differs from the `first` one.
pub(super) fn differs(span: Span, first: Span, what: &str, name: &str) -> Diagnostic {
    let message = format!(
        "two diagrams of this machine declare the {what} {} differently",
        quoted(name)
    );
    (invalid(span, message).label("declared here")).also(first, "and here")
}

/// Returns the error of [`differs`] for an event or a method, with the advice to rename it in the
/// `machine` line.
pub(in crate::resolve) fn conflict(span: Span, first: Span, what: &str, name: &str) -> Diagnostic {
    differs(span, first, what, name).help(format!(
        "{what}s are shared by name: declare it alike, or rename it in the parentheses of the `machine` line"
    ))
}

impl Declared {
    pub(super) fn machine_line(&mut self, text: &Text) -> Read<()> {
        let (state, rest) = halves(text, "=")?;
        let (path, inside) = path_and_arguments(&rest)?;
        let mut arguments = Vec::new();
        for argument in inside.iter().flat_map(list) {
            arguments.push(halves(&argument, "=")?);
        }
        if let Some(first) = self.machine_states.insert(state.value.clone(), state.span) {
            let what = format!("the diagram of {}", quoted(&state.value));
            return Err(repeated(state.span, first, &what));
        }
        self.machines.push(MachineLine {
            state,
            path,
            arguments,
            span: text.span,
        });
        Ok(())
    }

    /// Whether something is written in a sub-machine, which may repeat what another diagram declares.
    pub(in crate::resolve) fn is_inner(&self, span: Span) -> bool {
        self.inner_start.is_some_and(|start| start <= span.start)
    }
}
