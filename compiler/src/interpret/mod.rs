//! Runs a step program under the runtime's schedule, as the generated code would. The simulator, the
//! verifier and the tables of a module all stand on it.

mod data;
mod evaluate;
mod execute;
mod host;
mod setup;
mod steps;
mod storage;
mod value;

use std::time::Duration;

use mmd2rs_runtime::deferred::Deferred;
use mmd2rs_runtime::schedule::blocking::{self as schedule, Dispatched, TypedMove};
use mmd2rs_runtime::{Outcome, timers};

pub use data::Data;
pub use evaluate::as_field;
pub use host::{Event, Failed, FieldRead, Host};
pub use mmd2rs_runtime::call::Checkpoint;
pub use setup::Setup;
pub use storage::{Core, Frame, Storage, Timer, TimerTag, WorkId};
pub use value::Value;

use crate::model::{Chart, Expr, Length, NodeId, Work};
use crate::program::{Condition, Lanes, Program};
use evaluate::View;
use execute::{Execution, InHand};
use steps::{Call, Caller};

/// The calls of a generated `Machine`, on a [`Storage`].
#[derive(Clone, Copy)]
pub struct Interpreter<'a> {
    pub chart: &'a Chart,
    pub program: &'a Program,
}

impl<'a> Interpreter<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program) -> Self {
        Self { chart, program }
    }

    pub fn start(self, host: &mut dyn Host) -> Result<(Storage, Outcome), Failed> {
        let mut storage = Storage::blank(self.chart, &self.program.layout);
        let caller = &mut Caller::new(self, host);
        let outcome = schedule::start(&mut storage.core, &mut storage.deferred, caller)?;
        Ok((storage, outcome))
    }

    /// Gives a machine whose lanes hold these slots, with fresh timers, if the program can resume.
    pub fn resume(self, lanes: &[usize]) -> Option<Storage> {
        let layout = &self.program.layout;
        let mut storage = Storage::blank(self.chart, layout);
        storage.core.lanes = lanes.to_vec();
        if layout.has_lock {
            storage.core.animation = lanes[0];
        }
        let host = &mut host::Silent;
        let caller = &mut Caller::new(self, host);
        Execution::new(
            &mut storage.core,
            &mut Call::new(&mut storage.deferred),
            caller,
        )
        .reply(self.program.resume?)
        .ok()?;
        Some(storage)
    }

    /// Dispatches an event. The result names the first state that was active when the event was
    /// offered.
    pub fn dispatch(
        self,
        storage: &mut Storage,
        event: Event,
        host: &mut dyn Host,
    ) -> Result<Dispatched<NodeId>, Failed> {
        let first_state = |core: &Core| self.program.layout.slots[core.lanes[0]];
        self.call(storage, host, |core, deferred, caller| {
            schedule::deliver(core, event, &mut Call::new(deferred), caller, first_state)
        })
    }

    pub fn can(self, storage: &Storage, event: Event, host: &mut dyn Host) -> bool {
        Caller::new(self, host).can(storage.clone(), event)
    }

    pub fn update(
        self,
        storage: &mut Storage,
        dt: Duration,
        host: &mut dyn Host,
    ) -> Result<Outcome, Failed> {
        self.call(storage, host, |core, deferred, caller| {
            schedule::update(core, deferred, dt, caller)
        })
    }

    pub fn fixed_update(
        self,
        storage: &mut Storage,
        dt: Duration,
        host: &mut dyn Host,
    ) -> Result<Outcome, Failed> {
        self.call(storage, host, |core, deferred, caller| {
            schedule::fixed_update(core, deferred, dt, caller)
        })
    }

    /// Makes a move of `with typestate`. A timer is given by its clock index.
    pub fn typed_move(
        self,
        storage: &mut Storage,
        cause: TypedMove<Event, usize>,
        host: &mut dyn Host,
    ) -> Result<Outcome, Failed> {
        self.call(storage, host, |core, deferred, caller| {
            schedule::typed_move(core, deferred, cause, caller)
        })
    }

    /// Makes a call of the schedule on a machine that has started.
    fn call<T>(
        self,
        storage: &mut Storage,
        host: &mut dyn Host,
        call: impl FnOnce(&mut Core, &mut Deferred<Vec<Option<Event>>>, &mut Caller) -> T,
    ) -> T {
        let caller = &mut Caller::new(self, host);
        let result = call(&mut storage.core, &mut storage.deferred, caller);
        caller.keep_changes(&mut storage.core);
        result
    }

    pub fn skip(self, storage: &mut Storage, dt: Duration) {
        timers::skip(&mut storage.core.timers, dt);
    }

    pub fn next_timeout(self, storage: &Storage) -> Option<Duration> {
        if self.test(storage, &self.program.owes) {
            return Some(Duration::ZERO);
        }
        let timers = self.timers(storage);
        timers.map(|timer| timers::duration(timer.left)).next()
    }

    /// Returns the running timers but for the stopwatches, in the order in which they fire.
    pub fn timers(self, storage: &'a Storage) -> impl Iterator<Item = Timer> + 'a {
        let running = storage.core.timers.iter().flatten().copied();
        running.filter(move |timer| !self.is_stopwatch(timer))
    }

    pub fn is_stopwatch(self, timer: &Timer) -> bool {
        // A timer's clock index is its id, and that of the lock comes after them all.
        let declared = self.chart.timers.get(timer.id);
        declared.is_some_and(|timer| matches!(timer.length, Length::Stopwatch))
    }

    /// Returns the activities and sources that `run` would have under way, in written order.
    pub fn running_work(self, storage: &Storage) -> Vec<(WorkId, &'a Work)> {
        let mut running = Vec::new();
        if self.chart.activities.is_empty() || self.is_finished(storage) {
            return running;
        }
        for (state, own) in self.chart.states() {
            for (index, work) in own.work.iter().enumerate() {
                let id = WorkId { state, index };
                if self.is_in(storage, state) && !storage.core.finished_work.contains(&id) {
                    running.push((id, work));
                }
            }
        }
        running
    }

    /// The active simple states, in written order.
    pub fn states(self, storage: &Storage) -> Vec<NodeId> {
        let slots = &self.program.layout.slots;
        storage
            .core
            .lanes
            .iter()
            .filter_map(|&slot| slots.get(slot).copied())
            .collect()
    }

    pub fn is_in(self, storage: &Storage, state: NodeId) -> bool {
        self.test(
            storage,
            &self.program.layout.node(state).is_in(Lanes::Active),
        )
    }

    pub fn is_finished(self, storage: &Storage) -> bool {
        self.test(storage, &self.program.finished)
    }

    /// Whether a condition on states and variables holds, such as that of a `never` line.
    pub fn holds(self, storage: &Storage, condition: &Expr) -> bool {
        self.view(storage, &InHand::default())
            .truth(condition, &mut host::Silent)
    }

    /// Whether a guard holds between calls, for this event if it has one.
    pub fn guard_holds(
        self,
        storage: &Storage,
        guard: &Expr,
        event: Option<Event>,
        host: &mut dyn Host,
    ) -> bool {
        let mut in_hand = InHand::default();
        in_hand.event = event;
        self.view(storage, &in_hand).truth(guard, host)
    }

    fn test(self, storage: &Storage, condition: &Condition) -> bool {
        self.view(storage, &InHand::default())
            .test(condition, &mut host::Silent)
    }

    /// What can be read between calls.
    fn view(self, storage: &'a Storage, in_hand: &'a InHand) -> View<'a> {
        View {
            interpreter: self,
            core: &storage.core,
            deferred: &storage.deferred,
            in_hand,
            is_abandoned: false,
            is_exhausted: false,
            locals: &[],
            late: 0,
            hides_payload: false,
        }
    }
}
