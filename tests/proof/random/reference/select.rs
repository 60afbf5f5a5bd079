//! Which arrows are taken.

use std::collections::BTreeSet;

use super::{Outcome, Run};
use mmd2rs_random::description::*;

impl<'a> Run<'a> {
    /// Returns the arrows that the trigger takes, in the order of their regions and without those
    /// that lose a conflict.
    pub(super) fn select(&mut self, trigger: Trigger) -> Vec<&'a Arrow> {
        if self.machine.is_finished(self.diagram) {
            self.see("finished");
            return Vec::new();
        }
        let mut arrows = self.offer(TOP, trigger);
        let mut exited = BTreeSet::new();
        arrows.retain(|arrow| {
            let own = self.exit_set(arrow);
            let wins = own.is_disjoint(&exited);
            if wins {
                exited.extend(own);
            } else {
                self.see("conflict");
            }
            wins
        });
        if arrows.len() > 1 {
            self.see("arrows in several regions");
        }
        arrows
    }

    fn offer(&mut self, region: usize, trigger: Trigger) -> Vec<&'a Arrow> {
        let diagram = self.diagram;
        let child = self.machine.child(diagram, region).unwrap();
        let mut taken = Vec::new();
        for &inner in &diagram.nodes[child].regions {
            taken.extend(self.offer(inner, trigger));
        }
        for source in [Source::Node(child), Source::Any(region)] {
            let mut arrows = diagram.arrows_of(source);
            arrows.retain(|arrow| arrow.trigger == trigger && self.applies(arrow));
            if taken.is_empty() {
                taken.extend(self.first_enabled(&arrows));
            }
        }
        taken
    }

    fn applies(&self, arrow: &Arrow) -> bool {
        match arrow.source {
            Source::Node(node) => arrow.trigger != Trigger::None || !self.can_complete(node),
            Source::Any(scope) => !(arrow.targets.iter())
                .all(|it| self.diagram.holds(scope, *it) && self.machine.active.contains(it)),
        }
    }

    pub(super) fn first_enabled(&mut self, arrows: &[&'a Arrow]) -> Option<&'a Arrow> {
        let found = arrows.iter().copied().find(|arrow| {
            self.can_pop(arrow) && arrow.guard.as_ref().is_none_or(|guard| self.holds(guard))
        });
        let was_set_off =
            |arrow: &&Arrow| matches!(arrow.trigger, Trigger::Event(_) | Trigger::Timer(_));
        if found.is_none() && arrows.iter().any(was_set_off) {
            self.note(Outcome::Guarded);
        }
        found
    }

    pub(super) fn can_pop(&self, arrow: &Arrow) -> bool {
        let pops = |&target: &usize| self.diagram.nodes[target].kind == Kind::Pop;
        !(arrow.targets.iter().any(pops) && self.machine.stack.is_empty())
    }

    pub(super) fn overflows(&self, arrow: &Arrow) -> bool {
        let mut before_clearing = arrow
            .actions
            .iter()
            .take_while(|it| **it != Action::ClearStack);
        before_clearing.any(|it| *it == Action::Push)
            && self.machine.stack.len() == self.diagram.capacity
    }

    pub(super) fn exit_set(&self, arrow: &Arrow) -> BTreeSet<usize> {
        let domain = self.diagram.domain(arrow);
        let is_inside = |&node: &usize| domain.is_some_and(|it| self.diagram.holds(it, node));
        self.machine
            .active
            .iter()
            .copied()
            .filter(is_inside)
            .collect()
    }

    /// Whether the node is a composite whose every region has a final state.
    fn can_complete(&self, node: usize) -> bool {
        let Diagram { nodes, regions, .. } = self.diagram;
        let has_final = |&region: &usize| {
            regions[region]
                .nodes
                .iter()
                .any(|&it| nodes[it].kind.is_final())
        };
        !nodes[node].regions.is_empty() && nodes[node].regions.iter().all(has_final)
    }

    /// `trigger` tells a join from a completion of the whole composite.
    pub(super) fn is_complete(&self, composite: usize, trigger: Trigger) -> bool {
        let diagram = self.diagram;
        let will_do =
            |kind: Kind| kind == Kind::Joined || trigger == Trigger::None && kind.is_final();
        diagram.nodes[composite].regions.iter().all(|&region| {
            (self.machine.child(diagram, region)).is_some_and(|it| will_do(diagram.nodes[it].kind))
        })
    }
}
