//! Gives the runtime's schedule the steps of an interpreted machine, as generated code gives it those
//! of a compiled one.

use std::cell::RefCell;
use std::mem;
use std::time::Duration;

use mmd2rs_runtime::buffer::Buffered;
use mmd2rs_runtime::call::{self, ControlState, EntryTimes};
use mmd2rs_runtime::deferred::Deferred;
use mmd2rs_runtime::owned::{DeferredEvent, DeferredList};
use mmd2rs_runtime::schedule::blocking::Steps;
use mmd2rs_runtime::timers::Nanos;
use mmd2rs_runtime::{Fault, Outcome};

use super::data::LastingChange;
use super::execute::Execution;
use super::{Checkpoint, Core, Event, Failed, Host, Interpreter, Storage, Timer, TimerTag};
use crate::model::EventId;
use crate::program::{Layout, ProcedureId, Queued};

pub(super) type Call<'a> = call::Call<'a, Core>;
type Reply = Result<Outcome, Failed>;

/// What the schedule passes to each step as the machine's actions.
pub(super) struct Caller<'a> {
    pub interpreter: Interpreter<'a>,
    pub host: &'a mut dyn Host,
    /// How many loops the call has begun.
    loops: usize,
    /// What must be done again in the machine, now that the step which did it is undone.
    pub lasting: RefCell<Vec<LastingChange>>,
}

impl<'a> Caller<'a> {
    pub fn new(interpreter: Interpreter<'a>, host: &'a mut dyn Host) -> Self {
        Self {
            interpreter,
            host,
            loops: 0,
            lasting: RefCell::default(),
        }
    }

    /// Repeats what an undone step has changed through `&mut`. The schedule does not say when it undoes
    /// one, so this is called wherever the machine is next used.
    pub fn keep_changes(&self, core: &mut Core) {
        for change in self.lasting.take() {
            change.apply(self.interpreter.chart, core);
        }
    }

    /// Whether `try_dispatch` would accept the event in this copy of the machine.
    pub fn can(&mut self, mut copy: Storage, event: Event) -> bool {
        let procedure = self.interpreter.program.can;
        self.host.values_change();
        let call = &mut Call::new(&mut copy.deferred);
        let mut execution = Execution::new(&mut copy.core, call, self);
        execution.in_hand.event = Some(event);
        execution.answer(procedure)
    }

    pub fn begin_loop(&mut self) -> usize {
        self.loops += 1;
        self.loops
    }

    /// Shows the host the whole storage, whose two parts the schedule holds apart.
    pub fn checkpoint(
        &mut self,
        moment: Checkpoint,
        core: &mut Core,
        call: &mut Call,
    ) -> Result<(), Failed> {
        self.keep_changes(core);
        let storage = Storage {
            core: mem::take(core),
            deferred: mem::replace(call.owned, Deferred::new(Vec::new())),
        };
        let result = self.host.checkpoint(moment, &storage);
        *core = storage.core;
        *call.owned = storage.deferred;
        result
    }
}

impl DeferredList<Event> for Vec<Option<Event>> {
    type Kept = Event;
}

impl Buffered for Event {
    type Kind = EventId;

    fn kind(&self) -> EventId {
        self.id
    }
}

impl DeferredEvent<Event> for Event {
    fn into_event(self) -> Event {
        self
    }
}

/// The entry time of each state, by its `Layout::position`. The list is only as long as it needs to
/// be.
#[derive(Clone)]
pub struct GrowingEntryTimes(Vec<Nanos>);

impl EntryTimes for GrowingEntryTimes {
    const NONE: Self = Self(Vec::new());

    fn set(&mut self, position: usize, late: Nanos) {
        self.0.resize(self.0.len().max(position + 1), Nanos::MAX);
        self.0[position] = late;
    }

    fn get(&self, position: usize) -> Nanos {
        self.0.get(position).copied().unwrap_or(Nanos::MAX)
    }
}

impl ControlState for Core {
    type Event = Event;
    type Timer = usize;
    type Length = TimerTag;
    type Queued = Queued;
    type Owned = Deferred<Vec<Option<Event>>>;
    type EntryTimes = GrowingEntryTimes;

    const UPDATES_WRITE: bool = true;

    fn timers(&mut self) -> &mut [Option<Timer>] {
        &mut self.timers
    }

