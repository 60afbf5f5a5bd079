//! What the runtime's `run` needs to know of the machine: which work its active states own.

use super::expression::Scope;
use crate::emit::Emitter;
use crate::emit::rust::{self, OPTION, RESULT, only_if};
use crate::model::{
    Access, ActivityId, ActivityResult, Argument, DataId, EventId, Expr, Length, NodeId, Parameter,
    Place, RegionId, Work,
};
use crate::plan::OptionalItem;
use crate::program::{Condition, Lanes};

const SILENCE: &str = "work::silence().await";

impl Emitter<'_> {
    pub(super) fn running(&self) -> String {
        if !self.chart.has_run() {
            return String::new();
        }
        [self.work_impl(), self.jobs(), self.sources_impl()].concat()
    }

    fn work_impl(&self) -> String {
        let chart = self.chart;
        let has_jobs = self.layout.activity_capacity > 0;
        let job = if has_jobs {
            "Job"
        } else {
            "::core::convert::Infallible"
        };
        let mut items = format!("type Job = {job};");
        let mut lengths = chart.timers.iter().map(|timer| &timer.length);
        if self.layout.stack_capacity > 0
            || self.layout.has_expiries
            || lengths.any(|it| matches!(it, Length::Stopwatch))
        {
            items += "const STEPS_READ_TIMERS: bool = true;";
        }
        if self.layout.stack_capacity > 0 && self.layout.timer_capacity > 0 {
            items += "mmd2rs_runtime::lend!(stack);";
        }
        if !self.program.finished.is_never() {
            items += "#[inline] fn has_finished(&self) -> bool { self.is_finished() }";
        }
        if has_jobs {
            items +=
                "#[inline] fn phases(&mut self) -> &mut [work::Phase] { &mut self.activities }";
            items += &self.job_of_slot();
        }
        let states = chart.node_ids().filter(|&it| self.has_source(it));
        let listening: Vec<_> = states.map(|node| self.is_active(node)).collect();
        if !listening.is_empty() {
            let listens = Scope::new(self, "self").condition(&Condition::Any(listening));
            items += &format!("#[inline] fn listens(&self) -> bool {{ {listens} }}");
        }
        format!("impl work::Work for Control {{ {items} }}")
    }

    fn is_active(&self, node: NodeId) -> Condition {
        self.layout.node(node).is_in(Lanes::Active)
    }

    fn has_source(&self, node: NodeId) -> bool {
        self.chart.sources_of(node).next().is_some()
    }

    fn job_of_slot(&self) -> String {
        let chart = self.chart;
        let scope = Scope::new(self, "self");
        let mut arms = String::new();
        for node in chart.node_ids() {
            let slots = self.layout.activity_slots(node);
            for (slot, work) in slots.zip(chart.activities_of(node)) {
                let used = fields_used(&[work]);
                let mut body = String::new();
                for owner in chart.lineage(node) {
                    body += &self.bind_data(owner, &used, "Err(Fault::Poisoned)");
                }
                let mut fields = Vec::new();
                for (parameter, argument) in
                    chart[work.activity].parameters.iter().zip(&work.arguments)
                {
                    let value = self.work_argument(argument, false);
                    fields.push(format!("{}: {value}", parameter.name));
                }
                let job = self.job_variant(work.activity) + &rust::braces(&fields.join(", "));
                let is_active = scope.condition(&self.is_active(node));
                arms += &format!("{slot} if {is_active} => {{ {body} Ok(Some(Job::{job})) }}");
            }
        }
        format!(
            "#[inline]
            fn job(&self, slot: usize, owned: &mut Self::Owned) -> {RESULT}<{OPTION}<Job>, Fault> {{
                match slot {{ {arms} _ => Ok(None) }}
            }}"
        )
    }

    /// Borrows the state's data if one of its fields is `used`. The data is missing only in a poisoned
    /// machine, and the function then returns `otherwise`.
    fn bind_data(&self, node: NodeId, used: &[DataId], otherwise: &str) -> String {
        if !used.iter().any(|&field| self.chart[field].state == node) {
            return String::new();
        }
        let owner = &self.plan.data.owners[&node];
        format!(
            "let {} = &mut owned.data.cell_{} else {{ return {otherwise} }};",
            self.in_cell(node, &owner.variable),
            owner.cell
        )
    }

    /// An argument of a `do` line. `lends` adds a `&` to a value that is computed.
    fn work_argument(&self, argument: &Argument, lends: bool) -> String {
        let scope = Scope::new(self, "self");
        match *argument {
            Argument::Data(place, Access::Move) => {
                format!(
                    "{}.0.take().ok_or(Fault::ActivityLost)?",
                    scope.place(place)
                )
            }
            Argument::Data(place, access) => scope.take(place, access),
            Argument::Value(ref value) if lends => scope.expr(value).borrowed(),
            Argument::Value(ref value) => scope.expr(value).to_string(),
            Argument::Field(_) | Argument::Dt => {
                unreachable!("no event or update calls an activity")
            }
        }
    }

    fn job_variant(&self, id: ActivityId) -> String {
        self.plan.storage.jobs[id.0].clone()
    }

    /// The enum `Job`, and the function that gives the futures of all activities one type.
    fn jobs(&self) -> String {
        if self.layout.activity_capacity == 0 {
            return String::new();
        }
        let chart = self.chart;
        let mut variants = Vec::new();
        let mut arms = String::new();
        for id in chart.activity_ids().filter(|&id| !chart[id].is_source) {
            let parameters = &chart[id].parameters;
            let fields = rust::list(parameters, |parameter| {
                format!(
                    "{}: {}",
                    parameter.name,
                    self.private_type(&parameter.ty.elided)
                )
            });
            variants.push(self.job_variant(id) + &rust::braces(&fields));
            let bound = rust::braces(&rust::list(parameters, |it| rust::bind(&it.name, "")));
            let arguments = rust::list(parameters, |it| lent(it, rust::variable(&it.name)));
            let event = self.event_from(id, &arguments);
            arms += &format!("Job::{}{bound} => {{ {event} }}", self.job_variant(id));
        }
        format!(
            "/// A call of an activity, with its arguments.
            pub enum Job {{ {} }}

            /// Runs an activity, and makes an event of its result.
            pub async fn perform(job: Job, activities: &(impl Activities + ?Sized)) -> {} {{
                match job {{ {arms} }}
            }}",
            variants.join(", "),
            self.plan.interface.event.with("'static"),
        )
    }

    /// The statements that call an activity or a source, and give its result as an event.
    fn event_from(&self, id: ActivityId, arguments: &str) -> String {
        let chart = self.chart;
        let call = format!("activities.{}({arguments}).await", chart[id].name);
        let payload =
            |id: EventId| rust::one_or_tuple(&chart[id].fields, |it| rust::variable(&it.name));
        let event = |id: EventId| {
            let fields = rust::list(&chart[id].fields, |field| rust::bind(&field.name, ""));
            format!("Event::{}{}", chart[id].name, rust::braces(&fields))
        };
        match chart[id].result {
            ActivityResult::AnyEvent => call,
            ActivityResult::Event(id) if chart[id].fields.is_empty() => {
                format!("{call}; {}", event(id))
            }
            ActivityResult::Event(id) => format!("let {} = {call}; {}", payload(id), event(id)),
            ActivityResult::Result(ok, error) => format!(
                "match {call} {{ Ok({}) => {}, Err({}) => {} }}",
                payload(ok),
                event(ok),
                payload(error),
                event(error)
            ),
        }
    }

    fn sources_impl(&self) -> String {
        let listen = self.listen_in(RegionId::TOP, 0).map(|body| {
            format!(
                "async fn listen(&self, owned: &mut Self::Owned, activities: &W, turn: u32) -> Self::Event {{ {body} }}"
            )
        });
        format!(
            "impl<W: Activities + ?Sized> work::Sources<W> for Control {{ {} }}",
            listen.unwrap_or_default()
        )
    }

    /// Waits for the sources in a region, if it has any. The code nests as the states do, so that rustc
    /// sees which borrows exclude each other. `depth` counts the calls of `first_of` around it.
    fn listen_in(&self, region: RegionId, depth: usize) -> Option<String> {
        let chart = self.chart;
        let mut text = String::new();
        for &node in &chart[region].nodes {
            let inside = (node.0..chart[node].end.0).map(NodeId);
            let sources: Vec<_> = inside.flat_map(|it| chart.sources_of(it)).collect();
            if sources.is_empty() {
                continue;
            }
            let mut parts: Vec<_> = chart.sources_of(node).map(Listened::Source).collect();
            for &inner in chart[node].regions() {
                let mut states = chart[inner]
                    .nodes
                    .iter()
                    .flat_map(|it| it.0..chart[*it].end.0);
                let has_source = states.any(|it| self.has_source(NodeId(it)));
                parts.extend(has_source.then_some(Listened::Region(inner)));
            }
            let is_active = Scope::new(self, "self").condition(&self.is_active(node));
            let bind = self.bind_data(node, &fields_used(&sources), SILENCE);
            let first = self.first_of(&parts, depth);
            text += &format!("if {is_active} {{ {bind} {first} }} else ");
        }
        (!text.is_empty()).then(|| format!("{text} {{ {SILENCE} }}"))
    }

    fn first_of(&self, parts: &[Listened], depth: usize) -> String {
        match *parts {
            [Listened::Region(region)] => self.listen_in(region, depth).unwrap_or_default(),
            [Listened::Source(work)] => {
                let parameters = &self.chart[work.activity].parameters;
                let mut arguments = Vec::new();
                for (parameter, argument) in parameters.iter().zip(&work.arguments) {
                    arguments.push(self.work_argument(argument, parameter.borrowed));
                }
                self.event_from(work.activity, &arguments.join(", "))
            }
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                let [left, right] = [left, right].map(|half| self.first_of(half, depth + 1));
                let shift = format!(" >> {}", depth % 32);
                let shift = only_if(depth > 0, &shift);
                format!(
                    "let left = async {{ {left} }};
                    let right = async {{ {right} }};
                    work::first_of(turn{shift}, left, right).await"
                )
            }
        }
    }

    /// The method of `Steps` that makes the event of `on error`.
    pub(super) fn error_event(&self) -> String {
        let Some(id) = self.chart.on_error else {
            return String::new();
        };
        let event = &self.chart[id];
        let field = &event.fields[0].name;
        let bound = if field == "error" {
            field.clone()
        } else {
            format!("{field}: error")
        };
        let variant = format!("Event::{}", event.name);
        let is_taken = if self.plan.interface.has(OptionalItem::Next) {
            format!("{}.next(event.kind()).is_some()", self.first_state("self"))
        } else {
            let owned = only_if(self.owned_field().is_some(), "owned,");
            format!("self.can(&event, {owned} actions)")
        };
        format!(
            "fn error_event(&self, error: A::Error, owned: &Self::Owned, actions: &mut A) -> Fallible<Self::Event, A> {{
                let event = {variant} {{ {field}: error.into() }};
                let is_taken = {is_taken};
                match event {{
                    {variant} {{ {bound} }} if !is_taken => Err(error.into()),
                    _ => Ok(event),
                }}
            }}"
        )
    }
}

/// One of the things that an active state listens to at the same time.
#[derive(Clone, Copy)]
enum Listened<'a> {
    Source(&'a Work),
    Region(RegionId),
}

fn lent(parameter: &Parameter, value: String) -> String {
    only_if(parameter.borrowed, "&").to_owned() + &value
}

/// The fields that these calls use, each once.
fn fields_used(calls: &[&Work]) -> Vec<DataId> {
    let mut used = Vec::new();
    let mut add = |place: Place| match place {
        Place::Field(field) if !used.contains(&field) => used.push(field),
        _ => {}
    };
    for argument in calls.iter().flat_map(|call| &call.arguments) {
        match argument {
            Argument::Data(place, _) => add(*place),
            Argument::Value(value) => value.walk(&mut |part| {
                if let Expr::Data(place) = part {
                    add(*place);
                }
            }),
            Argument::Field(_) | Argument::Dt => {}
        }
    }
    used
}
