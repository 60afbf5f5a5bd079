//! Arrows: which are new, gone or altered, and which now win over others.

use super::Victim::{Callers, Saves};
use super::logic::pick_alike;
use super::regions::GONE;
use super::{Change, Comparison, Kind, saves, side_by_side};
use mmd2rs_compiler::internals::model::{Chart, TimerId, Trigger};
use mmd2rs_compiler::internals::outline::{Arrow, Outlet, Share, Spelling};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// An arrow, in the words by which the two versions are matched.
struct Entry<'a> {
    chart: &'a Chart,
    arrow: &'a Arrow,
    /// The source and trigger of the arrow. The source has the name that the new version gives it.
    outlet: &'a Outlet,
    /// The trigger, guard, share, actions and targets.
    parts: [String; 5],
}

// These are the indices of an entry's parts.
const TRIGGER: usize = 0;
const GUARD: usize = 1;
const SHARE: usize = 2;
const ACTIONS: usize = 3;
const TARGETS: usize = 4;

/// An old and a new arrow of one source are paired if they have one of these lists of parts in
/// common. The lists are tried in order.
const LIKENESSES: [&[usize]; 6] = [
    &[TRIGGER, GUARD, SHARE, ACTIONS, TARGETS],
    &[TRIGGER, GUARD, ACTIONS, TARGETS],
    &[TRIGGER, ACTIONS, TARGETS],
    &[TRIGGER, TARGETS],
    &[TRIGGER, GUARD, SHARE],
    &[GUARD, SHARE, ACTIONS, TARGETS],
];

type Pair<'a> = (Option<&'a Entry<'a>>, Option<&'a Entry<'a>>);

impl<'a> Entry<'a> {
    fn new(spelling: &Spelling<'a>, outlet: &'a Outlet, arrow: &'a Arrow) -> Self {
        let guard = arrow.guard.as_ref().map(|it| spelling.expr(it));
        let parts = [
            outlet.trigger.clone(),
            guard.unwrap_or_default(),
            arrow.share.to_string(),
            arrow.actions.clone(),
            arrow.targets.clone(),
        ];
        Self {
            chart: spelling.chart,
            arrow,
            outlet,
            parts,
        }
    }

    fn label(&self) -> String {
        let [trigger, guard, share, actions, _] = &self.parts;
        let framed = [
            ("", trigger, ""),
            ("[", guard, "]"),
            ("", share, ""),
            ("/ ", actions, ""),
        ];
        let present = framed.iter().filter(|(_, part, _)| !part.is_empty());
        let parts: Vec<_> = present
            .map(|(open, part, close)| format!("{open}{part}{close}"))
            .collect();
        parts.join(" ")
    }

    fn text(&self) -> String {
        let mut text = self.outlet.source.trim_end_matches(GONE).to_owned();
        for (sign, part) in [(" --> ", &self.arrow.targets), (" : ", &self.label())] {
            if !part.is_empty() {
                text.extend([sign, part]);
            }
        }
        text
    }

    fn timer(&self) -> Option<TimerId> {
        match self.chart[self.arrow.id?].trigger {
            Trigger::Timer(timer) => Some(timer),
            _ => None,
        }
    }
}

