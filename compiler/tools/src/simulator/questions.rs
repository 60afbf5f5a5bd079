//! Asks a person for the answers and timer lengths that a command will need.

use super::{Command, Reply, Series, Simulator};
use mmd2rs_compiler::internals::model::MethodId;
use std::collections::{BTreeMap, BTreeSet};

/// What the person says that a question or a timer's length returns.
pub enum Given {
    /// Whatever the commands so far have set.
    AsItIs,
    Once(Reply),
    FromNowOn(Reply),
}

impl Simulator {
    /// The `answer` and `set` commands that must come before this one, found by trying it on copies.
    ///
    /// `ask` is told each method as it is reached, and whether a command has set it.
    pub fn commands_before<E>(
        &self,
        command: &Command,
        mut ask: impl FnMut(MethodId, bool) -> Result<Given, E>,
    ) -> Result<Vec<Command>, E> {
        let mut replies = BTreeMap::<_, Series<_>>::new();
        let (mut standing, mut settled) = (BTreeSet::new(), 0);
        'trial: loop {
            let set =
                |(&method, series): (_, &Series<_>)| Command::Set(method, None, series.clone());
            let commands: Vec<_> = replies.iter().map(set).collect();
            let mut trial = self.clone();
            commands.iter().for_each(|it| drop(trial.execute(it)));
            let done = trial.execute(command);
            for &(method, was_set) in done.steps().flat_map(|it| &it.consulted).skip(settled) {
                settled += 1;
                if standing.contains(&method) {
                    continue;
                }
                let reply = match ask(method, was_set)? {
                    Given::AsItIs => continue,
                    Given::Once(reply) => reply,
                    Given::FromNowOn(reply) => {
                        standing.insert(method);
                        reply
                    }
                };
                replies.entry(method).or_default().values.push(reply);
                continue 'trial;
            }
            return Ok(commands);
        }
    }
}
