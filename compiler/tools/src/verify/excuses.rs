//! Finds the states and arrows that a `never` line rules out, so that it is no finding if they are
//! never reached.

use super::payloads::against_number;
use crate::simulator::Model;
use mmd2rs_compiler::internals::interpret::Storage;
use mmd2rs_compiler::internals::model::{
    ArrowId, Chart, Decision, Expr, NodeId, NodeKind, Scalar, Source, VarId,
};
use std::collections::{BTreeMap, BTreeSet};

/// The most cases tried for one question. Past it, nothing is excused.
const CASES: usize = 1 << 14;

pub struct Excuses {
    pub nodes: BTreeSet<NodeId>,
    pub arrows: BTreeSet<ArrowId>,
}

/// Picks, of the nodes and arrows that were not reached, those that would break a `never` line and all
/// that lies behind them. Returns `None` if that takes over `most_ticks`.
pub fn find(
    model: &Model,
    nodes: &BTreeSet<NodeId>,
    arrows: &BTreeSet<ArrowId>,
    most_ticks: u64,
) -> Option<Excuses> {
    let chart = &model.chart;
    let mut excuses = Excuses {
        nodes: BTreeSet::new(),
        arrows: BTreeSet::new(),
    };
    if chart.settings.never.is_empty() {
        return Some(excuses);
    }
    let blank = Storage::blank(chart, &model.program.layout);
    let mut ticks_left = most_ticks;
    let mut is_ruled_out = |premise: Expr| {
        for line in &chart.settings.never {
            if implies(model, &blank, &premise, &line.condition, &mut ticks_left)? {
                return Some(true);
            }
        }
        Some(false)
    };
    let active = |nodes: &[NodeId]| {
        let states = nodes
            .iter()
            .flat_map(|&it| chart.lineage(it).find(|&it| chart[it].state().is_some()));
        Expr::All(states.map(Expr::In).collect())
    };
    let mut open = Vec::new();
    for &node in nodes {
        if is_ruled_out(active(&[node]))? {
            open.push(node);
        }
    }
    for &id in arrows {
        let source = source_node(chart, id);
        let before = Expr::All(vec![active(source.as_slice()), condition(chart, id)]);
        if is_ruled_out(before)? || is_ruled_out(active(&chart[id].targets))? {
            excuses.arrows.insert(id);
            open.extend(&chart[id].targets);
        }
    }
    while let Some(node) = open.pop() {
        if !nodes.contains(&node) || !excuses.nodes.insert(node) {
            continue;
        }
        open.extend(chart.parent(node));
        open.extend((node.0 + 1..chart[node].end.0).map(NodeId));
        for &id in arrows
            .iter()
            .filter(|&&id| chart[id].source == Source::Node(node))
        {
            excuses.arrows.insert(id);
            open.extend(&chart[id].targets);
        }
    }
    Some(excuses)
}

/// What must have been reached for the arrow to be taken. A top-level `[any]` needs nothing.
pub fn source_node(chart: &Chart, id: ArrowId) -> Option<NodeId> {
    match chart[id].source {
        Source::Node(node) => Some(node),
        Source::Any(region) => chart[region].owner,
    }
}

/// Returns the condition under which the arrow is taken: its guard holds, and the guards of its
/// source's earlier arrows for the same trigger do not.
fn condition(chart: &Chart, id: ArrowId) -> Expr {
    let rivals = |arrows: &[ArrowId]| {
        let same = arrows
            .iter()
            .filter(|&&it| chart[it].trigger == chart[id].trigger);
        same.map(|&it| (it == id, chart[it].guard.clone()))
            .collect()
    };
    let guards: Vec<_> = match chart[id].source {
        Source::Any(_) => vec![(true, chart[id].guard.clone())],
        Source::Node(node) => match &chart[node].kind {
            NodeKind::State(state) => rivals(&state.arrows),
            NodeKind::Choice(Decision::Guards(branches)) => branches
                .iter()
                .map(|it| (it.pick.arrows().contains(&id), it.guard.clone()))
                .collect(),
            NodeKind::Choice(Decision::Weights { branches, .. }) => {
                let own = branches.iter().filter(|it| it.arrow == id);
                own.map(|it| (true, it.guard.clone())).collect()
            }
            _ => Vec::new(),
        },
    };
    let mut parts = Vec::new();
    for (is_own, guard) in guards {
        if is_own {
            parts.extend(guard);
            break;
        }
        parts.extend(guard.map(|guard| Expr::Not(Box::new(guard))));
    }
    Expr::All(parts)
}

