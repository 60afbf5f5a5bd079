//! Deciding choices: guards, questions and weights.

use std::collections::BTreeMap;

use mmd2rs_runtime::Fault;

use super::procedures::Purpose;
use super::{Lowering, only_if, path, sequence, step, switch, when};
use crate::model::{ArrowId, Decision, Expr, Field, NodeId, NodeKind, Pick};
use crate::program::{Arm, Block, Condition, Lanes, Statement, Subject};

impl Lowering<'_> {
    /// Picks one of the choice's arrows, and follows it.
    pub(super) fn decide(&mut self, choice: NodeId) -> Block {
        self.shared(
            Purpose::Decide(choice),
            &mut |this| match &this.chart[choice].kind {
                NodeKind::Choice(Decision::Question { method, arrows }) => {
                    let arms = arrows.iter().enumerate();
                    let arms = arms.map(|(answer, &arrow)| Arm::one(answer, this.branch(arrow)));
                    vec![Statement::Switch(
                        Subject::Question(*method),
                        arms.collect(),
                    )]
                }
                NodeKind::Choice(Decision::Guards(branches)) => {
                    let mut block = Vec::new();
                    for branch in branches {
                        let mut taken = this.pick(&branch.pick);
                        if let Some(guard) = &branch.guard {
                            taken.push(Statement::Return);
                            taken = when(this.branch_condition(choice, guard, &branch.pick), taken);
                        }
                        block.extend(taken);
                    }
                    block
                }
                NodeKind::Choice(Decision::Weights {
                    branches,
                    otherwise,
                }) => this.draw_by_weights(choice, branches, *otherwise),
                _ => Vec::new(),
            },
        )
    }

    /// Returns a guard or a weight, as it is computed when the choice is decided.
    pub(super) fn at_choice(&self, choice: NodeId, test: &Expr) -> Expr {
        let test = if self.pauses.contains(&choice) {
            test.clone()
        } else {
            self.seen_from(choice, test)
        };
        self.guard_inside(test, self.chart.parent(choice))
    }

    fn branch_condition(&self, choice: NodeId, guard: &Expr, pick: &Pick) -> Option<Condition> {
        let guard = self.at_choice(choice, guard);
        let can_pop = match *pick {
            Pick::Arrow(arrow) => self.can_pop(arrow),
            Pick::Weighted(_) => None,
        };
        Condition::all(
            can_pop
                .into_iter()
                .chain([Condition::Holds(guard)])
                .collect(),
        )
    }

    /// Returns the guard with each `in` replaced by its value. At a choice that does not pause,
    /// only the composites around it are active.
    fn seen_from(&self, choice: NodeId, guard: &Expr) -> Expr {
        let mut seen = guard.clone();
        seen.change_parts(&mut |part| {
            if let Expr::In(state) = *part {
                *part = Expr::Bool(self.chart.covers(state, choice));
            }
        });
        seen
    }

    fn pick(&mut self, pick: &Pick) -> Block {
        let shares = match pick {
            Pick::Arrow(arrow) => return self.branch(*arrow),
            Pick::Weighted(shares) => shares,
        };
        let mut arms = Vec::new();
        let mut from = 0;
        for &(bound, arrow) in shares {
            if bound > from {
                let body = self.branch(arrow);
                arms.push(Arm {
                    values: from..bound,
                    body,
                });
                from = bound;
            }
        }
        vec![Statement::Switch(Subject::Draw, arms)]
    }

    pub(super) fn branch(&mut self, arrow: ArrowId) -> Block {
        let taken = sequence(self.phases(arrow, false));
        match path::overflow(&self.chart[arrow]) {
            Some(full) => vec![Statement::If(full, step::abandon(Fault::StackFull), taken)],
            None => taken,
        }
    }

    /// Decides the choices at which the step has paused, earliest region first. `payload` is what
    /// the step's event carries.
    pub(super) fn decide_paused(&mut self, payload: &[Field]) -> Block {
        let mut served = Vec::new();
        if !payload.is_empty() {
            served.extend(self.pauses.clone());
            served.retain(|&choice| {
                let needed = self.needed_fields(choice);
                !needed.is_empty() && needed.iter().all(|field| payload.contains(field))
            });
        }
        self.shared(Purpose::DecidePaused(served.clone()), &mut |this| {
            let mut choices = Vec::from_iter(this.pauses.clone());
            choices.retain(|&choice| {
                served.contains(&choice) || this.needed_fields(choice).is_empty()
            });
            this.decide_each(&choices)
        })
    }

    fn needed_fields(&mut self, choice: NodeId) -> Vec<Field> {
        let decide = self.decide(choice);
        self.effects(&decide)
            .fields
            .into_iter()
            .map(|(field, _)| field)
            .collect()
    }

    fn decide_each(&mut self, choices: &[NodeId]) -> Block {
        let decisions: Vec<_> = choices.iter().map(|&choice| self.decide(choice)).collect();
        let effects = self.effects(&decisions.concat());
        let repeats = effects.pauses;

        let mut lanes = BTreeMap::<_, Vec<_>>::new();
        for (&choice, mut body) in choices.iter().zip(decisions) {
            let seat = self.layout.node(choice);
            if repeats {
                body.push(Statement::Continue);
            }
            lanes
                .entry(seat.lanes.start)
                .or_default()
                .push(Arm::range(seat.slots.clone(), body));
        }
        let stop = Statement::when(Condition::Abandoned, vec![Statement::Return]);
        let mut block = Vec::new();
        for (lane, arms) in lanes {
            block.extend(only_if(effects.abandons, stop.clone()));
            block.extend(switch(Subject::Lane(Lanes::Active, lane), arms));
        }
        if !repeats {
            return block;
        }
        // The schedule reports the fault, as it finds the call exhausted too.
        let give_up = vec![Statement::Abandon, Statement::Return];
        block.insert(0, Statement::when(Condition::Exhausted, give_up));
        block.push(Statement::Break);
        vec![Statement::Loop(block)]
    }
}
