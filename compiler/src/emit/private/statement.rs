//! Prints the statements of a step program.

use mmd2rs_runtime::Outcome;

use super::buffers;
use super::expression::{Scope, local};
use crate::emit::page;
use crate::emit::rust::{self, only_if};
use crate::model::{ArrowId, Event, Expr, Length, NodeId, RegionId, State, TimerId};
use crate::plan::{ON_ENTER_COMPOSITE, ON_EXIT_COMPOSITE, ON_INTERNAL};
use crate::program::{Clock, Lanes, Notice, Queued, Snapshot, Statement};

fn outcome(outcome: Outcome) -> String {
    match outcome {
        Outcome::Fault(fault) => format!("Outcome::Fault(Fault::{fault:?})"),
        other => format!("Outcome::{other:?}"),
    }
}

/// The event in hand, in the form in which it is kept.
fn deferred(event: &Event) -> String {
    let fields = rust::list(&event.fields, |field| rust::bind(&field.name, ""));
    format!("Deferred::{}{}", event.name, rust::braces(&fields))
}

impl Scope<'_> {
    pub fn block(&self, block: &[Statement]) -> String {
        let mut text = String::new();
        let mut arrow = None;
        let mut borrowed = Vec::new();
        for statement in block {
            match statement {
                _ if !self.emitter.has_data() => {}
                Statement::Do(..)
                | Statement::Compute(..)
                | Statement::Store(..)
                | Statement::Assign(..)
                | Statement::Weigh { .. }
                | Statement::StartTimer(_) => text += &self.borrow_states(statement, &mut borrowed),
                // Any other statement may need the whole of `call`, which ends those borrows.
                _ => borrowed.clear(),
            }
            match statement {
                Statement::Notify(Notice::Transition(taken)) => arrow = Some(*taken),
                Statement::Do(.., cloned)
                | Statement::Compute(.., cloned)
                | Statement::Store(.., cloned)
                | Statement::Call(_, cloned)
                    if !cloned.is_empty() =>
                {
                    text += &self.mark_clone(arrow, &cloned[0]);
                }
                _ => {}
            }
            text += &self.statement(statement);
        }
        text
    }

    /// Points a statement that clones the field at its arrow, or else at the field's declaration, in
    /// case the field's type is not `Clone`.
    fn mark_clone(&self, arrow: Option<ArrowId>, name: &str) -> String {
        let emitter = self.emitter;
        let declared = || {
            let fields = emitter.chart.events.iter().flat_map(|event| &event.fields);
            let mut named = fields.filter(|field| field.name == name);
            named.find_map(|field| emitter.line_declaring(&field.ty.elided))
        };
        let line = arrow.map(|arrow| emitter.chart[arrow].span);
        line.or_else(declared)
            .map_or(String::new(), page::mark_statement)
    }

    /// What the procedure returns at this statement, if it is one that returns a value.
    pub fn value(&self, statement: &Statement) -> Option<String> {
        let chart = self.emitter.chart;
        let value = match statement {
            Statement::Answer(answer) => answer.to_string(),
            Statement::Reply(reply) => outcome(*reply),
            Statement::ReplyNoted if self.notes => "outcome".to_owned(),
            Statement::ReplyNoted => outcome(Outcome::Ignored),
            Statement::Delegate(procedure) if self.emitter.program[*procedure].effects.named => {
                return Some(self.call(*procedure, &[]));
            }
            Statement::Delegate(procedure) => self.call(*procedure, &[]),
            Statement::Defer(event) => format!("call.defer({})", deferred(&chart[*event])),
            Statement::Buffer(event, keep) => format!(
                "call.buffer(self, {}, {}, ROOM)",
                deferred(&chart[*event]),
                buffers::keep(*keep)
            ),
            _ => return None,
        };
        Some(if self.fails {
            format!("Ok({value})")
        } else {
            value
        })
    }

    fn statement(&self, statement: &Statement) -> String {
        let Self {
            emitter, control, ..
        } = self;
        let chart = emitter.chart;
        let layout = emitter.layout;
        match statement {
            Statement::If(condition, then, otherwise) => {
                let text = format!(
                    "if {} {{ {} }}",
                    self.condition(condition),
                    self.block(then)
                );
                match &otherwise[..] {
                    [] => text,
                    [Statement::If(..)] => format!("{text} else {}", self.block(otherwise)),
                    _ => format!("{text} else {{ {} }}", self.block(otherwise)),
                }
            }
            Statement::Switch(subject, arms) => self.switch(subject, arms),
            Statement::Loop(body) => format!("loop {{ {} }}", self.block(body)),
            Statement::Break => "break;".to_owned(),
            Statement::Continue => "call.progress.round(); continue;".to_owned(),
            Statement::Return => format!("return {};", only_if(self.fails, "Ok(())")),
            Statement::Call(procedure, _) if emitter.plan.dispatch.merged[procedure.0] => {
                self.block(&emitter.program[*procedure].body)
            }
            Statement::Call(procedure, cloned) => {
                let check = only_if(
                    emitter.program[*procedure].effects.named,
                    emitter.question_mark(),
                );
                format!("{}{check};", self.call(*procedure, cloned))
            }
            Statement::Set(which, _) if self.locals.binary_search(which).is_err() => String::new(),
            Statement::Set(which, value) => format!("{} = {value};", local(*which)),
            Statement::ClearWeights(count) => format!("let mut weights = [0; {count}];"),
            Statement::Weigh {
                index,
                weight: Expr::Int(number, _),
                ..
            } => {
                format!("weights[{index}] = {};", rust::number(*number))
            }
            Statement::Weigh { index, weight, .. } => format!(
                "{}weights[{index}] = weights::weight({});",
                self.borrow_carried(&self.inputs(statement)),
                self.expr(weight)
            ),
            Statement::IfTabled(body) => self.if_tabled("event.kind()", &self.block(body)),
            Statement::Answer(_)
            | Statement::Reply(_)
            | Statement::ReplyNoted
            | Statement::Delegate(_)
            | Statement::Defer(_)
            | Statement::Buffer(..) => {
                format!("return {};", self.value(statement).unwrap_or_default())
            }
            Statement::Note(noted) => format!("outcome = {};", outcome(*noted)),
            Statement::Fault(fault) => format!(
                "actions.{}(call.fault(Fault::{fault:?}));",
                chart.hooks.on_fault
            ),
            Statement::Abandon => "call.abandon_step();".to_owned(),

            Statement::Do(method, arguments, cloned) => {
                let (before, call) = self.action_call(*method, arguments, cloned);
                format!("{before}{call};")
            }
            Statement::Compute(number, method, arguments, cloned) => {
                let (before, call) = self.action_call(*method, arguments, cloned);
                format!(
                    "{before}let {} = {call};",
                    emitter.plan.data.computed[*number]
                )
            }
            Statement::Store(place, value, cloned) => self.store(*place, value, cloned),
            Statement::Data(change) => self.change_data(*change),
            Statement::Notify(notice) => self.notify(*notice),
            Statement::NotifyTabled(part) => self.notify_tabled(*part),
            Statement::FollowTabled => format!("{control}.state = target;"),
            Statement::Assign(var, value) => format!(
                "{}{control}.vars.{} = {};",
                self.borrow_carried(&self.inputs(statement)),
                chart[*var].name,
                self.expr(value)
            ),
            Statement::SetLane(lanes, lane, slot) => {
                format!(
                    "{} = {};",
                    emitter.lane(control, *lanes, *lane),
                    emitter.slot(*slot)
                )
            }
            Statement::Pause(choice) => {
                let seat = layout.node(*choice);
                self.statement(&Statement::SetLane(
                    Lanes::Active,
                    seat.lanes.start,
                    seat.slots.start,
                ))
            }
            Statement::Record { from, region } => {
                self.copy_history(*from, Lanes::History(*region), *region)
            }
            Statement::Recall(region) => self.recall(*region),
            Statement::Take(Snapshot::Lanes) => format!("let before = {control}.lanes;"),
            Statement::TakeEmpty(Snapshot::Lanes) => {
                format!("let before = {};", emitter.vacant_row(layout.lanes))
            }
            Statement::Take(Snapshot::Frame) => self.take_frame(),
            Statement::TakeEmpty(Snapshot::Frame) => "let frame = None;".to_owned(),
            Statement::Take(Snapshot::Timers) | Statement::TakeEmpty(Snapshot::Timers) => {
                format!("let earlier_timers = &{control}.timers.clone();")
            }

            Statement::StartTimer(timer) => self.start_timer(*timer),
            Statement::StartLock(state) => {
                self.begin_timer(Clock::Lock, &emitter.plan.storage.locks[state])
            }
            Statement::StopTimer(timer) => {
                let timer = emitter.timer_variant(Clock::Timer(*timer));
                format!("timers::stop(&mut {control}.timers, {timer});")
            }
            Statement::StopTimers if layout.has_lock => {
                format!("timers::stop_all(&mut {control}.timers, {});", self.lock())
            }
            Statement::StopTimers => format!("{control}.timers = Self::BLANK.timers;"),
            Statement::StopActivity(slot) => {
                format!("{control}.activities[{slot}] = work::Phase::NotStarted;")
            }
            Statement::MarkEntered(state) => {
                format!("call.mark_entered({});", layout.position(*state))
            }
            Statement::WithShare(state, body) => format!("{{ {} }}", self.with_share(*state, body)),
            Statement::Animate => format!(
                "{control}.animation = {}; actions.{}({control}.animation);",
                emitter.first_state(control),
                chart.hooks.on_animation
            ),
            Statement::SetAnimationWaits(waits) => format!("{control}.animation_waits = {waits};"),

            Statement::Raise(event, full) => format!(
                "if !list::push(&mut {control}.queue, {}, {}) {{ {} }}",
                layout.raised_capacity,
                emitter.queued_variant(Queued::Raised(*event)),
                self.block(full)
            ),
            Statement::Complete(completion) => {
                let completion = emitter.queued_variant(Queued::Completion(*completion));
                format!("list::push_once(&mut {control}.queue, {completion});")
            }

            Statement::Push => {
                let capacity = layout.stack_capacity;
                format!(
                    "if let Some(frame) = frame {{ list::push(&mut {control}.stack, {capacity}, frame); }}"
                )
            }
            Statement::Pop(popped, empty) => format!(
                "if let Some(Frame {{ {}: goal, {} }}) = list::pop(&mut {control}.stack) {{ {} }} else {{ {} }}",
                emitter.row_field(),
                only_if(layout.timer_capacity > 0, "timers: suspended"),
                self.block(popped),
                self.block(empty)
            ),
            Statement::ResumeTimers => {
                format!(
                    "{}(&mut {control}.timers, &suspended, call.late, {});",
                    emitter.stack_function("resume"),
                    self.lock()
                )
            }
            Statement::ClearStack => format!("list::clear(&mut {control}.stack);"),
        }
    }

    /// The statements of the block, with `dt` narrowed to the state's share of it.
    pub fn with_share(&self, state: NodeId, body: &[Statement]) -> String {
        format!(
            "let dt = call.share({}, dt); {}",
            self.emitter.layout.position(state),
            self.block(body)
        )
    }

    /// Returns the lock's timer as an `Option`. It is the one timer that keeps running across a
    /// push or a pop.
    fn lock(&self) -> String {
        let emitter = self.emitter;
        rust::option(
            emitter
                .layout
                .has_lock
                .then(|| emitter.timer_variant(Clock::Lock)),
        )
    }

    fn start_timer(&self, timer: TimerId) -> String {
        let length = match &self.emitter.chart[timer].length {
            Length::Fixed(_) => self.emitter.plan.storage.lengths[timer.0].clone(),
            Length::Computed(method, arguments) => self.method_call(*method, arguments, &[]),
            Length::Value(length) => self.expr(length).to_string(),
            Length::Stopwatch => "timers::STOPWATCH".to_owned(),
        };
        if self.emitter.chart[timer].limits_deferral {
            return format!("buffer::limit(&mut call.expiry, {length}, call.late);");
        }
        self.begin_timer(Clock::Timer(timer), &length)
    }

    fn begin_timer(&self, clock: Clock, length: &str) -> String {
        let Self {
            emitter,
            control,
            late,
            ..
        } = self;
        let begin = if emitter.plan.storage.keeps_lengths {
            "begin_keeping_length"
        } else {
            "begin"
        };
        format!(
            "timers::{begin}(&mut {control}.timers, {}, {length}, {late});",
            emitter.timer_variant(clock)
        )
    }

    /// Copies the lanes that the region's history holds from one row to another.
    fn copy_history(&self, from: Lanes, to: Lanes, region: RegionId) -> String {
        let Self {
            emitter, control, ..
        } = self;
        let lanes = emitter.layout.memories[&region].lanes.clone();
        if lanes.len() == emitter.layout.lanes {
            return format!(
                "{} = {};",
                emitter.row(control, to).0,
                emitter.row(control, from).0
            );
        }
        let copy = |lane| {
            format!(
                "{} = {};",
                emitter.lane(control, to, lane),
                emitter.lane(control, from, lane)
            )
        };
        lanes.map(copy).collect()
    }

    fn recall(&self, region: RegionId) -> String {
        let layout = self.emitter.layout;
        let copy = self.copy_history(Lanes::History(region), Lanes::Goal, region);
        if layout.memories[&region].lanes.len() == layout.lanes {
            format!("let {copy}")
        } else {
            format!(
                "let mut goal = {}; {copy}",
                self.emitter.vacant_row(layout.lanes)
            )
        }
    }

    fn take_frame(&self) -> String {
        let control = self.control;
        let row = self.emitter.row_field();
        if self.emitter.layout.timer_capacity == 0 {
            return format!("let frame = Some(Frame {{ {row}: {control}.{row} }});");
        }
        format!(
            "let mut suspended = {control}.timers;
            {}(&mut suspended, call.late, {});
            let frame = Some(Frame {{ {row}: {control}.{row}, timers: suspended }});",
            self.emitter.stack_function("suspend"),
            self.lock()
        )
    }

    fn notify(&self, notice: Notice) -> String {
        let emitter = self.emitter;
        let chart = emitter.chart;
        let own = |node: NodeId, hook: fn(&State) -> &String, dt: &str| {
            let hook = chart[node].state().map_or("", |state| hook(state));
            format!("actions.{hook}({dt});")
        };
        let general = |node: NodeId, hook: &str| {
            only_if(
                chart[node].is_simple(),
                &format!("actions.{hook}({});", emitter.state(node)),
            )
            .to_owned()
        };
        let lean = |node: NodeId, hook: &str, of_composite: &str| match chart[node].is_simple() {
            true => general(node, hook),
            false => format!("actions.{of_composite}({:?});", chart[node].id),
        };
        match notice {
            Notice::Enter(node) if emitter.with.lean => {
                lean(node, &chart.hooks.on_enter, ON_ENTER_COMPOSITE)
            }
            Notice::Exit(node) if emitter.with.lean => {
                lean(node, &chart.hooks.on_exit, ON_EXIT_COMPOSITE)
            }
            Notice::Enter(node) => {
                general(node, &chart.hooks.on_enter) + &own(node, |it| &it.hooks.enter, "")
            }
            Notice::Exit(node) => {
                own(node, |it| &it.hooks.exit, "") + &general(node, &chart.hooks.on_exit)
            }
            Notice::Update(node) => own(node, |it| &it.hooks.update, "dt"),
            Notice::FixedUpdate(node) => own(node, |it| &it.hooks.fixed_update, "dt"),
            Notice::Transition(arrow) => {
                let hook = if chart[arrow].is_internal() {
                    ON_INTERNAL
                } else {
                    &chart.hooks.on_transition
                };
                format!(
                    "actions.{hook}(arrows::{});",
                    emitter.plan.storage.arrows[arrow.0]
                )
            }
        }
    }
}
