//! The module `typed`, and the conversions between its types and `Machine`.

use proc_macro2::TokenStream;
use quote::quote;

use super::Typestate;
use super::plan::{Arrival, StateType};
use crate::emit::expression::Scope;
use crate::emit::tokens::{ident, if_so, result};
use crate::emit::{lints, text};
use crate::model::{NodeId, State};
use crate::program::Lanes;

impl Typestate<'_> {
    pub(super) fn module(&self) -> TokenStream {
        let states = self.plan.states.iter().map(|state| self.declare(state));
        let started = self.declare_enum(&self.plan.start, "Where [`start`] can lead.");
        let (start, failed) = (self.start(), self.declare_failed());
        let named = lints::named();
        quote! {
            /// A type for each simple state. A move consumes it, so a wrong move does not compile.
            ///
            /// The caller keeps the time: a timer is a method, and no update action runs.
            /// `next_event` is never asked. `From` and `TryFrom` bridge to [`Machine`].
            #named
            #[allow(clippy::large_enum_variant, clippy::manual_non_exhaustive)]
            #[allow(clippy::module_name_repetitions)]
            pub mod typed {
                #start
                #started
                #(#states)*
                #failed
            }
        }
    }

    /// The state's type, and the enums that its methods give. None is `Clone`, which rustc would
    /// suggest to one who moves twice from the same state.
    fn declare(&self, state: &StateType) -> TokenStream {
        let node = &self.emitter.chart[state.node];
        let (name, docs) = (ident(&node.name), text::docs(&self.emitter.describe(node)));
        let field = if self.holds_machine {
            quote!(machine: super::Machine)
        } else {
            quote!(sealed: ())
        };
        let must_use = if_so(!self.is_final(state.node), quote!(#[must_use]));
        let enums = state.methods.iter().map(|method| {
            let called = text::code(&format!("{name}::{}", method.name));
            self.declare_enum(&method.arrival, &format!("Where {called} can lead."))
        });
        quote! {
            #docs
            #[derive(Debug, PartialEq)]
            #must_use
            pub struct #name { pub(super) #field }

            #(#enums)*
        }
    }

    fn is_final(&self, node: NodeId) -> bool {
        let state = self.emitter.chart[node].state();
        state.is_some_and(State::finishes_machine)
    }

    fn declare_enum(&self, Arrival { name, states }: &Arrival, about: &str) -> TokenStream {
        let variants = states.iter().map(|&node| {
            let node = &self.emitter.chart[node];
            let docs = text::docs(&format!("To {}.", text::code(&node.id)));
            let name = ident(&node.name);
            quote!(#docs #name(#name))
        });
        let about = text::docs(about);
        if_so(
            states.len() > 1,
            quote! {
                #about
                #[derive(Debug, PartialEq)]
                #[must_use]
                pub enum #name { #(#variants,)* }
            },
        )
    }

    fn declare_failed(&self) -> TokenStream {
        let failed = &self.plan.failed;
        if_so(
            self.emitter.with.fallible,
            quote! {
                /// An action or question failed during a move.
                #[derive(Clone, Debug, PartialEq)]
                pub struct #failed<E> {
                    /// What it failed with.
                    pub error: E,
                    /// The machine as it was before the step that failed. Earlier steps of the move
                    /// stand, and its `update` does the work that is still owed.
                    pub machine: super::Machine,
                }

                impl<E: ::core::fmt::Display> ::core::fmt::Display for #failed<E> {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        ::core::fmt::Display::fmt(&self.error, f)
                    }
                }

                impl<E: ::core::fmt::Debug + ::core::fmt::Display> ::core::error::Error for #failed<E> {}
            },
        )
    }

    pub(super) fn bridges(&self) -> TokenStream {
        let states = self.plan.states.iter().map(|state| self.bridge(state.node));
        let enums = self.enums().map(|Arrival { name, states }| {
            let variants = states.iter().map(|&it| ident(&self.emitter.chart[it].name));
            quote! {
                #[allow(clippy::too_many_lines)]
                impl ::core::convert::From<typed::#name> for Machine {
                    fn from(state: typed::#name) -> Self {
                        match state { #(typed::#name::#variants(state) => Self::from(state),)* }
                    }
                }
            }
        });
        states.chain(enums).collect()
    }

    fn bridge(&self, node: NodeId) -> TokenStream {
        let (emitter, ty) = (self.emitter, self.type_of(node));
        let (program, core) = (emitter.program, quote!(machine.core));
        let from = if self.holds_machine {
            quote!(fn from(state: #ty) -> Self { state.machine })
        } else {
            let blank = emitter.machine_of(quote!(core: MachineCore::BLANK));
            let lane = emitter.lane(&core, Lanes::Active, 0);
            let slot = emitter.slot(program.layout.node(node).slots.start);
            quote!(fn from(_: #ty) -> Self { let mut machine = #blank; #lane = #slot; machine })
        };
        // Work that a failed step left would take the next move somewhere unforeseen.
        let is_settled = Scope::new(emitter, core).condition(&program.owes).not();
        let is_settled = if_so(!program.owes.is_never(), quote!(&& #is_settled));
        let (state, value) = (emitter.state(node), self.wrapped(&quote!(Self)));
        let returns = result(quote!(Self), quote!(Machine));
        quote! {
            impl ::core::convert::From<#ty> for Machine {
                #[inline]
                #from
            }

            #[allow(clippy::nonminimal_bool)]
            impl ::core::convert::TryFrom<Machine> for #ty {
                type Error = Machine;

                /// Gives the machine back unless it rests in this state.
                #[inline]
                fn try_from(machine: Machine) -> #returns {
                    if machine.state() == #state #is_settled { Ok(#value) } else { Err(machine) }
                }
            }
        }
    }
}
