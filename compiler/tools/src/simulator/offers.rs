//! What may happen next.

use super::step::Recorder;
use super::{Simulator, unspecified};
use crate::refusal;
use mmd2rs_compiler::internals::interpret::{Clock, Event, Value};
use mmd2rs_compiler::internals::model::{ArrowId, Deferral, EventId, Expr, NodeId, Trigger};
use mmd2rs_runtime::{Outcome, timers};
use std::collections::BTreeSet;
use std::time::Duration;

/// An event that the active states have a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub event: EventId,
    pub readiness: Readiness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    Taken,
    Deferred,
    /// An arrow waits for the event, but its guard is false now.
    Guarded,
    /// A guard looks at its payload.
    DependsOnPayload,
}

impl Simulator {
    /// Returns the events that the active states have a use for, in written order. Any other event
    /// would be ignored.
    pub fn offers(&self) -> Vec<Offer> {
        let (chart, Some(storage)) = (self.chart(), self.storage()) else {
            return Vec::new();
        };
        let triggers = self
            .active_arrows()
            .filter_map(|arrow| match chart[arrow].trigger {
                Trigger::Event(event) => Some(event),
                _ => None,
            });
        let deferred = self.active_deferrals().map(|(_, deferral)| deferral.event);
        let events: BTreeSet<_> = triggers.chain(deferred).collect();
        let offer = |id: EventId| {
            let payload = chart[id].fields.iter().map(|field| match field.ty.scalar {
                Some(ty) => Value::load(ty, 0),
                None => unspecified(&field.ty),
            });
            let event = Event {
                id,
                payload: payload.collect(),
            };
            let mut inputs = self.inputs.clone();
            let host = &mut Recorder::new(&self.model, &mut inputs);
            let tried = self
                .model
                .interpreter()
                .dispatch(&mut storage.clone(), event, host);
            // Only an event that is taken can make an action fail.
            let readiness = match tried.map_or(Outcome::Handled, |done| done.own) {
                Outcome::Transitioned | Outcome::Handled | Outcome::Fault(_) => Readiness::Taken,
                Outcome::Deferred => Readiness::Deferred,
                _ if !self.is_finished() && self.looks_at_payload(id) => {
                    Readiness::DependsOnPayload
                }
                Outcome::Guarded => Readiness::Guarded,
                _ => return None,
            };
            Some(Offer {
                event: id,
                readiness,
            })
        };
        events.into_iter().filter_map(offer).collect()
    }

    /// The running timers and the time that each has left, in the order in which they fire.
    pub fn timers(&self) -> Vec<(Clock, Duration)> {
        let layout = &self.model.program.layout;
        let interpreter = self.model.interpreter();
        let running = (self.storage().into_iter()).flat_map(|it| interpreter.timers(it));
        running
            .map(|timer| (layout.clock(timer.id), timers::duration(timer.left)))
            .collect()
    }

    /// The arrows out of the active states, and out of each `[any]` around them.
    pub fn active_arrows(&self) -> impl Iterator<Item = ArrowId> {
        refusal::active_arrows(self.chart(), |state| self.is_in(state))
    }

    fn active_deferrals(&self) -> impl Iterator<Item = (NodeId, &Deferral)> {
        refusal::active_deferrals(self.chart(), |state| self.is_in(state))
    }

    fn arrows_for(&self, event: EventId) -> impl Iterator<Item = ArrowId> {
        let trigger = Trigger::Event(event);
        self.active_arrows()
            .filter(move |&arrow| self.chart()[arrow].trigger == trigger)
    }

    fn looks_at_payload(&self, event: EventId) -> bool {
        let of_arrows = self
            .arrows_for(event)
            .map(|arrow| &self.chart()[arrow].guard);
        let deferrals = self.active_deferrals().filter(|(_, it)| it.event == event);
        let mut looks = false;
        for guard in of_arrows
            .chain(deferrals.map(|(_, it)| &it.guard))
            .flatten()
        {
            guard.walk(&mut |part| looks |= matches!(part, Expr::Field(_)));
        }
        looks
    }
}
