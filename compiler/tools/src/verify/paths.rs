//! A few scripts that between them take every reachable arrow.
//!
//! A survey finds a run that takes each arrow. Each script then begins with the calls that lead to the
//! farthest arrow still untaken, and goes on to a nearby such arrow for as long as there is one.

use super::budget::Budget;
use super::codec::{self, Phase};
use super::explorer::{Explorer, Input, Run};
use super::replies::Breadth;
use super::space::Space;
use super::store::{Id, RunId, Store};
use super::survey::{Aim, Survey};
use super::witness::{self, Diverged, Expects, Hop, Script};
use super::{Rules, advice};
use crate::simulator::Simulator;
use mmd2rs_compiler::internals::model::{ArrowId, Chart, Source};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow::{Break, Continue};

/// How many ticks a script may spend on looking ahead for another arrow.
const HORIZON: u64 = 10_000_000;
/// How many of the survey's events a script tries again before it looks ahead.
const RETRIES: usize = 8;

pub struct Paths {
    pub paths: Vec<Path>,
    pub untaken: Vec<ArrowId>,
    /// Why more arrows may be reachable. If it is empty, the untaken arrows cannot be taken at all.
    pub gaps: Vec<String>,
}

impl Paths {
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }
}

pub struct Path {
    /// A simulator whose history is the script.
    pub simulator: Simulator,
    pub arrows: BTreeSet<ArrowId>,
}

pub fn paths(chart: &Chart, rules: Rules, budget: &mut Budget) -> Result<Paths, Diverged> {
    let space = Space::new(chart);
    let explorer = &mut Explorer::new(&space, rules, budget);
    let (survey, mut gaps) = survey(explorer, budget);

    // The scripts may take as much again as the search.
    let most_ticks = explorer.oracle.ticks + budget.most_ticks();
    explorer.oracle.most_ticks = u64::MAX;
    let mut walker = Walker::new(explorer, &survey, most_ticks, budget.most_bytes());
    let mut paths = vec![walker.path(None)?];
    while let Some(&(farthest, _)) = walker.wanted.last().filter(|_| !walker.is_spent()) {
        paths.push(walker.path(Some(farthest))?);
    }
    if !walker.wanted.is_empty() {
        gaps.push(advice::spent_on("writing the scripts", ""));
    }
    drop_needless(&mut paths);
    let taken: BTreeSet<_> = paths.iter().flat_map(|path| &path.arrows).collect();
    let untaken = chart.arrow_ids().filter(|it| !taken.contains(it)).collect();
    Ok(Paths {
        paths,
        untaken,
        gaps,
    })
}

/// Tries each reply once, and only if that leaves arrows untaken, all combinations of replies.
fn survey(explorer: &mut Explorer, budget: &mut Budget) -> (Survey, Vec<String>) {
    explorer.breadth = Breadth::EachReply;
    let quick = Survey::new(explorer, budget, Aim::Arrows);
    let gaps = |survey: &Survey, explorer: &Explorer| match survey.firsts.untaken {
        0 => Vec::new(),
        _ => advice::gaps(explorer, &survey.store, survey.passed),
    };
    if quick.firsts.untaken == 0 || quick.passed.is_some() || !explorer.oracle.replier.has_skipped {
        let gaps = gaps(&quick, explorer);
        return (quick, gaps);
    }
    explorer.breadth = Breadth::EveryCombination;
    let full = Survey::new(explorer, budget, Aim::Arrows);
    let gaps = gaps(&full, explorer);
    if full.firsts.untaken < quick.firsts.untaken {
        (full, gaps)
    } else {
        (quick, gaps)
    }
}

/// Walks from one untaken arrow to the next.
struct Walker<'a, 'e> {
    explorer: &'a mut Explorer<'e>,
    survey: &'a Survey,
    /// The arrows that no script takes yet, each after the survey's first run to take it.
    wanted: BTreeSet<(RunId, ArrowId)>,
    /// The wanted arrows that an event took in the survey, by the source that received the event.
    by_receiver: HashMap<Source, BTreeSet<(RunId, ArrowId)>>,
    /// The survey's runs that a script has passed on its way to a later one. Many ways begin alike.
    passed: HashMap<RunId, Hop>,
    /// How much more memory `passed` may take.
    spare_bytes: u64,
    most_ticks: u64,
    bytes_left: u64,
}

