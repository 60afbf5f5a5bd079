//! What the generated module offers and requires: events, variables, methods and settings.

use super::Victim::{Callers, Matches, Saves};
use super::{Change, Comparison, Kind, Subject, saves, side_by_side};
use crate::words::{self, bare};
use mmd2rs_compiler::Feature;
use mmd2rs_compiler::internals::interface::{Interface, OptionalItem, Purpose, TraitMethod};
use mmd2rs_compiler::internals::interpret::Program;
use mmd2rs_compiler::internals::model::{Chart, EventId, MethodKind, Param, Var};
use mmd2rs_compiler::internals::passes::lower;
use std::collections::{BTreeMap, BTreeSet};

/// A change for each name, which `judge` fills in from what the two versions have for it.
pub(super) fn compare<T>(
    subject: Subject,
    [old, new]: [BTreeMap<String, T>; 2],
    judge: impl Fn(&mut Change, Option<&T>, Option<&T>),
) -> Vec<Change> {
    let all = side_by_side(&old, &new).filter_map(|(name, was, is)| {
        let mut change = Change::new(subject, name, was.is_some(), is.is_some());
        judge(&mut change, was, is);
        change.if_any()
    });
    all.collect()
}

fn names(names: impl IntoIterator<Item = impl Into<String>>) -> BTreeMap<String, ()> {
    names.into_iter().map(|name| (name.into(), ())).collect()
}

