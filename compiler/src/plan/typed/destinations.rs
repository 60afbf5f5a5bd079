//! Where a typed move can end, found by running the interpreter down every path that the caller could
//! cause.
//!
//! Guards, answers, draws and history go every way, so the result errs toward too many states and
//! never too few. The machine has one lane, no stack and no deferred events.
//!
//! The search goes one step at a time. Each run of the interpreter starts at a *point* between two
//! steps and is stopped at the next, and runs are repeated until every combination of the caller's
//! decisions in that step has been tried.

use std::collections::{BTreeSet, HashMap};

use mmd2rs_runtime::progress::STEP_LIMIT;
use mmd2rs_runtime::schedule::blocking::TypedMove;
use mmd2rs_runtime::{Fault, Outcome};

use crate::graph;
use crate::interpret::{Checkpoint, Event, Failed, Host, Interpreter, Storage};
use crate::model::{ArrowId, Chart, Expr, MethodId, MethodKind, NodeId, RegionId};
use crate::plan::TooLarge;
use crate::program::{Layout, Program, Slot};

/// How many statements the interpreter may run for all the moves of a machine.
const BUDGET: usize = 1 << 25;

/// What a history holds until a run first reads or writes it.
const UNKNOWN: Slot = Slot::MAX;

#[derive(Default)]
pub(super) struct Destinations {
    /// The states in which the move can end after something has happened.
    pub states: BTreeSet<NodeId>,
    /// Whether the move can also come to nothing.
    pub refuses: bool,
}

/// A moment at which a loop of the machine begins a round: between two steps, or within a step at a
/// choice that waits.
struct Point {
    /// The state in which the machine would rest if the step limit were reached here.
    resting: Slot,
    /// The points that can come next.
    successors: Vec<usize>,
}

pub(super) struct Search<'a> {
    chart: &'a Chart,
    program: &'a Program,
    /// The statements run so far, over all moves.
    work: usize,
    points: Vec<Point>,
    /// The index of each point, by all that decides what can follow it.
    known: HashMap<Vec<usize>, usize>,
    /// The points between steps that have yet to be explored, each with whether anything has happened.
    unexplored: Vec<(usize, Storage, bool)>,
    run: Run,
}

/// One run of the interpreter.
#[derive(Default)]
struct Run {
    /// The caller's decisions, each as the option taken and the number of options.
    decisions: Vec<(usize, usize)>,
    /// How many decisions the run has used.
    used: usize,
    /// Until it has used this many, the run repeats an earlier one.
    repeated: usize,
    /// The description of the storage with which the run began.
    origin: Vec<usize>,
    latest_point: Option<usize>,
    /// The run begins at a known point, which its first checkpoint shows again.
    is_at_origin: bool,
    has_acted: bool,
}

impl<'a> Search<'a> {
    pub fn new(chart: &'a Chart, program: &'a Program) -> Self {
        Self {
            chart,
            program,
            work: 0,
            points: Vec::new(),
            known: HashMap::new(),
            unexplored: Vec::new(),
            run: Run::default(),
        }
    }

    /// Finds where a move can end. `from` is `None` for a machine that has not started.
    pub fn destinations(
        &mut self,
        from: Option<NodeId>,
        cause: &dyn Fn() -> TypedMove<Event, usize>,
    ) -> Result<Destinations, TooLarge> {
        let layout = &self.program.layout;
        let mut storage = Storage::blank(self.chart, layout);
        if let Some(state) = from {
            storage.core.lanes[0] = layout.node(state).slots.start;
        }
        for remembered in storage.core.history.values_mut() {
            remembered.fill(UNKNOWN);
        }
        self.points.clear();
        self.known.clear();

        let mut destinations = Destinations::default();
        self.explore(&storage, cause, None, false, &mut destinations)?;
        while let Some((point, storage, has_acted)) = self.unexplored.pop() {
            let rest = || TypedMove::Rest;
            self.explore(&storage, &rest, Some(point), has_acted, &mut destinations)?;
        }
        for point in self.points_past_a_cycle() {
            destinations
                .states
                .insert(layout.slots[self.points[point].resting]);
        }
        Ok(destinations)
    }

    /// Tries every combination of decisions, from the storage up to the next point between steps.
    fn explore(
        &mut self,
        start: &Storage,
        cause: &dyn Fn() -> TypedMove<Event, usize>,
        point: Option<usize>,
        has_acted: bool,
        destinations: &mut Destinations,
    ) -> Result<(), TooLarge> {
        let interpreter = Interpreter::new(self.chart, self.program);
        let mut decisions = Vec::new();
        loop {
            self.run = Run {
                repeated: decisions.len(),
                decisions,
                used: 0,
                origin: describe(&self.program.layout, start),
                latest_point: point,
                is_at_origin: point.is_some(),
                has_acted,
            };
            let mut storage = start.clone();
            let ended = interpreter.typed_move(&mut storage, cause(), self);
            // With fewer points than this, only a cycle can reach the step limit.
            if self.work > BUDGET || self.points.len() > STEP_LIMIT as usize / 2 {
                return Err(TooLarge);
            }
            match ended {
                Ok(Outcome::Guarded | Outcome::Ignored) if !has_acted => {
                    destinations.refuses = true
                }
                Ok(_) => {
                    let state = self.program.layout.slots[storage.core.lanes[0]];
                    destinations.states.insert(state);
                }
                Err(Failed) => {}
            }
            decisions = std::mem::take(&mut self.run.decisions);
            while decisions
                .last()
                .is_some_and(|(taken, count)| taken + 1 >= *count)
            {
                decisions.pop();
            }
            match decisions.last_mut() {
                Some((taken, _)) => *taken += 1,
                None => return Ok(()),
            }
        }
    }

