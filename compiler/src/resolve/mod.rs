//! From a drawing to the machine that it means.
//!
//! A `sketch` of the drawing is reshaped until only what the model has is left, and is then
//! numbered and typed in `build`. Every pass goes on after a mistake, so one run finds them all.

mod build;
mod collisions;
pub mod mentions;
mod settings;
mod sketch;

pub use settings::SETTINGS;

use crate::check;
use crate::diagnostic::Diagnostic;
use crate::drawing::Drawing;
use crate::model::{Chart, With};
use crate::report::Report;

/// What is known of a machine from outside its diagram.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// The module's name. The file settles it, since its diagrams may want the same one.
    pub name: &'a str,
    pub uml: bool,
    pub with: With,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    /// `None` after an error.
    pub chart: Option<Chart>,
    /// The warnings that `allow` names. They are still among the diagnostics.
    pub allowed: Vec<String>,
}

/// Adds its findings to `diagnostics`, in source order, but none that follows from one already there.
pub fn chart(
    drawing: &Drawing,
    context: &Context<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Resolved {
    let mut report = Report::default();
    let declared = settings::read(drawing, context, &mut report);
    let chart = sketch::of(drawing, &declared, &mut report).map(|sketch| {
        let mut chart = build::chart(&sketch, &declared, &mut report);
        context.name.clone_into(&mut chart.name);
        check::design(drawing, &chart, diagnostics, &mut report);
        chart
    });
    report.found.sort_by_key(|found| found.primary.span);
    diagnostics.append(&mut report.found);
    Resolved {
        chart: chart.filter(|_| !report.failed),
        allowed: declared.allowed,
    }
}
