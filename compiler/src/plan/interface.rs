//! What the module offers its user, and what it requires of them.

use super::events::EventType;
use super::methods::{self, TraitMethod};
use crate::model::Chart;
use crate::program::Program;

#[derive(Clone, Debug)]
pub struct Interface {
    pub event: EventType,
    /// The methods of `Actions`: the required ones, then the hooks.
    pub methods: Vec<TraitMethod>,
    /// Those of `Clone` and `PartialEq` that the deferred payloads are known to have, and the standard
    /// traits that `derive Machine:` asks for.
    pub machine_derives: Vec<&'static str>,
    /// Whether the outcome of `dispatch` and `fixed_update` is `#[must_use]`.
    pub must_use_outcome: bool,
    /// Whether the outcome of `update` is `#[must_use]`.
    pub must_use_update: bool,
    optional: Vec<OptionalItem>,
}

/// A public item that only some diagrams get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionalItem {
    State,
    Resume,
    Animation,
    Next,
    PlainEvent,
    View,
}

impl OptionalItem {
    pub const ALL: [Self; 6] = [
        Self::State,
        Self::Resume,
        Self::Animation,
        Self::Next,
        Self::PlainEvent,
        Self::View,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::State => "Machine::state",
            Self::Resume => "Machine::resume",
            Self::Animation => "Machine::animation",
            Self::Next => "State::next",
            Self::PlainEvent => "From<EventKind> and the derives of Event",
            Self::View => "Machine::view",
        }
    }

    /// Which diagrams get the item, as the end of the sentence "It needs a diagram …".
    pub fn needs(self) -> &'static str {
        match self {
            Self::State => "without regions",
            Self::Resume => "without a var, data, stack, defer or computed timer",
            Self::Animation => "with a `lock`",
            Self::Next => "in which state and event alone decide the next state",
            Self::PlainEvent => "without payloads",
            Self::View => "with data and without regions",
        }
    }

    fn exists(self, chart: &Chart, program: &Program) -> bool {
        let layout = &program.layout;
        match self {
            Self::State => layout.lanes == 1,
            Self::Resume => program.resume.is_some(),
            Self::Animation => layout.has_lock,
            Self::Next => {
                let mut arrows = chart.arrows.iter();
                layout.lanes == 1
                    && layout.memories.is_empty()
                    && chart.data.is_empty()
                    && layout.stack_capacity + layout.deferred_capacity + chart.vars.len() == 0
                    && arrows.all(|arrow| arrow.guard.is_none() && !chart.is_branch(arrow))
            }
            Self::PlainEvent => chart.events.iter().all(|event| event.fields.is_empty()),
            Self::View => layout.lanes == 1 && !chart.data.is_empty(),
        }
    }
}

impl Interface {
    pub fn of(chart: &Chart, program: &Program) -> Self {
        let mut optional = OptionalItem::ALL.to_vec();
        optional.retain(|item| item.exists(chart, program));
        let event = EventType::of(chart, optional.contains(&OptionalItem::PlainEvent));

        let deferred = program.layout.deferred.iter();
        let mut deferred_fields = deferred.flat_map(|&event| &chart[event].fields);
        let holds_only_scalars = deferred_fields.all(|field| field.ty.is_bool_or_integer());
        let mut machine_derives = vec!["Clone", "PartialEq"];
        machine_derives.retain(|name| holds_only_scalars || event.has_derive(name));
        for (name, needs) in [
            ("Clone", "Clone"),
            ("PartialEq", "PartialEq"),
            ("Copy", "Clone"),
            ("Eq", "PartialEq"),
            ("Hash", "PartialEq"),
        ] {
            for wanted in [needs, name] {
                if chart.settings.derive("Machine", name).is_some()
                    && !machine_derives.contains(&wanted)
                {
                    machine_derives.push(wanted);
                }
            }
        }

        Self {
            methods: methods::all(chart, program, &event),
            event,
            machine_derives,
            must_use_outcome: program.can_fault,
            must_use_update: program.can_fault || program.timers_can_spin,
            optional,
        }
    }

    pub fn has(&self, item: OptionalItem) -> bool {
        self.optional.contains(&item)
    }

    /// Whether `Actions` has no required method, so that `()` implements it.
    pub fn requires_nothing(&self) -> bool {
        !self.methods.iter().any(TraitMethod::is_required)
    }
}
