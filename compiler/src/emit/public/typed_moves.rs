//! `with typestate`: the moves. Each runs the machine's own steps, and wraps the state that it ends in.

use crate::emit::Emitter;
use crate::emit::docs::{self, code};
use crate::emit::rust::{self, GENERATED, RESULT};
use crate::model::Trigger;
use crate::plan::typed::{Arrival, Method, StateType, Typed};
use crate::program::Clock;

impl Emitter<'_> {
    pub(super) fn typed_moves(&self, typed: &Typed) -> String {
        let keyword = self.async_keyword();
        let returns = self.returned(&format!("typed::{}", typed.start.name));
        let blank = self.blank_machine();
        let start = self.typed_move("Start", false) + self.question_mark();
        let arrived = self.success(&self.arrival(typed, &typed.start));
        let mut text = format!(
            "{GENERATED} impl Machine {{
                #[inline]
                {keyword}fn start_typed<A: Actions + ?Sized>(actions: &mut A) -> {returns} {{
                    let mut machine = {blank};
                    {start};
                    {arrived}
                }}
            }}"
        );
        for state in &typed.states {
            text += &self.methods_of(typed, state);
        }
        text
    }

    /// Makes the move on the variable `machine`. If the cause has no event, rustc cannot infer the
    /// event's type, so that is spelled out.
    fn typed_move(&self, cause: &str, has_event: bool) -> String {
        let event = format!("::<{}, _>", self.plan.interface.event.with("'static"));
        let cause = format!(
            "{}::TypedMove{}::{cause}",
            self.schedule(),
            rust::only_if(!has_event, &event)
        );
        self.scheduled("typed_move", "machine", &format!("{cause}, actions"))
    }

    /// The value that a move gives, made from the variable `machine`.
    fn arrival(&self, typed: &Typed, Arrival { name, states }: &Arrival) -> String {
        if states.len() == 1 {
            return self.typed_value(typed, &format!("typed::{name}"));
        }
        let mut arms = String::new();
        for &node in states {
            let variant = &self.chart[node].name;
            let value = self.typed_value(typed, &format!("typed::{variant}"));
            arms += &format!("State::{variant} => typed::{name}::{variant}({value}),");
        }
        if states.len() < typed.states.len() {
            arms += "_ => ::core::unreachable!(\"no arrow leads there\"),";
        }
        format!("match machine.state() {{ {arms} }}")
    }

    fn methods_of(&self, typed: &Typed, state: &StateType) -> String {
        let mut methods: String = state
            .methods
            .iter()
            .map(|it| self.typed_method(typed, it))
            .collect();
        if !self.chart.vars.is_empty() {
            let vars = if self.has_data() {
                format!("{}.vars", self.plan.data.typed_control)
            } else {
                "machine.vars()".to_owned()
            };
            methods += &format!(
                "/// The present values of the variables.
                #[inline] #[must_use]
                pub const fn {}(&self) -> Vars {{ self.{vars} }}",
                state.vars
            );
        }
        if methods.is_empty() {
            return methods;
        }
        format!(
            "{GENERATED} impl typed::{} {{ {methods} }}",
            self.chart[state.node].name
        )
    }

    fn typed_method(&self, typed: &Typed, method: &Method) -> String {
        let mut parameters = String::new();
        let mut mark = String::new();
        let made = match method.trigger {
            Trigger::Event(id) => {
                let event = &self.chart[id];
                for field in &event.fields {
                    // The type parameter `A` would hide a type of that name.
                    let ty = rust::with_roots(&field.ty.elided, &|root| {
                        (root == "A").then(|| "self::A".to_owned())
                    });
                    parameters += &format!("{}: {ty}, ", rust::variable(&field.name));
                }
                mark = self.mark_declaration(event.fields.iter().map(|field| &*field.ty.elided));
                let fields = rust::braces(&rust::list(&event.fields, |field| {
                    rust::bind(&field.name, "")
                }));
                self.typed_move(&format!("Event(Event::{}{fields})", event.name), true)
            }
            Trigger::Timer(timer) => {
                let timer = self.timer_variant(Clock::Timer(timer));
                self.typed_move(
                    &format!("Timer({}::{timer})", self.plan.storage.module),
                    false,
                )
            }
            Trigger::Always | Trigger::Completion(_) => self.typed_move("Triggerless", false),
        };

        let failed = &typed.failed;
        let mut returns = format!("typed::{}", method.arrival.name);
        let mut value = self.arrival(typed, &method.arrival);
        let mut steps = if self.with.fallible {
            format!(
                "let outcome = match {made} {{
                    Ok(outcome) => outcome,
                    Err(error) => return Err(typed::{failed} {{ error, machine }}),
                }};"
            )
        } else {
            format!("{}{made};", rust::only_if(method.refuses, "let outcome = "))
        };
        if method.refuses {
            let refused = self.success(&format!("Err({})", self.typed_value(typed, "Self")));
            steps += &format!(
                "if matches!(outcome, Outcome::Guarded | Outcome::Ignored) {{ return {refused}; }}"
            );
            returns = format!("{RESULT}<{returns}, Self>");
            value = format!("Ok({value})");
        }
        if self.with.fallible {
            returns = format!("{RESULT}<{returns}, typed::{failed}<A::Error>>");
        }
        format!(
            "{} {mark} #[inline]
            pub {}fn {}<A: Actions + ?Sized>(self, {parameters} actions: &mut A) -> {returns} {{
                let mut machine = Machine::from(self);
                {steps}
                {}
            }}",
            self.typed_method_docs(method),
            self.async_keyword(),
            method.name,
            self.success(&value),
        )
    }

    fn typed_method_docs(&self, method: &Method) -> String {
        let chart = self.chart;
        let about = match method.trigger {
            Trigger::Event(event) => format!("Sends {}.", code(&chart[event].name)),
            Trigger::Timer(timer) => {
                let state = code(&chart[chart[timer].state].id);
                format!("Fires this timer of {state} now, however long it has run.")
            }
            Trigger::Always | Trigger::Completion(_) => {
                "Tries the arrows that have no trigger.".to_owned()
            }
        };
        let errors = match (self.with.fallible, method.refuses) {
            (false, false) => return docs::comment(&about),
            (false, true) => "No guard held. The error is the state itself.",
            (true, false) => "An action or a question failed.",
            (true, true) => {
                "An action or a question failed. The inner error is the state itself: no guard held."
            }
        };
        docs::comment(&format!("{about}\n\n# Errors\n{errors}"))
    }
}