    /// Finds the points at which the step limit can stop the move: those on a cycle, and all after them.
    fn points_past_a_cycle(&mut self) -> Vec<usize> {
        let points = self.points.iter_mut();
        let graph: Vec<_> = points
            .map(|it| std::mem::take(&mut it.successors))
            .collect();
        let mut is_found = graph::on_cycles(&graph);
        let mut found: Vec<_> = (0..graph.len()).filter(|&it| is_found[it]).collect();
        let mut done = 0;
        while let Some(&point) = found.get(done) {
            for &next in &graph[point] {
                if !std::mem::replace(&mut is_found[next], true) {
                    found.push(next);
                }
            }
            done += 1;
        }
        found
    }

    fn decide(&mut self, options: usize) -> usize {
        let run = &mut self.run;
        if run.used == run.decisions.len() {
            run.decisions.push((0, options));
        }
        run.used += 1;
        run.decisions[run.used - 1].0
    }

    /// Notes that the run has come to a point, and stops it unless it must go on from here.
    fn reach_point(&mut self, storage: &Storage) -> Result<(), Failed> {
        let active = storage.core.lanes[0];
        let is_between_steps = self.chart[self.program.layout.slots[active]].is_simple();
        let mut key = describe(&self.program.layout, storage);
        key.push(usize::from(self.run.has_acted));
        if !is_between_steps {
            key.extend(&self.run.origin);
        }
        let new_index = self.points.len();
        let index = *self.known.entry(key).or_insert(new_index);
        if index == new_index {
            let resting = if is_between_steps {
                active
            } else {
                self.run.origin[0]
            };
            let successors = Vec::new();
            self.points.push(Point {
                resting,
                successors,
            });
        }
        let previous = self.run.latest_point.replace(index);
        if self.run.used < self.run.repeated {
            return Ok(());
        }
        if let Some(previous) = previous {
            self.points[previous].successors.push(index);
        }
        if index == new_index && is_between_steps {
            (self.unexplored).push((index, storage.clone(), self.run.has_acted));
        }
        if index == new_index && !is_between_steps {
            Ok(())
        } else {
            Err(Failed)
        }
    }
}

/// The part of a storage that decides where a move can go, starting with the active slot.
fn describe(layout: &Layout, storage: &Storage) -> Vec<usize> {
    let core = &storage.core;
    let mut key = vec![core.lanes[0], usize::from(core.unsettled == Some(true))];
    key.extend(core.history.values().flatten());
    key.extend(
        core.queue
            .iter()
            .flatten()
            .map(|&queued| layout.queued_index(queued)),
    );
    key.push(UNKNOWN);
    key
}

impl Host for Search<'_> {
    fn overrule_guard(&mut self, guard: &Expr, lanes: &[Slot]) -> Option<bool> {
        let layout = &self.program.layout;
        // Only `in` is known from the active state. Any other part can go either way.
        let known = guard.truth_given(&|part| match *part {
            Expr::In(state) => Some(layout.node(state).slots.contains(&lanes[0])),
            _ => None,
        });
        Some(known.unwrap_or_else(|| self.decide(2) == 1))
    }

    fn consult_history(&mut self, region: RegionId, remembered: &mut [Slot]) {
        if remembered[0] == UNKNOWN {
            let layout = &self.program.layout;
            let mut options: Vec<_> = layout.region(region).slots.clone().collect();
            options.retain(|&slot| self.chart[layout.slots[slot]].is_simple());
            options.push(layout.vacant());
            remembered[0] = options[self.decide(options.len())];
        }
    }

    fn ask(&mut self, question: MethodId) -> Result<usize, Failed> {
        Ok(match &self.chart[question].kind {
            MethodKind::Question { variants, .. } => self.decide(variants.len()),
            _ => 0,
        })
    }

    fn weight(&mut self, _: ArrowId, _: Option<u64>, least: u64) -> u64 {
        match least {
            0 => self.decide(2) as u64,
            _ => least,
        }
    }

    fn draw(&mut self, firsts: &[u32]) -> u32 {
        firsts[self.decide(firsts.len())]
    }

    fn fault(&mut self, _: Fault) {
        self.run.has_acted = true;
    }

    fn checkpoint(&mut self, moment: Checkpoint, storage: &Storage) -> Result<(), Failed> {
        match moment {
            Checkpoint::Round(_) if std::mem::take(&mut self.run.is_at_origin) => {}
            Checkpoint::Round(_) => self.reach_point(storage)?,
            Checkpoint::Stepped => self.run.has_acted = true,
            Checkpoint::CaughtUp => {}
        }
        Ok(())
    }

    fn worked(&mut self, amount: usize) {
        self.work += amount;
    }
}
