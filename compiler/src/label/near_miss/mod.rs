//! The rule for text that just misses one of the language's own forms.
//!
//! Any run of words is a valid event, method or line of documentation, so a slip in `after 200ms`
//! or `entry / beep` is no syntax error. Whatever falls through in that way is compared here with
//! the forms that it might have been. It keeps its reading, and gets a warning.

mod keeping;
mod length;
mod prose;
mod weights;

pub(crate) use weights::like_weights;

use super::parts::{Parts, Reading, Role, Vocabulary};
use super::reader::after_word;
use super::{Label, Line, Phrase, Trigger, duration};
use crate::diagnostic::{Diagnostic, Edit, meaning, quoted};
use crate::names;
use crate::span::{Span, Text};
use length::Timed;

/// The warnings for the label of an arrow.
pub(crate) fn label_slips(text: &Text, label: &Label, words: &dyn Vocabulary) -> Vec<Diagnostic> {
    let timers = events(text, label).filter_map(|event| like_timer(event, !label.is_plain, false));
    timers.chain(methods(text, &label.parts(), words)).collect()
}

/// The warnings for a line on a state, in the UML reading.
pub(crate) fn line_slips(text: &Text, line: &Line, words: &dyn Vocabulary) -> Vec<Diagnostic> {
    let like_keeping = match line {
        Line::Internal(label) => keeping::like_keeping(label),
        _ => None,
    };
    let mut found = like_keeping.map_or_else(|| methods(text, &line.parts(), words), |it| vec![it]);
    match line {
        Line::Prose => found.extend(prose::like_action_line(text, words)),
        Line::Internal(label) | Line::Defer(label) => {
            found.extend(events(text, label).filter_map(|event| {
                (like_timer(event, true, true)).or_else(|| like_line_word(event, label))
            }));
            if found.is_empty() {
                found.extend(prose::like_prose(text, label));
            }
        }
        _ => {}
    }
    found
}

/// Returns the events that trigger the label, except those that parentheses mark as meant, as in
/// `Exit()`.
fn events<'a>(text: &'a Text, label: &'a Label) -> impl Iterator<Item = &'a Phrase> {
    label.triggers.iter().filter_map(|trigger| match trigger {
        Trigger::Event(event) if !text.value.contains(&format!("{}()", event.text)) => Some(event),
        _ => None,
    })
}

/// The letters and digits of `text` in lower case, so that `FixedUpdate` equals `fixed update`.
fn folded(text: &str) -> String {
    let letters = text.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Ordinary words that are one slip from a keyword.
#[rustfmt::skip]
const INNOCENT: &[&str] = &[
    "edit", "emit", "exist", "sentry", "updated", "updates", "refer", "deter", "rush", "hush",
    "rise", "praise", "ease", "block", "clock", "look", "dock", "tree", "truce",
];

/// Whether `written` is `keyword` but for case, punctuation and at most one slip of the finger.
fn resembles(written: &str, keyword: &str) -> bool {
    let (written, keyword) = (folded(written), folded(keyword));
    let may_slip = keyword.len() >= 4 && !INNOCENT.contains(&written.as_str());
    written.chars().count().abs_diff(keyword.len()) <= 1
        && strsim::osa_distance(&written, &keyword) <= usize::from(may_slip)
}

/// The words that start an action line, each with what other notations write for it.
const MOMENT_SYNONYMS: [(&str, &[&str]); 5] = [
    ("entry", &["enter", "onenter", "onentry"]),
    ("exit", &["onexit", "onleave"]),
    ("update", &["onupdate", "during"]),
    ("fixed update", &["onfixedupdate"]),
    ("do", &[]),
];

/// The word of an action line that `head` resembles. `Enter` is left alone, since it is a key.
fn like_moment(head: &str) -> Option<&'static str> {
    let key = folded(head);
    let mut moments = MOMENT_SYNONYMS.into_iter();
    let (moment, _) =
        moments.find(|(it, others)| resembles(head, it) || others.contains(&&*key))?;
    (head.trim() != "Enter").then_some(moment)
}

fn doubt(span: Span, message: String) -> Diagnostic {
    meaning::DOUBTFUL_READING.at(span, message)
}

fn respell(warning: Diagnostic, span: Span, meant: &str) -> Diagnostic {
    let title = format!("perhaps you meant {}", quoted(meant));
    warning.suggest(title, vec![Edit::new(span, meant)])
}

/// Warns of an event at the start of a line that resembles a keyword, such as `enter` for `entry`.
fn like_line_word(event: &Phrase, label: &Label) -> Option<Diagnostic> {
    let name = names::camel(&event.text);
    let message = format!("this line is read as a reaction to the event `{name}`");
    let warning = doubt(event.span, message);
    if event.text.eq_ignore_ascii_case("defer") {
        return Some(warning.help("the event comes first, as in `Order / defer`"));
    }
    let moment = like_moment(&event.text)?;
    // An action line cannot have a guard, so `Update [ready] / a` must mean the event.
    if label.guard.is_some() && event.text.eq_ignore_ascii_case(moment) {
        return None;
    }
    let warning = warning.help(format!("if it is an event, write `{}()`", event.text));
    Some(match label.guard.is_none() && label.triggers.len() == 1 {
        true => respell(warning, event.span, moment),
        false => warning.help(format!("`{moment}` stands alone before its slash")),
    })
}