impl<'a, 'e> Walker<'a, 'e> {
    fn new(explorer: &'a mut Explorer<'e>, survey: &'a Survey, ticks: u64, bytes: u64) -> Self {
        let mut wanted = BTreeSet::new();
        let mut by_receiver = HashMap::<_, BTreeSet<_>>::new();
        for arrow in explorer.space.chart().arrow_ids() {
            let Some(first) = &survey.firsts.arrows[arrow.0] else {
                continue;
            };
            wanted.insert((first.run, arrow));
            let input = survey.store.recipe(first.run).map(|recipe| &recipe.input);
            if let Some(Input::Send(_, None)) = input {
                let others = by_receiver.entry(first.receiver).or_default();
                others.insert((first.run, arrow));
            }
        }
        Self {
            explorer,
            survey,
            wanted,
            by_receiver,
            passed: HashMap::new(),
            spare_bytes: bytes / 8,
            most_ticks: ticks,
            bytes_left: bytes,
        }
    }

    fn is_spent(&self) -> bool {
        self.explorer.oracle.ticks > self.most_ticks || self.bytes_left == 0
    }

    /// Writes a script that begins with the calls up to a run of the survey. With no such run it goes
    /// as it likes, so that a diagram without dead ends needs no other script.
    fn path(&mut self, through: Option<RunId>) -> Result<Path, Diverged> {
        let space = self.explorer.space;
        let mut next = match through {
            Some(run) => Some(self.surveyed_hops(0, run)),
            None => self.look_ahead(codec::UNSTARTED).or_else(|| {
                let start = self.survey.firsts.start?;
                Some(self.surveyed_hops(0, start))
            }),
        };
        let mut script = Script::new(space, Expects::AfterEachCall);
        let mut arrows = BTreeSet::new();
        let mut unplayed = Vec::<Hop>::new();
        while let Some(hops) = next.take() {
            for &arrow in hops.iter().flat_map(|hop| &hop.trace.arrows) {
                self.strike_out(arrow);
                arrows.insert(arrow);
            }
            unplayed.extend(hops);
            let Some(last) = unplayed.last() else { break };
            let end = last.key.clone();
            // Without clocks, nothing that comes later bears on the times so far.
            if last.ends_without_clocks() {
                self.play(&mut script, &unplayed)?;
                unplayed.clear();
            }
            let held: u64 = unplayed.len() as u64 * unplayed.last().map_or(0, Hop::bytes);
            if held < self.bytes_left && !self.wanted.is_empty() && !self.is_spent() {
                next = end.and_then(|key| self.onward(&key));
            }
        }
        self.play(&mut script, &unplayed)?;
        let simulator = script.simulator;
        Ok(Path { simulator, arrows })
    }

    /// Returns the survey's runs from the configuration `first` up to the run `last`, and that one.
    fn surveyed_hops(&mut self, first: Id, last: RunId) -> Vec<Hop> {
        let store = &self.survey.store;
        let mut hops = Vec::new();
        for run in store.runs_back_from(last).take_while(|it| it.from >= first) {
            if let Some(hop) = self.passed.get(&run) {
                // The hop is still copied, and played in the simulator.
                self.explorer.oracle.ticks += hop.bytes() / 8 + self.explorer.space.storage_ticks;
                hops.push(hop.clone());
                continue;
            }
            let hop = witness::hop(self.explorer, store, run);
            if run != last && hop.bytes() <= self.spare_bytes {
                self.spare_bytes -= hop.bytes();
                self.passed.insert(run, hop.clone());
            }
            hops.push(hop);
        }
        hops.reverse();
        hops
    }

    fn play(&mut self, script: &mut Script, hops: &[Hop]) -> Result<(), Diverged> {
        let before = script.simulator.history().len();
        script.extend(hops, None)?;
        let commands = &script.simulator.history()[before..];
        let bytes: usize = commands.iter().map(|command| command.bytes()).sum();
        self.bytes_left = self.bytes_left.saturating_sub(bytes as u64);
        Ok(())
    }

    fn strike_out(&mut self, arrow: ArrowId) {
        if let Some(first) = &self.survey.firsts.arrows[arrow.0] {
            self.wanted.remove(&(first.run, arrow));
            if let Some(others) = self.by_receiver.get_mut(&first.receiver) {
                others.remove(&(first.run, arrow));
            }
        }
    }

    /// Returns calls that take a wanted arrow from this configuration. The cheapest means come first.
    fn onward(&mut self, key: &[u8]) -> Option<Vec<Hop>> {
        if codec::phase(key) != Phase::Resting {
            return self.look_ahead(key);
        }
        self.send_again(key)
            .or_else(|| self.follow_survey(key))
            .or_else(|| self.look_ahead(key))
    }

