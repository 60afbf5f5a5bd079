//! Reports where the regions made from a fork's branches do not behave as the picture suggests.
//!
//! These checks run after the forks are resolved, and before the joins are.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Kind, Origin, RegionIndex, Sketch, VertexId};
use crate::diagnostic::quoted;
use crate::report::Report;

const DRAW_REGIONS: &str = "draw the branches as regions of a composite, with `--`";

fn add_join() -> String {
    format!("lead the branch to a `<<join>>`, or {DRAW_REGIONS}")
}

impl Sketch<'_> {
    pub(super) fn check_branches(&mut self, report: &mut Report) {
        if (0..self.regions.len()).any(|region| self.is_branch(region)) {
            self.check_starts(report);
            self.check_ends(report);
            self.confine_final_branches(report);
            self.check_joins(report);
            self.check_histories(report);
        }
    }

    /// Whether a fork has made this region.
    fn is_branch(&self, region: RegionIndex) -> bool {
        self.regions[region].fork.is_some()
    }

    /// Returns the branches that hold the vertex or block, innermost first.
    fn branches_around(&self, origin: Origin) -> impl Iterator<Item = RegionIndex> {
        self.around(self.region(origin))
            .filter(|&it| self.is_branch(it))
    }

    fn fork_of(&self, branch: RegionIndex) -> VertexId {
        self.regions[branch].owner.unwrap_or_default()
    }

    /// Returns what a message calls a branch, which is the id of its first state.
    fn branch_name(&self, branch: RegionIndex) -> String {
        quoted(&self.vertices[self.regions[branch].start[0]].id)
    }

    /// Reports an arrow that leads into only some branches. Two forks that share a branch have one
    /// set of regions, so either fork starts them all.
    fn check_starts(&self, report: &mut Report) {
        for arrow in &self.arrows {
            let active: HashSet<_> = (self.branches_around(arrow.from))
                .map(|branch| self.fork_of(branch))
                .collect();
            let entered: Vec<_> = (arrow.to.iter())
                .flat_map(|&target| self.branches_around(Origin::Vertex(target)))
                .collect();
            let is_entered: HashSet<_> = entered.iter().collect();
            let mut seen = active;
            let forks = entered.iter().map(|&branch| self.fork_of(branch));
            let mut branches = (forks.filter(|&fork| seen.insert(fork)))
                .flat_map(|fork| &self.vertices[fork].inner);
            if let Some(&unasked) = branches.find(|branch| !is_entered.contains(branch)) {
                let read = format!("it also starts {}", self.branch_name(unasked));
                let message = "this arrow leads into some branches of another fork";
                let fork = self.vertices[self.fork_of(unasked)].span;
                let oddity = self.odd(arrow.span, message, &read).also(fork, "that fork");
                report.add(oddity.help("give each fork states of its own"));
            }
        }
    }

    /// Reports a branch that ends without a join. Its `[*]` belongs to the block around the fork,
    /// so it stops the other branches too.
    fn check_ends(&self, report: &mut Report) {
        let mut joining = HashSet::new();
        let mut endings = BTreeMap::new();
        for arrow in &self.arrows {
            let mut branches = self.branches_around(arrow.from);
            let Some(&target) = arrow.to.first() else {
                continue;
            };
            let vertex = &self.vertices[target];
            if vertex.kind == Kind::Join {
                joining.extend(branches);
            } else if let Some(finished) = vertex.final_for {
                let is_left = |&branch: &RegionIndex| self.around(branch).any(|it| it == finished);
                if let Some(branch) = branches.find(is_left) {
                    endings.entry(branch).or_insert(arrow.span);
                }
            }
        }
        for (branch, span) in endings.into_iter().filter(|(it, _)| !joining.contains(it)) {
            let message = format!(
                "the branch {} ends without a join",
                self.branch_name(branch)
            );
            report.add(
                self.odd(span, message, "this stops the other branches too")
                    .help(add_join()),
            );
        }
    }

    /// Reports a branch that is nothing but a final state, and makes that state finish only its
    /// own branch. Otherwise the fork would finish the block around it at once.
    fn confine_final_branches(&mut self, report: &mut Report) {
        let is_final = |sketch: &Self, branch: RegionIndex| {
            let head = &sketch.vertices[sketch.regions[branch].start[0]];
            head.region == branch && head.final_for.is_some()
        };
        for fork in 0..self.vertices.len() {
            let mut ended = self.vertices[fork].inner.clone();
            ended.retain(|&region| self.is_branch(region) && is_final(self, region));
            // If every branch is a final state, the block finishes just as the picture suggests.
            if ended.len() == self.vertices[fork].inner.len() {
                continue;
            }
            for branch in ended {
                let head = self.regions[branch].start[0];
                let message = format!("the branch {} is a final state", self.branch_name(branch));
                let oddity = self.odd(
                    self.vertices[head].span,
                    message,
                    "it finishes only its own branch",
                );
                report.add(oddity.help(add_join()));
                self.vertices[head].final_for = Some(branch);
            }
        }
    }

    /// Reports a join whose arrow out stops a branch that is heading for another join.
    fn check_joins(&self, report: &mut Report) {
        let mut sources = BTreeMap::<_, Vec<_>>::new();
        let mut awaited = HashMap::<_, BTreeMap<_, _>>::new();
        for arrow in &self.arrows {
            let Some(&join) =
                (arrow.to.first()).filter(|&&it| self.vertices[it].kind == Kind::Join)
            else {
                continue;
            };
            sources.entry(join).or_default().push(arrow.from);
            if let Some(branch) = self.branches_around(arrow.from).next() {
                awaited
                    .entry(self.fork_of(branch))
                    .or_default()
                    .insert(branch, arrow.span);
            }
        }
        for (join, sources) in sources {
            // A join that follows another join waits for the other's branches too, which are not
            // counted here.
            if sources.iter().any(|&it| self.kind(it) == Some(Kind::Join)) {
                continue;
            }
            let innermost = sources
                .iter()
                .filter_map(|&it| self.branches_around(it).next());
            let own: HashSet<_> = sources
                .iter()
                .flat_map(|&it| self.branches_around(it))
                .collect();
            let mut seen = HashSet::new();
            let forks = innermost
                .map(|branch| self.fork_of(branch))
                .filter(|&fork| seen.insert(fork));
            let mut all = forks.flat_map(|fork| &awaited[&fork]);
            if let Some((&branch, &span)) = all.find(|(branch, _)| !own.contains(branch)) {
                let vertex = &self.vertices[join];
                let message = format!(
                    "the join {} does not wait for the branch {}",
                    quoted(&vertex.id),
                    self.branch_name(branch)
                );
                report.add(
                    (self.odd(vertex.span, message, "the arrow out of it stops that branch"))
                        .also(span, "the branch is on its way to another join")
                        .help("to join in stages, fork in stages: give this join's branches a `<<fork>>` of their own"),
                );
            }
        }
    }

    /// Reports a shallow history beside a fork. The states of a branch look like children of the
    /// block, but are its grandchildren, so the history does not remember them.
    fn check_histories(&self, report: &mut Report) {
        let branches = (0..self.regions.len()).filter(|&region| self.is_branch(region));
        let forks: HashMap<_, _> = (branches.map(|branch| &self.vertices[self.fork_of(branch)]))
            .map(|fork| (fork.region, fork))
            .collect();
        let shallow = (self.vertices.iter()).filter(|it| it.kind == Kind::History { deep: false });
        for (history, fork) in shallow.filter_map(|it| Some((it, forks.get(&it.region)?))) {
            let message = format!(
                "`[H]` does not remember how far the branches of {} have come",
                quoted(&fork.id)
            );
            let oddity = self.odd(history.span, message, "it starts them afresh");
            report.add(
                oddity
                    .also(fork.span, "the fork")
                    .help(format!("use `[H*]`, or {DRAW_REGIONS}")),
            );
        }
    }
}