const LOCK_IS_A_LINE: &str = "a lock is a line of its own on a state, as in `Slam : lock 250ms`";

/// The warning for an event that resembles a timer. `may_repeat` is set for a line on a state, the
/// only place where `every` is allowed.
fn like_timer(event: &Phrase, uml: bool, may_repeat: bool) -> Option<Diagnostic> {
    let message = |what| format!("{} looks like {what}, but is an event", quoted(&event.text));
    let warning = (meaning::LOOKS_LIKE_TIMER.at(event.span, message("a timer")))
        .label("nothing happens until it is sent");
    let timed = Timed::of(&event.text).or_else(|| Timed::of_synonym(&event.text).filter(|_| uml));
    let Some(timed) = timed.filter(Timed::is_about_time) else {
        // In prose, `after login` is an ordinary event.
        let mut words = ["after", "every"].into_iter().filter(|_| uml);
        let (word, rest) = words.find_map(|it| Some((it, after_word(&event.text, it)?)))?;
        let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let warning = warning.help(format!("if it is an event, write `{}()`", event.text));
        return match rest.chars().next()? {
            first if first.is_alphabetic() && (may_repeat || word == "after") => {
                let timer = Edit::new(event.span, format!("{word}({rest})"));
                Some(warning.suggest("let a method give the length", vec![timer]))
            }
            _ => Some(warning),
        };
    };
    let word = match timed.keyword {
        Some("lock") => {
            return uml.then(|| doubt(event.span, message("a lock")).help(LOCK_IS_A_LINE));
        }
        Some("every") => "every",
        _ => "after",
    };
    Some(match timed.length.filter(|_| may_repeat || word == "after") {
        Some(length) => {
            let timer = format!("{word} {}", duration::format(length));
            warning.suggest("make it a timer", vec![Edit::new(event.span, timer)])
        }
        None => warning.help("a timer is `after`, a number without commas and a unit from ns to days, as in `after 14 days`"),
    })
}

/// The warnings for the methods that a text calls without parentheses, and for its split numbers.
fn methods(text: &Text, parts: &Parts<'_>, words: &dyn Vocabulary) -> Vec<Diagnostic> {
    let numbers = split_numbers(text, parts);
    if !numbers.is_empty() {
        return numbers;
    }
    let slip = |&(role, name): &(Role, &Phrase)| match role {
        Role::Action | Role::Condition if !words.is_value(&name.text) => {
            like_keyword(role, name, words)
        }
        _ => None,
    };
    parts.names.iter().filter_map(slip).collect()
}

/// The warning for a method whose name resembles a form that is no call.
fn like_keyword(role: Role, name: &Phrase, words: &dyn Vocabulary) -> Option<Diagnostic> {
    let written = name.text.as_str();
    let warning = || {
        let message = format!(
            "this is read as the method {}",
            quoted(&names::member(written))
        );
        doubt(name.span, message).help(format!("if it is one, write `{written}()`"))
    };
    let (head, rest) = written.split_once([' ', '-', '.']).unwrap_or((written, ""));
    let keywords: &[&str] = match role {
        Role::Condition => &["else", "true", "false"],
        _ if words.has_stack() => &["defer", "push", "clear stack"],
        _ => &["defer"],
    };
    let is_meant = |keyword: &&&str| {
        resembles(written, keyword) || (written, **keyword) == ("otherwise", "else")
    };
    if let Some(keyword) = keywords.iter().find(is_meant) {
        return Some(warning().help(format!("the keyword is `{keyword}`")));
    }
    let is_raise = resembles(head, "raise") && rest.starts_with(char::is_uppercase);
    if role == Role::Action && is_raise {
        return Some(respell(warning(), name.span, &format!("raise {rest}")));
    }
    if role == Role::Condition && head == "in" && words.is_state(rest) {
        return Some(respell(warning(), name.span, &format!("in({rest})")));
    }
    // `wait_2s` is spelled as code, and so is meant as a method.
    let timed = Timed::of(written).filter(|it| it.is_about_time() && !written.contains('_'))?;
    Some(warning().help(match timed.keyword {
        Some("lock") => LOCK_IS_A_LINE,
        _ => "a timer is a trigger, as in `after 2s / action`",
    }))
}

/// The warnings for numbers such as `1,000`, whose comma starts another action or argument.
fn split_numbers(text: &Text, parts: &Parts<'_>) -> Vec<Diagnostic> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_split = |group: &str, start: usize| {
        let is_action = |(role, name): &(Role, &Phrase)| {
            *role == Role::Action && name.span.start == start && !group.is_empty()
        };
        // `f(1,200)` may well have two arguments, but no one writes `f(1, 000)`.
        let is_padded = group.len() > 1 && group.starts_with('0');
        parts.names.iter().any(is_action)
            || is_padded && parts.arguments.iter().any(|it| it.span.start == start)
    };
    let mut found = Vec::new();
    for number in text.value.split(|c| !is_digit(c) && c != ',') {
        let number = number.trim_matches(',');
        let groups = || number.split(',').skip(1);
        if !groups().any(|group| is_split(group, text.part(group).span.start)) {
            continue;
        }
        let span = text.part(number).span;
        let warning = doubt(span, format!("the comma splits `{number}` in two"));
        found.push(match groups().all(|group| group.len() == 3) {
            true => respell(warning, span, &number.replace(',', "_")),
            false => warning.help("a number in a label has no comma: write a point, as in `1.5`"),
        });
    }
    found
}
