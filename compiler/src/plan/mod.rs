//! Decides the module: its public interface, its storage, its way of dispatching, and where its
//! typed moves can end.
//!
//! `emit` prints a [`Plan`] and decides nothing, and `diff` compares the [`Interface`]s of two.

mod behaviors;
mod course;
mod data;
mod dispatch;
mod event_table;
mod events;
mod interface;
mod methods;
mod next_states;
mod saving;
mod storage;
pub mod typed;

pub use behaviors::{BehaviorField, Behaviors};
pub use data::Data;
pub use dispatch::Dispatch;
pub use event_table::{Destination, EventTable, TableArm, Tabled};
pub use interface::{Interface, OptionalItem};
pub use methods::{
    Hook, Moment, ON_ENTER_COMPOSITE, ON_EXIT_COMPOSITE, ON_INTERNAL, Purpose, Returns, TraitMethod,
};
pub use saving::Saving;
pub use storage::Storage;

use crate::diagnostic::{Diagnostic, picture};
use crate::model::Chart;
use crate::outline::Outline;
use crate::program::Program;
use crate::span::Span;
use typed::Typed;

pub struct Plan<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub interface: Interface,
    pub storage: Storage,
    pub data: Data,
    pub dispatch: Dispatch<'a>,
    pub behaviors: Option<Behaviors>,
    pub typed: Option<Typed>,
    pub saving: Option<Saving>,
    /// The name of the struct that `with setup` adds.
    pub setup: &'static str,
    /// The name of the module of markers, if there is one.
    pub markers: Option<&'static str>,
    /// The runtime's names that the module re-exports for `run` and for a setup.
    pub exports: Vec<&'static str>,
    /// The number by which a trace knows each arrow, by its id.
    pub trace_numbers: Vec<usize>,
    /// The short name by which a trace knows the diagram.
    pub fingerprint: String,
    /// Whether the module carries its own copy of the runtime.
    pub standalone: bool,
}

/// Working out a part of the module would take too long.
#[derive(Clone, Copy, Debug)]
struct TooLarge;

/// Plans the module of a chart, or says why it cannot have one.
pub fn module<'a>(
    chart: &'a Chart,
    program: &'a Program,
    standalone: bool,
) -> Result<Plan<'a>, Box<Diagnostic>> {
    let start = chart.nodes.first().map_or(Span::default(), |it| it.span);
    if standalone && chart.settings.with.serde {
        return Err(serde_needs_the_crate(chart.settings.serde_at.unwrap_or(start)).into());
    }
    let interface = Interface::of(chart, program);
    let dispatch = Dispatch::of(chart, program, &interface).map_err(|_| {
        let message = "`State::next` would need more than 2 million entries";
        let help = "an arrow from a composite or `[any]` counts once for each state in it whose \
                    exit raises an event; split the machine";
        picture::LIMIT_EXCEEDED.at(start, message).help(help)
    })?;
    let typed = Typed::of(chart, program).map_err(|_| {
        let message = "this machine has too many ways to go for `with typestate`";
        let help = "split the machine, or leave out `typestate` and use `Machine`";
        picture::LIMIT_EXCEEDED.at(start, message).help(help)
    })?;
    let outline = Outline::of(chart);
    Ok(Plan {
        chart,
        program,
        storage: Storage::of(chart, program),
        data: Data::of(chart),
        behaviors: Behaviors::of(chart, &interface),
        interface,
        dispatch,
        typed,
        saving: chart.settings.with.serde.then(|| Saving::of(chart)),
        setup: if mentions(chart, "Setup") {
            "Setup_"
        } else {
            "Setup"
        },
        markers: (chart.settings.has_markers()).then(|| match mentions(chart, "markers") {
            true => "markers_",
            false => "markers",
        }),
        exports: exports(chart),
        fingerprint: outline.fingerprint(chart),
        trace_numbers: outline.numbers,
        standalone,
    })
}

/// Lists the runtime's names that the module re-exports. A name that the diagram imports or
/// mentions is left out, since the generated code itself needs none of them.
fn exports(chart: &Chart) -> Vec<&'static str> {
    let mut names = Vec::new();
    if chart.has_run() {
        names.extend(["Clock", "Ended", "Inbox", "RunError", "inbox_fn"]);
    }
    names.extend(chart.settings.with.setup.then_some("SetupError"));
    if chart.settings.has_markers() {
        names.extend(["Mark", "Markable"]);
    }
    names.retain(|name| !mentions(chart, name));
    names
}

/// Whether one of the user's types, imports or derives has this name in it.
fn mentions(chart: &Chart, name: &str) -> bool {
    let mut written = chart.settings.origins.keys();
    written.any(|rust| identifiers(rust).any(|it| it == name))
}

fn serde_needs_the_crate(at: Span) -> Diagnostic {
    let message = "`with serde` cannot be combined with `--standalone`";
    let help = "saving needs the `serde` feature of `mmd2rs-runtime`: depend on it, and leave out \
                `--standalone`";
    picture::STANDALONE_SERDE.at(at, message).help(help)
}

/// The identifiers in a piece of Rust, such as a type or a path.
pub fn identifiers(rust: &str) -> impl Iterator<Item = &str> {
    let words = rust.split(|character| !unicode_ident::is_xid_continue(character));
    words.filter(|word| !word.is_empty())
}
