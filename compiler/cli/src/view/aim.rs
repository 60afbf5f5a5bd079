//! A click on an arrow: the commands that take that very arrow, or the reason why there are none.

use super::answers::Answers;
use super::objection::Objection;
use super::payloads::Payloads;
use mmd2rs_compiler::internals::interpret::Clock;
use mmd2rs_compiler::internals::model::{
    ArrowId, Chart, Decision, NodeId, NodeKind, Source, Trigger,
};
use mmd2rs_tools::simulator::{Command, Series, Simulator, Step};
use mmd2rs_tools::words;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub struct Aim<'a> {
    pub simulator: &'a Simulator,
    pub payloads: &'a Payloads,
    pub answers: &'a Answers,
}

/// An arrow out of a state, and the branches of the choices that lead from there to the clicked arrow.
struct Way {
    first: ArrowId,
    branches: Vec<ArrowId>,
}

impl Aim<'_> {
    /// Returns the commands that take an arrow. The arrow is named by its text, which stays right
    /// if the diagram is edited while a question is open. If its label has several events, the
    /// first that can be taken is used.
    pub fn commands(&self, text: &str) -> Result<Vec<Command>, Objection> {
        let chart = self.simulator.chart();
        let clicked = (chart.arrow_ids())
            .filter(|&id| chart[id].drawn.is_some() && words::arrow(chart, id) == text);
        let ways: Vec<_> = clicked.flat_map(|arrow| ways_to(chart, arrow)).collect();
        let active: BTreeSet<_> = self.simulator.active_arrows().collect();
        let mut objection = None;
        for way in ways.iter().filter(|way| active.contains(&way.first)) {
            match self.follow(way, text) {
                Err(mistake @ Objection::Mistake { .. }) => _ = objection.get_or_insert(mistake),
                settled => return settled,
            }
        }
        Err(objection.unwrap_or_else(|| not_taken(text, &self.why_out_of_reach(&ways))))
    }

    fn why_out_of_reach(&self, ways: &[Way]) -> String {
        let chart = self.simulator.chart();
        let source = |way: &Way| match chart[way.first].source {
            Source::Node(node) => Some(&chart[node].id),
            Source::Any(region) => chart[region].owner.map(|owner| &chart[owner].id),
        };
        let sources: BTreeSet<_> = ways.iter().filter_map(source).collect();
        match sources.len() {
            _ if self.simulator.storage().is_none() => "the machine has not started".to_owned(),
            0 => "no state leads to it".to_owned(),
            1 => format!("{} is not active", words::some_of(sources)),
            _ => format!("none of {} is active", words::some_of(sources)),
        }
    }

    fn follow(&self, way: &Way, text: &str) -> Result<Vec<Command>, Objection> {
        let (simulator, chart) = (self.simulator, self.simulator.chart());
        let command = self.command_for(way.first, text)?;
        let mut answers = self.answers.clone();
        for &branch in way.branches.iter().rev() {
            if let Some((_, Decision::Question { method, arrows })) = choice_of(chart, branch)
                && let Some(answer) = arrows.iter().position(|&it| it == branch)
            {
                answers.insist(chart, *method, answer);
            }
        }
        let replies = answers.commands_for(simulator, &command);
        let tried = self.rehearse(replies.as_deref().unwrap_or_default(), &command);
        // An event picks its arrow before any question is asked, but a wait may pass other timers first.
        let is_certain = replies.is_ok() || matches!(command, Command::Send(_));
        if is_certain && !tried.arrows.contains(&way.first) {
            let why = simulator.why_not(way.first, &command, &tried);
            return Err(not_taken(text, &why));
        }
        let mut commands = replies.map_err(|question| Objection::question(chart, question))?;
        if let Some(&missed) = way.branches.iter().find(|it| !tried.arrows.contains(it)) {
            return Err(not_taken(text, &other_branch(chart, missed, &tried)));
        }
        commands.push(command);
        Ok(commands)
    }

    /// Returns what sets off an arrow out of an active state.
    fn command_for(&self, arrow: ArrowId, text: &str) -> Result<Command, Objection> {
        let (simulator, chart) = (self.simulator, self.simulator.chart());
        if simulator.is_finished() {
            return Err(not_taken(text, "the machine has finished"));
        }
        match chart[arrow].trigger {
            Trigger::Event(event) => self.payloads.send(simulator.model(), event),
            Trigger::Timer(timer) => (simulator.timers().into_iter())
                .find(|&(clock, _)| clock == Clock::Timer(timer))
                .map(|(_, left)| Command::Wait(left))
                .ok_or_else(|| not_taken(text, "its timer has run out already")),
            Trigger::Always => Ok(Command::Wait(Duration::ZERO)),
            Trigger::Completion(completion) => {
                let state = &chart[chart[completion].state].id;
                let why = format!("the machine takes it by itself, when `{state}` finishes");
                Err(not_taken(text, &why))
            }
        }
    }

    /// Tries the command on a copy. No action fails there, so that a failure does not hide the arrow.
    fn rehearse(&self, replies: &[Command], command: &Command) -> Arc<Step> {
        let mut copy = self.simulator.clone();
        for method in self.simulator.chart().method_ids() {
            if copy.inputs().will_fail(method) {
                copy.execute(&Command::Fail(method, Series::one(false)));
            }
        }
        replies.iter().for_each(|reply| drop(copy.execute(reply)));
        copy.execute(command).step.expect("a call makes a step")
    }
}

fn not_taken(arrow: &str, why: &str) -> Objection {
    Objection::mistake(format!("`{arrow}` is not taken: {why}"))
}

/// Returns the choice that the arrow is a branch of.
fn choice_of(chart: &Chart, arrow: ArrowId) -> Option<(NodeId, &Decision)> {
    let Source::Node(node) = chart[arrow].source else {
        return None;
    };
    match &chart[node].kind {
        NodeKind::Choice(decision) => Some((node, decision)),
        _ => None,
    }
}

/// Returns the arrow itself, or for a branch the shortest way from each arrow that leads to its choice.
fn ways_to(chart: &Chart, arrow: ArrowId) -> Vec<Way> {
    let mut ways = Vec::new();
    let mut seen = BTreeSet::new();
    let mut open = VecDeque::from([(arrow, Vec::new())]);
    while let Some((first, branches)) = open.pop_front() {
        match choice_of(chart, first) {
            None => ways.push(Way { first, branches }),
            Some((choice, _)) if seen.insert(choice) => {
                let onward = [&[first], &branches[..]].concat();
                let into = (chart.arrow_ids()).filter(|&id| chart[id].targets.contains(&choice));
                open.extend(into.map(|id| (id, onward.clone())));
            }
            Some(_) => {}
        }
    }
    ways
}

fn other_branch(chart: &Chart, missed: ArrowId, tried: &Step) -> String {
    let is_sibling = |&&other: &&ArrowId| chart[other].source == chart[missed].source;
    match tried.arrows.iter().find(is_sibling) {
        Some(&other) => format!("the choice would pick `{}`", words::arrow(chart, other)),
        None => "the step does not reach its choice".to_owned(),
    }
}
