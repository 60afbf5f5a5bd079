//! What changed in behaviour between two versions of a diagram.

mod arrows;
mod change;
mod interface;
mod logic;
mod owned;
mod paint;
mod properties;
mod regions;
mod saves;
mod states;

pub use change::{Breakage, Change, Detail, Kind, Subject, Victim};
pub use interface::name_change;
pub use paint::paint;

use mmd2rs_compiler::internals::model::{Chart, NodeId, RegionId};
use mmd2rs_compiler::internals::outline::{Outline, Spelling};
use std::collections::{BTreeMap, BTreeSet};

struct Version<'a> {
    chart: &'a Chart,
    spelling: Spelling<'a>,
    outline: Outline,
}

struct Comparison<'a> {
    /// The old version. Its states have the new ids that `renamed` lines give them.
    old: Version<'a>,
    new: Version<'a>,
    /// The old id of each state that was renamed.
    renamed: BTreeMap<NodeId, String>,
    /// What each old region has become.
    regions: BTreeMap<RegionId, RegionId>,
}

/// Returns the changes of states, then of arrows, then of the rest, each in the order of their names.
pub fn changes(old: &Chart, new: &Chart) -> Vec<Change> {
    let (old, renamed) = rename(old, new);
    let [old, new] = Spelling::exact([&old, new]).map(|spelling| Version {
        chart: spelling.chart,
        outline: Outline::spelled(&spelling),
        spelling,
    });
    let comparison = Comparison {
        regions: regions::pair(&old, &new),
        old,
        new,
        renamed,
    };
    let mut changes = comparison.states();
    changes.extend(comparison.arrows());
    changes.extend(comparison.interface());
    changes
}

/// Follows each `renamed` line, unless the old diagram has the new id already.
fn rename(old: &Chart, new: &Chart) -> (Chart, BTreeMap<NodeId, String>) {
    let (mut chart, mut renamed) = (old.clone(), BTreeMap::new());
    let mut ids: BTreeMap<_, _> = old.node_ids().map(|it| (&old[it].id, it)).collect();
    for (from, to) in &new.settings.renamed {
        if let Some(node) = ids.get(from).copied().filter(|_| !ids.contains_key(to)) {
            ids.insert(to, node);
            chart[node].id.clone_from(to);
            renamed.insert(node, from.clone());
        }
    }
    (chart, renamed)
}

/// Returns each key of either map, with what the old and the new one have for it.
fn side_by_side<'a, K: Ord, V>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<&'a V>, Option<&'a V>)> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    keys.into_iter()
        .map(|key| (key, old.get(key), new.get(key)))
}
