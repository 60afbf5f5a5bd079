//! The methods of the trait `Actions`.

use super::events::EventType;
use crate::model::{Arrow, Chart, MethodId, MethodKind, NodeId, ParamId};
use crate::program::Program;

/// The hidden hook that reports an internal transition, as `on_transition` reports an arrow.
pub const ON_INTERNAL: &str = "__on_internal";
/// The hidden hook by which a recorder learns of an event that is guarded or ignored.
const ON_REFUSED: &str = "__on_refused";

/// The hidden hooks by which a recorder learns of a lean machine's composites.
pub const ON_ENTER_COMPOSITE: &str = "__on_enter_composite";
pub const ON_EXIT_COMPOSITE: &str = "__on_exit_composite";

const DURATION: &str = "::core::time::Duration";

#[derive(Clone, Debug)]
pub struct TraitMethod {
    pub name: String,
    pub purpose: Purpose,
    /// Whether the method takes `&mut self`, and not `&self`.
    pub mutates: bool,
    /// The name and the type of each parameter.
    pub parameters: Vec<(String, String)>,
    /// What the method returns, before `fallible` and `async` wrap that.
    pub returns: Returns,
    /// Whether `fallible` and `async` apply to it, as they do to a named action or question.
    pub can_fail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The diagram names the method.
    Named(MethodId),
    /// The method gives the value of a `param`.
    Param(ParamId),
    /// The method draws a number for a weighted choice.
    Random,
    /// The method is a hook of one state.
    OfState(NodeId, Moment),
    /// The method is a hook of the whole machine.
    OfMachine(Hook),
}

/// When a state's hook is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Enter,
    Exit,
    Update,
    FixedUpdate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    OnEnter,
    OnExit,
    OnTransition,
    OnInternal,
    OnComposite,
    OnAnimation,
    OnFault,
    OnRefused,
    OnDeferredFull,
    NextEvent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Returns {
    Nothing,
    Duration,
    /// An `Option` of an event that borrows nothing.
    MaybeEvent,
    /// The type of this name.
    Named(String),
}

impl TraitMethod {
    pub fn is_required(&self) -> bool {
        matches!(self.purpose, Purpose::Named(_) | Purpose::Random)
    }

    /// The types of the method, such as `fn(&self, &Vec2) -> bool`. Two methods with the same
    /// signature take the same implementations.
    pub fn signature(&self) -> String {
        let mut text = String::from(if self.mutates {
            "fn(&mut self"
        } else {
            "fn(&self"
        });
        for (_, ty) in &self.parameters {
            text.extend([", ", ty]);
        }
        text.push(')');
        match &self.returns {
            Returns::Nothing => text,
            Returns::Duration => text + " -> Duration",
            Returns::MaybeEvent => text + " -> Option<Event>",
            Returns::Named(name) => text + " -> " + name,
        }
    }

    fn hook(name: &str, purpose: Purpose, parameter: Option<(&str, &str)>) -> Self {
        let parameter = parameter.map(|(name, ty)| (name.to_owned(), ty.to_owned()));
        Self {
            name: name.to_owned(),
            purpose,
            mutates: true,
            parameters: Vec::from_iter(parameter),
            returns: Returns::Nothing,
            can_fail: false,
        }
    }

    fn named(chart: &Chart, id: MethodId) -> Self {
        let method = &chart[id];
        let declared = method.returns.as_ref();
        let declared = declared.map_or(Returns::Nothing, |ty| Returns::Named(ty.elided.clone()));
        let (returns, acts) = match &method.kind {
            MethodKind::Guard | MethodKind::Condition => (Returns::Named("bool".to_owned()), false),
            MethodKind::Length => (Returns::Duration, false),
            MethodKind::Action => (declared, true),
            MethodKind::Query => (declared, false),
            MethodKind::Question { answer, .. } => (Returns::Named(answer.clone()), true),
        };
        let parameters = method
            .parameters
            .iter()
            .map(|it| (it.name.clone(), it.whole_type()));
        Self {
            name: method.name.clone(),
            purpose: Purpose::Named(id),
            mutates: acts,
            parameters: parameters.collect(),
            returns,
            can_fail: acts,
        }
    }
}

/// Lists the diagram's own methods, then the hooks of each state, then those of the machine.
pub(super) fn all(chart: &Chart, program: &Program, event: &EventType) -> Vec<TraitMethod> {
    let names = &chart.hooks;
    let mut all = Vec::new();
    for id in chart.method_ids() {
        if chart[id].kind != MethodKind::Condition {
            all.push(TraitMethod::named(chart, id));
        }
    }
    for id in chart.param_ids() {
        all.push(TraitMethod {
            mutates: false,
            returns: Returns::Named(chart[id].ty.rust().to_owned()),
            ..TraitMethod::hook(&chart[id].name, Purpose::Param(id), None)
        });
    }
    if chart.needs_random() {
        all.push(TraitMethod {
            returns: Returns::Named("u32".to_owned()),
            ..TraitMethod::hook(&names.random, Purpose::Random, None)
        });
    }
    let is_lean = chart.settings.with.lean;
    for (node, state) in chart.states().filter(|_| !is_lean) {
        let dt = Some(("dt", DURATION));
        for (name, moment, parameter) in [
            (&state.hooks.enter, Moment::Enter, None),
            (&state.hooks.exit, Moment::Exit, None),
            (&state.hooks.update, Moment::Update, dt),
            (&state.hooks.fixed_update, Moment::FixedUpdate, dt),
        ] {
            let purpose = Purpose::OfState(node, moment);
            all.push(TraitMethod::hook(name, purpose, parameter));
        }
    }

    let state = Some(("state", "State"));
    let transition = Some(("transition", "Transition<EventKind>"));
    let mut add = |name: &str, hook, parameter| {
        all.push(TraitMethod::hook(name, Purpose::OfMachine(hook), parameter));
    };
    add(&names.on_enter, Hook::OnEnter, state);
    add(&names.on_exit, Hook::OnExit, state);
    add(&names.on_transition, Hook::OnTransition, transition);
    if chart.arrows.iter().any(Arrow::is_internal) {
        add(ON_INTERNAL, Hook::OnInternal, transition);
    }
    if is_lean && chart.states().any(|(_, state)| !state.regions.is_empty()) {
        for name in [ON_ENTER_COMPOSITE, ON_EXIT_COMPOSITE] {
            add(name, Hook::OnComposite, Some(("id", "&'static str")));
        }
    }
    if program.layout.has_lock {
        add(&names.on_animation, Hook::OnAnimation, state);
    }
    add(&names.on_fault, Hook::OnFault, Some(("fault", "Fault")));
    let purpose = Purpose::OfMachine(Hook::OnRefused);
    let mut on_refused = TraitMethod::hook(ON_REFUSED, purpose, Some(("event", "EventKind")));
    (on_refused.parameters).push(("outcome".to_owned(), "Outcome".to_owned()));
    all.push(on_refused);
    if chart.has_run() && program.layout.deferred_capacity > 0 {
        let purpose = Purpose::OfMachine(Hook::OnDeferredFull);
        let event = event.with("'static");
        all.push(TraitMethod {
            returns: Returns::Named(format!("::core::result::Result<(), {event}>")),
            ..TraitMethod::hook(&names.on_deferred_full, purpose, Some(("event", &event)))
        });
    }
    all.push(TraitMethod {
        returns: Returns::MaybeEvent,
        ..TraitMethod::hook(&names.next_event, Purpose::OfMachine(Hook::NextEvent), None)
    });
    all
}
