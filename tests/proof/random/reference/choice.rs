//! Choices: when they are decided, and how.

use std::collections::BTreeSet;

use super::{Halt, Run};
use mmd2rs_random::description::*;

impl<'a> Run<'a> {
    pub(super) fn reach_choice(&mut self, choice: usize) -> Result<(), Halt> {
        self.machine.active.insert(choice);
        if self.waits(choice) {
            self.see("choice that waits");
            return Ok(());
        }
        self.decide(choice)
    }

    pub(super) fn decide_waiting(&mut self) -> Result<(), Halt> {
        let is_choice = |&&node: &&usize| self.diagram.nodes[node].kind.is_choice();
        let Some(&choice) = self.machine.active.iter().find(is_choice) else {
            return Ok(());
        };
        self.decide(choice)?;
        self.decide_waiting()
    }

    fn decide(&mut self, choice: usize) -> Result<(), Halt> {
        self.count()?;
        let branch = self.branch(choice)?;
        if self.overflows(branch) {
            self.report("StackFull");
            return Err(Halt::Abandoned);
        }
        self.follow(&[branch])
    }

    fn branch(&mut self, choice: usize) -> Result<&'a Arrow, Halt> {
        let node = &self.diagram.nodes[choice];
        let mut branches = self.diagram.arrows_of(Source::Node(choice));
        if node.kind == Kind::Question {
            self.see("question");
            let answer = self.world.ask(&node.id, branches.len());
            return Ok(branches[answer.map_err(|_| Halt::Failed)?]);
        }
        if node.is_weighted {
            return Ok(self.weighted_branch(&branches));
        }
        self.see(if node.kind == Kind::Start {
            "several initial arrows"
        } else {
            "choice"
        });
        self.seen
            .extend(node.carries.map(|_| "payload past a choice"));
        let first = branches.iter().copied().find(|arrow| {
            let is_enabled = arrow.weight.is_some() || self.can_pop(arrow);
            arrow
                .guard
                .as_ref()
                .is_none_or(|guard| is_enabled && self.holds(guard))
        });
        let first = first.unwrap();
        if first.weight.is_none() {
            return Ok(first);
        }
        self.see("weights");
        branches.retain(|arrow| arrow.guard == first.guard);
        let (draw, mut share) = (u64::from(self.world.draw()), 0);
        let exceeds = |arrow: &&Arrow| {
            share += arrow.weight.unwrap();
            share << 32 > draw * 100
        };
        Ok(branches.into_iter().find(exceeds).unwrap())
    }

    /// The last of the branches is the `[else]`.
    fn weighted_branch(&mut self, branches: &[&'a Arrow]) -> &'a Arrow {
        let mut totals = Vec::new();
        let mut total = 0;
        for arrow in branches {
            if let Some(weight) = arrow.relative_weight
                && self.can_pop(arrow)
                && arrow.guard.as_ref().is_none_or(|guard| self.holds(guard))
            {
                total += self.number(weight).max(0) as u64;
            }
            totals.push(total);
        }
        if total == 0 {
            self.see("all weights are zero");
            return branches[branches.len() - 1];
        }
        self.see("relative weights");
        let draw = u64::from(self.world.draw());
        branches[totals.partition_point(|&so_far| so_far << 32 <= draw * total)]
    }

    fn waits(&self, choice: usize) -> bool {
        let (diagram, home) = (self.diagram, self.diagram.nodes[choice].region);
        let branches = diagram.arrows_of(Source::Node(choice));
        let leaves = |arrow: &&Arrow| {
            let domain = self.diagram.domain(arrow);
            let mut left = diagram
                .around(home)
                .into_iter()
                .take_while(|&it| Some(it) != domain);
            left.any(|region| !diagram.beside(region).is_empty())
        };
        let mut asked = Vec::new();
        for guard in branches.iter().flat_map(|arrow| &arrow.guard) {
            states_in(guard, &mut asked);
        }
        let mut reached = BTreeSet::new();
        self.reach_from(choice, &mut reached);
        branches.iter().any(leaves)
            || asked
                .into_iter()
                .any(|state| diagram.lies_beside(home, state))
            || reached.contains(&choice)
    }

    /// Gathers the choices and histories that may follow this one in the same step.
    fn reach_from(&self, node: usize, reached: &mut BTreeSet<usize>) {
        let Node {
            region,
            kind,
            ref default,
            ..
        } = self.diagram.nodes[node];
        for arrow in self.diagram.arrows_of(Source::Node(node)) {
            self.reach_in(self.diagram.domain(arrow).unwrap(), &arrow.targets, reached);
        }
        if matches!(kind, Kind::Shallow | Kind::Deep) {
            self.reach_in(
                region,
                &Vec::from_iter(default.iter().map(|it| it.target)),
                reached,
            );
        }
        for &child in &self.diagram.regions[region].nodes {
            if kind == Kind::Shallow && self.diagram.nodes[child].kind.is_state() {
                self.reach_in(region, &[child], reached);
            }
        }
    }

    fn reach_in(&self, region: usize, targets: &[usize], reached: &mut BTreeSet<usize>) {
        let child = self.diagram.child_toward(region, targets);
        let child = child.unwrap_or(self.diagram.regions[region].initial.target);
        for &inner in &self.diagram.nodes[child].regions {
            self.reach_in(inner, targets, reached);
        }
        if !self.diagram.nodes[child].kind.is_state() && reached.insert(child) {
            self.reach_from(child, reached);
        }
    }
}

fn states_in(guard: &Guard, states: &mut Vec<usize>) {
    match guard {
        Guard::In(state) => states.push(*state),
        Guard::Not(inner) => states_in(inner, states),
        Guard::And(left, right) | Guard::Or(left, right) => {
            states_in(left, states);
            states_in(right, states);
        }
        Guard::Method(..) | Guard::Compare(..) => {}
    }
}
