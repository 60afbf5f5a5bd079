//! Which arrows a trigger takes, by the priority that the model states.
//!
//! Where only one arrow can be taken, it is taken on the spot. Otherwise a local for each lane notes
//! the arrow that was chosen there, and the phases of the step then run across all of them.

use std::collections::BTreeMap;
use std::mem;

use mmd2rs_runtime::{Fault, Outcome};

use super::{Lowering, path, sequence, step, switch, when};
use crate::model::{Argument, ArrowId, Chart, Field, Place, Source, Trigger};
use crate::order::Order;
use crate::program::{
    Arm, Block, CLAIMED, Condition, DataChange, Lanes, Statement, Subject, TAKEN, returns,
};

/// A source that has arrows for the trigger, with the sources that are tried just before it.
struct Candidate {
    source: Source,
    arrows: Vec<ArrowId>,
    inner: Vec<Candidate>,
}

/// What to do with an arrow that is enabled.
pub(super) struct Verdict<'v, 'a> {
    pub take: &'v mut dyn FnMut(&mut Lowering<'a>, ArrowId) -> Block,
    /// Whether `take` ends the procedure.
    pub returns: bool,
    /// Whether a guard that fails makes the outcome `Guarded`.
    pub notes_guards: bool,
}

/// The code that tries some arrows which are all known to apply.
pub(super) struct Attempt {
    /// Takes the first arrow whose guard holds, and replies.
    pub block: Block,
    /// Whether the block falls through if no guard holds. If not, it always takes an arrow or is empty.
    pub is_guarded: bool,
}

impl<'a> Lowering<'a> {
    /// Takes a step and replies, if an arrow of an active source is enabled.
    pub(super) fn select(&mut self, trigger: Trigger) -> Block {
        let chart = self.chart;
        let arrows = self.arrows_for(trigger);
        let (payload, notes_guards) = match trigger {
            Trigger::Event(event) => (&chart[event].fields[..], true),
            _ => (&[][..], false),
        };
        if arrows
            .iter()
            .any(|&arrow| self.lane_of(arrow) != self.lane_of(arrows[0]))
        {
            return self.select_several(&arrows, payload, notes_guards);
        }
        let mut verdict = Verdict {
            take: &mut |this, arrow| this.take_alone(arrow, payload, &[]),
            returns: true,
            notes_guards,
        };
        self.try_arrows(&arrows, &mut verdict)
    }

    /// Tries arrows whose sources are known to be active. `renew` follows the actions of the one taken.
    pub(super) fn try_in_order(
        &mut self,
        arrows: &[ArrowId],
        payload: &[Field],
        renew: &[Statement],
    ) -> Attempt {
        let mut block = Vec::new();
        for &arrow in arrows {
            let taken = self.take_alone(arrow, payload, renew);
            block.extend(when(Condition::all(self.guards(arrow)), taken));
            if returns(&block) {
                break;
            }
        }
        let is_guarded = !block.is_empty() && !returns(&block);
        Attempt { block, is_guarded }
    }

    /// Takes a step with just this arrow, and replies.
    fn take_alone(&mut self, arrow: ArrowId, payload: &[Field], renew: &[Statement]) -> Block {
        let phases = sequence(self.phases(arrow, false));
        let reply = step::reply(self.chart[arrow].is_internal());
        sequence([
            self.refuse_overflow(arrow),
            self.step(payload, phases),
            renew.to_vec(),
            vec![reply],
        ])
    }

    fn select_several(
        &mut self,
        arrows: &[ArrowId],
        payload: &[Field],
        notes_guards: bool,
    ) -> Block {
        let mut lanes: Vec<_> = arrows.iter().map(|&arrow| self.lane_of(arrow)).collect();
        lanes.order();
        lanes.dedup();

        // These are the arrows that can be chosen in each of those lanes. The lane's local numbers
        // them from 1.
        let mut choices = vec![Vec::new(); lanes.len()];
        let mut choose = |this: &mut Self, arrow: ArrowId| {
            let lane = this.lane_of(arrow);
            let index = lanes.partition_point(|&other| other < lane);
            choices[index].push(arrow);
            let mut block = this.refuse_overflow(arrow);
            block.push(Statement::Set(chosen_local(index), choices[index].len()));
            // Two arrows conflict where their exits overlap, and the earlier one wins.
            if let Some(domain) = this.chart.domain(&this.chart[arrow]) {
                let exited = this.layout.region(domain).lanes.clone();
                block.push(Statement::Set(CLAIMED, exited.end));
                let can_conflict = lanes[0] < lane;
                block = when(
                    can_conflict.then_some(Condition::AtMost(CLAIMED, exited.start)),
                    block,
                );
            }
            sequence([vec![Statement::Set(TAKEN, lane + 1)], block])
        };
        let mut verdict = Verdict {
            take: &mut choose,
            returns: false,
            notes_guards,
        };
        let selection = self.try_arrows(arrows, &mut verdict);
        let step = self.take_chosen(&choices, payload);
        sequence([selection, when(Condition::AtMost(TAKEN, 0).negated(), step)])
    }

