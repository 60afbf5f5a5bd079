//! What each statement does.

mod values;
mod weights;

use std::time::Duration;

use mmd2rs_runtime::{Outcome, buffer, list, timers};

use super::data::{Carriers, Data};
use super::evaluate::View;
use super::setup::Targets;
use super::steps::{Call, Caller};
use super::{Checkpoint, Core, Event, Failed, Frame, Host, Interpreter, Timer, Value};
use crate::model::{Length, NodeId, TimerId};
use crate::program::{
    Arm, Clock, Condition, Lanes, Notice, ProcedureId, Queued, Slot, Snapshot, Statement, Subject,
    TabledArrow,
};

/// What a reaction has in hand. Generated code keeps these in parameters and variables.
#[derive(Default)]
pub(super) struct InHand {
    pub event: Option<Event>,
    /// The index of the timer or the completion.
    pub cause: usize,
    pub dt: Duration,
    pub before: Vec<Slot>,
    pub goal: Vec<Slot>,
    pub tabled: Option<TabledArrow>,
    pub targets: Option<Targets>,
    /// The frame that a `push` would save.
    frame: Option<Frame>,
    /// The timers of the frame that was popped.
    suspended: Vec<Option<Timer>>,
    /// The data of the frame that was popped.
    popped_data: Data,
    /// The timers as they were when the step began.
    pub earlier_timers: Vec<Option<Timer>>,
    pub carriers: Carriers,
    /// What the actions have returned, by the number of each `Compute`.
    pub computed: Vec<Value>,
    /// The weights of the choice that is being decided.
    weights: Vec<u64>,
}

/// One reaction under way.
pub(super) struct Execution<'e, 'c, 'a> {
    interpreter: Interpreter<'a>,
    core: &'e mut Core,
    call: &'e mut Call<'c>,
    caller: &'e mut Caller<'a>,
    pub in_hand: InHand,
}

/// The variables of one procedure.
struct Locals {
    numbers: Vec<usize>,
    noted: Outcome,
}

/// How a block ends.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Onward,
    Break,
    Continue,
    Return,
    Answer(bool),
    Reply(Outcome),
}

impl<'e, 'c, 'a> Execution<'e, 'c, 'a> {
    pub fn new(core: &'e mut Core, call: &'e mut Call<'c>, caller: &'e mut Caller<'a>) -> Self {
        Self {
            interpreter: caller.interpreter,
            core,
            call,
            caller,
            in_hand: InHand::default(),
        }
    }

    /// Runs a procedure, and gives its reply if it has one.
    pub fn reply(&mut self, procedure: ProcedureId) -> Result<Outcome, Failed> {
        let flow = self.run(procedure);
        if flow.is_err() || self.call.is_abandoned() {
            let lasting = &mut self.in_hand.carriers.lasting;
            self.caller.lasting.get_mut().append(lasting);
        }
        Ok(match flow? {
            Flow::Reply(outcome) => outcome,
            _ => Outcome::Ignored,
        })
    }

    /// Runs a procedure that answers yes or no.
    pub fn answer(&mut self, procedure: ProcedureId) -> bool {
        self.run(procedure) == Ok(Flow::Answer(true))
    }

    fn run(&mut self, procedure: ProcedureId) -> Result<Flow, Failed> {
        let procedure = &self.interpreter.program[procedure];
        let mut locals = Locals {
            numbers: vec![0; procedure.locals],
            noted: Outcome::Ignored,
        };
        self.block(&procedure.body, &mut locals)
    }

