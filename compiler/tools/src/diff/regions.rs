//! Pairs each old region with a new one. Regions have no names, so they are paired by the states in
//! them.

use super::{Comparison, Version};
use crate::words;
use mmd2rs_compiler::internals::model::{Chart, RegionId};
use std::collections::{BTreeMap, BTreeSet};

/// Ends the name of an old region's mark that has no heir, so that it equals no new one.
pub(super) const GONE: &str = ", which is gone";

pub(super) fn pair(old: &Version, new: &Version) -> BTreeMap<RegionId, RegionId> {
    let mut pairs = BTreeMap::from([(RegionId::TOP, RegionId::TOP)]);
    for (name, &was) in &old.outline.nodes {
        let Some(&is) = new.outline.nodes.get(name) else {
            continue;
        };
        let regions = old.chart[was].regions();
        let mut free: BTreeSet<_> = new.chart[is].regions().iter().copied().collect();
        for &region in regions {
            let children = old.chart[region].nodes.iter();
            let kept = children.filter_map(|&it| new.outline.nodes.get(&old.spelling.node(it)));
            let heir = kept
                .map(|&it| new.chart[it].region)
                .find(|it| free.remove(it));
            pairs.extend(heir.map(|heir| (region, heir)));
        }
        let orphans: Vec<_> = regions
            .iter()
            .filter(|it| !pairs.contains_key(it))
            .collect();
        pairs.extend(orphans.into_iter().copied().zip(free));
    }
    pairs
}

/// Returns the region in words: `top level`, `On` or `On (region 2)`.
pub(super) fn place(chart: &Chart, region: RegionId) -> String {
    match words::mark(chart, "", region).strip_prefix(" in ") {
        Some(place) => place.to_owned(),
        None => "top level".to_owned(),
    }
}

impl Comparison<'_> {
    /// What the new version calls each `[*]` and `[any]` of the old one.
    pub(super) fn marks(&self) -> BTreeMap<String, String> {
        let mut marks = BTreeMap::new();
        for region in self.old.chart.region_ids() {
            for mark in ["[*]", "[any]"] {
                let was = words::mark(self.old.chart, mark, region);
                let is = match self.regions.get(&region) {
                    Some(&heir) => words::mark(self.new.chart, mark, heir),
                    None => format!("{was}{GONE}"),
                };
                marks.insert(was, is);
            }
        }
        marks
    }
}
