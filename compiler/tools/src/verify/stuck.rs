//! Finds the configurations from which something can never happen again.
//!
//! Most are settled by following runs backwards. Where the answer turns on the clocks, so that part
//! of a zone may be lost and part not, zones are carried backwards along the runs.

use super::budget::{Budget, Limit};
use super::codec;
use super::explorer::Explorer;
use super::store::Id;
use super::survey::{Marks, Neighbour, Survey};
use super::zone::{self, Moment, Origin, UNBOUNDED, Zone};
use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow::Continue;

/// What should stay possible: that the machine takes a step, or that it finishes. A finished
/// machine counts as meeting both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hope {
    Step,
    Finish,
}

pub struct Stuck {
    /// For each configuration, whether it is stuck whatever its clocks are.
    wholly: Vec<bool>,
    /// The parts of a zone that are stuck.
    partly: BTreeMap<Id, Vec<Zone>>,
}

impl Stuck {
    pub fn holds(&self, id: Id) -> bool {
        self.wholly[id as usize] || self.partly.contains_key(&id)
    }

    /// Returns values of the clocks with which the configuration is stuck, unless it is with all.
    pub fn zone(&self, id: Id) -> Option<&Zone> {
        self.partly.get(&id)?.first()
    }
}

/// Finds where the hope is lost. If the budget runs out, it sets `survey.passed`, and what it
/// returns is true but incomplete.
pub fn find(
    survey: &mut Survey,
    explorer: &mut Explorer,
    budget: &mut Budget,
    hope: Hope,
) -> Stuck {
    let seeds = |steps: fn(&Marks) -> bool| -> Vec<_> {
        let is_met = |it: &Marks| it.is_finished || it.is_open || hope == Hope::Step && steps(it);
        survey.marks.iter().map(is_met).collect()
    };
    let (mut surely, mut maybe) = (seeds(|it| it.steps), seeds(|it| it.may_step));
    if surely.contains(&false) {
        let predecessors = Predecessors::new(survey);
        predecessors.spread(&mut surely, false);
        maybe
            .iter_mut()
            .zip(&surely)
            .for_each(|(maybe, surely)| *maybe |= surely);
        predecessors.spread(&mut maybe, true);
    }
    let open = (0..survey.store.len()).filter(|&id| maybe[id as usize] && !surely[id as usize]);
    let partly = by_zones(open.collect(), &surely, survey, explorer, budget, hope);
    survey.passed = survey.passed.or(partly.as_ref().err().copied());
    Stuck {
        wholly: maybe.iter().map(|maybe| !maybe).collect(),
        partly: partly.unwrap_or_default(),
    }
}

/// For each configuration, those with a run that leads to it.
struct Predecessors {
    /// Where those of each configuration start in `all`.
    starts: Vec<u32>,
    all: Vec<Neighbour>,
}

