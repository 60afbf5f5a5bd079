//! `with typestate`: the module `typed`, which declares a type for each simple state.
//!
//! The `impl`s of those types stand outside the module, where no state's name can hide a payload's
//! type or one of ours.

use crate::emit::Emitter;
use crate::emit::docs::{self, code};
use crate::emit::rust::{self, GENERATED, RESULT, only_if};
use crate::model::{NodeId, State};
use crate::plan::typed::{Arrival, StateType, Typed};

impl Emitter<'_> {
    pub(super) fn typed_module(&self, typed: &Typed) -> String {
        let errors = only_if(
            self.with.fallible,
            "///\n/// # Errors\n/// An action or a question failed.",
        );
        let returns = self.returned(&format!("self::{}", typed.start.name));
        let keyword = self.async_keyword();
        let wait = self.dot_await();
        let started = self.arrival_enum(&typed.start, "Where [`start`] can lead.");
        let states: String = typed
            .states
            .iter()
            .map(|state| self.state_type(typed, state))
            .collect();
        let failed = self.failure_type(typed);
        let imports = only_if(self.has_data(), "use super::*;");
        format!(
            "/// A type for each simple state. A move consumes it, so a wrong move does not compile.
            ///
            /// The caller keeps the time: a timer is a method, and no update action runs.
            /// `next_event` is never asked. `From` and `TryFrom` convert to and from [`Machine`].
            {GENERATED} pub mod typed {{
                {imports}
                /// Enters the initial states.
                {errors}
                #[inline]
                pub {keyword}fn start<A: super::Actions + ?::core::marker::Sized>(actions: &mut A) -> {returns} {{
                    super::Machine::start_typed(actions){wait}
                }}
                {started} {states} {failed}
            }}"
        )
    }

    /// Declares the state's type, and the enums that its methods return. None of them is `Clone`,
    /// or rustc would suggest a clone to someone who moves twice from the same state.
    fn state_type(&self, typed: &Typed, state: &StateType) -> String {
        let node = &self.chart[state.node];
        let name = &node.name;
        let about = docs::comment(&self.describe_state(state.node));
        let fields = if self.has_data() {
            self.typed_fields(typed, state.node)
        } else if typed.holds_machine {
            "pub(super) machine: super::Machine".to_owned()
        } else {
            "pub(super) sealed: ()".to_owned()
        };
        let derives = only_if(!self.has_data(), "#[derive(Debug, PartialEq)]");
        let is_final = node.state().is_some_and(State::finishes_machine);
        let must_use = only_if(!is_final, "#[must_use]");
        let mut text = format!("{about} {derives} {must_use} pub struct {name} {{ {fields} }}");
        for method in &state.methods {
            let called = code(&format!("{name}::{}", method.name));
            text += &self.arrival_enum(&method.arrival, &format!("Where {called} can lead."));
        }
        text
    }

    fn arrival_enum(&self, Arrival { name, states }: &Arrival, about: &str) -> String {
        if states.len() < 2 {
            return String::new();
        }
        let variants = rust::list(states, |&node| {
            let node = &self.chart[node];
            let about = docs::comment(&format!("The move ended in {}.", code(&node.id)));
            format!("{about} {0}({0})", node.name)
        });
        let about = docs::comment(about);
        let compares = only_if(!self.has_data(), ", PartialEq");
        format!("{about} #[derive(Debug{compares})] #[must_use] pub enum {name} {{ {variants} }}")
    }

    fn failure_type(&self, typed: &Typed) -> String {
        if !self.with.fallible {
            return String::new();
        }
        let failed = &typed.failed;
        let derives = if self.has_data() {
            "Debug"
        } else {
            "Clone, Debug, PartialEq"
        };
        format!(
            "/// An action or a question failed during a move.
            #[derive({derives})]
            pub struct {failed}<E> {{
                /// What it failed with.
                pub error: E,
                /// The machine as it was before the step that failed. Earlier steps of the move
                /// stand, and its `update` does the work that is still owed.
                pub machine: super::Machine,
            }}

            impl<E: ::core::fmt::Display> ::core::fmt::Display for {failed}<E> {{
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
                    ::core::fmt::Display::fmt(&self.error, f)
                }}
            }}

            impl<E: ::core::fmt::Debug + ::core::fmt::Display> ::core::error::Error for {failed}<E> {{}}"
        )
    }

    /// The conversions between the types of `typed` and `Machine`, for the private module.
    pub(in crate::emit) fn typed_conversions(&self, typed: &Typed) -> String {
        let mut text: String = typed
            .states
            .iter()
            .map(|state| self.conversions_of(typed, state.node))
            .collect();
        for Arrival { name, states } in typed.enums() {
            let arms = rust::list(states, |&node| {
                format!(
                    "typed::{name}::{}(state) => Self::from(state)",
                    self.chart[node].name
                )
            });
            text += &format!(
                "impl ::core::convert::From<typed::{name}> for Machine {{
                    fn from(state: typed::{name}) -> Self {{ match state {{ {arms} }} }}
                }}"
            );
        }
        text
    }

    fn conversions_of(&self, typed: &Typed, node: NodeId) -> String {
        let ty = format!("typed::{}", self.chart[node].name);
        let machine = if self.has_data() {
            self.machine_of_typed(node)
        } else if typed.holds_machine {
            "state.machine".to_owned()
        } else {
            let lanes = self.row_value(&[self.layout.node(node).slots.start]);
            self.machine_with(&format!(
                "Control {{ {}: {lanes}, ..Control::BLANK }}",
                self.row_field()
            ))
        };
        // A machine with owed work is refused, since that work could take the next move to a state
        // that its type does not list.
        let is_settled = format!("&& !({})", self.owes_work("machine"));
        let is_settled = only_if(!self.program.owes.is_never(), &is_settled);
        let state = self.state(node);
        let is_whole = only_if(self.has_data(), "&& !machine.is_poisoned()");
        let value = self.typed_value(typed, "Self");
        let of_data = if self.has_data() {
            self.typed_data_impls(node)
        } else {
            String::new()
        };
        format!(
            "{of_data}
            impl ::core::convert::From<{ty}> for Machine {{
                #[inline] fn from(state: {ty}) -> Self {{ {machine} }}
            }}

            impl ::core::convert::TryFrom<Machine> for {ty} {{
                type Error = Machine;

                /// Gives the machine back unless it rests in this state.
                #[inline]
                fn try_from(machine: Machine) -> {RESULT}<Self, Machine> {{
                    if machine.state() == {state} {is_settled} {is_whole} {{ Ok({value}) }} else {{ Err(machine) }}
                }}
            }}"
        )
    }

    /// A value of the state's type `ty`, made from the variable `machine`.
    pub(super) fn typed_value(&self, typed: &Typed, ty: &str) -> String {
        if self.has_data() {
            format!("{ty}::__of(machine)")
        } else if typed.holds_machine {
            format!("{ty} {{ machine }}")
        } else {
            format!("{ty} {{ sealed: () }}")
        }
    }
}
