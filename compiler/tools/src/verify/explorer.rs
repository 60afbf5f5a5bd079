//! Makes every call that a configuration allows, once for each way in which the call can go.

use super::Rules;
use super::advice::Effort;
use super::budget::{Budget, Limit};
use super::clocks::{self, Clocks};
use super::codec::{self, Phase};
use super::oracle::{Oracle, Trace};
use super::payloads::Payloads;
use super::replies::{Breadth, Replier, Replies};
use super::space::Space;
use super::zone::{self, Moment, Origin, Zone};
use mmd2rs_compiler::internals::interpret::{Event, Storage, WorkId};
use mmd2rs_compiler::internals::model::EventId;
use mmd2rs_runtime::{Outcome, timers};
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

/// A call of the machine.
#[derive(Clone, Debug)]
pub enum Input {
    Start,
    /// An event, and the activity whose result it is, if it is one.
    Send(Event, Option<WorkId>),
    /// An `update` that lasts until the next timers fire, or ends short of them.
    Update,
    FixedUpdate,
    /// Time passes likewise, but no timer fires. `run` does this, and delivers what is ready first.
    Skip,
}

/// One run of one call: the call, with one reply to each guard, question and draw.
pub struct Run<'a> {
    /// Counts the runs out of one configuration, from 0.
    pub ordinal: u32,
    pub input: &'a Input,
    pub moment: &'a Moment,
    pub trace: &'a Trace,
    /// `None` if the call goes round for ever.
    pub target: Option<Target<'a>>,
    /// All the work that the explorer has done so far.
    pub ticks: u64,
    replier: &'a Replier,
}

/// The configuration in which a run ends.
pub struct Target<'a> {
    pub key: &'a [u8],
    /// Where the zone begins in the key.
    pub split: usize,
    pub storage: &'a Storage,
    pub origins: &'a [Origin],
    pub zone: &'a Zone,
}

/// What it takes to make a run again, without making the runs before it.
#[derive(Clone)]
pub struct Recipe {
    pub input: Input,
    due: Vec<usize>,
    replies: Replies,
    phase: Phase,
}

impl Run<'_> {
    pub fn recipe(&self) -> Recipe {
        Recipe {
            input: self.input.clone(),
            due: self.moment.due.clone(),
            replies: self.replier.given(),
            phase: self.phase(),
        }
    }

    fn phase(&self) -> Phase {
        (self.target.as_ref()).map_or(Phase::Resting, |target| codec::phase(target.key))
    }
}

pub type Visit<'v> = dyn FnMut(&Run) -> ControlFlow<()> + 'v;

pub struct Explorer<'a> {
    pub space: &'a Space,
    pub oracle: Oracle<'a>,
    pub breadth: Breadth,
    /// The events for which not every payload was tried.
    pub sampled: BTreeSet<EventId>,
    /// Not every payload was tried in the latest configuration.
    pub has_sampled: bool,
    /// The limit at which the explorer broke off in the latest configuration, if it did.
    pub passed: Option<Limit>,
    pub effort: Effort,
    most_bytes: u64,
    /// The storage and the clocks of the configuration that is explored.
    from: Storage,
    from_clocks: Clocks,
    next_ordinal: u32,
    // Every run uses these buffers again.
    to: Storage,
    to_clocks: Clocks,
    key: Vec<u8>,
    origins: Vec<Origin>,
}

impl<'a> Explorer<'a> {
    pub fn new(space: &'a Space, rules: Rules, budget: &Budget) -> Self {
        Self {
            space,
            oracle: Oracle::new(space, rules, budget.most_ticks()),
            breadth: Breadth::EveryCombination,
            sampled: BTreeSet::new(),
            has_sampled: false,
            passed: None,
            effort: Effort::default(),
            most_bytes: budget.most_bytes(),
            from: space.blank(),
            from_clocks: Clocks::default(),
            next_ordinal: 0,
            to: space.blank(),
            to_clocks: Clocks::default(),
            key: Vec::new(),
            origins: Vec::new(),
        }
    }

    /// Visits the runs out of a configuration, always in the same order. It breaks off when the
    /// visitor does, or at a limit of the budget.
    pub fn expand(&mut self, key: &[u8], visit: &mut Visit) -> ControlFlow<()> {
        let space = self.space;
        let now = self.load(key);
        match codec::phase(key) {
            Phase::Unstarted => return self.call(&Input::Start, &now, visit),
            Phase::Resting if space.model.interpreter().is_finished(&self.from) => {
                return Continue(());
            }
            Phase::Resting => {
                for (event, sender) in space.arrivals(&self.from) {
                    self.send(event, sender, &now, visit)?;
                }
                if space.fixed_updates_matter {
                    self.call(&Input::FixedUpdate, &now, visit)?;
                }
            }
            Phase::CatchingUp => {}
        }
        let can_skip = codec::phase(key) == Phase::Resting && space.chart().has_run();
        for input in [Input::Update]
            .into_iter()
            .chain(can_skip.then_some(Input::Skip))
        {
            for moment in self.later_moments(&input, &now.zone)? {
                self.call(&input, &moment, visit)?;
            }
        }
        Continue(())
    }