    /// Whether the calls take a wanted arrow, and leave the machine fit to go on.
    fn is_progress(&self, hops: &[Hop]) -> bool {
        let is_sound = hops.iter().all(|hop| hop.trace.faults.is_empty());
        let last = hops.last().filter(|last| is_sound && last.can_go_on);
        last.is_some_and(|last| takes_any(self.survey, &self.wanted, &last.trace.arrows))
    }

    /// Sends an event with which the survey took a wanted arrow from one of the active states.
    fn send_again(&mut self, key: &[u8]) -> Option<Vec<Hop>> {
        let space = self.explorer.space;
        let mut storage = space.blank();
        codec::read(space.chart(), key, &mut storage);
        if space.model.interpreter().is_finished(&storage) {
            return None;
        }
        let receivers = space.active_sources(&storage).into_iter();
        let wanted = receivers.filter_map(|source| self.by_receiver.get(&source));
        let runs: Vec<_> = wanted.flatten().take(RETRIES).map(|it| it.0).collect();
        runs.into_iter().find_map(|run| {
            let recipe = self.survey.store.recipe(run)?;
            let hops = vec![
                self.explorer
                    .follow(key, recipe, |run| Hop::of(space, run))?,
            ];
            self.is_progress(&hops).then_some(hops)
        })
    }

    /// Follows the survey to the nearest wanted arrow, if it came there through this configuration.
    fn follow_survey(&mut self, key: &[u8]) -> Option<Vec<Hop>> {
        let store = &self.survey.store;
        let here = store.id_of(key)?;
        let &(run, _) = self.wanted.first()?;
        let mut passed = store.runs_back_from(run).map(|it| it.from);
        passed.find(|&id| id <= here).filter(|&id| id == here)?;
        let hops = self.surveyed_hops(here, run);
        self.is_progress(&hops).then_some(hops)
    }

    /// Searches for the fewest calls that take a wanted arrow without a fault. Calls that finish the
    /// machine are the last resort.
    fn look_ahead(&mut self, key: &[u8]) -> Option<Vec<Hop>> {
        let interpreter = self.explorer.space.model.interpreter();
        self.explorer.breadth = Breadth::EachReply;
        self.explorer.oracle.most_ticks = self.explorer.oracle.ticks + HORIZON;
        let mut store = Store::new(key, Breadth::EachReply);
        let mut found = None;
        let mut last_hops = Vec::new();
        let mut from = 0;
        while from < store.len() {
            let key = store.key(from).to_vec();
            // This spares trying every event in a state that has many.
            let way_here = store.parent(from);
            if way_here.is_some()
                && codec::phase(&key) == Phase::Resting
                && let Some(hops) = self.send_again(&key)
            {
                found = way_here;
                last_hops = hops;
                break;
            }
            let flow = self.explorer.expand(&key, &mut |run: &Run| {
                let Some(target) = run.target.as_ref().filter(|_| run.trace.faults.is_empty())
                else {
                    return Continue(());
                };
                let rests = codec::phase(target.key) == Phase::Resting;
                if rests && takes_any(self.survey, &self.wanted, &run.trace.arrows) {
                    if !interpreter.is_finished(target.storage) {
                        found = Some(store.remember(from, run));
                        return Break(());
                    }
                    found.get_or_insert_with(|| store.remember(from, run));
                }
                store.add(from, run, target);
                Continue(())
            });
            if flow.is_break() {
                break;
            }
            from += 1;
        }
        self.explorer.oracle.most_ticks = u64::MAX;
        let mut hops = witness::hops(self.explorer, &store, 0, found?);
        hops.append(&mut last_hops);
        Some(hops)
    }
}

fn takes_any(survey: &Survey, wanted: &BTreeSet<(RunId, ArrowId)>, arrows: &[ArrowId]) -> bool {
    arrows.iter().any(|&arrow| {
        let first = survey.firsts.arrows[arrow.0].as_ref();
        first.is_some_and(|first| wanted.contains(&(first.run, arrow)))
    })
}

/// Drops each script whose arrows the others take too, while there is another.
fn drop_needless(paths: &mut Vec<Path>) {
    let mut takers = BTreeMap::<_, usize>::new();
    for &arrow in paths.iter().flat_map(|path| &path.arrows) {
        *takers.entry(arrow).or_default() += 1;
    }
    let mut left = paths.len();
    paths.retain(|path| {
        let is_needed = left == 1 || path.arrows.iter().any(|arrow| takers[arrow] == 1);
        if !is_needed {
            left -= 1;
            for &arrow in &path.arrows {
                *takers.entry(arrow).or_default() -= 1;
            }
        }
        is_needed
    });
}
