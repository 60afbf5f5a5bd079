//! A description or a line of a note, in the UML reading.

use std::time::Duration;

use super::keeping::is_nothing;
use super::reader::{Reader, after_word, sign};
use super::timer::{fixed_length, timer_word};
use super::{Action, Label, Position, Read, Trigger};
use crate::diagnostic::{Diagnostic, meaning};
use crate::names;
use crate::span::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Entry,
    /// The line is `entry [resumed]`, which runs only on a return by `[pop]`, or
    /// `entry [!resumed]`, which runs on any other entry.
    EntryIf {
        resumed: bool,
    },
    Exit,
    Update,
    /// A `do` line starts activities and sources. Its other actions are update actions.
    Do,
    FixedUpdate,
}

#[derive(Clone, Debug)]
pub(crate) enum Line {
    Actions(Moment, Vec<Action>),
    Internal(Label),
    /// A `defer` line. The label's triggers and guard say which events are deferred.
    Defer(Label),
    Lock(Duration),
    Prose,
    /// A line that has a slash but stays documentation, with the mistake that kept it from being
    /// read as a label.
    Unread(Box<Diagnostic>),
}

const MOMENTS: [(&str, Moment); 6] = [
    ("entry", Moment::Entry),
    ("exit", Moment::Exit),
    ("update", Moment::Update),
    ("do", Moment::Do),
    ("fixed update", Moment::FixedUpdate),
    ("fixed_update", Moment::FixedUpdate),
];

/// Reads a line on a state. One that begins with a keyword such as `entry` is never taken for
/// prose, so a mistake in it is an error.
pub(crate) fn line(text: &Text) -> Read<Line> {
    let (reader, input) = (Reader(text), names::without_markup(&text.value));
    let lock =
        after_word(&input, "lock").and_then(|rest| fixed_length(&reader.phrase_between(rest, "")));
    if let Some(length) = lock {
        return length.map(Line::Lock);
    }
    if !input.contains('/') {
        return Ok(Line::Prose);
    }
    for (word, moment) in MOMENTS {
        let Some(rest) = after_word(&input, word) else {
            continue;
        };
        if let Ok((rest, _)) = sign("/")(rest) {
            return Ok(Line::Actions(
                moment,
                reader.finish(reader.actions(rest), "an action")?,
            ));
        }
        // Without this case, `entry (once) / a` would be read as the event `Entry` with a remark,
        // and would never run on entry.
        let has_remark = sign("(")(rest).is_ok_and(|(inside, _)| sign(")")(inside).is_err());
        if has_remark && input.trim_start().starts_with(word) {
            return Ok(Line::Unread(Box::new(reader.expected(rest, "`/`"))));
        }
        let is_lower_case = input.trim_start().starts_with(word);
        if let Some((rest, resumed)) =
            after_resumed(rest).filter(|_| word == "entry" && is_lower_case)
        {
            let actions = reader.finish(reader.actions(rest), "an action")?;
            return Ok(Line::Actions(Moment::EntryIf { resumed }, actions));
        }
        // `Update [ready] / a` is an event's internal transition.
        if sign("[")(rest).is_ok() && is_lower_case {
            let mistake =
                meaning::INVALID_LABEL.at(text.span, format!("`{word}` cannot have a guard"));
            let mistake = mistake.help("test the condition inside the action");
            let exception =
                "the exceptions are `[resumed]` and `[!resumed]`, which tell a return by `[pop]`";
            return Err(Box::new(match moment {
                Moment::Entry => mistake.help(exception),
                _ => mistake,
            }));
        }
    }
    let label = match reader.finish(reader.label(&input, Position::Arrow), "the end of the line") {
        Ok(label) => label,
        Err(mistake) if timer_word(&input).is_some() && mistake.check == meaning::INVALID_TIMER => {
            return Err(mistake);
        }
        // A `defer` with options is beyond doubt, so a mistake in those is no mere warning.
        Err(mistake) if is_buffer(&input) && mistake.check != meaning::INVALID_LABEL => {
            return Err(mistake);
        }
        Err(mut mistake) => {
            if input
                .split_once('/')
                .is_some_and(|(_, actions)| is_nothing(actions))
            {
                mistake.message += "; to swallow an event, write `/ (ignore)`";
            }
            return Ok(Line::Unread(mistake));
        }
    };
    Ok(match label.actions.as_slice() {
        _ if label.triggers.is_empty() => {
            Line::Unread(Box::new(reader.expected(&input, "a trigger")))
        }
        [] if label.ignores.is_some()
            && label
                .triggers
                .iter()
                .any(|it| matches!(it, Trigger::Timer(_))) =>
        {
            Line::Unread(Box::new(
                meaning::MISPLACED.at(text.span, "only an event can be ignored, not a timer"),
            ))
        }
        [action] if action.keyword("defer").is_some() => Line::Defer(label),
        _ => Line::Internal(label),
    })
}

/// Returns what follows `[resumed] /` or `[!resumed] /`, and whether it was `[resumed]`.
fn after_resumed(input: &str) -> Option<(&str, bool)> {
    let inside = sign("[")(input).ok()?.0;
    let negated = sign("!")(inside).ok().map(|(rest, _)| rest);
    let rest = after_word(negated.unwrap_or(inside), "resumed")?;
    let rest = sign("]")(rest).ok()?.0;
    Some((sign("/")(rest).ok()?.0, negated.is_none()))
}

fn is_buffer(input: &str) -> bool {
    let options = input
        .rsplit_once('/')
        .and_then(|(_, actions)| after_word(actions, "defer"));
    options.is_some_and(|options| sign(",")(options).is_ok())
}
