//! What a survey has found, in the diagram's words.

use super::codec::{self, Phase};
use super::excuses;
use super::explorer::Explorer;
use super::store::{Id, RunId};
use super::stuck::Stuck;
use super::survey::Survey;
use super::witness::{self, Diverged, Expects, Script};
use super::zone::Zone;
use crate::simulator::{Simulator, Step};
use crate::words;
use mmd2rs_compiler::internals::model::{Action, ArrowId, Chart, NodeId, NodeKind, Trigger};
use mmd2rs_compiler::internals::source::Span;
use mmd2rs_runtime::Fault;
use std::collections::BTreeSet;

/// The most places reported of each kind of dead end.
const PLACES: usize = 10;

/// The name of each kind of finding.
pub const KINDS: [&str; 10] = [
    "never",
    "deadlock",
    "cannot-finish",
    "unreachable-state",
    "unreachable-arrow",
    "stack-full",
    "stack-empty",
    "raised-full",
    "deferred-full",
    "step-limit",
];

pub struct Finding {
    /// One of [`KINDS`].
    pub kind: &'static str,
    pub message: String,
    pub span: Span,
    pub notes: Vec<String>,
    /// A simulator whose history is the shortest counter-example. Nothing leads to what is unreachable.
    pub witness: Option<Simulator>,
}

pub struct Finder<'a, 'e> {
    pub survey: &'a Survey,
    pub explorer: &'a mut Explorer<'e>,
    pub findings: Vec<Finding>,
}

fn place(simulator: &Simulator) -> String {
    words::some_of(
        simulator
            .states()
            .iter()
            .map(|&state| &simulator.chart()[state].id),
    )
}

impl Finder<'_, '_> {
    fn witness(&mut self, run: RunId, goal: Option<&Zone>) -> Result<Simulator, Diverged> {
        let hops = witness::hops(self.explorer, &self.survey.store, 0, run);
        let mut script = Script::new(self.explorer.space, Expects::AtTheEnd);
        script.extend(&hops, goal)?;
        Ok(script.simulator)
    }

    fn add(
        &mut self,
        kind: &'static str,
        message: String,
        span: Span,
        notes: Vec<String>,
        witness: Option<Simulator>,
    ) {
        self.findings.push(Finding {
            kind,
            message,
            span,
            notes,
            witness,
        });
    }

    pub fn broken_lines(&mut self) -> Result<(), Diverged> {
        let space = self.explorer.space;
        for (index, line) in space.chart().settings.never.iter().enumerate() {
            let Some(run) = self.survey.firsts.broken[index] else {
                continue;
            };
            let witness = self.witness(run, None)?;
            let lasts = witness
                .storage()
                .is_some_and(|it| space.real.broken(it).any(|line| line == index));
            let note = if lasts {
                format!("the machine is then in {}", place(&witness))
            } else {
                "it holds only between two steps of the last call, which `--at-rest` would pass"
                    .to_owned()
            };
            let message = format!("`never {}` can be broken", line.written);
            self.add("never", message, line.span, vec![note], Some(witness));
        }
        Ok(())
    }

    pub fn faults(&mut self) -> Result<(), Diverged> {
        let chart = self.explorer.space.chart();
        for &(fault, run) in &self.survey.firsts.faults {
            let witness = self.witness(run, None)?;
            let (kind, note) = match fault {
                Fault::StackFull => (
                    "stack-full",
                    "pop or clear the stack on this way, or raise its `capacity`",
                ),
                Fault::StackEmpty => ("stack-empty", "give the choice a way that does not pop"),
                Fault::RaisedFull => (
                    "raised-full",
                    "raise fewer events at once, or raise the queue's `capacity`",
                ),
                Fault::DeferredFull => (
                    "deferred-full",
                    "if your code never sends that many, pass `--accept deferred-full`; `defer, latest only` cannot overflow",
                ),
                _ => (
                    "step-limit",
                    "put an event, a timer or a counter on the loop",
                ),
            };
            let span = witness.last().and_then(|step| cause(&witness, step, fault));
            let span = span.unwrap_or(chart[witness.states()[0]].span);
            self.add(
                kind,
                format!("a fault is possible: {fault}"),
                span,
                vec![note.to_owned()],
                Some(witness),
            );
        }
        Ok(())
    }

