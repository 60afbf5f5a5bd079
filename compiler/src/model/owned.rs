//! What a state owns: its data, and the work that runs while it is active.

use std::collections::BTreeMap;

use super::{
    Action, ActivityId, Argument, ArrowId, CarrierId, Chart, DataId, EventId, NodeId, Parameter,
    Type,
};
use crate::span::Span;

/// A field of a `data` line. It exists exactly while its state is active.
#[derive(Clone, Debug)]
pub struct DataField {
    pub state: NodeId,
    /// The Rust name, which starts with `r#` if it is a keyword. No state around this one or inside it
    /// has a field of the same name.
    pub name: String,
    /// The type has no lifetime other than `'static`.
    pub ty: Type,
    pub default: Option<DataDefault>,
    pub carrier: CarrierId,
    /// The field is a scalar whose value the tools cannot compute, as when a method supplies it.
    pub is_unknown: bool,
    /// One of the state's activities takes the field with `move`. Nothing else uses or carries it, and
    /// the state's struct does not show it.
    pub is_for_activity: bool,
    pub span: Span,
}

/// The value that a field gets if the way into its state gives it none.
#[derive(Clone, Debug, PartialEq)]
pub struct DataDefault {
    /// A Rust expression, as the generated code spells it.
    pub rust: String,
    /// The stored form of the value, if the field is a scalar and the expression is a literal.
    pub stored: Option<i128>,
}

/// Where a value waits between the state that a step exits and the state that it enters.
///
/// Fields with the same name and type share a carrier, unless their states can be active together. A
/// state that is exited hands its fields to their carriers. A state that is entered takes for each field
/// the value that an action has left pending, or else the one that was handed in, or else the default.
#[derive(Clone, Debug)]
pub struct Carrier {
    /// The name of its fields.
    pub name: String,
    pub ty: Type,
}

/// Where a label finds a value that a state owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A field of a state that is active, or that the step under way has exited.
    Field(DataId),
    /// The value that an earlier action of the same list has left for a state that is yet to be entered.
    Pending(CarrierId),
    /// The value that an exited state has handed to the carrier. Only the lowering makes such a place.
    Handed(CarrierId),
}

/// How an argument takes the value in a [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Borrow,
    BorrowMutably,
    /// The method gets a copy or a clone.
    Copy,
    /// The method gets the value itself. This cannot be undone.
    Move,
}

/// A method of the trait `Activities`.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The name is in `snake_case`, and starts with `r#` if it is a keyword.
    pub name: String,
    /// It was declared as a `source`, so it is called again around each step. Otherwise it runs once.
    pub is_source: bool,
    pub parameters: Vec<Parameter>,
    pub result: ActivityResult,
    pub span: Span,
}

/// What stands after an activity's `->`. None of its events has a borrowed field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActivityResult {
    Event(EventId),
    /// The events for `Ok` and for `Err`.
    Result(EventId, EventId),
    AnyEvent,
}

impl ActivityResult {
    /// Returns the events that the result names. [`Self::AnyEvent`] names none.
    pub fn named_events(self) -> Vec<EventId> {
        match self {
            Self::Event(event) => vec![event],
            Self::Result(ok, error) => vec![ok, error],
            Self::AnyEvent => Vec::new(),
        }
    }
}

/// A call of an activity or a source, in a state's `do` line.
#[derive(Clone, Debug)]
pub struct Work {
    pub activity: ActivityId,
    /// These read only literals, variables and the data of the state and those around it. Only a source
    /// borrows, and only an activity moves.
    pub arguments: Vec<Argument>,
    pub span: Span,
}

impl Chart {
    /// Returns the carrier of the value in a place.
    pub fn carrier_of(&self, place: Place) -> CarrierId {
        match place {
            Place::Field(field) => self[field].carrier,
            Place::Pending(carrier) | Place::Handed(carrier) => carrier,
        }
    }

    /// Returns the fields that a state's labels see: those of the outermost state first.
    pub fn visible_data(&self, node: NodeId) -> Vec<DataId> {
        let mut fields = Vec::new();
        for outer in self.lineage(node).filter_map(|outer| self[outer].state()) {
            fields.splice(0..0, outer.data.iter().copied());
        }
        fields
    }

    /// Returns the carriers of the fields inside a sub-machine that start from their defaults, whatever
    /// a state that is left has handed on. A field without a default still takes such a value.
    pub fn fresh_carriers(&self, holder: NodeId) -> Vec<CarrierId> {
        let mut are_fresh = BTreeMap::new();
        for inner in &self.nodes[holder.0 + 1..self[holder].end.0] {
            for &field in inner.state().into_iter().flat_map(|state| &state.data) {
                *are_fresh.entry(self[field].carrier).or_insert(true) &=
                    self[field].default.is_some();
            }
        }
        are_fresh.retain(|_, is_fresh| *is_fresh);
        are_fresh.into_keys().collect()
    }

    /// Whether the arrow starts a sub-machine that holds the field, and keeps exited states from filling it.
    pub fn starts_afresh(&self, arrow: ArrowId, field: DataId) -> bool {
        let around = self.domain(&self[arrow]).and_then(|it| self[it].owner);
        let is_entered = |&state: &NodeId| around.is_none_or(|it| !self.covers(state, it));
        let discards = |holder: NodeId| {
            let mut initial = self[holder]
                .regions()
                .iter()
                .flat_map(|&it| &self[it].initial.actions);
            initial.any(|it| *it == Action::StartAfresh(holder))
                && self.fresh_carriers(holder).contains(&self[field].carrier)
        };
        let outer = self.lineage(self[field].state).skip(1);
        self[field].default.is_some() && outer.take_while(is_entered).any(discards)
    }

    /// Returns the calls of activities in a state's `do` lines.
    pub fn activities_of(&self, node: NodeId) -> impl Iterator<Item = &Work> {
        self.work_of(node)
            .filter(|work| !self[work.activity].is_source)
    }

    /// Returns the calls of sources in a state's `do` lines.
    pub fn sources_of(&self, node: NodeId) -> impl Iterator<Item = &Work> {
        self.work_of(node)
            .filter(|work| self[work.activity].is_source)
    }

    fn work_of(&self, node: NodeId) -> impl Iterator<Item = &Work> {
        self[node].state().into_iter().flat_map(|state| &state.work)
    }

    /// Whether the module has `Machine::run`.
    pub fn has_run(&self) -> bool {
        self.settings.with.run || !self.activities.is_empty()
    }
}
