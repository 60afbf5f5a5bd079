//! The table of moves, for a machine in which state and event alone decide the next state.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::statement::outcome;
use super::tokens::{if_so, index, option};
use crate::interpret::Move;
use crate::model::EventId;
use crate::program::Slot;
use mmd2rs_runtime::Outcome;

/// With more pairs of state and event, rows are searched and not indexed.
const MOST_CELLS: usize = 1 << 16;

impl Emitter<'_> {
    pub(super) fn is_dense(&self) -> bool {
        self.program.layout.slots.len() * self.chart.events.len() <= MOST_CELLS
    }

    /// Empty also where there is no table.
    pub(super) fn moves(&self) -> &[Move] {
        self.moves.as_deref().unwrap_or_default()
    }

    pub(super) fn next_state(&self) -> TokenStream {
        let taken = quote!(Outcome::Transitioned | Outcome::Handled | Outcome::Fault(_));
        let body = if self.moves().is_empty() {
            quote!(_ = (self, event); None)
        } else if self.is_dense() {
            quote! {
                match MACHINE_TABLE.1[event as usize][self as usize] {
                    #taken => Some(MACHINE_TABLE.0[event as usize][self as usize]),
                    _ => None,
                }
            }
        } else if self.program.routes.is_empty() {
            quote! {
                match machine_search(MACHINE_MOVES, self, event) {
                    Some(&(_, _, state, #taken)) => Some(state),
                    _ => None,
                }
            }
        } else {
            quote! {
                match (machine_search(MACHINE_MOVES, self, event), machine_search(MACHINE_ROUTES, self, event)) {
                    (Some(&(_, _, state, #taken)), _) | (None, Some(&(_, _, state, _))) => Some(state),
                    _ => None,
                }
            }
        };
        let returns = option(quote!(Self));
        if_so(
            self.moves.is_some(),
            quote! {
                /// Where the event leaves a machine that is in this state; `None` if it is ignored.
                #[inline]
                #[must_use]
                pub const fn next(self, event: EventKind) -> #returns { #body }
            },
        )
    }

    /// A row of the moves or of the routes.
    pub(super) fn table_row(
        &self,
        event: EventId,
        ends: [Slot; 2],
        more: Option<TokenStream>,
    ) -> TokenStream {
        let (event, [from, to]) = (
            self.kind(event),
            ends.map(|slot| self.state(self.program.layout.slots[slot])),
        );
        quote!((#event, #from, #to, #more))
    }

    pub(super) fn table(&self) -> TokenStream {
        let routes = &self.program.routes;
        let is_route = |found: &Move| {
            let route = self.program.route(found.event, found.from);
            found.outcome == Outcome::Transitioned
                && route.is_some_and(|route| route.to == found.to)
        };
        let rows = self.moves().iter().filter(|found| !is_route(found));
        let rows = rows.map(|found| {
            self.table_row(
                found.event,
                [found.from, found.to],
                Some(outcome(found.outcome)),
            )
        });
        let unless = if_so(
            !routes.is_empty(),
            quote!(#[doc = " Those for which a route says it all are left out."]),
        );
        let dense = if_so(self.is_dense(), self.dense_table());
        if_so(
            !self.moves().is_empty(),
            quote! {
                /// Each event that a state does not ignore, in order, and where it leads.
                #unless
                #[allow(dead_code)]
                const MACHINE_MOVES: &[(EventKind, State, State, Outcome)] = &[#(#rows),*];

                #dense
            },
        )
    }

    fn dense_table(&self) -> TokenStream {
        let (states, events) = (
            index(self.program.layout.slots.len()),
            index(self.chart.events.len()),
        );
        let routes = if_so(
            !self.program.routes.is_empty(),
            quote! {
                let mut routes = MACHINE_ROUTES;
                while let [(event, from, to, _), rest @ ..] = routes {
                    next[*event as usize][*from as usize] = *to;
                    outcomes[*event as usize][*from as usize] = Outcome::Transitioned;
                    routes = rest;
                }
            },
        );
        quote! {
            /// The next state and the outcome, by event and state.
            #[allow(dead_code, long_running_const_eval, clippy::large_stack_arrays)]
            static MACHINE_TABLE: ([[State; #states]; #events], [[Outcome; #states]; #events]) = {
                let (mut next, mut outcomes) = ([State::ALL; #events], [[Outcome::Ignored; #states]; #events]);
                #routes
                let mut moves = MACHINE_MOVES;
                while let [(event, from, to, outcome), rest @ ..] = moves {
                    next[*event as usize][*from as usize] = *to;
                    outcomes[*event as usize][*from as usize] = *outcome;
                    moves = rest;
                }
                (next, outcomes)
            };
        }
    }

    pub(super) fn search(&self) -> TokenStream {
        let has_rows = !self.moves().is_empty() || !self.program.routes.is_empty();
        let found = option(quote!(&(EventKind, State, State, T)));
        if_so(
            has_rows && !self.is_dense(),
            quote! {
                /// The row for this event and state.
                #[allow(dead_code)]
                const fn machine_search<T>(mut rows: &[(EventKind, State, State, T)], state: State, event: EventKind) -> #found {
                    let wanted = ((event as u32) << 16) | state as u32;
                    while let Some((earlier, [row, later @ ..])) = rows.split_at_checked(rows.len() / 2) {
                        let key = ((row.0 as u32) << 16) | row.1 as u32;
                        if key == wanted {
                            return Some(row);
                        }
                        rows = if key < wanted { later } else { earlier };
                    }
                    None
                }
            },
        )
    }
}
