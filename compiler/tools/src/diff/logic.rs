//! Whether two lists of guarded arrows always pick alike, however they are written.
//!
//! Each guard method, variable and field is tried with every value that can make a difference.

use crate::words;
use mmd2rs_compiler::internals::model::{Comparison, Expr, IntType, Source};
use mmd2rs_compiler::internals::outline::{Arrow, Share, Spelling};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// The most cases, multiplied by the number of arrows, that are tried. Larger lists are taken to
/// differ.
const BUDGET: usize = 1 << 20;

enum Formula {
    /// Compares the term that has this number with a constant.
    Test(usize, Comparison, i128),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// What a group of arrows does: the weight of each combination of answer, actions and targets.
type Effect<'a> = BTreeMap<(Option<&'a str>, &'a str, &'a str), u64>;

#[derive(Default)]
struct Terms {
    numbers: BTreeMap<String, usize>,
    values: Vec<BTreeSet<i128>>,
    /// A number for each state, as a value of its region.
    states: BTreeMap<String, i128>,
}

/// Whether both lists, each in the order of rank, do the same whatever the guards return.
pub(super) fn pick_alike(old: (&Spelling, &[Arrow]), new: (&Spelling, &[Arrow])) -> bool {
    // Each branch of a `weighted` choice has a guard of its own, so they are compared as written.
    if (old.1.iter().chain(new.1)).any(|arrow| matches!(arrow.share, Share::Relative(_))) {
        return false;
    }
    let mut terms = Terms::default();
    let arrows = old.1.len() + new.1.len();
    let lists = [old, new].map(|(spelling, arrows)| {
        let ranks = arrows.chunk_by(|one, other| one.rank == other.rank);
        let cases = ranks.map(|arrows| (terms.condition(spelling, &arrows[0]), effect(arrows)));
        cases.collect::<Vec<_>>()
    });
    let values: Vec<_> = terms.values.into_iter().map(Vec::from_iter).collect();
    let cases = (values.iter()).fold(1_usize, |cases, it| cases.saturating_mul(it.len()));
    cases.saturating_mul(arrows) <= BUDGET
        && (0..cases).all(|mut case| {
            let digits = values.iter().map(|values| {
                let value = values[case % values.len()];
                case /= values.len();
                value
            });
            let world: Vec<_> = digits.collect();
            let [old, new] = lists.each_ref().map(|list| {
                let picked = list.iter().find(|(condition, _)| condition.holds(&world));
                picked.map(|(_, effect)| effect)
            });
            old == new
        })
}

fn effect(arrows: &[Arrow]) -> Effect<'_> {
    let mut effect = Effect::new();
    for arrow in arrows {
        let (answer, weight) = match &arrow.share {
            Share::All | Share::Relative(_) => (None, 0),
            Share::Answer(answer) => (Some(&**answer), 0),
            Share::Weight(weight) => (None, *weight),
        };
        *effect
            .entry((answer, &arrow.actions, &arrow.targets))
            .or_default() += weight;
    }
    effect
}

impl Terms {
    /// Returns the guard, and what else keeps an arrow from being taken.
    fn condition(&mut self, spelling: &Spelling, arrow: &Arrow) -> Formula {
        let chart = spelling.chart;
        let mut parts = Vec::from_iter(arrow.guard.as_ref().map(|it| self.formula(spelling, it)));
        if let Some(own) = arrow.id.map(|it| &chart[it]) {
            if chart.pops(own) {
                parts.push(self.flag("[pop]".to_owned()));
            } else if let Source::Any(_) = own.source {
                parts.push(self.flag(format!("[any] outside {}", arrow.targets)));
            }
        }
        Formula::All(parts)
    }

    fn formula(&mut self, spelling: &Spelling, expr: &Expr) -> Formula {
        let mut each = |parts: &[Expr]| parts.iter().map(|it| self.formula(spelling, it)).collect();
        let chart = spelling.chart;
        let text = |expr| spelling.expr(expr);
        let any = i128::MIN..=i128::MAX;
        let range = |ty: &IntType| ty.min..=ty.max;
        match expr {
            Expr::Bool(true) => Formula::All(Vec::new()),
            Expr::Bool(false) => Formula::Any(Vec::new()),
            Expr::All(parts) => Formula::All(each(parts)),
            Expr::Any(parts) => Formula::Any(each(parts)),
            Expr::Not(inner) => Formula::Not(Box::new(self.formula(spelling, inner))),
            Expr::In(state) => {
                let (node, next) = (&chart[*state], self.states.len() as i128);
                let value = *self.states.entry(node.id.clone()).or_insert(next);
                let region = words::mark(chart, "[state]", node.region);
                self.test(region, Comparison::Equal, value, any)
            }
            Expr::Compare(how, left, right) => match (&**left, &**right) {
                (term, Expr::Int(value, ty)) => self.test(text(term), *how, *value, range(ty)),
                (Expr::Int(value, ty), term) => {
                    self.test(text(term), mirrored(*how), *value, range(ty))
                }
                (left, right) => {
                    let (left, right) = (text(left), text(right));
                    let how = if left <= right { *how } else { mirrored(*how) };
                    let pair = format!("{} <=> {}", (&left).min(&right), (&left).max(&right));
                    self.test(pair, how, 0, any)
                }
            },
            other => self.flag(text(other)),
        }
    }

    fn flag(&mut self, term: String) -> Formula {
        self.test(term, Comparison::Equal, 1, 0..=1)
    }

    fn test(
        &mut self,
        term: String,
        how: Comparison,
        constant: i128,
        range: RangeInclusive<i128>,
    ) -> Formula {
        let number = *self.numbers.entry(term).or_insert(self.values.len());
        self.values.resize_with(self.numbers.len(), BTreeSet::new);
        let near = [-1, 0, 1].map(|step| {
            constant
                .saturating_add(step)
                .clamp(*range.start(), *range.end())
        });
        self.values[number].extend(near);
        Formula::Test(number, how, constant)
    }
}

/// Returns the comparison that says the same of the operands in the other order.
fn mirrored(how: Comparison) -> Comparison {
    match how {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        Comparison::Equal | Comparison::NotEqual => how,
    }
}

impl Formula {
    fn holds(&self, world: &[i128]) -> bool {
        match self {
            Self::Not(inner) => !inner.holds(world),
            Self::All(parts) => parts.iter().all(|part| part.holds(world)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(world)),
            Self::Test(term, how, constant) => how.holds(world[*term].cmp(constant)),
        }
    }
}
