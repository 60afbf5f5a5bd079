//! The trait `Activities`, and `Machine::run`, which drives the machine and the work of its states.

use crate::emit::Emitter;
use crate::emit::docs::{self, code};
use crate::emit::rust::{self, GENERATED, RESULT, SEND, only_if};
use crate::model::{ActivityId, ActivityResult, Asyncness, EventId};

impl Emitter<'_> {
    pub(super) fn activities_trait(&self) -> String {
        if !self.chart.has_run() {
            return String::new();
        }
        let ids = self.chart.activity_ids();
        let methods: String = ids.map(|id| self.declare_activity(id)).collect();
        let local = only_if(
            self.with.asyncness == Asyncness::Local,
            "#[allow(async_fn_in_trait)]",
        );
        let for_unit = only_if(
            methods.is_empty(),
            "#[rustfmt::skip] impl Activities for () {}",
        );
        format!(
            "/// The work that [`Machine::run`] does while a state is active. Its results are events.
            {GENERATED} {local} pub trait Activities {{ {methods} }}
            {for_unit}"
        )
    }

    fn declare_activity(&self, id: ActivityId) -> String {
        let activity = &self.chart[id];
        let mut parameters = String::from("&self");
        for parameter in &activity.parameters {
            parameters += &format!(", {}: {}", parameter.name, parameter.whole_type());
        }
        let output = match activity.result {
            ActivityResult::Event(event) => self.payload_type(event),
            ActivityResult::Result(ok, error) => {
                let [ok, error] = [ok, error].map(|event| self.payload_type(event));
                format!("{RESULT}<{ok}, {error}>")
            }
            ActivityResult::AnyEvent => self.plan.interface.event.with("'static"),
        };
        let name = &activity.name;
        let signature = match (self.with.asyncness, &*output) {
            (Asyncness::Local, "()") => format!("async fn {name}({parameters})"),
            (Asyncness::Local, _) => format!("async fn {name}({parameters}) -> {output}"),
            _ => format!(
                "fn {name}({parameters}) -> impl ::core::future::Future<Output = {output}> + {SEND}"
            ),
        };
        let mark = self.mark_declaration(activity.parameters.iter().map(|it| &*it.ty.elided));
        format!("{} {mark} {signature};", self.activity_docs(id))
    }

    /// The type by which a result stands for the event: `()`, its one field, or a tuple.
    fn payload_type(&self, event: EventId) -> String {
        rust::one_or_tuple(&self.chart[event].fields, |field| field.ty.elided.clone())
    }

    fn activity_docs(&self, id: ActivityId) -> String {
        let chart = self.chart;
        let event = |event: EventId| format!("[`Event::{}`]", chart[event].name);
        let result = match chart[id].result {
            ActivityResult::Event(it) => format!("Its result becomes {}.", event(it)),
            ActivityResult::Result(ok, error) => {
                format!("`Ok` becomes {}, and `Err` {}.", event(ok), event(error))
            }
            ActivityResult::AnyEvent => "It may give any event.".to_owned(),
        };
        let how = if chart[id].is_source {
            "The future is dropped before each step and made again after it, so it must be cancel-safe."
        } else {
            "It runs once in each visit of its state, and the future is dropped when that state is left."
        };
        let mut states = Vec::new();
        for (node, state) in chart.states() {
            if state.work.iter().any(|work| work.activity == id) {
                states.push(node);
            }
        }
        let kind = if chart[id].is_source {
            "A source"
        } else {
            "An activity"
        };
        let owners = match &states[..] {
            [] => "no state".to_owned(),
            _ => rust::list(&states, |&node| code(&chart[node].id)),
        };
        docs::comment(&format!("{kind} of {owners}. {result}\n\n{how}"))
    }

    /// The import of the runtime's names that go with `run` and with a setup.
    pub(super) fn further_imports(&self) -> String {
        let names = self.plan.exports.iter();
        names.map(|name| format!(", {name}")).collect()
    }

    pub(super) fn run_calls(&self) -> String {
        if !self.chart.has_run() {
            return String::new();
        }
        let event = self.plan.interface.event.with("'static");
        let error = only_if(self.with.fallible, ", A::Error");
        let failed = only_if(
            self.with.fallible,
            "An action failed and no arrow took the error, or there",
        );
        let failed = if failed.is_empty() { "There" } else { failed };
        let slots = vec!["::core::pin::pin!(None)"; self.layout.activity_capacity].join(", ");
        let perform = if slots.is_empty() {
            "mmd2rs_runtime::work::no_job".to_owned()
        } else {
            let module = &self.plan.storage.module;
            format!("|job| {module}::perform(job, activities)")
        };
        let arguments = "actions, activities, inbox, clock, (slots, perform)";
        let run = self.scheduled("run", "self", arguments) + only_if(!self.is_async(), ".await");
        format!(
            "/// Runs the machine: dispatches the events of the inbox, fires the timers, and does the
            /// work of the active states. It returns when the machine has finished or nothing more can happen.
            ///
            /// The future may be dropped at any point. The next `run` starts unfinished work again.
            ///
            /// # Errors
            /// {failed} was a fault. The machine can run again.
            pub async fn run<A: Actions + ?Sized>(
                &mut self,
                actions: &mut A,
                activities: &(impl Activities + ?Sized),
                inbox: &mut (impl mmd2rs_runtime::Inbox<{event}> + ?Sized),
                clock: &(impl mmd2rs_runtime::Clock + ?Sized),
            ) -> {RESULT}<mmd2rs_runtime::Ended, mmd2rs_runtime::RunError<{event}{error}>> {{
                let slots = [{slots}];
                let perform = {perform};
                {run}
            }}
            {}",
            self.dispatch_or_return()
        )
    }

    fn dispatch_or_return(&self) -> String {
        if !self.defers() {
            return String::new();
        }
        let event = self.plan.interface.event.with("'_");
        let kept = self.plan.interface.event.with("'static");
        let returns = self.returned(&format!("{RESULT}<Outcome, {kept}>"));
        let scheduled = self.scheduled("dispatch_or_return", "self", "event, actions");
        let body = if self.with.fallible {
            scheduled
        } else {
            format!("let Ok(dispatched) = {scheduled}; dispatched")
        };
        let failed = only_if(
            self.with.fallible,
            " The outer error is that of an action or a question.",
        );
        format!(
            "/// Does what `dispatch` does, and gives back an event that finds no room among the deferred ones.
            ///
            /// # Errors
            /// The event was to be deferred, but too many are waiting.{failed}
            pub {}fn dispatch_or_return<A: Actions + ?Sized>(&mut self, event: {event}, actions: &mut A)
                -> {returns} {{ {body} }}",
            self.async_keyword()
        )
    }
}
