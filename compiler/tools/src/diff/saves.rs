//! Why a machine that was saved under the old diagram may not open, as `docs/saving.md` has it.
//!
//! The runtime judges one save at a time, while this module judges all that could exist. The tests
//! in `tests/saving` check that the two agree.

use super::{Comparison, side_by_side};
use mmd2rs_compiler::internals::model::{
    Action, Chart, EventId, Field, FloatType, Length, NodeId, NodeKind, RegionId, Scalar, TimerId,
    Type,
};
use mmd2rs_compiler::internals::outline::{SavedTimer, saved_timers, saved_type};
use mmd2rs_runtime::recognition::{self, Marks};
use mmd2rs_runtime::timers;
use std::collections::BTreeSet;

/// Whether the region remembers its states, and if so whether deeply.
fn history(chart: &Chart, region: RegionId) -> Option<bool> {
    let depths = chart[region]
        .nodes
        .iter()
        .filter_map(|&node| match chart[node].kind {
            NodeKind::History { deep, .. } => Some(deep),
            _ => None,
        });
    depths.max()
}

pub(super) fn node(both: &Comparison, was: NodeId, is: Option<NodeId>) -> Option<String> {
    let (old, new) = (both.old.chart, both.new.chart);
    let (id, region) = (&old[was].id, old[was].region);
    let after = is.and_then(|is| new[is].state());
    let before = match &old[was].kind {
        NodeKind::State(state) => state,
        NodeKind::Choice(_) => return None,
        NodeKind::Pop => {
            let stacks = (new.nodes.iter()).any(|node| matches!(node.kind, NodeKind::Pop));
            return (!stacks).then(|| "there is no stack for the states that were pushed".into());
        }
        NodeKind::History { .. } => {
            let heir = both.regions.get(&region).and_then(|&it| history(new, it));
            let nests = (old[region].nodes.iter()).any(|&it| !old[it].regions().is_empty());
            return match (history(old, region), heir) {
                (_, None) => Some("what it remembers has no place".into()),
                (Some(false), Some(true)) if nests => Some("it may remember a composite".into()),
                _ => None,
            };
        }
    };
    let (Some(is), Some(after)) = (is, after) else {
        let is_named =
            old[was].is_simple() || !before.timers.is_empty() || history(old, region).is_some();
        let is_merged = new.settings.renamed.iter().any(|(from, _)| from == id);
        let why = format!("a save may name it; if it has a new id, add `renamed {id} -> NewId`");
        return (is_named && !is_merged).then_some(why);
    };
    let heirs = before
        .regions
        .iter()
        .filter(|it| both.regions.contains_key(it));
    let is_tangled = || {
        let beside = |chart: &Chart, node| {
            chart
                .lineage(node)
                .skip(1)
                .any(|it| chart[it].regions().len() > 1)
        };
        let remembers = |chart: &Chart, region| {
            chart
                .regions_around(region)
                .any(|it| history(chart, it).is_some())
        };
        let is_timed = |it: NodeId| {
            old[it]
                .state()
                .is_some_and(|state| !state.timers.is_empty())
        };
        beside(old, was)
            || beside(new, is)
            || remembers(old, region)
            || old.lineage(was).skip(1).any(is_timed)
    };
    let why = if after.regions.len() > heirs.count() {
        "one that was saved in it has no state for its new part"
    } else if both.has_moved(was, is) && is_tangled() {
        "it may no longer fit the states, timers or history that were saved with it"
    } else if before.lock.is_some() && after.lock.is_none() {
        "its `lock` may be running"
    } else if before
        .deferrals
        .iter()
        .any(|it| !defers(new, &old[it.event].name))
    {
        "an event that is no longer deferred may be waiting"
    } else {
        return None;
    };
    Some(why.to_owned())
}

pub(super) fn defers(chart: &Chart, event: &str) -> bool {
    let mut deferrals = chart.states().flat_map(|(_, state)| &state.deferrals);
    deferrals.any(|it| chart[it.event].name == event)
}

/// Whether the event can wait in a save, because a step failed after it was raised.
pub(super) fn raises(chart: &Chart, event: EventId) -> bool {
    chart.actions().any(|it| *it == Action::Raise(event))
}

