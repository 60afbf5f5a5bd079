//! The timers that both readings know.

use std::time::Duration;

use super::{Phrase, Read, duration};
use crate::diagnostic::meaning;

/// What follows `after`, `wait` or `every`, and whether the timer repeats.
pub(super) fn timer_word(input: &str) -> Option<(&str, bool)> {
    ["after", "wait", "every"].into_iter().find_map(|word| {
        let (head, rest) = input.trim_start().split_at_checked(word.len())?;
        let is_word = head.eq_ignore_ascii_case(word)
            && rest.starts_with(|c: char| c.is_whitespace() || c == '(');
        is_word.then_some((rest, word == "every"))
    })
}

/// Reads a length of time, with or without parentheses. Returns `None` if the phrase does not have
/// the form of one.
pub(super) fn fixed_length(phrase: &Phrase) -> Option<Read<Duration>> {
    let bare = phrase
        .text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let mistake = match duration::parse(bare.unwrap_or(&phrase.text)) {
        Err(duration::Error::Malformed) => return None,
        Ok(length) if !length.is_zero() => return Some(Ok(length)),
        Ok(_) => (meaning::INVALID_TIMER.at(phrase.span, "a length of time cannot be zero"))
            .help("the shortest is `1ns`; in the UML reading, an arrow without a trigger is taken at once"),
        Err(error) => meaning::INVALID_TIMER.at(phrase.span, error.to_string()),
    };
    Some(Err(Box::new(mistake)))
}

/// Whether the words would be a timer if they stood on an arrow out of a state.
pub(crate) fn is_timer(words: &Phrase) -> bool {
    timer_word(&words.text).is_some_and(|(rest, _)| {
        rest.starts_with('(') || duration::parse(rest) != Err(duration::Error::Malformed)
    })
}