    /// Makes the one run that the recipe describes, if the configuration allows it.
    pub fn follow<T>(
        &mut self,
        key: &[u8],
        recipe: &Recipe,
        mut read: impl FnMut(&Run) -> T,
    ) -> Option<T> {
        let now = self.load(key);
        let moment = match recipe.input {
            Input::Update | Input::Skip => {
                let moments = self
                    .later_moments(&recipe.input, &now.zone)
                    .continue_value()?;
                moments.into_iter().find(|it| it.due == recipe.due)?
            }
            _ => now,
        };
        self.oracle.replier.repeat(&recipe.replies);
        let mut found = None;
        let _ = self.run(&recipe.input, &moment, &mut |run| {
            if run.phase() == recipe.phase {
                found = Some(read(run));
            }
            Continue(())
        });
        found
    }

    /// Reads the configuration that the next calls begin in, and returns its present moment.
    fn load(&mut self, key: &[u8]) -> Moment {
        self.next_ordinal = 0;
        self.has_sampled = false;
        self.passed = None;
        self.oracle.payload = None;
        let mut zone = Zone::default();
        if codec::phase(key) != Phase::Unstarted {
            zone = codec::read(self.space.chart(), key, &mut self.from);
            self.from_clocks.assign(self.space.chart(), &self.from);
        }
        self.oracle.ticks += key.len() as u64;
        Moment::certain(zone, 0)
    }

    /// Returns the moments at which an `update` or a `skip` can end: when each set of timers falls due,
    /// and before any does.
    fn later_moments(&mut self, input: &Input, now: &Zone) -> ControlFlow<(), Vec<Moment>> {
        let is_skip = matches!(input, Input::Skip);
        let is_due = timers::is_due(&self.from.core.timers);
        if is_due && !is_skip {
            return Continue(vec![Moment::certain(now.clone(), 0)]);
        }
        let running = self.from_clocks.running;
        let mut moments = Vec::new();
        if running > 0 {
            let spend = |zones| self.spend_on_zones(now.clocks(), zones);
            moments = now.firings(running, spend)?;
        }
        // How far a timer has run matters only if another can run beside it.
        let has_several = self.from.core.timers.len() > 1;
        let passing = if has_several { running } else { 0 };
        let is_worth_trying = if is_skip {
            // Unless a timer is due or update actions matter, a short `update` does the same as a
            // `skip`.
            passing > 0 && (is_due || self.space.updates_matter)
        } else {
            passing > 0 || self.space.updates_matter
        };
        if is_worth_trying {
            let short = now.later(passing, 1);
            moments.extend(short.map(|zone| Moment::certain(zone, passing)));
        }
        Continue(moments)
    }

    /// Counts the work of computing a zone while `held` others are in memory, or breaks off if the
    /// budget does not allow it.
    fn spend_on_zones(&mut self, clocks: usize, held: usize) -> ControlFlow<()> {
        // The zones that a run passes through on its way to the key.
        const SCRATCH: u64 = 4;
        let ticks = zone::bound_count(clocks);
        self.oracle.ticks += ticks;
        self.effort.note_zone(clocks, ticks);
        if (held as u64 + SCRATCH) * zone::bytes(clocks) > self.most_bytes {
            self.effort.has_outgrown_memory = true;
            self.passed = Some(Limit::Memory);
            return Break(());
        }
        self.check_work()
    }

    fn check_work(&mut self) -> ControlFlow<()> {
        if self.oracle.is_out_of_work() {
            self.passed = Some(Limit::Work);
            return Break(());
        }
        Continue(())
    }

    fn send(
        &mut self,
        id: EventId,
        sender: Option<WorkId>,
        now: &Moment,
        visit: &mut Visit,
    ) -> ControlFlow<()> {
        let fields = &self.space.chart()[id].fields;
        if fields.is_empty() {
            return self.call(&Input::Send(id.into(), sender), now, visit);
        }
        let mut payloads = Payloads::new(fields);
        let mut count = 0;
        while let Some((payload, class)) = payloads.next(fields) {
            let before = self.oracle.ticks;
            self.oracle.payload = Some((id, class));
            self.call(&Input::Send(Event { id, payload }, sender), now, visit)?;
            if let Some((_, class)) = self.oracle.payload.take() {
                self.oracle.ticks += payloads.strike_out(&class, &self.space.landmarks);
            }
            count += 1;
            (self.effort).note_payload(id, count, self.oracle.ticks - before);
            if payloads.bytes() > self.most_bytes {
                self.passed = Some(Limit::Work);
                return Break(());
            }
        }
        if payloads.is_sampled {
            self.has_sampled = true;
            self.sampled.insert(id);
        }
        Continue(())
    }

