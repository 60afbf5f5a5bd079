//! `Machine`, and what can be asked of it.

use proc_macro2::TokenStream;
use quote::quote;

use super::expression::Scope;
use super::tokens::{duration, ident, if_so, index, option, result};
use super::{Emitter, lints, text};
use crate::names::bare;
use crate::program::Lanes;

impl Emitter<'_> {
    pub(super) fn defers(&self) -> bool {
        self.program.layout.deferred_capacity > 0
    }

    /// A `Machine` around `core`, with nothing deferred.
    pub(super) fn machine_of(&self, core: TokenStream) -> TokenStream {
        let capacity = index(self.program.layout.deferred_capacity);
        let deferred =
            quote!(deferred: mmd2rs_runtime::deferred::Deferred::new([const { None }; #capacity]));
        let deferred = if_so(self.defers(), deferred);
        quote!(Self { #core, #deferred })
    }

    pub(super) fn machine(&self) -> TokenStream {
        let name = text::code(bare(&self.chart.name));
        let docs = text::docs(&format!(
            "The state machine {name}.\n\n\
             It holds only its own state. Each call borrows the caller's [`Actions`].\n\n{}",
            text::diagram(self.context.diagram)
        ));
        let deferred = self.deferred_type();
        let deferred = if_so(self.defers(), quote!(deferred: #deferred,));
        let (derives, lints) = (self.machine_derives(), lints::calls());
        let (vars, calls, resume) = (self.vars_struct(), self.calls(), self.resume());
        let (queries, debug, membership) = (self.queries(), self.debug(), self.membership());
        quote! {
            #vars

            #docs
            #derives
            #[allow(dead_code)]
            pub struct Machine { core: MachineCore, #deferred }

            #lints
            impl Machine { #calls #resume #queries }

            #debug
            #membership
        }
    }

    fn vars_struct(&self) -> TokenStream {
        let vars = self.chart.vars.iter().map(|var| {
            let (name, ty) = (ident(&var.name), ident(var.ty.name()));
            quote!(#[doc = " A `var` of the diagram."] pub #name: #ty)
        });
        let fields = lints::fields();
        if_so(
            !self.chart.vars.is_empty(),
            quote! {
                /// The machine's variables.
                #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
                #[allow(dead_code, non_snake_case)]
                #fields
                pub struct Vars { #(#vars,)* }
            },
        )
    }

    fn resume(&self) -> TokenStream {
        let Some(procedure) = self.program.calls.resume else {
            return quote!();
        };
        let (layout, scope) = (&self.program.layout, Scope::new(self, quote!(core)));
        let invalid = quote!(return Err(InvalidStates::VALUE););
        let fill = if self.variants.has_slots {
            let (vacant, lanes) = (self.slot(layout.vacant()), index(layout.lanes));
            let seats = self.simple_states().map(|node| {
                let (seat, state) = (layout.node(node), self.state(node));
                let (lane, slot) = (index(seat.lanes.start), self.slot(seat.slots.start));
                quote!(#state => (&mut core.lanes[#lane], #slot))
            });
            let is_broken = scope.condition(&self.program.whole).not();
            quote! {
                core.lanes = [#vacant; #lanes];
                let mut states = states;
                while let [state, rest @ ..] = states {
                    let (lane, slot) = match state { #(#seats,)* };
                    if !matches!(lane, #vacant) { #invalid }
                    *lane = slot;
                    states = rest;
                }
                if #is_broken { #invalid }
            }
        } else {
            quote! {
                let [state] = *states else { #invalid };
                core.state = state;
            }
        };
        let state = self.first_state(&scope.core);
        let animate = if_so(layout.has_lock, quote!(core.animation = #state;));
        let timers = scope.call(procedure, &[]);
        let timers = if_so(
            !timers.is_empty(),
            quote!(let call = &MachineCall::BLANK; #timers;),
        );
        let (returns, machine) = (
            result(quote!(Self), quote!(InvalidStates)),
            self.machine_of(quote!(core)),
        );
        quote! {
            /// A machine that is in these simple states, with their timers fresh. No action runs.
            ///
            /// # Errors
            /// The states are not exactly one for each active region.
            pub const fn resume(states: &[State]) -> #returns {
                let mut core = MachineCore::BLANK;
                #fill
                #animate
                #timers
                Ok(#machine)
            }
        }
    }

    fn queries(&self) -> TokenStream {
        let (layout, scope) = (&self.program.layout, Scope::new(self, quote!(self.core)));
        let (duration, timeout) = (duration(), option(duration()));
        let has_timers = layout.timer_capacity > 0;
        let skip = if_so(
            has_timers,
            quote!(mmd2rs_runtime::timers::skip(&mut self.core.timers, dt);),
        );
        let deferred = if_so(self.defers(), quote!(let deferred = &self.deferred;));
        let owes = scope.condition(&self.program.owes);
        let owes = if_so(
            !self.program.owes.is_never(),
            quote!(#deferred if #owes { return Some(#duration::ZERO); }),
        );
        let soonest = if has_timers {
            quote!(mmd2rs_runtime::timers::next_timeout(&self.core.timers))
        } else {
            quote!(None)
        };
        let first = self.first_state(&scope.core);
        let state = if_so(
            layout.lanes == 1,
            quote! {
                /// The active simple state.
                #[inline]
                #[must_use]
                pub const fn state(&self) -> State { #first }
            },
        );
        let states = if layout.lanes == 1 {
            quote!(::core::iter::once(self.state()))
        } else {
            let vacant = self.slot(layout.vacant());
            quote! {
                let lanes = self.core.lanes.into_iter();
                lanes.filter(|&slot| slot != #vacant).map(MachineSlot::state)
            }
        };
        let finished = scope.condition(&self.program.finished);
        let vars = if_so(
            !self.chart.vars.is_empty(),
            quote! {
                /// The variables as they stand.
                #[inline]
                #[must_use]
                pub const fn vars(&self) -> Vars { self.core.vars }
            },
        );
        let animation = if_so(
            layout.has_lock,
            quote! {
                /// The state whose animation plays: the active one, unless a `lock` still holds another.
                #[inline]
                #[must_use]
                pub const fn animation(&self) -> State { self.core.animation }
            },
        );
        quote! {
            /// Counts time during which the machine was stopped: timers run down to due, and nothing fires.
            #[inline]
            pub fn skip(&mut self, dt: #duration) { #skip }

            /// How long until `update` has something to do, if it ever will.
            #[inline]
            #[must_use]
            pub fn next_timeout(&self) -> #timeout { #owes #soonest }

            #state

            /// The active simple states, in written order.
            #[inline]
            pub fn states(&self) -> impl ::core::iter::Iterator<Item = State> + use<> { #states }

            /// Whether this simple or composite state is active.
            #[inline]
            #[must_use]
            pub fn is_in(&self, state: impl mmd2rs_runtime::support::StateOf<Self>) -> bool {
                state.is_active(self)
            }

            /// Whether the machine rests in a final state, where it ignores everything.
            #[inline]
            #[must_use]
            pub const fn is_finished(&self) -> bool { #finished }

            #vars
            #animation
        }
    }

    fn debug(&self) -> TokenStream {
        let layout = &self.program.layout;
        let states = if layout.lanes == 1 {
            quote!(.field("state", &self.state()))
        } else {
            quote!(.field("states", &mmd2rs_runtime::support::Listed(|| self.states())))
        };
        let vars = if_so(
            !self.chart.vars.is_empty(),
            quote!(.field("vars", &self.vars())),
        );
        let timeout = if_so(
            layout.timer_capacity > 0,
            quote!(.field("next_timeout", &self.next_timeout())),
        );
        quote! {
            impl ::core::fmt::Debug for Machine {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_struct("Machine") #states #vars #timeout .finish_non_exhaustive()
                }
            }
        }
    }

    /// What `is_in` does.
    fn membership(&self) -> TokenStream {
        let scope = Scope::new(self, quote!(machine.core));
        let arms = self.composites().map(|node| {
            let name = ident(&self.chart[node].name);
            let is_active = scope.condition(&self.program.layout.node(node).is_in(Lanes::Active));
            quote!(Self::#name => #is_active)
        });
        let (arms, listing): (Vec<_>, _) = (arms.collect(), lints::listing());
        let superstate = if_so(
            !arms.is_empty(),
            quote! {
                #listing
                impl mmd2rs_runtime::support::StateOf<Machine> for Superstate {
                    #[inline]
                    fn is_active(self, machine: &Machine) -> bool {
                        match self { #(#arms,)* }
                    }
                }
            },
        );
        quote! {
            impl mmd2rs_runtime::support::StateOf<Machine> for State {
                #[inline]
                fn is_active(self, machine: &Machine) -> bool {
                    machine.states().any(|state| state == self)
                }
            }

            #superstate
        }
    }
}