/// Whether every value of the old type opens as the new one.
fn fits(old: Scalar, new: Scalar) -> bool {
    match (old, new) {
        (Scalar::Int(old), Scalar::Int(new)) => new.min <= old.min && old.max <= new.max,
        _ => old == new,
    }
}

/// Whether every value of a variable or of a state's field opens as the new type. Unlike a payload,
/// such an integer can also become a float.
pub(super) fn value_fits(old: Scalar, new: Scalar) -> bool {
    match (old, new) {
        (Scalar::Int(old), Scalar::Float(new)) => {
            let digits = match new {
                FloatType::F32 => f32::MANTISSA_DIGITS,
                FloatType::F64 => f64::MANTISSA_DIGITS,
            };
            old.max <= 1 << digits
        }
        (Scalar::Float(FloatType::F32), Scalar::Float(_)) => true,
        _ => fits(old, new),
    }
}

pub(super) fn field_fits(old: &Type, new: &Type) -> bool {
    match (old.scalar, new.scalar) {
        (Some(old), Some(new)) => value_fits(old, new),
        _ => saved_type(old) == saved_type(new),
    }
}

pub(super) fn fields_fit(old: &[Field], new: &[Field]) -> bool {
    let fits = |old: &Field, new: &Field| match (old.ty.scalar, new.ty.scalar) {
        (Some(old), Some(new)) => fits(old, new),
        _ => old.ty == new.ty,
    };
    let is_kept = |old: &Field| new.iter().any(|new| new.name == old.name && fits(old, new));
    old.len() == new.len() && old.iter().all(is_kept)
}

/// Returns the timers of a state but for its stopwatch, which a save may have or lack.
fn timers_of(chart: &Chart, state: NodeId) -> Vec<TimerId> {
    let all = chart[state].state().into_iter().flat_map(|it| &it.timers);
    all.copied()
        .filter(|&it| chart[it].length != Length::Stopwatch)
        .collect()
}

fn marks<'a>(chart: &Chart, texts: &'a [SavedTimer], timer: TimerId) -> Marks<'a> {
    Marks {
        // Timers are compared one state at a time.
        state: 0,
        kind: chart[timer].word(),
        name: Some(&texts[timer.0].name),
        does: Some(&texts[timer.0].does),
        length: match chart[timer].length {
            Length::Fixed(length) => Some(timers::length(length)),
            _ => None,
        },
    }
}

/// Returns, of the states that both versions have, the old timers that have no heir, and the new ones
/// that are no heir and are computed, and so cannot be started.
pub(super) fn lost_timers(both: &Comparison) -> [BTreeSet<TimerId>; 2] {
    let old = both.old.chart;
    let new = both.new.chart;
    let [mut old_texts, new_texts] = [old, new].map(saved_timers);
    // A state that `renamed` merges into another has kept its id in the old chart.
    for (from, to) in &new.settings.renamed {
        if !both.new.outline.nodes.contains_key(from) {
            let leading_there = old_texts.iter_mut().filter(|it| it.does == *from);
            leading_there.for_each(|it| it.does.clone_from(to));
        }
    }
    let mut without_heir = BTreeSet::new();
    let mut without_length = BTreeSet::new();
    for (_, was, is) in side_by_side(&both.old.outline.nodes, &both.new.outline.nodes) {
        let (Some(&was), Some(&is)) = (was, is) else {
            continue;
        };
        let had = timers_of(old, was);
        let has = timers_of(new, is);
        let saved = had.iter().map(|&timer| marks(old, &old_texts, timer));
        let known = has.iter().map(|&timer| marks(new, &new_texts, timer));
        let mut heirs = vec![None; had.len()];
        recognition::find_heirs(&saved, &known, &mut heirs);
        for (&timer, heir) in had.iter().zip(&heirs) {
            if heir.is_none() {
                without_heir.insert(timer);
            }
        }
        for (index, &timer) in has.iter().enumerate() {
            if new[timer].length.is_computed() && !heirs.contains(&Some(index)) {
                without_length.insert(timer);
            }
        }
    }
    [without_heir, without_length]
}