    /// Makes as many runs of the call as the breadth asks for.
    fn call(&mut self, input: &Input, moment: &Moment, visit: &mut Visit) -> ControlFlow<()> {
        self.oracle.replier.begin(self.breadth);
        for count in 1.. {
            let before = self.oracle.ticks;
            let flow = self.run(input, moment, visit);
            let ticks = self.oracle.ticks - before;
            (self.effort).note_run(input, &self.oracle.trace, count, ticks);
            flow?;
            if !self.oracle.replier.advance() {
                break;
            }
        }
        Continue(())
    }

    fn run(&mut self, input: &Input, moment: &Moment, visit: &mut Visit) -> ControlFlow<()> {
        let space = self.space;
        let may_go_on = !matches!(input, Input::Send(..)) || !space.model.program.owes.is_never();
        let fires = !moment.due.is_empty() || timers::is_due(&self.from.core.timers);
        let watches_timers = space.updates_matter && fires;
        self.oracle.begin_run(may_go_on, watches_timers);
        let has_ended = self.interpret(input, &moment.due);
        self.check_work()?;
        if !has_ended && self.oracle.trace.cycle.is_none() {
            // The call has returned an error that no arrow takes, which the verdict does not cover.
            return Continue(());
        }
        let caught_up = self.oracle.caught_up.take();
        let is_needless = |storage: &Storage| has_ended && *storage == self.to;
        let caught_up = caught_up.filter(|(storage, _)| !is_needless(storage));
        self.tell(input, moment, has_ended.then_some(Phase::Resting), visit)?;
        // If the update actions have changed something, the state before them is visited too, since
        // a longer `update` would have fired more timers first.
        match caught_up {
            Some((storage, trace)) => {
                self.to = storage;
                self.oracle.trace = trace;
                self.tell(input, moment, Some(Phase::CatchingUp), visit)
            }
            None => Continue(()),
        }
    }

    /// Runs the call on a copy of the storage, in `to`, and says whether it came to an end.
    fn interpret(&mut self, input: &Input, due: &[usize]) -> bool {
        let interpreter = self.space.model.interpreter();
        let oracle = &mut self.oracle;
        let storage = &mut self.to;
        storage.copy_from(&self.from);
        self.from_clocks.run_out(due, storage);
        match input {
            Input::Start => interpreter
                .start(oracle)
                .map(|(started, _)| *storage = started)
                .is_ok(),
            Input::Update => interpreter.update(storage, Duration::ZERO, oracle).is_ok(),
            Input::FixedUpdate => interpreter
                .fixed_update(storage, Duration::ZERO, oracle)
                .is_ok(),
            Input::Skip => true,
            Input::Send(event, sender) => {
                if let Some(activity) = *sender {
                    storage.core.finish_work(activity);
                }
                let done = interpreter.dispatch(storage, event.clone(), oracle);
                let is_kept = done.is_ok_and(|done| done.own == Outcome::Deferred);
                if let Some((id, class)) = oracle.payload.as_mut().filter(|_| is_kept) {
                    for &read in &self.space.later_reads[id] {
                        class.narrow(read);
                    }
                }
                done.is_ok()
            }
        }
    }

    /// Shows the visitor the run that has ended in `to`. Without a phase, it is a run that never
    /// ends.
    fn tell(
        &mut self,
        input: &Input,
        moment: &Moment,
        phase: Option<Phase>,
        visit: &mut Visit,
    ) -> ControlFlow<()> {
        let zone;
        let mut target = None;
        if let Some(phase) = phase {
            let chart = self.space.chart();
            if self.space.has_stopwatches {
                clocks::drop_stopwatches(self.space.model.interpreter(), &mut self.to);
            }
            self.to_clocks.assign(chart, &self.to);
            self.spend_on_zones(self.to_clocks.count(), 0)?;
            self.origins.clear();
            (self.origins).extend(
                self.to_clocks
                    .origins(&self.from_clocks, &self.oracle.lengths),
            );
            zone = moment.zone.after(&self.origins);
            self.key.clear();
            self.key.push(phase as u8);
            codec::put_storage(&mut self.key, &self.to);
            let split = self.key.len();
            codec::put_zone(&mut self.key, &zone);
            self.oracle.ticks += self.key.len() as u64 / 2;
            target = Some(Target {
                key: &self.key,
                split,
                storage: &self.to,
                origins: &self.origins,
                zone: &zone,
            });
        }
        self.next_ordinal += 1;
        visit(&Run {
            ordinal: self.next_ordinal - 1,
            input,
            moment,
            trace: &self.oracle.trace,
            target,
            ticks: self.oracle.ticks,
            replier: &self.oracle.replier,
        })
    }
}
