//! Joins become a final state in each region, and a completion that waits for them.

use std::collections::{BTreeMap, HashSet};

use super::{AreaId, Cue, Kind, Origin, Sketch, VertexId};
use crate::diagnostic::quoted;
use crate::graph;
use crate::report::Report;

impl Sketch<'_> {
    pub(super) fn resolve_joins(&mut self, report: &mut Report) {
        let mut joins: Vec<_> = (0..self.vertices.len())
            .filter(|&it| self.vertices[it].kind == Kind::Join)
            .collect();
        if joins.is_empty() {
            return;
        }
        let (outs, ins) = self.adjacency();
        // A join that leads to another comes first, to give that one's arrow a real source.
        let mut feeders = vec![Vec::new(); self.vertices.len()];
        for &join in &joins {
            feeders[join].extend(
                ins[join]
                    .iter()
                    .filter_map(|&link| self.links[link].source()),
            );
        }
        let order = graph::components(&feeders);
        joins.sort_by_key(|&join| order[join]);
        for join in joins {
            let Some((composite, regions)) = self.joined(&ins[join]) else {
                let vertex = &self.vertices[join];
                let message = format!(
                    "the arrows into the join {} do not come from parallel regions",
                    quoted(&vertex.id)
                );
                let oddity = self.odd(
                    vertex.span,
                    message,
                    "it waits for nothing: each arrow passes straight through",
                );
                let is_outside = |&&link: &&usize| self.parallel_region(link).is_none();
                let outside: Vec<_> = ins[join].iter().filter(is_outside).collect();
                report.add(match outside.first() {
                    Some(&&link) if outside.len() < ins[join].len() => oddity
                        .also(self.links[link].span, "this one comes from no branch")
                        .help("lead it past the join, to where the join's own arrow goes"),
                    _ => oddity.help(
                        "start the branches with a `<<fork>>`, or draw them as regions with `--`",
                    ),
                });
                self.vertices[join].kind = Kind::Choice;
                continue;
            };
            let mut ends = BTreeMap::new();
            for (&link, region) in ins[join].iter().zip(regions) {
                let span = self.links[link]
                    .edge
                    .map_or(self.links[link].span, |edge| edge.to.span);
                let end = *ends
                    .entry(region)
                    .or_insert_with(|| self.add_end(region, span));
                self.links[link].to = vec![end];
            }
            for &link in &outs[join] {
                self.links[link].from = Origin::Vertex(composite);
                self.links[link].cue = Cue::Completion(self.completions.len());
            }
            self.completions
                .push((composite, ends.into_values().map(|end| vec![end]).collect()));
        }
    }

    /// The innermost region around the link's source that has others beside it.
    fn parallel_region(&self, link: usize) -> Option<AreaId> {
        let is_parallel = |&area: &AreaId| {
            self.areas[area]
                .owner
                .is_some_and(|it| self.vertices[it].inner.len() > 1)
        };
        let from = self.links[link].from;
        self.around(self.area(from))
            .find(is_parallel)
            .filter(|_| self.kind(from) != Some(Kind::Join))
    }

    /// The composite whose regions these links come from, and the region that each one finishes.
    fn joined(&self, links: &[usize]) -> Option<(VertexId, Vec<AreaId>)> {
        let innermost = |&link: &usize| self.parallel_region(link);
        let regions: Vec<AreaId> = links.iter().map(innermost).collect::<Option<_>>()?;
        let common = regions
            .iter()
            .copied()
            .reduce(|one, other| self.common_area(one, other))?;
        let composite = self.lift(self.areas[regions[0]].owner?, common)?;

        // Arrows from parts of a region that are never active together finish that region itself.
        let mut whole: HashSet<AreaId> = regions.iter().copied().collect();
        let mut active = BTreeMap::new();
        for &region in &regions {
            for outer in self.lineage(self.areas[region].owner?) {
                let area = self.vertices[outer].area;
                if *active.entry(area).or_insert(outer) != outer {
                    whole.insert(area);
                }
            }
        }
        let outermost = |&region: &AreaId| {
            self.around(region)
                .filter(|it| whole.contains(it))
                .last()
                .unwrap_or(region)
        };
        (!whole.contains(&common)).then(|| (composite, regions.iter().map(outermost).collect()))
    }

    /// Warns of arrows between the regions of one composite.
    pub(super) fn check_crossings(&self, report: &mut Report) {
        for link in &self.links {
            let Some(source) = link
                .source()
                .filter(|&it| !matches!(self.vertices[it].kind, Kind::History { .. }))
            else {
                continue;
            };
            let from = self.vertices[source].area;
            let region_of = |vertex: VertexId, composite| {
                self.around(self.vertices[vertex].area)
                    .find(|&it| self.areas[it].owner == Some(composite))
            };
            let crossed = link
                .to
                .iter()
                .filter(|&&it| self.vertices[it].area != from)
                .find_map(|&target| {
                    let composite =
                        self.lift(source, self.common_area(from, self.vertices[target].area))?;
                    (region_of(source, composite)? != region_of(target, composite)?)
                        .then_some(composite)
                });
            // A fork that also leads into the arrow's own region plainly starts them all again.
            let restarts = |composite| {
                (link.to.iter()).any(|&it| region_of(it, composite) == region_of(source, composite))
            };
            if let Some(composite) = crossed.filter(|&it| !restarts(it)) {
                let name = quoted(&self.vertices[composite].id);
                let read = format!("it exits {name} and enters it again");
                let oddity = self.odd(
                    link.span,
                    format!("this arrow leads from one region of {name} to another"),
                    &read,
                );
                report.add(oddity.help("regions run side by side; to move another region, give it an arrow for the same event"));
            }
        }
    }
}
