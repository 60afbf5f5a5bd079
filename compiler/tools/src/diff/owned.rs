//! What states own: the fields of their data, and the methods of `Activities`.

use super::Victim::{Callers, Matches, Saves};
use super::interface::compare;
use super::{Change, Comparison, saves};
use crate::words::{self, bare};
use mmd2rs_compiler::internals::model::{Activity, Chart, DataField, NodeId};

fn fields_of(chart: &Chart, state: NodeId) -> impl Iterator<Item = &DataField> {
    let own = chart[state].state().into_iter().flat_map(|it| &it.data);
    own.map(|&field| &chart[field])
}

/// Returns the types of an activity's method, such as `fn(&self, u16) -> Result<Socket, Error>`.
fn signature(chart: &Chart, activity: &Activity) -> String {
    let parameters = activity.parameters.iter().map(|it| it.whole_type());
    let parameters = words::list(["&self".to_owned()].into_iter().chain(parameters));
    format!(
        "fn({parameters}) -> {}",
        words::activity_output(chart, activity)
    )
}

impl Comparison<'_> {
    pub(super) fn fields(&self) -> Vec<Change> {
        let fields = self.charts().map(|chart| {
            let named = |field| (words::field(chart, field), &chart[field]);
            chart.data_ids().map(named).collect()
        });
        compare::<&DataField>("field", fields, |change, was, is| {
            change.spans = [was, is].map(|field| Some(field?.span));
            let old_owner = was.map(|it| &self.old.chart[it.state]);
            let owner = is.map(|it| &self.new.chart[it.state]).or(old_owner);
            change.state = owner.map(|state| state.id.clone());
            match (was, is) {
                (Some(was), Some(is)) => changed_field(change, was, is),
                (Some(was), None) => self.removed_field(change, was),
                (None, Some(is)) => self.added_field(change, is),
                (None, None) => {}
            }
        })
    }

    fn removed_field(&self, change: &mut Change, was: &DataField) {
        let [old, new] = self.charts();
        if !was.is_for_activity {
            let owner = &old[was.state].name;
            change.harm(Callers, format!("its field of `data::{owner}` is gone"));
        }
        let heir = self.new.outline.nodes.get(&old[was.state].id);
        let around = heir.into_iter().flat_map(|&state| new.lineage(state));
        let mut visible = around.flat_map(|state| fields_of(new, state));
        if !visible.any(|is| is.name == was.name && saves::field_fits(&was.ty, &is.ty)) {
            change.harm(Saves, "one that was saved in its state names it");
        }
    }

    fn added_field(&self, change: &mut Change, is: &DataField) {
        let [old, new] = self.charts();
        change.compare("type", ["", &is.ty.elided]);
        change.compare("default", ["", default(is)]);
        let earlier = |state: NodeId| self.old.outline.nodes.get(&new[state].id).copied();
        let had_struct = earlier(is.state).is_some_and(|it| fields_of(old, it).next().is_some());
        if had_struct && !is.is_for_activity {
            let owner = &new[is.state].name;
            change.harm(Matches, format!("`data::{owner}` has a new field"));
        }
        let inside = (is.state.0..new[is.state].end.0).map(NodeId);
        let mut saved = inside.filter_map(earlier).filter(|&it| old[it].is_simple());
        let lacks_it = |state| {
            let mut visible = old.lineage(state).flat_map(|it| fields_of(old, it));
            !visible.any(|was| was.name == is.name)
        };
        if is.default.is_none() && saved.any(lacks_it) {
            change.harm(Saves, "a save has no value for it; give it a default");
        }
    }

    pub(super) fn activities(&self) -> Vec<Change> {
        let [old, new] = self.charts();
        let activities = self.charts().map(|chart| {
            let all = chart.activities.iter();
            all.map(|it| (bare(&it.name).to_owned(), it)).collect()
        });
        compare::<&Activity>("activity", activities, |change, was, is| {
            change.spans = [was, is].map(|activity| Some(activity?.span));
            match (was, is) {
                (Some(was), Some(is)) => {
                    let declarations = [words::activity(old, was), words::activity(new, is)];
                    change.compare("declaration", declarations);
                    if change.compare("signature", [signature(old, was), signature(new, is)]) {
                        change.harm(Callers, "its implementations no longer fit `Activities`");
                    }
                }
                (Some(_), None) => change.harm(Callers, "`Activities` no longer has it"),
                // Without `run`, no code can have implemented the trait.
                _ if !old.has_run() => {}
                _ => change.harm(Callers, "`Activities` now requires it"),
            }
        })
    }
}

fn default(field: &DataField) -> &str {
    field.default.as_ref().map_or("", |it| &it.rust)
}

fn changed_field(change: &mut Change, was: &DataField, is: &DataField) {
    if change.compare("type", [&was.ty.elided, &is.ty.elided]) {
        if !was.is_for_activity {
            change.harm(Callers, "its field in the module `data` has another type");
        }
        if !saves::field_fits(&was.ty, &is.ty) {
            change.harm(Saves, "a saved value may not fit");
        }
    }
    change.compare("default", [was, is].map(default));
    let holder = |field: &DataField| {
        if field.is_for_activity {
            "an activity"
        } else {
            "the state"
        }
    };
    if change.compare("holder", [was, is].map(holder)) {
        if is.is_for_activity {
            change.harm(Callers, "its field in the module `data` is gone");
        } else {
            change.harm(Matches, "its struct in the module `data` has a new field");
        }
    }
}
