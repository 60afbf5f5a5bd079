//! Text that fits the language, but probably not in the way that its author meant.

use super::reader::after_word;
use super::{Label, Line, Phrase, Trigger, duration};
use crate::diagnostic::{Diagnostic, Edit, meaning, quoted};
use crate::names;
use crate::span::Text;

/// Of each event that reads like a length of time.
pub(crate) fn doubtful_events(label: &Label) -> impl Iterator<Item = Diagnostic> {
    label.triggers.iter().filter_map(|trigger| match trigger {
        Trigger::Event(event) => like_timer(event),
        Trigger::Timer(_) => None,
    })
}

fn like_timer(event: &Phrase) -> Option<Diagnostic> {
    let text = event.text.trim_end_matches(['.', '!']);
    let mut words = ["wait for", "wait", "after", "every"].into_iter();
    let (word, length) = match words.find_map(|word| Some((word, after_word(text, word)?))) {
        Some(found) => found,
        // `3D` and `3d` are no lengths.
        None if text.ends_with(char::is_lowercase)
            && text.trim_start_matches(char::is_numeric) != "d" =>
        {
            ("", text)
        }
        None => return None,
    };
    let length = length.trim_matches([' ', '(', ')']).to_lowercase();
    let exact = duration::parse(&length).ok();
    let rest = length.trim_start_matches(|c: char| c.is_ascii_digit() || ",. ".contains(c));
    // As in `after 30s of silence`.
    let unit = rest
        .split(' ')
        .next()
        .filter(|_| !word.is_empty())
        .unwrap_or(rest);
    let is_long = ["week", "month", "year"].contains(&unit.trim_end_matches('s'));
    let is_length = is_long || duration::parse(&format!("1{unit}")).is_ok();
    if exact.is_none() && !(is_length && length.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    let message = format!(
        "{} looks like a timer, but is an event",
        quoted(&event.text)
    );
    let warning = (meaning::LOOKS_LIKE_TIMER.at(event.span, message))
        .label("nothing happens until it is sent");
    Some(match exact.filter(|_| word != "every") {
        Some(length) => {
            let timer = format!("after {}", duration::format(length));
            warning.suggest("make it a timer", vec![Edit::new(event.span, timer)])
        }
        None => warning.help("a timer is `after`, a number without commas and a unit from ns to days, as in `after 14 days`"),
    })
}

/// Of the prose on a branch, if it compares a variable.
pub(crate) fn doubtful_answer(
    answer: &Phrase,
    is_var: impl Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let (left, _) = answer
        .text
        .split_once(['<', '>', '=', '!', '≠', '≤', '≥'])?;
    (!left.is_empty() && is_var(left.trim())).then(|| {
        let guard = Edit::new(answer.span, format!("[{}]", answer.text));
        (meaning::DOUBTFUL_READING.at(answer.span, "this is read as the answer to a question"))
            .label("the variable is not tested")
            .suggest("a guard goes in brackets", vec![guard])
    })
}

/// Of a guard method such as `not armed`, where `armed` is a variable or a field.
pub(crate) fn doubtful_guard(name: &Phrase, is_value: impl Fn(&str) -> bool) -> Option<Diagnostic> {
    let mut words = name.text.split_whitespace();
    let is_logic = words
        .clone()
        .any(|word| ["not", "and", "or"].contains(&word));
    let value = words.find(|word| is_logic && is_value(word))?;
    let message = format!(
        "this is read as one method, `{}`",
        names::member(&name.text)
    );
    let warning = (meaning::DOUBTFUL_READING.at(name.span, message))
        .label(format!("{} is not tested", quoted(value)));
    Some(warning.help("write `!`, `&&` and `||` for not, and, or"))
}

/// What other notations write for `entry`, `exit` and `update`.
const LIKE_MOMENTS: [(&str, &str); 6] = [
    ("enter", "entry"),
    ("onenter", "entry"),
    ("onentry", "entry"),
    ("onexit", "exit"),
    ("onleave", "exit"),
    ("onupdate", "update"),
];

/// Of a line on a state, in the UML reading.
pub(crate) fn doubtful_line(text: &Text, line: &Line) -> Option<Diagnostic> {
    let warn = |read: String| {
        meaning::DOUBTFUL_READING.at(text.span, format!("this line is read as {read}"))
    };
    match line {
        Line::Prose => {
            let meant = like_action_line(&text.value)?;
            Some(
                warn("documentation".to_owned())
                    .help(format!("to make it count, write {}", quoted(&meant))),
            )
        }
        Line::Internal(label) => {
            let [Trigger::Event(event)] = &label.triggers[..] else {
                return None;
            };
            let (head, actions) = text.value.split_once('/')?;
            let warning = warn(format!(
                "a reaction to the event `{}`",
                names::camel(&event.text)
            ));
            if let Some(moment) = like_moment(head) {
                let help = format!(
                    "write `{moment} /` for an action on {moment}, or `{}() /` for the event",
                    event.text
                );
                return Some(warning.help(help));
            }
            let is_bare = |c: char| c.is_alphanumeric();
            let joins_words = head.ends_with(is_bare) && actions.starts_with(is_bare);
            (joins_words && head.contains(' ')).then(|| {
                warning.help(
                    "if it is prose, write `or` for the slash; if not, put spaces around the slash",
                )
            })
        }
        _ => None,
    }
}

/// `Enter` is left alone: it is a key.
fn like_moment(head: &str) -> Option<&'static str> {
    let key = head.to_lowercase().replace([' ', '_'], "");
    let (_, moment) = LIKE_MOMENTS.iter().find(|(like, _)| *like == key)?;
    (head.trim() != "Enter").then_some(moment)
}

/// The action line that `entry: open` or `defer Order` would be.
fn like_action_line(text: &str) -> Option<String> {
    if let Some(event) = after_word(text, "defer").map(str::trim) {
        return (!event.is_empty() && !event.contains(' ')).then(|| format!("{event} / defer"));
    }
    let (head, actions) = text.split_once(':')?;
    let own = ["entry", "exit", "do", "update"]
        .into_iter()
        .find(|&word| word.eq_ignore_ascii_case(head.trim()));
    let moment = own.or_else(|| like_moment(head))?;
    Some(format!("{moment} / {}", actions.trim()))
}