/// The unknowns of a condition.
#[derive(Default)]
struct Atoms<'a> {
    /// The parts that are not computed, and are tried as both true and false.
    truths: Vec<&'a Expr>,
    /// For each variable, one value of each kind that the comparisons tell apart.
    vars: BTreeMap<VarId, Vec<i128>>,
}

impl<'a> Atoms<'a> {
    fn collect(&mut self, chart: &Chart, expr: &'a Expr) {
        match (expr, against_number(chart, expr)) {
            (Expr::Bool(_), _) => {}
            (Expr::Not(inner), _) => self.collect(chart, inner),
            (Expr::All(parts) | Expr::Any(parts), _) => {
                parts.iter().for_each(|it| self.collect(chart, it))
            }
            (_, Some((&Expr::Var(var), cut))) if chart[var].ty != Scalar::Duration => {
                if let Scalar::Int(int) = chart[var].ty {
                    let near = [cut.saturating_sub(1), cut, cut.saturating_add(1)];
                    self.vars
                        .entry(var)
                        .or_default()
                        .extend(near.map(|it| it.clamp(int.min, int.max)));
                }
            }
            // Once the truths alone give more than `CASES`, the question is given up, so no more
            // are collected.
            _ if 1 << self.truths.len() > CASES || self.truths.contains(&expr) => {}
            _ => self.truths.push(expr),
        }
    }

    /// The condition with each truth as the bits of `case` have it.
    fn filled(&self, expr: &Expr, case: usize) -> Expr {
        let all = |parts: &[Expr]| parts.iter().map(|it| self.filled(it, case)).collect();
        match (expr, self.truths.iter().position(|&it| it == expr)) {
            (_, Some(bit)) => Expr::Bool(case >> bit & 1 == 1),
            (Expr::Not(inner), _) => Expr::Not(Box::new(self.filled(inner, case))),
            (Expr::All(parts), _) => Expr::All(all(parts)),
            (Expr::Any(parts), _) => Expr::Any(all(parts)),
            _ => expr.clone(),
        }
    }

    /// Whether the states can be active and inactive as `case` has them.
    fn fits(&self, chart: &Chart, case: usize) -> bool {
        let states = self
            .truths
            .iter()
            .enumerate()
            .filter_map(|(bit, expr)| match expr {
                Expr::In(state) => Some((*state, case >> bit & 1 == 1)),
                _ => None,
            });
        let exclude = |a: NodeId, b: NodeId| {
            chart.lineage(a).any(|a| {
                chart
                    .lineage(b)
                    .any(|b| a != b && chart[a].region == chart[b].region)
            })
        };
        let mut active = states.clone().filter(|&(_, is_active)| is_active);
        active.all(|(a, _)| {
            states.clone().all(|(b, is_active)| {
                if is_active {
                    !exclude(a, b)
                } else {
                    !chart.covers(b, a)
                }
            })
        })
    }
}

/// Whether the premise can hold, but only along with the conclusion. `None` if the ticks run out.
fn implies(
    model: &Model,
    blank: &Storage,
    premise: &Expr,
    conclusion: &Expr,
    ticks_left: &mut u64,
) -> Option<bool> {
    let mut size = 0;
    for expr in [premise, conclusion] {
        expr.walk(&mut |_| size += 1);
    }
    let mut spend = |ticks: u64| ticks_left.checked_sub(ticks).map(|left| *ticks_left = left);
    spend(4 * size)?;
    let mut atoms = Atoms::default();
    atoms.collect(&model.chart, premise);
    atoms.collect(&model.chart, conclusion);
    let sizes = atoms
        .truths
        .iter()
        .map(|_| 2)
        .chain(atoms.vars.values().map(Vec::len));
    let cases = sizes.fold(1, usize::saturating_mul);
    if cases > CASES {
        return Some(false);
    }
    let mut storage = blank.clone();
    let mut is_possible = false;
    for case in 0..cases {
        spend(4 * size)?;
        if !atoms.fits(&model.chart, case) {
            continue;
        }
        let mut rest = case >> atoms.truths.len();
        for (var, values) in &atoms.vars {
            storage.core.vars[var.0] = values[rest % values.len()];
            rest /= values.len();
        }
        let holds = |expr| {
            model
                .interpreter()
                .holds(&storage, &atoms.filled(expr, case))
        };
        if holds(premise) {
            if !holds(conclusion) {
                return Some(false);
            }
            is_possible = true;
        }
    }
    Some(is_possible)
}