    /// Lends out all that can be read, with the host to ask.
    fn view<'v>(&'v mut self, locals: &'v [usize]) -> (View<'v>, &'v mut dyn Host) {
        let view = View {
            interpreter: self.interpreter,
            core: self.core,
            deferred: self.call.owned,
            in_hand: &self.in_hand,
            is_abandoned: self.call.is_abandoned(),
            is_exhausted: self.call.progress.is_exhausted(),
            locals,
            late: self.call.late,
            hides_payload: false,
        };
        (view, self.caller.host)
    }

    fn block(&mut self, block: &[Statement], locals: &mut Locals) -> Result<Flow, Failed> {
        let mut flow = Flow::Onward;
        let mut count = 0;
        while flow == Flow::Onward && count < block.len() {
            flow = self.control(&block[count], locals)?;
            count += 1;
        }
        self.caller.host.worked(count);
        Ok(flow)
    }

    /// Runs a statement that can decide what comes next.
    fn control(&mut self, statement: &Statement, locals: &mut Locals) -> Result<Flow, Failed> {
        let program = self.interpreter.program;
        let inner: &[Statement] = match statement {
            Statement::If(condition, then, otherwise) => {
                if let Condition::At(Lanes::History(region), ..) = *condition {
                    let remembered = self.core.history.entry(region).or_default();
                    self.caller.host.consult_history(region, remembered);
                }
                let (view, host) = self.view(&locals.numbers);
                if view.test(condition, host) {
                    then
                } else {
                    otherwise
                }
            }
            Statement::Switch(subject, arms) => {
                let value = self.subject(subject, arms, &locals.numbers)?;
                let arm = value.and_then(|value| Arm::covering(arms, value));
                arm.map_or(&[], |arm| &arm.body)
            }
            Statement::IfTabled(body) => {
                let event = self.in_hand.event.as_ref();
                self.in_hand.tabled =
                    event.and_then(|it| program.tabled_arrow(it.id, self.core.lanes[0]));
                if self.in_hand.tabled.is_some() {
                    body
                } else {
                    &[]
                }
            }
            Statement::Raise(event, full) => {
                let capacity = program.layout.raised_capacity;
                if list::push(&mut self.core.queue, capacity, Queued::Raised(*event)) {
                    &[]
                } else {
                    full
                }
            }
            Statement::Pop(popped, empty) => match self.core.stack.pop() {
                Some(frame) => {
                    self.in_hand.goal = frame.lanes;
                    self.in_hand.suspended = frame.timers;
                    self.in_hand.popped_data = frame.data;
                    popped
                }
                None => empty,
            },
            Statement::Loop(body) => return self.repeat(body, locals),
            Statement::WithShare(state, body) => return self.with_share(*state, body, locals),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Return => return Ok(Flow::Return),
            Statement::Answer(answer) => return Ok(Flow::Answer(*answer)),
            Statement::Reply(outcome) => return Ok(Flow::Reply(*outcome)),
            Statement::ReplyNoted => return Ok(Flow::Reply(locals.noted)),
            Statement::Delegate(procedure) => return self.run(*procedure),
            Statement::Defer(id) => {
                let event = self.in_hand.event.take().unwrap_or((*id).into());
                return Ok(Flow::Reply(self.call.defer(event)));
            }
            Statement::Buffer(id, keep) => {
                let event = self.in_hand.event.take().unwrap_or((*id).into());
                let outcome = self
                    .call
                    .buffer(self.core, event, *keep, program.layout.room());
                return Ok(Flow::Reply(outcome));
            }
            Statement::Call(procedure, _) => return self.run(*procedure).map(|_| Flow::Onward),
            Statement::Do(method, arguments, _) => {
                self.act(*method, arguments, None)?;
                return Ok(Flow::Onward);
            }
            Statement::Compute(number, method, arguments, _) => {
                self.act(*method, arguments, Some(*number))?;
                return Ok(Flow::Onward);
            }
            _ => {
                self.change(statement, locals);
                return Ok(Flow::Onward);
            }
        };
        self.block(inner, locals)
    }

    /// Runs the loop that decides the choices which wait.
    fn repeat(&mut self, body: &[Statement], locals: &mut Locals) -> Result<Flow, Failed> {
        let Interpreter { chart, program } = self.interpreter;
        let is_choice = |&slot: &Slot| {
            program
                .layout
                .slots
                .get(slot)
                .is_some_and(|&it| !chart[it].is_simple())
        };
        let round = Checkpoint::Round(self.caller.begin_loop());
        loop {
            // After a fault the choice still waits, but no further round decides it.
            if !self.call.is_abandoned() && self.core.lanes.iter().any(is_choice) {
                self.caller.checkpoint(round, self.core, self.call)?;
            }
            match self.block(body, locals)? {
                Flow::Onward | Flow::Continue => self.call.progress.round(),
                Flow::Break => return Ok(Flow::Onward),
                flow => return Ok(flow),
            }
        }
    }

    fn with_share(
        &mut self,
        state: NodeId,
        body: &[Statement],
        locals: &mut Locals,
    ) -> Result<Flow, Failed> {
        let whole = self.in_hand.dt;
        self.in_hand.dt = self
            .call
            .share(self.interpreter.program.layout.position(state), whole);
        let flow = self.block(body, locals);
        self.in_hand.dt = whole;
        flow
    }

    fn subject(
        &mut self,
        subject: &Subject,
        arms: &[Arm],
        locals: &[usize],
    ) -> Result<Option<u64>, Failed> {
        let value = match *subject {
            Subject::Lane(lanes, lane) => Some(self.view(&[]).0.lane(lanes, lane)),
            Subject::Local(local) => locals.get(local).copied(),
            Subject::Event | Subject::BorrowedEvent => {
                self.in_hand.event.as_ref().map(|it| it.id.0)
            }
            Subject::Completion | Subject::Timer => Some(self.in_hand.cause),
            Subject::TabledActions => self.in_hand.tabled.and_then(|arrow| arrow.actions),
            Subject::Question(method) => Some(self.caller.host.ask(method)?.min(arms.len() - 1)),
            Subject::Target(position) => {
                let target = self.in_hand.targets.as_ref().and_then(|it| it.at(position));
                Some(target.map_or(self.interpreter.chart.nodes.len(), |state| state.0))
            }
            Subject::Weights => Some(self.draw_branch().unwrap_or(arms.len() - 1)),
            Subject::Draw => {
                let firsts = arms
                    .iter()
                    .filter_map(|arm| u32::try_from(arm.values.start).ok());
                return Ok(Some(
                    self.caller.host.draw(&firsts.collect::<Vec<_>>()).into(),
                ));
            }
        };
        Ok(value.map(|value| value as u64))
    }

    fn set_lane(&mut self, lanes: Lanes, lane: usize, slot: Slot) {
        let layout = &self.interpreter.program.layout;
        if let Lanes::History(region) = lanes {
            let first = layout.memories[&region].lanes.start;
            self.core.history.entry(region).or_default()[lane - first] = slot;
        } else {
            self.core.lanes[lane] = slot;
        }
    }

    fn length(&mut self, timer: TimerId) -> Duration {
        let length = &self.interpreter.chart[timer].length;
        let (view, host) = self.view(&[]);
        match length {
            Length::Fixed(length) => *length,
            Length::Computed(method, arguments) => {
                let arguments = view.arguments(arguments, host);
                host.length(*method, &arguments)
            }
            Length::Value(length) => match view.value(length, host) {
                Value::Duration(length) => host.held_length(timer, Some(length)),
                _ => host.held_length(timer, None),
            },
            Length::Stopwatch => timers::STOPWATCH,
        }
    }

    fn start_timer(&mut self, clock: Clock, length: Duration) {
        let (length, tag) = self.caller.host.start_timer(clock, length);
        let id = self.interpreter.program.layout.clock_index(clock);
        let timer = Timer::new(id, timers::length(length), self.call.late, tag);
        if matches!(clock, Clock::Timer(id) if self.interpreter.chart[id].limits_deferral) {
            self.call.expiry.get_or_insert((timer.left, tag));
            return;
        }
        // A state may start thousands of timers, so the place is found by halving.
        let list = &mut self.core.timers;
        let place = list.partition_point(|slot| slot.is_some_and(|it| it.left <= timer.left));
        timers::start(&mut list[place..], timer);
    }

    /// Runs a statement that always goes on to the next.
    fn change(&mut self, statement: &Statement, locals: &mut Locals) {
        let Interpreter { chart, program } = self.interpreter;
        let layout = &program.layout;
        let lock = layout.has_lock.then(|| layout.clock_index(Clock::Lock));
        let Self {
            core,
            call,
            in_hand,
            ..
        } = self;
        let host = &mut *self.caller.host;
        match *statement {
            Statement::Set(local, value) => locals.numbers[local] = value,
            Statement::ClearWeights(count) => in_hand.weights = vec![0; count],
            Statement::Weigh {
                index,
                arrow,
                ref weight,
                least,
            } => {
                self.in_hand.weights[index] = self.weight(arrow, weight, least);
            }
            Statement::Note(outcome) => locals.noted = outcome,
            Statement::Fault(fault) => host.fault(call.fault(fault)),
            Statement::Abandon => call.abandon_step(),
            Statement::Notify(notice) => {
                if let Notice::Exit(state) = notice {
                    core.finished_work.retain(|work| work.state != state);
                }
                host.notice(notice, in_hand.dt);
            }
            Statement::NotifyTabled(part) => {
                if let Some(tabled) = in_hand.tabled {
                    host.notice(tabled.notice(part, layout), in_hand.dt);
                }
            }
            Statement::FollowTabled => {
                if let Some(tabled) = in_hand.tabled {
                    core.lanes[0] = tabled.to;
                }
            }
            Statement::Assign(var, ref value) => self.assign(var, value),
            Statement::Store(place, ref value, _) => self.store(place, value),
            Statement::Data(change) => self.change_data(change),
            Statement::SetLane(lanes, lane, slot) => self.set_lane(lanes, lane, slot),
            Statement::Pause(choice) => {
                let seat = layout.node(choice);
                core.lanes[seat.lanes.start] = seat.slots.start;
            }
            Statement::Record { from, region } => {
                for lane in layout.memories[&region].lanes.clone() {
                    let slot = self.view(&[]).0.lane(from, lane);
                    self.set_lane(Lanes::History(region), lane, slot);
                }
            }
            Statement::Recall(region) => {
                in_hand.goal = vec![layout.vacant(); layout.memories[&region].lanes.start];
                in_hand.goal.extend(&core.history[&region]);
            }
            Statement::Take(Snapshot::Lanes) => in_hand.before.clone_from(&core.lanes),
            Statement::Take(Snapshot::Frame) => {
                let mut timers = core.timers.clone();
                buffer::suspend::<Core>(&mut timers, call.late, lock);
                in_hand.frame = Some(Frame {
                    lanes: core.lanes.clone(),
                    timers,
                    data: core.data.clone(),
                });
            }
            Statement::Take(Snapshot::Timers) => in_hand.earlier_timers.clone_from(&core.timers),
            Statement::StartTimer(timer) => {
                let length = self.length(timer);
                self.start_timer(Clock::Timer(timer), length);
            }
            Statement::StartLock(state) => {
                let length = chart[state].state().and_then(|state| state.lock);
                self.start_timer(Clock::Lock, length.unwrap_or_default());
            }
            Statement::StopTimer(timer) => {
                timers::stop(&mut core.timers, layout.clock_index(Clock::Timer(timer)))
            }
            Statement::StopTimers => timers::stop_all(&mut core.timers, lock),
            // The tools are given an activity's result as an event, and run no future.
            Statement::StopActivity(_) => {}
            Statement::MarkEntered(state) => call.mark_entered(layout.position(state)),
            Statement::Animate => {
                core.animation = core.lanes[0];
                host.animation(layout.slots[core.animation]);
            }
            Statement::SetAnimationWaits(waits) => core.animation_waits = waits,
            Statement::Complete(completion) => {
                list::push_once(&mut core.queue, Queued::Completion(completion))
            }
            Statement::Push if core.stack.len() < layout.stack_capacity => {
                core.stack.extend(in_hand.frame.clone())
            }
            Statement::ResumeTimers => {
                buffer::resume::<Core>(&mut core.timers, &in_hand.suspended, call.late, lock)
            }
            Statement::ClearStack => core.stack.clear(),
            // An empty snapshot needs no work, since `InHand` starts empty. `control` runs all the
            // other statements.
            _ => {}
        }
    }
}