    /// Reports the first configuration of each set of active states at which the machine becomes stuck.
    pub fn dead_ends(
        &mut self,
        kind: &'static str,
        stuck: &Stuck,
        reported: Option<&Stuck>,
    ) -> Result<(), Diverged> {
        let (space, store) = (self.explorer.space, &self.survey.store);
        let rests = |id: &Id| codec::phase(store.key(*id)) == Phase::Resting;
        let mut places = BTreeSet::new();
        let mut storage = space.blank();
        for id in (1..store.len()).filter(|&id| stuck.holds(id)).filter(rests) {
            let Some(run) = store.parent(id) else {
                continue;
            };
            let mut earlier = store.runs_back_from(run).map(|it| it.from);
            let was_stuck = earlier.find(rests).is_some_and(|from| stuck.holds(from));
            if was_stuck || reported.is_some_and(|it| it.holds(id)) {
                continue;
            }
            codec::read(space.chart(), store.key(id), &mut storage);
            if !places.insert(storage.core.lanes.clone()) || places.len() > PLACES {
                continue;
            }
            let witness = self.witness(run, stuck.zone(id))?;
            let message = match kind {
                "deadlock" => format!(
                    "no step is possible in {}, and the machine has not finished",
                    place(&witness)
                ),
                _ => format!("no final state can be reached from {}", place(&witness)),
            };
            let entered = witness.last().into_iter().flat_map(|step| &step.arrows);
            let entered = entered.flat_map(|&arrow| &space.chart()[arrow].targets);
            let state = entered
                .copied()
                .rfind(|&it| space.chart()[it].state().is_some() && witness.is_in(it));
            let span = space.chart()[state.unwrap_or(witness.states()[0])].span;
            let note = stuck
                .zone(id)
                .map(|_| "that comes of the time that its timers have left".to_owned());
            self.add(kind, message, span, Vec::from_iter(note), Some(witness));
        }
        if let Some(last) = self.findings.last_mut().filter(|_| places.len() > PLACES) {
            last.notes.push(format!(
                "the same holds in {}",
                words::count(places.len() - PLACES, "more place")
            ));
        }
        Ok(())
    }

    /// Reports what was not reached, unless it lies in or leaves from something that was not either.
    /// Returns `None` if it takes over `most_ticks` to learn what the `never` lines rule out.
    pub fn unreachable(&mut self, most_ticks: u64) -> Option<()> {
        let (model, firsts) = (&self.explorer.space.real, &self.survey.firsts);
        let chart = &model.chart;
        let arrows: BTreeSet<_> = chart
            .arrow_ids()
            .filter(|it| firsts.arrows[it.0].is_none())
            .collect();
        let is_unreached = |node: &NodeId| match &chart[*node].kind {
            NodeKind::State(_) => !firsts.entered[node.0],
            NodeKind::Choice(decision) => decision.arrows().iter().all(|it| arrows.contains(it)),
            NodeKind::History { .. } | NodeKind::Pop => false,
        };
        let nodes: BTreeSet<_> = chart.node_ids().filter(is_unreached).collect();
        let excuses = excuses::find(model, &nodes, &arrows, most_ticks)?;
        let is_reached = |node: Option<NodeId>| node.is_none_or(|node| !nodes.contains(&node));
        for &node in nodes
            .difference(&excuses.nodes)
            .filter(|&&it| is_reached(chart.parent(it)))
        {
            let message = format!("`{}` can never be reached", chart[node].id);
            self.add(
                "unreachable-state",
                message,
                chart[node].span,
                Vec::new(),
                None,
            );
        }
        for &arrow in arrows.difference(&excuses.arrows) {
            let source = excuses::source_node(chart, arrow);
            if is_reached(source) {
                let message = format!("{} can never be taken", arrow_name(chart, arrow));
                self.add(
                    "unreachable-arrow",
                    message,
                    chart[arrow].span,
                    Vec::new(),
                    None,
                );
            }
        }
        Some(())
    }
}

/// Names an arrow in backticks, with its event if the label has several.
pub fn arrow_name(chart: &Chart, id: ArrowId) -> String {
    let mut neighbours = [id.0.wrapping_sub(1), id.0 + 1]
        .into_iter()
        .filter_map(|it| chart.arrows.get(it));
    let is_shared = chart[id].drawn.is_some()
        && neighbours.any(|it| it.drawn.is_some() && it.span == chart[id].span);
    match chart[id].trigger {
        Trigger::Event(event) if is_shared => {
            format!("`{}` on `{}`", words::arrow(chart, id), chart[event].name)
        }
        _ => format!("`{}`", words::arrow(chart, id)),
    }
}

/// Returns the line most likely to have brought the fault about.
fn cause(simulator: &Simulator, step: &Step, fault: Fault) -> Option<Span> {
    let chart = simulator.chart();
    let taken = step.arrows.last().map(|&arrow| chart[arrow].span);
    let sent = simulator
        .history()
        .iter()
        .rev()
        .find(|it| it.is_call())
        .and_then(|call| match call {
            crate::simulator::Command::Send(event) => Some(event.id),
            _ => None,
        });
    let own = match fault {
        Fault::StackFull => {
            let pushes = simulator
                .active_arrows()
                .map(|it| &chart[it])
                .filter(|it| it.actions.contains(&Action::Push));
            pushes
                .min_by_key(|it| Some(it.trigger) != sent.map(Trigger::Event))
                .map(|it| it.span)
        }
        Fault::DeferredFull => {
            let active = chart.states().filter(|&(id, _)| simulator.is_in(id));
            let deferrals = active.flat_map(|(_, state)| &state.deferrals);
            deferrals
                .min_by_key(|it| Some(it.event) != sent)
                .map(|it| it.span)
        }
        _ => None,
    };
    own.or(taken)
}
