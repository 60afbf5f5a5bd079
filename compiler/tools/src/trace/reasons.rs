//! Why a recorded machine has refused an event. A trace holds no values, so it tells only what follows
//! from the active states and from each guard's having been false.

use super::{Frame, Occurrence};
use crate::refusal::{self, Circumstances};
use crate::words;
use mmd2rs_compiler::internals::model::{Chart, EventId, Expr, NodeId, RegionId};
use mmd2rs_runtime::Outcome;

struct Refused<'a> {
    chart: &'a Chart,
    active: &'a [NodeId],
}

impl Frame {
    /// The event and its outcome, if the frame is a refusal.
    pub fn refusal(&self) -> Option<(EventId, Outcome)> {
        match self.occurrences[..] {
            [Occurrence::Refuse(event, outcome)] => Some((event, outcome)),
            _ => None,
        }
    }

    /// Says in sentences why the event was refused, if the frame is a refusal.
    pub fn reasons(&self, chart: &Chart) -> Vec<String> {
        let Some((event, outcome)) = self.refusal() else {
            return Vec::new();
        };
        let active = &self.active;
        let refused = Refused { chart, active };
        if outcome == Outcome::Guarded && !refused.knows_every_state() {
            return vec!["a guard is false, in a state whose entry the trace lacks".to_owned()];
        }
        refusal::reasons(&refused, event, outcome)
    }
}

impl Refused<'_> {
    /// Whether each active region has its state. It does unless the trace lacks the machine's start.
    fn knows_every_state(&self) -> bool {
        let chart = self.chart;
        let inner = self.active.iter().flat_map(|&state| chart[state].regions());
        (inner.chain(&[RegionId::TOP]))
            .all(|&region| self.active.iter().any(|&it| chart[it].region == region))
    }

    /// Returns the value of a condition that the active states decide.
    fn truth(&self, condition: &Expr) -> Option<bool> {
        match condition {
            Expr::In(state) => Some(self.is_in(*state)),
            Expr::Not(inner) => self.truth(inner).map(|holds| !holds),
            _ => None,
        }
    }

    /// Returns what follows from the condition's having this value.
    fn facts(&self, condition: &Expr, holds: bool) -> Vec<String> {
        let as_a_whole = || {
            vec![format!(
                "`{}` is {holds}",
                words::expr(self.chart, condition)
            )]
        };
        match (condition, holds) {
            (Expr::In(state), _) => vec![refusal::in_state(self.chart, *state, holds)],
            (Expr::Not(inner), _) => self.facts(inner, !holds),
            (Expr::All(parts), true) | (Expr::Any(parts), false) => {
                parts.iter().flat_map(|it| self.facts(it, holds)).collect()
            }
            // Any one part that has the value is enough here.
            (Expr::All(parts) | Expr::Any(parts), _) => {
                let certain = parts.iter().find(|it| self.truth(it) == Some(holds));
                let open: Vec<_> = parts.iter().filter(|it| self.truth(it).is_none()).collect();
                match (certain, &open[..]) {
                    (Some(part), _) | (None, &[part]) => self.facts(part, holds),
                    _ => as_a_whole(),
                }
            }
            _ => as_a_whole(),
        }
    }
}

impl Circumstances for Refused<'_> {
    fn chart(&self) -> &Chart {
        self.chart
    }

    fn is_in(&self, state: NodeId) -> bool {
        self.active.contains(&state)
    }

    fn is_finished(&self) -> bool {
        let mut states = self.active.iter().filter_map(|&it| self.chart[it].state());
        states.any(|state| state.finishes_machine())
    }

    fn is_stack_empty(&self) -> bool {
        false
    }

    fn why_false(&self, guard: &Expr) -> String {
        self.facts(guard, false).join(" and ")
    }
}