impl Predecessors {
    fn new(survey: &Survey) -> Self {
        let mut starts = vec![0u32; survey.marks.len() + 1];
        for to in &survey.successors {
            starts[to.id() as usize] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut all = vec![Neighbour::default(); survey.successors.len()];
        let mut first = 0;
        for (from, &end) in (0..).zip(&survey.successor_ends) {
            for to in &survey.successors[first..end as usize] {
                let start = &mut starts[to.id() as usize];
                *start -= 1;
                all[*start as usize] = Neighbour::new(from, to.is_certain());
            }
            first = end as usize;
        }
        Self { starts, all }
    }

    /// Marks all that leads to something marked.
    fn spread(&self, marked: &mut [bool], takes_uncertain: bool) {
        let mut open: Vec<_> = (0..marked.len()).filter(|&id| marked[id]).collect();
        while let Some(to) = open.pop() {
            for source in &self.all[self.starts[to] as usize..self.starts[to + 1] as usize] {
                let from = source.id() as usize;
                if !marked[from] && (takes_uncertain || source.is_certain()) {
                    marked[from] = true;
                    open.push(from);
                }
            }
        }
    }
}

/// Returns what is left of each open configuration's zone when all with hope has been cut away.
fn by_zones(
    open: Vec<Id>,
    surely: &[bool],
    survey: &mut Survey,
    explorer: &mut Explorer,
    budget: &mut Budget,
    hope: Hope,
) -> Result<BTreeMap<Id, Vec<Zone>>, Limit> {
    let mut doubts = Doubts::default();
    let mut storage = explorer.space.blank();
    let mut check = |survey: &Survey, explorer: &mut Explorer, doubts: &mut Doubts| {
        let ticks = std::mem::take(&mut doubts.ticks);
        explorer.oracle.ticks += ticks;
        explorer.effort.on_zones += ticks;
        let mut progress = survey.progress(explorer.oracle.ticks);
        let queued = doubts.hopeful.len() + doubts.gains.len();
        progress.bytes += doubts.bytes + queued * doubts.largest_zone;
        budget.passed(progress).map_or(Ok(()), Err)
    };
    for from in open {
        let key = survey.store.key(from).to_vec();
        let zone = match &*key {
            codec::UNSTARTED => Zone::default(),
            key => codec::read(explorer.space.chart(), key, &mut storage),
        };
        let size = 128 + zone::bytes(zone.clocks()) as usize;
        doubts.largest_zone = doubts.largest_zone.max(size);
        doubts.left.insert(from, (zone.clone(), vec![zone]));
        let _ = explorer.expand(&key, &mut |run| {
            let found =
                (run.target.as_ref()).and_then(|target| Some((survey.store.find(target)?, target)));
            match found {
                Some((to, target))
                    if !surely[to as usize] && (hope == Hope::Finish || run.trace.steps == 0) =>
                {
                    let run_in = (from, run.moment.clone(), target.origins.to_vec());
                    doubts.runs_into.entry(to).or_default().push(run_in);
                }
                _ => doubts
                    .hopeful
                    .push_back((from, run.moment.zone.earlier(run.moment.running))),
            }
            doubts.bytes += size;
            Continue(())
        });
        explorer.passed.map_or(Ok(()), Err)?;
        check(survey, explorer, &mut doubts)?;
    }
    while doubts.advance() {
        check(survey, explorer, &mut doubts)?;
    }
    let left = doubts.left.into_iter();
    Ok(left.map(|(id, (_, parts))| (id, parts)).collect())
}

/// Returns the work of intersecting two zones, in which each clock may take a pass over the bounds.
fn intersection_ticks(zone: &Zone) -> u64 {
    100 + zone::bound_count(zone.clocks()) * zone.clocks() as u64
}

#[derive(Default)]
struct Doubts {
    /// Each configuration's zone, and the parts of it for which no hope is known yet.
    left: BTreeMap<Id, (Zone, Vec<Zone>)>,
    runs_into: BTreeMap<Id, Vec<(Id, Moment, Vec<Origin>)>>,
    /// Values of the clocks from which the hope can be met, which are still to be cut out of
    /// `left`.
    hopeful: VecDeque<(Id, Zone)>,
    /// The parts that have been cut out of zones that are not used up. They are carried back last,
    /// because carrying back a whole zone first splits fewer others.
    gains: VecDeque<(Id, Zone)>,
    /// The work since the budget was last checked.
    ticks: u64,
    bytes: usize,
    largest_zone: usize,
}

impl Doubts {
    /// Says whether there was anything to do.
    fn advance(&mut self) -> bool {
        if let Some((id, zone)) = self.hopeful.pop_front() {
            self.cut(id, &zone);
        } else if let Some((id, gain)) = self.gains.pop_front() {
            if self.left.contains_key(&id) {
                self.carry_back(id, Some(&gain));
            }
        } else {
            return false;
        }
        true
    }

    fn cut(&mut self, id: Id, zone: &Zone) -> Option<()> {
        let (whole, parts) = self.left.get_mut(&id)?;
        self.ticks += intersection_ticks(whole) * parts.len() as u64;
        // A computed length may have any value until it has run out, so hope for one value is hope
        // for all. Otherwise a repeating timer would gain the values one period at a time.
        let computed: Vec<_> = (1..=whole.clocks())
            .filter(|&clock| whole.range(clock).1 == UNBOUNDED)
            .collect();
        let gain = whole.clone().within(zone)?.forgetting(&computed);
        let gain = whole.clone().within(&gain)?;
        parts.iter().find_map(|part| part.clone().within(&gain))?;
        *parts = parts
            .drain(..)
            .flat_map(|part| part.without(&gain))
            .collect();
        if parts.is_empty() {
            self.left.remove(&id);
            self.carry_back(id, None);
        } else {
            self.gains.push_back((id, gain));
        }
        Some(())
    }

    /// Gives hope to what leads into the zone; with `None`, into the configuration at all.
    fn carry_back(&mut self, id: Id, gain: Option<&Zone>) {
        let runs = self.runs_into.get(&id).into_iter().flatten();
        for (from, moment, origins) in runs.filter(|run| self.left.contains_key(&run.0)) {
            self.ticks += intersection_ticks(&moment.zone);
            let earlier = |zone: &Zone| (*from, zone.earlier(moment.running));
            match gain {
                None => self.hopeful.push_front(earlier(&moment.zone)),
                Some(gain) => self
                    .hopeful
                    .extend(moment.zone.leading_to(origins, gain).as_ref().map(earlier)),
            }
        }
    }
}
