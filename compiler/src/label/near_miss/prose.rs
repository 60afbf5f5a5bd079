//! Documentation that resembles an action line, and the reverse.

use std::ops::Range;

use super::length::Timed;
use super::{doubt, like_moment, respell};
use crate::diagnostic::{Diagnostic, Edit, quoted};
use crate::label::parts::{Reading, Vocabulary};
use crate::label::reader::after_word;
use crate::label::{Label, Line, Position, Trigger, duration, line, uml};
use crate::names;
use crate::span::Text;

/// How many gaps between words are tried as the place of a missing slash.
const GAPS: usize = 8;

/// The warning for a line of documentation that was probably meant to do something.
pub(super) fn like_action_line(text: &Text, words: &dyn Vocabulary) -> Option<Diagnostic> {
    if words.is_state(&text.value) {
        return None;
    }
    let input = names::without_markup(&text.value);
    let warning = doubt(text.span, "this line is read as documentation".to_owned());
    if let Some(event) = after_word(&input, "defer").map(str::trim) {
        let is_name =
            |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_event = event.split(',').map(str::trim).all(is_name);
        return is_event.then(|| respell(warning, text.span, &format!("{event} / defer")));
    }
    if is_lock(&input) {
        return Some(match Timed::of(&input).and_then(|it| it.length) {
            Some(length) => {
                let lock = format!("lock {}", duration::format(length));
                respell(warning, text.span, &lock)
            }
            None => {
                warning.help("a lock is a number and a unit from ns to days, as in `lock 750ms`")
            }
        });
    }
    if lacks_action(&input) {
        return Some(warning.help("to make it count, add `/` and an action"));
    }
    let mut slashes = gaps(&input).take(GAPS);
    let (gap, meant) = slashes.find_map(|gap| Some((gap.clone(), slashed(&input, gap, words)?)))?;
    if !meant.is_some_and(|line| line.parts().is_sound(words)) {
        return Some(warning.help("to make it count, put `/` before its actions"));
    }
    let edit = match like_moment(&input[..gap.start]) {
        Some(moment) => Edit::new(text.span_of(0..gap.end), format!("{moment} / ")),
        None => Edit::new(text.span_of(gap), " / "),
    };
    Some(warning.suggest(
        "to make it count, put a slash before its actions",
        vec![edit],
    ))
}

fn is_lock(input: &str) -> bool {
    let is_computed = input.starts_with("lock(") && input.ends_with(')');
    let timed = Timed::of(input).filter(|it| it.keyword == Some("lock"));
    // With a capital, `Lock 2` is more likely a state's name.
    let is_short = |it: &Timed<'_>| input.starts_with("lock") && it.tail.split(' ').count() <= 2;
    is_computed || timed.is_some_and(|it| it.is_about_time() || is_short(&it))
}

/// Whether `input` is all of an internal transition but its actions: `every 2s` or `Ping [ready]`.
fn lacks_action(input: &str) -> bool {
    let is_bare_timer = Timed::of(input).is_some_and(|it| {
        let is_timer = matches!(it.keyword, Some("after" | "every"));
        is_timer && it.is_about_time() && !it.tail.trim().contains(' ')
    });
    let label = uml(&Text::unplaced(input), Position::Arrow);
    is_bare_timer || label.is_ok_and(|label| is_trigger_beyond_doubt(input, &label))
}

/// Whether the head of a line has a timer or a guard, which prose seldom has.
fn is_trigger_beyond_doubt(input: &str, label: &Label) -> bool {
    // Brackets without a small letter, as in `[RFC-793]` or `[12]`, are a citation and no guard.
    let bracketed = input.split(['[', ']']).nth(1).unwrap_or_default();
    let has_guard = label.guard.is_some() && bracketed.contains(char::is_lowercase);
    match label.triggers.first() {
        // `Wait 10 seconds` is a common name for a state.
        Some(Trigger::Timer(_)) => !input.starts_with("Wait"),
        Some(Trigger::Event(event)) => {
            has_guard && event.text.split(' ').count() <= 2 && !input.contains(" (")
        }
        Some(Trigger::Wildcard | Trigger::Ending(_)) | None => false,
    }
}

/// The runs of spaces and punctuation between the words of `input`, outside all brackets.
fn gaps(input: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut depth, mut start) = (0usize, None);
    input.char_indices().filter_map(move |(at, c)| {
        match c {
            '[' | '(' => (depth, start) = (depth + 1, None),
            ']' | ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if c.is_alphanumeric() => return start.take().map(|start| start..at),
            _ => start = start.or(Some(at)),
        }
        None
    })
}

/// Returns `Some` if a slash was probably meant in `gap`. It holds the line that the slash would
/// make, if that line is valid.
fn slashed(input: &str, gap: Range<usize>, words: &dyn Vocabulary) -> Option<Option<Line>> {
    let (head, tail) = (input[..gap.start].trim(), input[gap.end..].trim());
    let gap = &input[gap];
    let moment = like_moment(head);
    let meant = line(&Text::unplaced(&format!(
        "{} / {tail}",
        moment.unwrap_or(head)
    )));
    let meant = meant.ok().filter(|it| !it.parts().is_prose);
    let is_marked = ![" ", "-", "_", ".", "'"].contains(&gap);
    let is_short = tail.split(',').all(|it| it.split_whitespace().count() <= 2);
    let is_code = tail.contains(['_', '(', '=']) && tail.starts_with(char::is_lowercase)
        || tail == "defer"
        || tail.starts_with("raise ");
    let is_meant = match &meant {
        _ if moment.is_some() && gap.trim() == ":" => true,
        Some(Line::Actions(..)) if is_marked => is_short || is_code,
        Some(Line::Actions(..)) => {
            let is_one_action = !tail.contains(' ') && tail != "point";
            gap == " "
                && (is_code && moment == Some(head)
                    || matches!(head, "entry" | "exit") && is_one_action)
        }
        Some(Line::Internal(label) | Line::Defer(label))
            if is_trigger_beyond_doubt(head, label) =>
        {
            is_short || is_code
        }
        // `Note: slow` and `Idle - waiting` are prose, but `Tick - beep` is more likely an event
        // and its action.
        Some(Line::Internal(_) | Line::Defer(_)) => {
            let is_event = head.starts_with(char::is_uppercase) && !head.contains(' ');
            let is_set_off = is_marked && gap.starts_with(' ') || gap.contains(['\\', '|']);
            let is_word = tail.starts_with(char::is_lowercase) && !tail.contains(' ');
            is_event
                && !words.is_state(head)
                && (is_set_off && (is_word || is_code)
                    || tail == "defer"
                    || ["+=", "-="].iter().any(|it| tail.contains(it)))
        }
        _ => false,
    };
    is_meant.then_some(meant)
}

/// The warning for an internal transition that is probably a sentence, such as `uses TCP/IP`.
pub(super) fn like_prose(text: &Text, label: &Label) -> Option<Diagnostic> {
    let [Trigger::Event(event)] = &label.triggers[..] else {
        return None;
    };
    let (head, actions) = text.value.split_once('/')?;
    let joins_words =
        head.ends_with(char::is_alphanumeric) && actions.starts_with(char::is_alphanumeric);
    (joins_words && head.contains(' ')).then(|| {
        let event = quoted(&names::camel(&event.text));
        let message = format!("this line is read as a reaction to the event {event}");
        doubt(text.span, message)
            .help("if it is prose, write `or` for the slash; if not, put spaces around the slash")
    })
}
