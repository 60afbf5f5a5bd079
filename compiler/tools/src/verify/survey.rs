//! The search itself. It goes breadth first, so the first calls that lead to anything are the fewest.

use super::budget::{Budget, Limit, Progress};
use super::codec::{self, Phase};
use super::explorer::{Explorer, Run};
use super::store::{Id, RunId, Store};
use mmd2rs_compiler::internals::model::{Chart, Source};
use mmd2rs_runtime::Fault;
use std::ops::ControlFlow::{Break, Continue};

/// What the search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Everything,
    /// The search stops once every arrow has been taken.
    Arrows,
}

/// A configuration at the other end of a run, and whether all values of the clocks allow that run.
/// There are many millions of them, so the two are packed into four bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Neighbour(u32);

impl Neighbour {
    pub fn new(id: Id, is_certain: bool) -> Self {
        Self(id << 1 | u32::from(is_certain))
    }

    pub fn id(self) -> Id {
        self.0 >> 1
    }

    pub fn is_certain(self) -> bool {
        self.0 & 1 == 1
    }
}

/// What is known of one configuration.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub is_finished: bool,
    /// Not all runs out of the configuration are known, so it is never reported as stuck.
    pub is_open: bool,
    /// A step is possible whatever its clocks are.
    pub steps: bool,
    /// A step is possible for some values of its clocks.
    pub may_step: bool,
}

pub struct Survey {
    pub store: Store,
    pub marks: Vec<Marks>,
    /// The successors of each explored configuration, if they could matter, end to end.
    pub successors: Vec<Neighbour>,
    /// Where those of each configuration end.
    pub successor_ends: Vec<u32>,
    pub firsts: Firsts,
    /// The limit of the budget that stopped the search, if one did.
    pub passed: Option<Limit>,
    /// Some call went round for ever, and what follows its fault is not known.
    pub has_endless: bool,
}

/// The first run in which each thing happened.
pub struct Firsts {
    /// The run that starts the machine, or `None` if the budget ran out before it.
    pub start: Option<RunId>,
    pub entered: Vec<bool>,
    pub arrows: Vec<Option<Taken>>,
    pub untaken: usize,
    pub broken: Vec<Option<RunId>>,
    pub faults: Vec<(Fault, RunId)>,
}

/// How an arrow was first taken.
#[derive(Clone)]
pub struct Taken {
    pub run: RunId,
    /// The source of the run's first arrow.
    pub receiver: Source,
}

pub fn has_final(chart: &Chart) -> bool {
    chart.states().any(|(_, state)| state.finishes_machine())
}

impl Survey {
    pub fn new(explorer: &mut Explorer, budget: &mut Budget, aim: Aim) -> Self {
        let chart = explorer.space.chart();
        let mut survey = Self {
            store: Store::new(codec::UNSTARTED, explorer.breadth),
            marks: vec![Marks::default()],
            successors: Vec::new(),
            successor_ends: Vec::new(),
            firsts: Firsts {
                start: None,
                entered: vec![false; chart.nodes.len()],
                arrows: vec![None; chart.arrows.len()],
                untaken: chart.arrows.len(),
                broken: vec![None; chart.settings.never.len()],
                faults: Vec::new(),
            },
            passed: None,
            has_endless: false,
        };
        let can_finish = has_final(chart);
        let mut key = Vec::new();
        let mut from = 0;
        while from < survey.store.len() && survey.passed.is_none() && !survey.has_met(aim) {
            survey.store.key(from).clone_into(&mut key);
            let earlier_count = survey.successors.len();
            survey.explore(explorer, budget, aim, from, &key);
            let may_be_stuck = can_finish || !survey.marks[from as usize].steps;
            if aim == Aim::Arrows || !may_be_stuck {
                survey.successors.truncate(earlier_count);
            }
            survey.successor_ends.push(survey.successors.len() as u32);
            from += 1;
        }
        for marks in &mut survey.marks[from as usize..] {
            marks.is_open = true;
        }
        survey
    }

    fn has_met(&self, aim: Aim) -> bool {
        aim == Aim::Arrows && self.firsts.start.is_some() && self.firsts.untaken == 0
    }

    fn explore(
        &mut self,
        explorer: &mut Explorer,
        budget: &mut Budget,
        aim: Aim,
        from: Id,
        key: &[u8],
    ) {
        let model = &explorer.space.model;
        let mut marks = self.marks[from as usize];
        let earlier_count = self.successors.len();
        let flow = explorer.expand(key, &mut |run| {
            self.note_firsts(&model.chart, from, run);
            marks.may_step |= run.trace.steps > 0;
            marks.steps |= run.trace.steps > 0 && run.moment.is_certain;
            if let Some(target) = &run.target {
                let (to, is_new) = self.store.add(from, run, target);
                if is_new {
                    self.marks.push(Marks {
                        is_finished: model.interpreter().is_finished(target.storage),
                        ..Marks::default()
                    });
                }
                if is_new && codec::phase(target.key) == Phase::Resting {
                    self.note_broken(model.broken(target.storage), from, run);
                }
                let successor = Neighbour::new(to, run.moment.is_certain);
                if to != from && self.successors[earlier_count..].last() != Some(&successor) {
                    self.successors.push(successor);
                }
            } else {
                marks.is_open = true;
                self.has_endless = true;
            }
            self.passed = budget.passed(self.progress(run.ticks));
            if self.passed.is_some() || self.has_met(aim) {
                Break(())
            } else {
                Continue(())
            }
        });
        self.passed = self.passed.or(explorer.passed);
        marks.is_open |= flow.is_break() || explorer.has_sampled;
        self.marks[from as usize] = marks;
        let comparisons = std::mem::take(&mut self.store.bounds_compared);
        explorer.oracle.ticks += comparisons;
    }

    fn note_firsts(&mut self, chart: &Chart, from: Id, run: &Run) {
        let firsts = &mut self.firsts;
        // One run may be the first to do a thousand things, and is remembered only once.
        let mut id = None;
        let mut remember = || *id.get_or_insert_with(|| self.store.remember(from, run));
        firsts.start.get_or_insert_with(&mut remember);
        for state in &run.trace.entered {
            firsts.entered[state.0] = true;
        }
        for arrow in &run.trace.arrows {
            if firsts.arrows[arrow.0].is_none() {
                firsts.untaken -= 1;
                firsts.arrows[arrow.0] = Some(Taken {
                    run: remember(),
                    receiver: chart[run.trace.arrows[0]].source,
                });
            }
        }
        for &fault in &run.trace.faults {
            if firsts.faults.iter().all(|&(known, _)| known != fault) {
                firsts.faults.push((fault, remember()));
            }
        }
        self.note_broken(run.trace.broken.iter().copied(), from, run);
    }

    fn note_broken(&mut self, lines: impl Iterator<Item = usize>, from: Id, run: &Run) {
        for line in lines {
            self.firsts.broken[line].get_or_insert_with(|| self.store.remember(from, run));
        }
    }

    /// Returns how far the search is, given the ticks that the explorer has counted.
    pub fn progress(&self, ticks: u64) -> Progress {
        Progress {
            found: self.store.len() - 1,
            explored: (self.successor_ends.len() as u32).saturating_sub(1),
            ticks: ticks + self.store.bounds_compared,
            // The search for dead ends holds the successors a second time, reversed.
            bytes: self.store.size() + 2 * size_of_val(&self.successors[..]),
        }
    }
}
