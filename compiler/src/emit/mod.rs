//! Prints a [`Plan`] as a Rust module. No rule of execution is here, and no decision.
//!
//! `public` prints what the user sees, and `private` prints the module that holds the storage and
//! the steps. Both write loosely formatted text, which `page` parses and lays out.

mod docs;
mod page;
mod private;
mod public;
mod rust;
mod standalone;

use crate::diagnostic::{Diagnostic, picture};
use crate::model::{Asyncness, Chart, EventId, NodeId, With};
use crate::plan::Plan;
use crate::program::{Layout, Program};
use crate::span::Span;
use page::Page;

/// Where the diagram was written.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    /// The diagram's text, for the docs.
    pub diagram: &'a str,
    /// Gives the file and the line of an offset, as in `door.mmd:7`. The file has no folder, so that the
    /// code is the same wherever it is generated.
    pub place_of: &'a dyn Fn(usize) -> String,
}

/// Prints the body of the machine's module.
pub fn module(plan: &Plan, origin: Origin) -> Result<String, Box<Diagnostic>> {
    let emitter = Emitter {
        plan,
        chart: plan.chart,
        program: plan.program,
        layout: &plan.program.layout,
        with: plan.chart.settings.with,
        origin,
    };
    let mut page = Page::new(origin.place_of);
    emitter.public_items(&mut page);
    emitter.private_module(&mut page);
    let mut text = page.finish().map_err(|error| {
        let start = plan.chart.nodes.first().map(|node| node.span);
        let message = format!("the generated code is not valid Rust: {error}");
        let help = "this is a bug in mmd2rs; please report it with the diagram";
        picture::SYNTAX
            .at(start.unwrap_or_default(), message)
            .help(help)
    })?;
    if plan.standalone {
        let has_tables = emitter.has_next_states() || !plan.program.tabled_arrows.is_empty();
        text += &standalone::runtime(plan.chart, has_tables, plan.dispatch.table.is_some());
    }
    Ok(text)
}

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    chart: &'a Chart,
    program: &'a Program,
    layout: &'a Layout,
    with: With,
    origin: Origin<'a>,
}

impl Emitter<'_> {
    fn is_async(&self) -> bool {
        self.with.asyncness != Asyncness::Blocking
    }

    /// Returns `async ` if the machine is async, for a function that can reach a named action or
    /// question.
    fn async_keyword(&self) -> &'static str {
        rust::only_if(self.is_async(), "async ")
    }

    /// Returns `.await` if the machine is async, for the call of a function that can reach a named
    /// action or question.
    fn dot_await(&self) -> &'static str {
        rust::only_if(self.is_async(), ".await")
    }

    /// Returns `?` if the machine is fallible, for the call of a function that can reach a named
    /// action or question.
    fn question_mark(&self) -> &'static str {
        rust::only_if(self.with.fallible, "?")
    }

    /// Wraps a result in `Ok` if the machine is fallible.
    fn success(&self, value: &str) -> String {
        if self.with.fallible {
            format!("Ok({value})")
        } else {
            value.to_owned()
        }
    }

    /// The runtime's module that schedules this machine's steps.
    fn schedule(&self) -> &'static str {
        if self.is_async() {
            "mmd2rs_runtime::schedule::asynchronous"
        } else {
            "mmd2rs_runtime::schedule::blocking"
        }
    }

    fn defers(&self) -> bool {
        self.layout.deferred_capacity > 0
    }

    fn has_data(&self) -> bool {
        !self.chart.data.is_empty()
    }

    /// The place of the deferred events in `machine`.
    fn deferred_in(&self, machine: &str) -> String {
        format!(
            "{machine}{}.deferred",
            rust::only_if(self.has_data(), ".owned")
        )
    }

    fn state(&self, node: NodeId) -> String {
        format!("State::{}", self.chart[node].name)
    }

    fn kind(&self, event: EventId) -> String {
        format!("EventKind::{}", self.chart[event].name)
    }

    fn simple_states(&self) -> Vec<NodeId> {
        let nodes = self.chart.node_ids();
        nodes.filter(|&node| self.chart[node].is_simple()).collect()
    }

    fn composites(&self) -> Vec<NodeId> {
        let nodes = self.chart.node_ids();
        nodes
            .filter(|&node| !self.chart[node].regions().is_empty())
            .collect()
    }

    /// A place on the line of the diagram that declares a type, an import or a derive of the user's.
    fn line_declaring(&self, rust: &str) -> Option<Span> {
        self.chart.settings.origins.get(rust).copied()
    }

    /// Marks the next item with the line that declares the first of these types which is the user's.
    fn mark_declaration<'t>(&self, types: impl IntoIterator<Item = &'t str>) -> String {
        for ty in types {
            let line = self.line_declaring(ty);
            if let Some(line) = line.or_else(|| self.line_declaring(ty.strip_prefix('&')?)) {
                return page::mark_item(line);
            }
        }
        String::new()
    }
}