    /// Runs the exits of the chosen arrows from the last lane to the first, then their actions, and then
    /// their entries.
    fn take_chosen(&mut self, choices: &[Vec<ArrowId>], payload: &[Field]) -> Block {
        let mut phases: [Block; 3] = Default::default();
        let mut entries = Vec::new();
        let mut has_internal = false;
        let mut has_external = false;
        for (index, arrows) in choices.iter().enumerate() {
            let mut arms: [Vec<Arm>; 3] = Default::default();
            for (number, &arrow) in (1..).zip(arrows) {
                has_internal |= self.chart[arrow].is_internal();
                has_external |= !self.chart[arrow].is_internal();
                let mut bodies = self.phases(arrow, true);
                postpone_payloads(self.chart, &mut bodies);
                for (arms, body) in arms.iter_mut().zip(bodies) {
                    arms.push(Arm::one(number, body));
                }
            }
            entries.push(mem::take(&mut arms[2]));
            for (phase, arms) in phases.iter_mut().zip(arms) {
                phase.extend(switch(Subject::Local(chosen_local(index)), arms));
            }
        }
        phases[0].reverse();
        phases[2] = self.enter_chosen(choices, entries, payload);

        let mut block = self.step(payload, sequence(phases));
        if has_internal && has_external {
            block.push(Statement::when(
                Condition::AtMost(CLAIMED, 0),
                vec![step::reply(true)],
            ));
        }
        block.push(step::reply(!has_external));
        block
    }

    /// Runs the entries of the chosen arrows, of which `entries` has an arm for each in `choices`.
    ///
    /// An arrow that exits all later lanes leaves them nothing to enter. If it gives a payload away, the
    /// code says so with an `else`, so that the payload need not be cloned for those lanes.
    fn enter_chosen(
        &self,
        choices: &[Vec<ArrowId>],
        entries: Vec<Vec<Arm>>,
        payload: &[Field],
    ) -> Block {
        let last_lane = choices
            .iter()
            .flatten()
            .next_back()
            .map(|&it| self.lane_of(it));
        let exits_later_lanes = |arrow: ArrowId| {
            let domain = self.chart.domain(&self.chart[arrow]);
            domain.map(|it| self.layout.region(it).lanes.end) > last_lane
        };
        let can_store = !self.chart.data.is_empty() && !payload.iter().all(Field::is_copied);
        let uses_payload = |block: &Block| can_store && !self.effects(block).fields.is_empty();
        let mut is_needed_later = false;
        // The statements are gathered from the last to the first.
        let mut reversed = Vec::new();
        for (index, arms) in entries.into_iter().enumerate().rev() {
            let local = chosen_local(index);
            let mut shared = Vec::new();
            let mut exclusive = Vec::new();
            let mut is_needed = false;
            for (arm, &arrow) in arms.into_iter().zip(&choices[index]) {
                let is_user = uses_payload(&arm.body);
                is_needed |= is_user;
                match is_user && is_needed_later && exits_later_lanes(arrow) {
                    true => exclusive.push(arm),
                    false => shared.push(arm),
                }
            }
            is_needed_later |= is_needed;
            reversed.extend(switch(Subject::Local(local), shared).into_iter().rev());
            for arm in exclusive {
                let number = arm.indices().start;
                let is_chosen = Condition::All(vec![
                    Condition::AtMost(local, number - 1).negated(),
                    Condition::AtMost(local, number),
                ]);
                reversed.reverse();
                reversed = vec![Statement::If(is_chosen, arm.body, reversed)];
            }
        }
        reversed.reverse();
        reversed
    }

    fn refuse_overflow(&self, arrow: ArrowId) -> Block {
        let refuse = vec![Statement::Reply(Outcome::Fault(Fault::StackFull))];
        path::overflow(&self.chart[arrow]).map_or(Vec::new(), |full| when(full, refuse))
    }

    fn lane_of(&self, arrow: ArrowId) -> usize {
        self.layout.source(self.chart[arrow].source).lanes.start
    }

    /// What must hold for an arrow that applies to be enabled.
    fn guards(&self, arrow: ArrowId) -> Vec<Condition> {
        let guard = self.chart[arrow].guard.clone().map(Condition::Holds);
        self.can_pop(arrow).into_iter().chain(guard).collect()
    }