    fn queue(&mut self) -> &mut [Option<Queued>] {
        &mut self.queue
    }

    fn unsettled(&mut self) -> Option<&mut bool> {
        self.unsettled.as_mut()
    }

    fn raised_event(queued: Queued) -> Option<Event> {
        match queued {
            Queued::Raised(event) => Some(event.into()),
            Queued::Completion(_) => None,
        }
    }

    fn expiry(place: usize) -> Option<usize> {
        Some(Layout::FIRST_EXPIRY + place)
    }

    fn place_of(timer: usize) -> Option<usize> {
        timer.checked_sub(Layout::FIRST_EXPIRY)
    }
}

/// Runs a reaction, if the program has it. `prepare` puts its cause in hand.
fn react(
    reaction: Option<ProcedureId>,
    core: &mut Core,
    call: &mut Call,
    caller: &mut Caller,
    prepare: impl FnOnce(&mut Execution),
) -> Reply {
    let Some(reaction) = reaction else {
        return Ok(Outcome::Ignored);
    };
    let mut execution = Execution::new(core, call, caller);
    prepare(&mut execution);
    execution.reply(reaction)
}

impl<'a> Steps<Event, Caller<'a>> for Core {
    type Reply = Reply;
    type EventKind = ();

    fn on_start(&mut self, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.start;
        react(Some(reaction), self, call, caller, |_| {})
    }

    fn on_event(&mut self, event: Event, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.event;
        if !event.payload.is_empty() {
            caller.host.values_change();
        }
        react(Some(reaction), self, call, caller, |it| {
            it.in_hand.event = Some(event)
        })
    }

    fn on_timer(&mut self, timer: usize, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.timer;
        react(reaction, self, call, caller, |it| it.in_hand.cause = timer)
    }

    fn on_failed_timer(&mut self, timer: usize, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.failed_timer;
        react(reaction, self, call, caller, |it| it.in_hand.cause = timer)
    }

    fn on_completion(&mut self, completion: Queued, call: &mut Call, caller: &mut Caller) -> Reply {
        let program = caller.interpreter.program;
        let index = program.layout.queued_index(completion);
        react(program.reactions.completion, self, call, caller, |it| {
            it.in_hand.cause = index
        })
    }

    fn on_triggerless(&mut self, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.triggerless;
        react(reaction, self, call, caller, |_| {})
    }

    fn on_update(&mut self, dt: Duration, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.update;
        react(Some(reaction), self, call, caller, |it| it.in_hand.dt = dt)
    }

    fn on_fixed_update(&mut self, dt: Duration, call: &mut Call, caller: &mut Caller) -> Reply {
        let reaction = caller.interpreter.program.reactions.fixed_update;
        react(Some(reaction), self, call, caller, |it| it.in_hand.dt = dt)
    }

    fn next_event(caller: &mut Caller) -> Option<Event> {
        caller.host.next_event()
    }

    fn on_fault(fault: Fault, caller: &mut Caller) {
        caller.host.fault(fault);
    }

    fn kind_of(_: &Event) {}

    fn error_event(
        &self,
        error: Failed,
        deferred: &Self::Owned,
        caller: &mut Caller,
    ) -> Result<Event, Failed> {
        let chart = caller.interpreter.chart;
        let event = Event {
            id: chart.on_error.ok_or(error)?,
            payload: vec![caller.host.error().ok_or(error)?],
        };
        let mut copy = Storage {
            core: self.clone(),
            deferred: deferred.clone(),
        };
        for change in caller.lasting.get_mut() {
            change.apply(chart, &mut copy.core);
        }
        caller
            .can(copy, event.clone())
            .then_some(event)
            .ok_or(error)
    }

    fn working_copy(&mut self, caller: &Caller) -> Self {
        caller.keep_changes(self);
        // Only a machine that can fault ever abandons a step.
        if caller.interpreter.program.can_fault || caller.host.needs_undo() {
            self.clone()
        } else {
            mem::take(self)
        }
    }

    fn begin_loop(caller: &mut Caller) -> usize {
        caller.begin_loop()
    }

    fn checkpoint(
        &mut self,
        moment: Checkpoint,
        call: &mut Call,
        caller: &mut Caller,
    ) -> Result<(), Failed> {
        caller.checkpoint(moment, self, call)
    }
}
