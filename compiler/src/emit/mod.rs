//! Prints a step program as a Rust module. No rule of execution is here.

mod actions;
mod behaviors;
mod calls;
mod enums;
mod event;
mod expression;
mod format;
mod lanes;
mod lints;
mod look_up;
mod machine;
mod procedure;
mod recording;
mod routes;
mod saved;
mod saved_payloads;
mod standalone;
mod statement;
mod storage;
mod switch;
mod table;
mod text;
mod tokens;
mod traits;
mod typestate;

use proc_macro2::TokenStream;
use quote::quote;

use crate::diagnostic::{Diagnostic, picture};
use crate::interpret::{self, Interpreter, Move};
use crate::model::{Asyncness, Chart, With};
use crate::outline::Outline;
use crate::program::Program;
use crate::span::Span;
use storage::Variants;

/// What the chart does not say about its module.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The diagram's text, for the docs.
    pub diagram: &'a str,
    /// The module carries its own copy of the runtime.
    pub standalone: bool,
}

/// The body of the machine's module.
pub fn module(
    chart: &Chart,
    program: &Program,
    context: &Context,
) -> Result<String, Box<Diagnostic>> {
    let whole = chart
        .nodes
        .first()
        .map_or(Span::default(), |node| node.span);
    if context.standalone && chart.settings.with.serde {
        return Err(standalone::refuse_serde(chart.settings.serde_at.unwrap_or(whole)).into());
    }
    let moves = interpret::moves(Interpreter::new(chart, program)).map_err(|_| {
        let message = "`State::next` would need more than 2 million entries";
        (picture::LIMIT_EXCEEDED.at(whole, message))
            .help("each arrow from a composite or `[any]` counts once for every state in it; split the machine")
    })?;
    let emitter = Emitter {
        chart,
        program,
        context,
        with: chart.settings.with,
        moves,
        outline: Outline::of(chart),
        inlined: procedure::inlined(program),
        variants: Variants::new(chart, &program.layout),
    };
    let printed =
        format::print(emitter.items(whole)?).and_then(|text| Ok(text + &emitter.recording()?));
    let mut text = printed.map_err(|error| {
        let message = format!("the generated code is not valid Rust: {error}");
        picture::SYNTAX
            .at(whole, message)
            .help("this is a bug in mmd2rs; please report it with the diagram")
    })?;
    if context.standalone {
        text += &standalone::runtime(&text);
    }
    Ok(text)
}

struct Emitter<'a> {
    chart: &'a Chart,
    program: &'a Program,
    context: &'a Context<'a>,
    with: With,
    /// Where state and event alone decide the next state.
    moves: Option<Vec<Move>>,
    outline: Outline,
    variants: Variants,
    /// By procedure.
    inlined: Vec<bool>,
}

impl Emitter<'_> {
    /// What users read comes first, and the private parts last.
    fn items(&self, whole: Span) -> Result<Vec<TokenStream>, Box<Diagnostic>> {
        let mut items = vec![
            self.imports(),
            self.state_enums(),
            self.event_types(),
            self.actions_trait(),
            self.machine(),
            self.behaviors(),
            self.runtime_traits(),
        ];
        items.extend(self.typestate(whole)?);
        items.extend([
            self.storage(),
            self.procedures(),
            self.look_up(),
            self.table(),
            self.routes(),
            self.search(),
            self.saved(),
        ]);
        Ok(items)
    }

    fn imports(&self) -> TokenStream {
        let uses = self
            .chart
            .settings
            .uses
            .iter()
            .map(|path| tokens::parsed(path));
        quote! {
            #(#[allow(unused_imports, clippy::wildcard_imports)] use #uses;)*
            #[allow(unused_imports)]
            pub use mmd2rs_runtime::{Fault, InvalidStates, Outcome, Transition, TryError, UnknownName};
        }
    }

    fn is_async(&self) -> bool {
        self.with.asyncness != Asyncness::Blocking
    }
}