    /// Tries those of the arrows whose sources are active, in order of priority.
    pub(super) fn try_arrows(
        &mut self,
        arrows: &[ArrowId],
        verdict: &mut Verdict<'_, 'a>,
    ) -> Block {
        let chart = self.chart;
        let mut by_source = BTreeMap::<usize, Vec<ArrowId>>::new();
        for &arrow in arrows {
            // Of two sources that cover the same first node, the `[any]` is tried later.
            let source = chart[arrow].source;
            let preorder =
                2 * chart.extent(source).start.0 + usize::from(matches!(source, Source::Node(_)));
            by_source.entry(preorder).or_default().push(arrow);
        }
        // Going backwards, each source adopts the later ones that lie inside it.
        let mut forest: Vec<Candidate> = Vec::new();
        for arrows in by_source.into_values().rev() {
            let source = chart[arrows[0]].source;
            let end = chart.extent(source).end;
            let mut inner =
                forest.split_off(forest.partition_point(|it| chart.extent(it.source).start >= end));
            inner.reverse();
            forest.push(Candidate {
                source,
                arrows,
                inner,
            });
        }
        forest.reverse();
        self.try_candidates(&forest, verdict)
    }

    fn try_candidates(&mut self, candidates: &[Candidate], verdict: &mut Verdict<'_, 'a>) -> Block {
        let mut lanes = BTreeMap::<usize, Vec<Arm>>::new();
        for candidate in candidates {
            let seat = self.layout.source(candidate.source).clone();
            let mut body = self.try_candidates(&candidate.inner, verdict);
            if !returns(&body) {
                body.extend(self.try_own(candidate, verdict));
            }
            if seat.slots == (0..self.layout.vacant()) {
                return body;
            }
            lanes
                .entry(seat.lanes.start)
                .or_default()
                .push(Arm::range(seat.slots, body));
        }
        let mut block = Vec::new();
        for (lane, arms) in lanes {
            block.extend(switch(Subject::Lane(Lanes::Active, lane), arms));
        }
        block
    }

    fn try_own(&mut self, candidate: &Candidate, verdict: &mut Verdict<'_, 'a>) -> Block {
        let lane = self.layout.source(candidate.source).lanes.start;
        let mut block = Vec::new();
        // This holds, for each guarded arrow, the condition under which it applies at all, if there
        // is one.
        let mut guarded = Vec::new();
        for (index, &arrow) in candidate.arrows.iter().enumerate() {
            let mut parts = Vec::new();
            if !verdict.returns && (index > 0 || !candidate.inner.is_empty()) {
                parts.push(Condition::AtMost(TAKEN, lane));
            }
            let applies = self.applies(arrow);
            let guards = self.guards(arrow);
            if verdict.notes_guards && !guards.is_empty() && guarded.last() != Some(&applies) {
                guarded.push(applies.clone());
            }
            parts.extend(applies);
            parts.extend(guards);
            block.extend(when(Condition::all(parts), (verdict.take)(self, arrow)));
            if self.chart.is_certain(&self.chart[arrow]) {
                return block;
            }
        }
        if guarded.contains(&None) {
            guarded = vec![None];
        }
        for applies in guarded {
            block.extend(when(applies, vec![Statement::Note(Outcome::Guarded)]));
        }
        block
    }

    /// The condition under which an arrow from `[any]` applies, unless it always does.
    fn applies(&self, arrow: ArrowId) -> Option<Condition> {
        let exempt = self.chart.exempt_states(&self.chart[arrow]).iter();
        let all_active = Condition::all(exempt.map(|&state| self.is_active(state)).collect());
        all_active.map(Condition::negated)
    }
}

/// Moves the statements that keep a payload for the next state from the end of an arrow's actions to the
/// start of its entries. The actions of other regions can then borrow the payload without a clone.
fn postpone_payloads(chart: &Chart, [_, actions, entries]: &mut [Block; 3]) {
    let pushes = actions.last() == Some(&Statement::Data(DataChange::Push));
    let end = actions.len() - usize::from(pushes);
    let keeps_payload = |statement: &&Statement| match statement {
        Statement::Store(Place::Pending(carrier), Argument::Field(field), _) => {
            chart[*carrier].name == field.name
        }
        _ => false,
    };
    let count = actions[..end]
        .iter()
        .rev()
        .take_while(keeps_payload)
        .count();
    entries.splice(0..0, actions.drain(end - count..end));
}

/// The local that notes the chosen arrow, for the lane at this index among those that have arrows.
fn chosen_local(index: usize) -> usize {
    CLAIMED + 1 + index
}
