//! A label as its author most likely meant it, and its spelling in UML.

use super::guess::Guess;
use super::words;
use mmd2rs_compiler::internals::language::duration;
use std::time::Duration;

/// A label, taken apart. In each of its texts, `\n` stands for a line break in the picture.
#[derive(Clone, Debug, Default)]
pub struct Label {
    pub triggers: Vec<Trigger>,
    /// The guards that must all hold, without brackets.
    pub guards: Vec<String>,
    pub is_else: bool,
    pub actions: Vec<String>,
    /// The text after the slash, if it may as well be a condition.
    pub doubtful_output: Option<String>,
    pub guesses: Vec<Guess>,
}

#[derive(Clone, Debug, Default)]
pub struct Trigger {
    /// An event's words, a whole timer, or the answer on a branch.
    pub name: String,
    pub length: Option<Duration>,
    /// The text in the parentheses that touch the name.
    pub arguments: Option<String>,
    pub remarks: Vec<String>,
}

impl Trigger {
    pub fn named(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// Returns a key that is equal for two triggers if they are the same event or the same timer.
    pub fn key(&self) -> String {
        match self.length {
            Some(length) => format!("after {}", duration::format(length)),
            None => words::key(&self.name),
        }
    }

    fn spelling(&self) -> String {
        let mut text = self.name.clone();
        if let Some(arguments) = &self.arguments {
            text += &format!("({arguments})");
        }
        if let Some(first) = self.remarks.first() {
            let remarks: Vec<_> = self.remarks.iter().map(|it| it.trim()).collect();
            text += &format!("{}({})", gap(first), remarks.join(", "));
        }
        text
    }
}

/// The line break with which a part starts, or else a space.
fn gap(part: &str) -> char {
    if part.starts_with('\n') { '\n' } else { ' ' }
}

fn joined(parts: &[String]) -> String {
    let parts = parts.iter().map(|it| format!("{}{}", gap(it), it.trim()));
    parts.collect::<Vec<_>>().join(",")
}

impl Label {
    pub fn of(name: String, guess: Option<Guess>) -> Self {
        Self {
            triggers: vec![Trigger::named(name)],
            guesses: guess.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn guess(&mut self, guess: Guess) {
        if !self.guesses.contains(&guess) {
            self.guesses.push(guess);
        }
    }

    /// Adds the guard that tests `condition`, on a new line if that starts on one.
    pub fn require(&mut self, condition: &str, guess: Guess) {
        self.guards
            .push(format!("{}{}", gap(condition), words::guard(condition)));
        self.guess(guess);
    }

    /// The whole guard, without brackets.
    pub fn guard(&self) -> String {
        let operand = |guard: &String| match self.guards.len() > 1 && guard.contains("||") {
            true => format!("({})", guard.trim()),
            false => guard.trim().to_owned(),
        };
        let operands: Vec<_> = self.guards.iter().map(operand).collect();
        operands.join(" && ")
    }

    pub fn spelling(&self) -> String {
        let triggers: Vec<_> = self.triggers.iter().map(Trigger::spelling).collect();
        let mut text = joined(&triggers);
        if let Some(first) = self.guards.first() {
            text += &format!("{}[{}]", gap(first), self.guard());
        } else if self.is_else {
            text += " [else]";
        }
        if let Some(first) = self.actions.first() {
            text += &format!("{}/ {}", gap(first), joined(&self.actions).trim_start());
        }
        text.trim().to_owned()
    }
}
