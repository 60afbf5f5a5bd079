//! The user's side of the questions that a command may ask.

use mmd2rs_compiler::internals::model::{Chart, MethodId, MethodKind};
use mmd2rs_tools::simulator::{Command, Given, Reply, Simulator};
use mmd2rs_tools::words::bare;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The answers that the user has given. Questions and answers go by name, since the diagram may be
/// edited while a question is open. An answer that the diagram no longer has counts as none.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// For a question, the answer that it always gives.
    standing: BTreeMap<String, String>,
    /// For any other question, its answers in the order in which it is asked.
    given: BTreeMap<String, Vec<String>>,
}

impl Answers {
    /// Makes the question give this answer first, whatever its standing answer.
    pub fn insist(&mut self, chart: &Chart, question: MethodId, answer: usize) {
        if let MethodKind::Question { variants, .. } = &chart[question].kind {
            let name = bare(&chart[question].name);
            self.standing.remove(name);
            let given = self.given.entry(name.to_owned()).or_default();
            given.insert(0, variants[answer].name.clone());
        }
    }

    /// Returns the `answer` commands that must come before this one, or else the first question that
    /// has no answer.
    pub fn commands_for(
        &self,
        simulator: &Simulator,
        command: &Command,
    ) -> Result<Vec<Command>, MethodId> {
        let chart = simulator.chart();
        let mut unused = BTreeMap::new();
        simulator.commands_before(command, |method, _| {
            let MethodKind::Question { variants, .. } = &chart[method].kind else {
                return Ok(Given::AsItIs);
            };
            let name = bare(&chart[method].name);
            let reply = |answer: &String| {
                let index = variants.iter().position(|it| it.name == *answer);
                index.map(Reply::Answer)
            };
            if let Some(reply) = self.standing.get(name).and_then(reply) {
                return Ok(Given::FromNowOn(reply));
            }
            let given =
                (unused.entry(name)).or_insert_with(|| self.given.get(name).into_iter().flatten());
            given.find_map(reply).map(Given::Once).ok_or(method)
        })
    }
}