fn pair<'a>(old: &'a [Entry<'a>], new: &'a [Entry<'a>]) -> Vec<Pair<'a>> {
    let (mut pairs, mut old, mut new) = (Vec::new(), Vec::from_iter(old), Vec::from_iter(new));
    for likeness in LIKENESSES {
        let key = |entry: &'a Entry| {
            let parts: Vec<_> = likeness.iter().map(|&it| &entry.parts[it]).collect();
            (&entry.outlet.source, parts)
        };
        let mut waiting = BTreeMap::<_, VecDeque<_>>::new();
        for entry in new {
            waiting.entry(key(entry)).or_default().push_back(entry);
        }
        old.retain(|&entry| {
            let heir = waiting.get_mut(&key(entry)).and_then(VecDeque::pop_front);
            pairs.extend(heir.map(|heir| (Some(entry), Some(heir))));
            heir.is_none()
        });
        new = waiting.into_values().flatten().collect();
    }
    pairs.extend(old.into_iter().map(|it| (Some(it), None)));
    pairs.extend(new.into_iter().map(|it| (None, Some(it))));
    pairs.sort_by_key(|(was, is)| {
        is.or(*was)
            .map(|it| (it.outlet, is.is_some(), it.arrow.rank))
    });
    pairs
}

impl Comparison<'_> {
    pub(super) fn arrows(&self) -> Vec<Change> {
        let marks = self.marks();
        let translated = self.old.outline.outlets.iter().map(|(outlet, arrows)| {
            let source = marks.get(&outlet.source).unwrap_or(&outlet.source).clone();
            let trigger = outlet.trigger.clone();
            (Outlet { source, trigger }, arrows.clone())
        });
        let translated = translated.collect();
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (outlet, was, is) in side_by_side(&translated, &self.new.outline.outlets) {
            let [before, after] = [(&self.old, was), (&self.new, is)].map(|(version, arrows)| {
                let arrows = arrows.into_iter().flatten();
                Vec::from_iter(arrows.map(|arrow| Entry::new(&version.spelling, outlet, arrow)))
            });
            let written = |entry: &Entry| (entry.arrow.rank, entry.parts.clone());
            let is_same = before.iter().map(written).eq(after.iter().map(written))
                || (was.zip(is)).is_some_and(|(was, is)| {
                    pick_alike((&self.old.spelling, was), (&self.new.spelling, is))
                });
            if !is_same {
                old.extend(before);
                new.extend(after);
            }
        }
        let pairs = pair(&old, &new);
        let lost = saves::lost_timers(self);
        let outlet = |(was, is): &Pair| is.or(*was).map(|it| it.outlet.clone());
        let mut changes = Vec::new();
        for group in pairs.chunk_by(|one, other| outlet(one) == outlet(other)) {
            changes.extend(group.iter().filter_map(|&pair| self.arrow(pair, &lost)));
            changes.extend(self.priority(group));
        }
        changes
    }

    fn arrow(&self, (was, is): Pair, lost: &[BTreeSet<TimerId>; 2]) -> Option<Change> {
        let shown = is.or(was)?;
        let mut change = Change::new("arrow", shown.text(), was.is_some(), is.is_some());
        change.spans = [was, is].map(|it| it?.arrow.span);
        change.state = Some(shown.outlet.source.clone());
        if let (Some(was), Some(is)) = (was, is) {
            let are_timers = was.timer().is_some() && is.timer().is_some();
            let trigger = if are_timers { "timer" } else { "trigger" };
            let share = match (&was.arrow.share, &is.arrow.share) {
                (Share::Weight(_) | Share::Relative(_), _)
                | (_, Share::Weight(_) | Share::Relative(_)) => "weight",
                _ => "answer",
            };
            for (at, aspect) in [trigger, "guard", share, "actions", "target"]
                .into_iter()
                .enumerate()
            {
                change.compare(aspect, [&was.parts[at], &is.parts[at]]);
            }
        }
        let reasons = [
            "a saved timer has nothing to become",
            "a save has no length for its timer",
        ];
        for ((entry, lost), why) in [was, is].into_iter().zip(lost).zip(reasons) {
            if entry
                .and_then(Entry::timer)
                .is_some_and(|it| lost.contains(&it))
            {
                change.harm(Saves, why);
            }
        }
        let alters_types = match change.kind {
            Kind::Added => self.old.outline.outlets.contains_key(shown.outlet),
            Kind::Removed => true,
            Kind::Changed => change
                .details
                .iter()
                .any(|it| !["actions", "weight"].contains(&it.aspect)),
        };
        if alters_types && self.old.chart.settings.with.typestate {
            change.harm(
                Callers,
                "a method in `typed` may be gone, or return another type",
            );
        }
        change.if_any()
    }

    /// Returns a change if the order of the arrows that stayed in one outlet makes a difference on its own.
    fn priority(&self, group: &[Pair]) -> Option<Change> {
        let kept = group.iter().filter_map(|&(was, is)| was.zip(is));
        let mut kept: Vec<_> = kept.filter(|(was, is)| was.outlet == is.outlet).collect();
        if kept.is_sorted_by_key(|(was, _)| was.arrow.rank) {
            return None;
        }
        let ranked = |(was, is): &(&Entry, &Entry)| Arrow {
            rank: is.arrow.rank,
            ..was.arrow.clone()
        };
        let after: Vec<_> = kept.iter().map(ranked).collect();
        let texts = |kept: &[(&Entry, &Entry)]| {
            let texts = kept.iter().map(|(_, is)| match &*is.arrow.targets {
                "" => is.label(),
                targets => format!("{} to {targets}", is.label()).trim().to_owned(),
            });
            texts.collect::<Vec<_>>().join("; ")
        };
        let (first, new_order) = (kept[0].1, texts(&kept));
        kept.sort_by_key(|(was, _)| was.arrow.rank);
        let before: Vec<_> = kept.iter().map(|(was, _)| was.arrow.clone()).collect();
        // If the arrows themselves are unchanged, `pick_alike` has found already that their order
        // matters.
        let is_all = group
            .iter()
            .all(|(was, is)| was.map(|it| &it.parts) == is.map(|it| &it.parts));
        if !is_all && pick_alike((&self.old.spelling, &before), (&self.old.spelling, &after)) {
            return None;
        }
        let Outlet { source, trigger } = first.outlet;
        let name = format!("{source} : {trigger}");
        let mut change = Change::new("priority", name.trim_end_matches([' ', ':']), true, true);
        change.compare("order", [texts(&kept), new_order]);
        change.spans[1] = first.arrow.span;
        change.state = Some(source.clone());
        Some(change)
    }
}
