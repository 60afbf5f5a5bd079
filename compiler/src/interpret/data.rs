//! How a step moves the states' data, as the runtime's cells and carriers do for generated code.
//!
//! The data is part of [`Core`], so throwing a step's copy away undoes the step. Only what an action
//! has changed through `&mut` must outlive the copy, as a [`LastingChange`].

use super::{Core, Host, Value};
use crate::model::{CarrierId, Chart, DataId, NodeId, Place};

/// The value of each field of the chart, by its id. It is `None` unless the field's state is active.
pub type Data = Vec<Option<Value>>;

#[derive(Clone, Default)]
struct Carrier {
    handed: Option<Value>,
    pending: Option<Value>,
    /// The value with which the step began has been replaced.
    is_superseded: bool,
}

/// What an action has done, through `&mut`, to a value that the step began with.
#[derive(Clone)]
pub(super) struct LastingChange {
    carrier: CarrierId,
    value: Value,
    /// The value came from the stack, where undoing the step puts it back.
    was_popped: bool,
}

impl LastingChange {
    /// Repeats the change in a machine whose step has been undone.
    pub fn apply(&self, chart: &Chart, core: &mut Core) {
        let data = match core.stack.last_mut() {
            Some(frame) if self.was_popped => &mut frame.data,
            _ => &mut core.data,
        };
        for (field, value) in chart.data.iter().zip(data) {
            if field.carrier == self.carrier && value.is_some() {
                *value = Some(self.value.clone());
            }
        }
    }
}

/// The carriers of one step.
#[derive(Default)]
pub(super) struct Carriers {
    /// The carriers by their ids. The list grows only as far as the step uses it.
    all: Vec<Carrier>,
    has_popped: bool,
    pub lasting: Vec<LastingChange>,
}

impl Carriers {
    fn carrier(&mut self, id: CarrierId) -> &mut Carrier {
        if self.all.len() <= id.0 {
            self.all.resize(id.0 + 1, Carrier::default());
        }
        &mut self.all[id.0]
    }

    pub fn get<'a>(&'a self, data: &'a Data, place: Place) -> Option<&'a Value> {
        match place {
            Place::Field(field) => data[field.0].as_ref(),
            Place::Pending(carrier) => self.all.get(carrier.0)?.pending.as_ref(),
            Place::Handed(carrier) => self.all.get(carrier.0)?.handed.as_ref(),
        }
    }

    pub fn slot<'a>(&'a mut self, data: &'a mut Data, place: Place) -> &'a mut Option<Value> {
        match place {
            Place::Field(field) => &mut data[field.0],
            Place::Pending(carrier) => &mut self.carrier(carrier).pending,
            Place::Handed(carrier) => &mut self.carrier(carrier).handed,
        }
    }

    /// Replaces the value in a place.
    pub fn store(&mut self, chart: &Chart, data: &mut Data, place: Place, value: Value) {
        self.carrier(chart.carrier_of(place)).is_superseded |= !matches!(place, Place::Pending(_));
        *self.slot(data, place) = Some(value);
    }

    /// Notes what an action has made of a value that it has borrowed with `&mut`.
    pub fn change(&mut self, chart: &Chart, data: &mut Data, place: Place, value: Value) {
        let carrier = chart.carrier_of(place);
        if !matches!(place, Place::Pending(_)) && !self.carrier(carrier).is_superseded {
            self.lasting.push(LastingChange {
                carrier,
                value: value.clone(),
                was_popped: self.has_popped,
            });
        }
        *self.slot(data, place) = Some(value);
    }

    pub fn discard(&mut self, carrier: CarrierId) {
        let carrier = self.carrier(carrier);
        carrier.is_superseded |= carrier.handed.take().is_some();
    }

    /// Gives a state its data, unless it has that already from the stack.
    pub fn fill(&mut self, chart: &Chart, data: &mut Data, state: NodeId, host: &mut dyn Host) {
        if has_data(chart, data, state) {
            return;
        }
        for &id in fields(chart, state) {
            let field = &chart[id];
            let carrier = self.carrier(field.carrier);
            let handed = carrier.handed.take();
            carrier.is_superseded |= carrier.pending.is_some() || handed.is_none();
            let literal = || {
                Some(Value::load(
                    field.ty.scalar?,
                    field.default.as_ref()?.stored?,
                ))
            };
            let value = (carrier.pending.take().or(handed).or_else(literal))
                .unwrap_or_else(|| host.default_of(id));
            let is_kept = !field.is_unknown || host.follows_unknowns();
            data[id.0] = Some(if is_kept { value } else { Value::Unknown });
        }
    }

    /// Hands the fields of a state to their carriers.
    pub fn release(&mut self, chart: &Chart, data: &mut Data, state: NodeId) {
        for &field in fields(chart, state) {
            self.carrier(chart[field].carrier).handed = data[field.0].take();
        }
    }

    /// Replaces each value of a frame that was just pushed with the one that its state has handed in.
    pub fn push(&mut self, chart: &Chart, pushed: &mut Data) {
        for (field, value) in chart.data.iter().zip(pushed) {
            if value.is_some() {
                *value = self.carrier(field.carrier).handed.take().or(value.take());
            }
        }
    }

    /// Drops all that is carried, since the data from the stack takes its place.
    pub fn pop(&mut self) {
        self.all.clear();
        self.has_popped = true;
    }
}

fn fields(chart: &Chart, state: NodeId) -> &[DataId] {
    chart[state].state().map_or(&[], |state| &state.data)
}

pub(super) fn has_data(chart: &Chart, data: &Data, state: NodeId) -> bool {
    (fields(chart, state).iter()).any(|field| data[field.0].is_some())
}

/// Whether every field that the value in this place can end up in is marked unknown.
pub(super) fn is_unknown(chart: &Chart, place: Place) -> bool {
    match place {
        Place::Field(field) => chart[field].is_unknown,
        Place::Pending(carrier) | Place::Handed(carrier) => {
            (chart.data.iter()).all(|field| field.carrier != carrier || field.is_unknown)
        }
    }
}
