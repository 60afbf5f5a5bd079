//! Arrows, grouped by what they compete for.

use std::collections::BTreeMap;
use std::fmt;

use super::{Spelling, words};
use crate::model::{ArrowId, Decision, Entry, Expr, MethodKind, NodeKind, Pick, Source, Trigger};
use crate::order::Order;
use crate::span::Span;

/// A source and a trigger. At most one of its arrows is taken.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outlet {
    /// A node, or the `[*]` or `[any]` of a region.
    pub source: String,
    /// The trigger in words, which is empty for arrows without one.
    pub trigger: String,
}

/// An arrow, an internal transition, an initial arrow or the default of a history.
#[derive(Clone, Debug)]
pub struct Arrow {
    /// An initial arrow and a default have no id.
    pub id: Option<ArrowId>,
    /// An initial arrow that was guessed has no place.
    pub span: Option<Span>,
    /// The lowest rank whose guard holds wins. Arrows of one rank have one guard.
    pub rank: usize,
    pub guard: Option<Expr>,
    pub share: Share,
    pub actions: String,
    /// The targets in words, which are empty for an internal transition.
    pub targets: String,
}

/// What picks an arrow among those of its rank.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    All,
    Answer(String),
    /// The chance, in millionths of a percent.
    Weight(u64),
    /// The weight on a branch of a `weighted` choice. Such arrows share a rank, whatever their guards.
    Relative(String),
}

impl Share {
    const PERCENT: u64 = 1_000_000;

    /// Returns the share of so many draws in 2^32. Rounding hides the one draw that depends on the
    /// order of the branches.
    fn of_draws(draws: u64) -> Self {
        Self::Weight((draws * 100 * Self::PERCENT + (1 << 31)) >> 32)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => Ok(()),
            Self::Answer(text) | Self::Relative(text) => f.write_str(text),
            Self::Weight(weight) => {
                let percent = format!("{}.{:06}", weight / Self::PERCENT, weight % Self::PERCENT);
                write!(
                    f,
                    "{}%",
                    percent.trim_end_matches('0').trim_end_matches('.')
                )
            }
        }
    }
}

pub(super) fn by_outlet(spelling: &Spelling) -> BTreeMap<Outlet, Vec<Arrow>> {
    let chart = spelling.chart;
    let mut all = BTreeMap::<_, Vec<Arrow>>::new();
    let mut ranked = Vec::from_iter(chart.ranked_arrows());
    // A join comes before its composite's own arrows wherever it is written. They share an outlet if the
    // composite has no final states but the join's.
    ranked.order_by_key(
        |&id| !matches!(chart[id].trigger, Trigger::Completion(it) if chart[it].is_join),
    );
    for id in ranked {
        let source = match chart[id].source {
            Source::Node(node) => spelling.node(node),
            Source::Any(region) => words::mark(chart, "[any]", region),
        };
        let trigger = spelling.trigger(chart[id].trigger);
        let rivals = all.entry(Outlet { source, trigger }).or_default();
        let rank = rivals.len();
        rivals.push(arrow(spelling, id, rank, &chart[id].guard, Share::All));
    }
    let without_trigger = |source| Outlet {
        source,
        trigger: String::new(),
    };
    let started = chart.started_regions();
    for region in chart.region_ids() {
        let initial = &chart[region].initial;
        if initial.span.is_some() || started.contains(&region) {
            let source = words::mark(chart, "[*]", region);
            all.insert(without_trigger(source), vec![entry(spelling, initial)]);
        }
    }
    for node in chart.node_ids() {
        let arrows = match &chart[node].kind {
            NodeKind::Choice(decision) => branches(spelling, decision),
            NodeKind::History {
                default: Some(default),
                ..
            } => vec![entry(spelling, default)],
            _ => continue,
        };
        all.insert(without_trigger(spelling.node(node)), arrows);
    }
    all
}

fn arrow(
    spelling: &Spelling,
    id: ArrowId,
    rank: usize,
    guard: &Option<Expr>,
    share: Share,
) -> Arrow {
    let arrow = &spelling.chart[id];
    Arrow {
        id: Some(id),
        span: Some(arrow.span),
        rank,
        guard: guard.clone(),
        share,
        actions: spelling.actions(&arrow.actions),
        targets: spelling.nodes(&arrow.targets),
    }
}

fn entry(spelling: &Spelling, entry: &Entry) -> Arrow {
    Arrow {
        id: None,
        span: entry.span,
        rank: 0,
        guard: None,
        share: Share::All,
        actions: spelling.actions(&entry.actions),
        targets: spelling.nodes(&entry.targets),
    }
}

fn branches(spelling: &Spelling, decision: &Decision) -> Vec<Arrow> {
    let mut all = Vec::new();
    match decision {
        Decision::Question { method, arrows } => {
            if let MethodKind::Question { variants, .. } = &spelling.chart[*method].kind {
                all.extend(arrows.iter().zip(variants).map(|(&id, variant)| {
                    arrow(spelling, id, 0, &None, Share::Answer(variant.name.clone()))
                }));
            }
        }
        Decision::Weights {
            branches,
            otherwise,
        } => {
            for branch in branches {
                let share = Share::Relative(spelling.expr(&branch.weight));
                all.push(arrow(spelling, branch.arrow, 0, &branch.guard, share));
            }
            all.extend(otherwise.map(|id| arrow(spelling, id, 1, &None, Share::All)));
        }
        Decision::Guards(branches) => {
            for (rank, branch) in branches.iter().enumerate() {
                let mut add = |id, share| all.push(arrow(spelling, id, rank, &branch.guard, share));
                match &branch.pick {
                    Pick::Arrow(id) => add(*id, Share::All),
                    Pick::Weighted(shares) => {
                        let mut from = 0;
                        for &(bound, id) in shares {
                            add(id, Share::of_draws(bound - from));
                            from = bound;
                        }
                    }
                }
            }
        }
    }
    all.order_by(&|one, other| order(one).cmp(&order(other)));
    all
}

fn order(arrow: &Arrow) -> impl Ord + '_ {
    (arrow.rank, &arrow.targets, &arrow.actions, &arrow.share)
}
