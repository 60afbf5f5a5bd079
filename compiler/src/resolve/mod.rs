//! Turns a drawing into the chart of the machine that it means.
//!
//! A `sketch` of the drawing is reshaped until only what the model has is left, and is then
//! numbered and typed in `build`. Every pass goes on after a mistake, so one run finds them all.

mod build;
mod collisions;
pub(crate) mod expand;
pub mod mentions;
mod settings;
mod sketch;
mod wording;

pub use settings::SETTINGS;
pub(crate) use wording::{Wording, WrittenId};

use crate::diagnostic::Diagnostic;
use crate::drawing::Drawing;
use crate::model::{Chart, With};
use crate::report::Report;
use crate::span::Span;

/// What is known of a machine from outside its diagram.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// The module's name. It is chosen for the whole file, since two diagrams in a file may want
    /// the same name.
    pub name: &'a str,
    pub uml: bool,
    pub with: With,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    /// This is `None` if the diagram has no state or passes a limit. After any other error the chart
    /// has stand-ins for what could not be read, and is good only for the checks.
    pub chart: Option<Chart>,
    pub has_errors: bool,
    pub(crate) wording: Wording,
    /// The warnings that `allow` names. They are still among the diagnostics.
    pub allowed: Vec<String>,
    /// The warnings that sub-machines allow, each with the extent of the sub-machine that allows
    /// it.
    pub allowed_within: Vec<(String, Span)>,
}

/// Resolves a drawing, and adds what it finds to `diagnostics` in source order.
pub fn chart(
    drawing: &Drawing,
    context: &Context<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Resolved {
    let mut report = Report::default();
    let declared = settings::read(drawing, context, &mut report);
    let mut chart = None;
    let mut wording = Wording::default();
    if let Some(sketch) = sketch::of(drawing, &declared, &mut report) {
        chart = Some(Chart {
            name: context.name.to_owned(),
            ..build::chart(&sketch, &declared, &mut report)
        });
        wording = wording::of(&sketch, &declared);
    }
    let has_errors = report.failed;
    report.append_to(diagnostics);
    Resolved {
        chart,
        has_errors,
        wording,
        allowed: declared.allowed,
        allowed_within: declared.allowed_within,
    }
}
