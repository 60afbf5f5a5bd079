//! Labels the arrows that wait for nothing: those out of a choice, a `[*]` or a history.

use super::Caution;
use super::arrows::Arrow;
use super::guess::Guess;
use super::label::{Label, Trigger};
use super::read::{self, is_citation};
use super::usage::Usage;
use super::words::{self, inside};
use mmd2rs_compiler::internals::names;

/// Labels the branches of one source. They become guards if all of them are conditions, and
/// otherwise stay prose.
pub fn relabel(branches: &mut [&mut Arrow<'_>], usage: &Usage) {
    // Guards and prose cannot be mixed, so the branches fall back together.
    let caution = branches
        .iter()
        .map(|it| it.caution)
        .max()
        .unwrap_or_default();
    let mut heads = Vec::new();
    for branch in branches.iter_mut() {
        let head;
        (head, branch.label) = match caution {
            Caution::None => read::branch(&branch.text, usage),
            _ => (branch.text.as_str(), Label::default()),
        };
        // In `if n > 50 Reset`, the last word only repeats the target.
        let condition = branch
            .target
            .and_then(|id| head.strip_suffix(id)?.strip_suffix(' '));
        let condition =
            condition.filter(|it| it.ends_with(char::is_numeric) && usage.is_condition(it));
        heads.push(condition.unwrap_or(head).to_owned());
    }
    if caution == Caution::None && are_conditions(&heads, usage) {
        return add_guards(branches, &heads);
    }
    for (branch, head) in branches.iter_mut().zip(heads) {
        let answer = match caution {
            _ if head.is_empty() => continue,
            Caution::None => words::documentation(&head),
            Caution::Words => format!("({})", words::documentation(&head)),
            Caution::Name => names::camel(&head),
        };
        if answer != head {
            branch.label.guess(Guess::Documentation);
        }
        branch.label.triggers.push(Trigger::named(answer));
    }
}

fn is_default(head: &str) -> bool {
    head.is_empty() || words::is_else(head)
}

fn are_conditions(heads: &[String], usage: &Usage) -> bool {
    let is_condition = |head: &String| {
        let is_guard = inside(head, '[').is_some_and(|it| !is_citation(it));
        is_default(head) || is_guard || usage.is_condition(head)
    };
    let has_else = heads.iter().any(|it| words::is_else(it));
    let defaults = heads.iter().filter(|it| is_default(it)).count();
    heads.len() > 1 && defaults <= 1 && (has_else || heads.iter().all(is_condition))
}

fn add_guards(branches: &mut [&mut Arrow<'_>], heads: &[String]) {
    for (branch, head) in branches.iter_mut().zip(heads) {
        match is_default(head) {
            true => branch.label.is_else = !head.is_empty(),
            false => branch
                .label
                .require(inside(head, '[').unwrap_or(head), Guess::Condition),
        }
    }
    let guards: Vec<_> = branches.iter().map(|it| it.label.guard()).collect();
    let negates = |one: &str, other: &str| {
        one.strip_prefix('!') == Some(other) && !other.contains(['&', '|'])
    };
    let are_opposite = matches!(&guards[..], [a, b] if negates(a, b) || negates(b, a));
    // The guards of a choice must cover every case, so the last one becomes `else`.
    if let Some(last) = branches
        .last_mut()
        .filter(|_| !are_opposite && !heads.iter().any(|it| is_default(it)))
    {
        last.label.guards.clear();
        last.label.guesses.retain(|it| *it != Guess::Condition);
        last.label.is_else = true;
        last.label.guess(Guess::Else);
    }
}
