//! Gives guards to the arrows that leave one state on one trigger.

use super::arrows::Arrow;
use super::guess::Guess;
use super::label::Label;
use super::read::is_citation;
use super::words;
use mmd2rs_compiler::internals::drawing::{Drawing, ShapeId};
use std::collections::{BTreeMap, BTreeSet};

/// The indices of the arrows that wait in each state for each trigger.
type Rivals = BTreeMap<(ShapeId, String), Vec<usize>>;

/// Adds guards until no two arrows of one state and trigger can be confused. The arrows all leave
/// states, not choices, and are in written order.
pub fn tell_apart(arrows: &mut [&mut Arrow<'_>], drawing: &Drawing) {
    let mut rivals = Rivals::new();
    for (index, arrow) in arrows.iter().enumerate() {
        let Some(source) = arrow.edge.from.shape else {
            continue;
        };
        let mut keys: BTreeSet<_> = arrow.label.triggers.iter().map(|it| it.key()).collect();
        // The arrows without a trigger are rivals too.
        keys.extend(keys.is_empty().then(String::new));
        for key in keys {
            rivals.entry((source, key)).or_default().push(index);
        }
    }
    let mut conditions = BTreeSet::new();
    for ((source, key), group) in &rivals {
        let mut around = std::iter::successors(parent(drawing, *source), |&it| parent(drawing, it));
        let hides_outer = around.any(|outer| rivals.contains_key(&(outer, key.clone())));
        if group.len() > 1 || hides_outer {
            guard_by_own_words(arrows, group);
            let guards = group.iter().map(|&it| arrows[it].label.guard());
            conditions.extend(guards.map(|guard| (key, guard)));
        }
    }
    for ((_, key), group) in &rivals {
        // Words that are a guard on one arrow are a guard wherever the trigger has them.
        for &index in group {
            let mut label = arrows[index].label.clone();
            promote_remark(&mut label, false);
            if arrows[index].label.guards.is_empty()
                && !label.guards.is_empty()
                && conditions.contains(&(key, label.guard()))
            {
                arrows[index].label = label;
            }
        }
        for alike in by_guard(arrows, group) {
            guard_by_target(arrows, alike);
        }
        let last_guarded = group
            .iter()
            .rfind(|&&it| !arrows[it].label.guards.is_empty());
        for &index in group.iter().filter(|&it| Some(it) < last_guarded) {
            let label = &mut arrows[index].label;
            if label.guards.is_empty() && !label.is_else {
                label.is_else = true;
                label.guess(Guess::Else);
            }
        }
    }
}

fn parent(drawing: &Drawing, shape: ShapeId) -> Option<ShapeId> {
    drawing.shapes[shape].scope.owner()
}

/// Groups the arrows that have the same guard, or none.
fn by_guard(arrows: &[&mut Arrow<'_>], group: &[usize]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for &index in group {
        let guard = words::key(&arrows[index].label.guard());
        groups.entry(guard).or_default().push(index);
    }
    groups.into_values().collect()
}

fn guard_by_own_words(arrows: &mut [&mut Arrow<'_>], group: &[usize]) {
    for alike in by_guard(arrows, group) {
        for &index in &alike {
            let label = &mut arrows[index].label;
            if alike.len() > 1 || label.guards.is_empty() {
                promote_remark(label, alike.len() > 1);
            }
        }
    }
}

/// Makes a guard of the label's remark. If the arrow `is_ambiguous`, a doubtful output will do too.
fn promote_remark(label: &mut Label, is_ambiguous: bool) {
    // In a list, the guard would hold back the other triggers as well.
    let [trigger] = &mut label.triggers[..] else {
        return;
    };
    if let Some(at) = trigger
        .remarks
        .iter()
        .position(|it| !is_citation(it) || is_ambiguous)
    {
        let remark = trigger.remarks.remove(at);
        match words::is_else(&remark) {
            true => label.is_else = true,
            false => label.require(&remark, Guess::TellsApart),
        }
    } else if let Some(output) = label.doubtful_output.take_if(|_| is_ambiguous) {
        label.actions.clear();
        label.guesses.retain(|it| *it != Guess::Output);
        label.require(&output, Guess::TellsApart);
    }
}

/// Where nothing written tells arrows apart, all but one get a guard that names their target.
fn guard_by_target(arrows: &mut [&mut Arrow<'_>], mut alike: Vec<usize>) {
    let first = arrows[alike[0]].edge.to.shape;
    let repeats =
        |&it: &usize| arrows[it].edge.to.shape == first && arrows[it].label.actions.is_empty();
    if alike.iter().all(repeats) {
        return;
    }
    alike.sort_by_key(|&it| (arrows[it].label.is_else, arrows[it].label.triggers.len()));
    alike.pop();
    for index in alike {
        let arrow = &mut arrows[index];
        let guard = match arrow.target {
            Some(target) => words::method(&format!("goes to {target}")),
            None => "goes to the end".to_owned(),
        };
        arrow.label.guess(Guess::Undecided(guard.clone()));
        arrow.label.guards.push(guard);
    }
}
