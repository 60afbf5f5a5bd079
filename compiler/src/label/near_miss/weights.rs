//! Answers to a question that resemble weights.

use super::doubt;
use crate::diagnostic::{Diagnostic, Edit};
use crate::label::{Action, Label, Phrase, Share};
use crate::names;

/// The suggested weights are whole numbers of these parts, which gives them up to two decimals.
const PARTS: f64 = 10_000.0;

/// Returns the answer on a branch. The UML reading splits `1/3` into the answer `1` and an action
/// `3`, so those are joined again.
fn answer(branch: &Label) -> Option<Phrase> {
    let mut answer = branch.answer.clone()?;
    if let Some(Action::Call(call)) = branch.actions.first() {
        if call.name.text.chars().all(|c| c.is_ascii_digit()) {
            answer.text = format!("{}/{}", answer.text, call.name.text);
            answer.span = answer.span.to(call.span);
        }
    }
    answer.text = names::respelled(&answer.text).trim().to_owned();
    Some(answer)
}

/// The positive number in `0.6`, `3`, `12,5%`, `1/3` or `p = 0.6`.
fn number(answer: &str) -> Option<f64> {
    let text = answer.replace(',', ".");
    let text = text.trim_start_matches(['p', 'P', 'w', '=', '~', ' ']);
    let text = text
        .trim_end_matches("percent")
        .trim_end_matches(['%', ' ']);
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || "./".contains(c));
    let number = above.parse::<f64>().ok()? / below.parse::<f64>().ok()?;
    (is_plain && number > 0.0 && number.is_finite()).then_some(number)
}

/// The warning for the branches of one choice, if each has a number that is not read as a weight.
pub(crate) fn like_weights(branches: &[&Label]) -> Option<Diagnostic> {
    let answers: Vec<Phrase> = branches
        .iter()
        .map(|it| answer(it))
        .collect::<Option<_>>()?;
    let numbers: Vec<f64> = answers
        .iter()
        .map(|it| number(&it.text))
        .collect::<Option<_>>()?;
    // These are weights already, or would be in ASCII, which has its own warning.
    let are_weights =
        (answers.iter()).all(|it| matches!(Share::parse(&it.text), Ok(("", Some(_)))));
    // Status codes such as `200` and `404` are answers.
    let are_codes = numbers.iter().all(|it| (200.0..600.0).contains(it));
    if branches.len() < 2 || are_weights || are_codes {
        return None;
    }
    // Rounding the running total, not each weight, keeps the sum at 100% exactly.
    let total: f64 = numbers.iter().sum();
    let (mut sum, mut given) = (0.0, 0.0);
    let edits = answers.iter().zip(numbers).map(|(answer, number)| {
        sum += number;
        let share = (sum / total * PARTS).round() - given;
        given += share;
        Edit::new(answer.span, format!("{}%", share * 100.0 / PARTS))
    });
    let message = "these numbers are read as the answers to a question, not as weights";
    let warning = doubt(answers[0].span, message.to_owned()).label("nothing is drawn at random");
    let others = answers.iter().skip(1).take(8);
    let warning = others.fold(warning, |warning, it| warning.also(it.span, ""));
    let warning = warning
        .help("for relative weights, name the choice in a line such as `%% mmd2rs: weighted pick`");
    Some(warning.suggest("weights are percentages that sum to 100%", edits.collect()))
}