impl Comparison<'_> {
    pub(super) fn charts(&self) -> [&Chart; 2] {
        [self.old.chart, self.new.chart]
    }

    pub(super) fn interface(&self) -> Vec<Change> {
        let [old, new] = self.charts();
        let programs = [old, new].map(lower);
        let interfaces = [
            Interface::of(old, &programs[0]),
            Interface::of(new, &programs[1]),
        ];
        let parts = [
            self.events(),
            self.vars(),
            self.params(),
            self.properties(),
            self.fields(),
            self.methods(&interfaces),
            self.activities(),
            self.settings(),
            self.capacities(&programs),
            lost_items(&interfaces),
        ];
        parts.into_iter().flatten().collect()
    }

    fn events(&self) -> Vec<Change> {
        let [old, new] = self.charts();
        let events = |chart: &Chart| {
            chart
                .event_ids()
                .map(|it| (chart[it].name.clone(), it))
                .collect()
        };
        let payload = |chart: &Chart, event: EventId| {
            let fields = chart[event].fields.iter();
            let fields = fields.map(|it| format!("{}: {}", bare(&it.name), it.ty.elided));
            words::list(fields.collect::<BTreeSet<_>>())
        };
        compare("event", [old, new].map(events), |change, was, is| {
            let variant = format!("`Event::{}`", change.name);
            change.spans = [was.map(|&it| old[it].span), is.map(|&it| new[it].span)];
            match (was, is) {
                (Some(&was), Some(&is)) => {
                    if change.compare("payload", [payload(old, was), payload(new, is)]) {
                        change.harm(Callers, format!("{variant} has other fields"));
                    }
                    if !saves::fields_fit(&old[was].fields, &new[is].fields)
                        && saves::defers(old, &old[was].name)
                    {
                        change.harm(Saves, "one may be waiting, with the old fields");
                    }
                }
                (Some(&was), None) => {
                    change.harm(Callers, format!("{variant} is gone"));
                    if saves::defers(old, &old[was].name) || saves::raises(old, was) {
                        change.harm(Saves, "one may be waiting");
                    }
                }
                _ => change.harm(Matches, format!("{variant} is new")),
            }
        })
    }

    fn params(&self) -> Vec<Change> {
        let params = self.charts().map(|chart| {
            let all = chart.params.iter();
            all.map(|it| (bare(&it.name).to_owned(), it)).collect()
        });
        compare::<&Param>("param", params, |change, was, is| {
            change.spans = [was, is].map(|param| Some(param?.span));
            match (was, is) {
                (Some(was), Some(is)) => {
                    change.compare("declaration", [was, is].map(|it| words::param(it)));
                    if was.ty != is.ty {
                        change.harm(Callers, "its method of `Actions` has another type");
                    }
                }
                (Some(_), None) => change.harm(Callers, "its method of `Actions` is gone"),
                _ => {}
            }
        })
    }

    fn vars(&self) -> Vec<Change> {
        let vars = self.charts().map(|chart| {
            chart
                .vars
                .iter()
                .map(|var| (bare(&var.name).to_owned(), var))
                .collect()
        });
        compare::<&Var>("var", vars, |change, was, is| {
            change.spans = [was, is].map(|var| Some(var?.span));
            match (was, is) {
                (Some(was), Some(is)) => {
                    change.compare("declaration", [was, is].map(|it| words::declaration(it)));
                    if was.ty != is.ty {
                        change.harm(Callers, "its field of `Vars` has another type");
                    }
                    if !saves::value_fits(was.ty, is.ty) {
                        change.harm(Saves, "a saved value may not fit");
                    }
                }
                (Some(_), None) => {
                    change.harm(Callers, "its field of `Vars` is gone");
                    change.harm(Saves, "every save names it");
                }
                _ if self.old.chart.vars.is_empty() => {}
                _ => change.harm(Matches, "`Vars` has a new field"),
            }
        })
    }

    fn methods(&self, [old, new]: &[Interface; 2]) -> Vec<Change> {
        let methods = [required(self.old.chart, old), required(self.new.chart, new)];
        compare("method", methods, |change, was, is| {
            let (Some((before, had)), Some((after, has))) = (was, is) else {
                let why = if is.is_some() {
                    "now requires it"
                } else {
                    "no longer has it"
                };
                return change.harm(Callers, format!("`Actions` {why}"));
            };
            if change.compare("signature", [before, after]) {
                change.harm(Callers, "its implementations no longer fit `Actions`");
            } else if change.compare("answers", [had, has].map(words::list)) {
                match had.difference(has).next() {
                    Some(gone) => change.harm(Callers, format!("the answer `{gone}` is gone")),
                    None => change.harm(Matches, "it has a new answer"),
                }
            }
        })
    }

    fn settings(&self) -> Vec<Change> {
        compare("setting", self.charts().map(settings), |change, _, _| {
            let is_gone = change.kind == Kind::Removed;
            let (word, rest) = change.name.split_once(' ').unwrap_or_default();
            let (callers, saves) = match (word, rest) {
                ("with", "fallible" | "async" | "async_local") => {
                    (Some("every call and action has another signature"), None)
                }
                ("with", "lean") if is_gone => (None, None),
                ("with", "lean") => (
                    Some("`Actions` no longer has the hooks of each state"),
                    None,
                ),
                ("on", _) if is_gone => (None, None),
                ("on", _) => (Some("`Actions::Error` must fit the event's field"), None),
                _ if !is_gone => (None, None),
                ("with", "serde") => (
                    Some("`Serialize` and `Deserialize` are gone"),
                    Some("none can be opened"),
                ),
                ("use", _) => (Some("a payload may have another type"), None),
                _ => (Some("what it adds is gone"), None),
            };
            for (victim, why) in [(Callers, callers), (Saves, saves)] {
                why.into_iter().for_each(|why| change.harm(victim, why));
            }
        })
        .into_iter()
        .chain(self.forgotten_ids())
        .collect()
    }

    /// Reports each `renamed` line that is gone. Such a line serves saves that are even older than
    /// the old diagram.
    fn forgotten_ids(&self) -> impl Iterator<Item = Change> {
        let [old, new] = self.charts().map(|chart| &chart.settings);
        let is_known = |id: &String| {
            new.renamed.iter().any(|(from, _)| from == id)
                || self.new.outline.nodes.contains_key(id)
        };
        let forgotten = old.renamed.iter().filter(move |(id, _)| !is_known(id));
        forgotten.map(|(from, to)| {
            let mut change = Change::new("setting", format!("renamed {from} -> {to}"), true, false);
            change.harm(Saves, format!("an older save may name `{from}`"));
            change
        })
    }

    /// Compares the capacity of each stack or queue that both versions have.
    fn capacities(&self, programs: &[Program; 2]) -> Vec<Change> {
        let [old, new] = programs.each_ref().map(|Program { layout, .. }| {
            [
                layout.stack_capacity,
                layout.deferred_capacity,
                layout.raised_capacity,
            ]
        });
        let [asked, asks] = self.charts().map(|chart| {
            let capacity = chart.settings.capacity;
            [capacity.stack, capacity.deferred, capacity.raised]
        });
        let all = ["stack", "deferred", "raised"].into_iter().enumerate();
        let used = all.filter(|&(at, _)| old[at] > 0 && new[at] > 0);
        let changes = used.filter_map(|(at, name)| {
            let mut change = Change::new("setting", format!("capacity {name}"), true, true);
            // Events of which only the latest is kept have places of their own, whatever is asked for.
            let has_less_room = new[at] < old[at];
            change.compare(
                "capacity",
                if has_less_room {
                    [old[at], new[at]]
                } else {
                    [asked[at], asks[at]]
                },
            );
            if has_less_room {
                change.harm(Saves, "a save may hold more");
            }
            change.if_any()
        });
        changes.collect()
    }
}

/// The items that only some diagrams get, and that the new one does not.
fn lost_items([old, new]: &[Interface; 2]) -> Vec<Change> {
    let lost = OptionalItem::ALL
        .into_iter()
        .filter(|&item| old.has(item) && !new.has(item));
    let changes = lost.map(|item| {
        let mut change = Change::new("item", item.name(), true, false);
        change.harm(Callers, format!("it needs a diagram {}", item.needs()));
        change
    });
    changes.collect()
}

/// The signature and the answers of each method that `Actions` requires.
fn required(chart: &Chart, interface: &Interface) -> BTreeMap<String, (String, BTreeSet<String>)> {
    let describe = |method: &TraitMethod| {
        let mut answers = BTreeSet::new();
        if let Purpose::Named(id) = method.purpose
            && let MethodKind::Question { variants, .. } = &chart[id].kind
        {
            answers.extend(variants.iter().map(|it| it.name.clone()));
        }
        (bare(&method.name).to_owned(), (method.signature(), answers))
    };
    let methods = interface.methods.iter();
    methods
        .filter(|it| it.is_required())
        .map(describe)
        .collect()
}

fn settings(chart: &Chart) -> BTreeMap<String, ()> {
    let (settings, with) = (&chart.settings, chart.settings.with);
    let parts = Feature::NAMED.into_iter().filter(|&(_, feature)| {
        let mut with_it = with;
        with_it.enable(feature);
        with_it == with
    });
    let derives = settings
        .event_derives
        .iter()
        .map(|it| format!("derive Event: {it}"));
    let on_error = (chart.on_error).map(|event| format!("on error {}", chart[event].name));
    let uses = settings.uses.iter().map(|it| format!("use {it}"));
    names(
        parts
            .map(|(name, _)| format!("with {name}"))
            .chain(derives)
            .chain((settings.derives.iter()).map(|it| format!("derive {}: {}", it.target, it.path)))
            .chain(uses)
            .chain(on_error),
    )
}

/// Reports a change of the machine's name. It is meant for diagrams that state their names, since a
/// file's name may differ by chance.
pub fn name_change(old: &Chart, new: &Chart) -> Option<Change> {
    let mut change = Change::new("setting", "name", true, true);
    change.compare("name", [old, new].map(|chart| bare(&chart.name)));
    change.harm(Callers, "the module has another name");
    change.if_any()
}
