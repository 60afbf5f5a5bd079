//! Parses a UML label: `trigger [guard] / action, action`.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::separated_list1;

use super::expression::operator;
use super::reader::{Parsed, Reader, after_word, fail, sign};
use super::timer::{fixed_length, timer_word};
use super::{
    Action, FieldList, Guard, Label, Length, Phrase, Position, Read, Share, Term, Timer, Trigger,
    duration,
};
use crate::diagnostic::meaning;
use crate::names;
use crate::span::{Span, Text};

/// What may stand between the letters of an event or an action.
const JOINERS: &[char] = &['-', '.', '\''];

pub(crate) fn uml(text: &Text, position: Position) -> Read<Label> {
    let (reader, input) = (Reader(text), names::without_markup(&text.value));
    reader
        .finish(reader.label(&input, position), "the end of the label")
        .and_then(|label| match label.ignores {
            Some(span) => {
                let mistake = meaning::INVALID_LABEL.at(span, "an arrow cannot ignore its event");
                Err(Box::new(mistake.help(
                    "put it on a line of the state, as in `Idle : Hit / (ignore)`",
                )))
            }
            None => Ok(label),
        })
        .map_err(|mistake| {
            if mistake.help.is_empty() && mistake.fix.is_none() {
                return Box::new(
                    mistake.help(
                        "a label is `trigger [guard] / action, action`; each part is optional",
                    ),
                );
            }
            mistake
        })
}

pub(super) fn ends_head(input: &str) -> bool {
    let input = input.trim_start();
    input.is_empty() || input.starts_with(['[', '/'])
}

/// Returns what follows the parentheses that open at the start of `input`, if they are closed.
fn after_parentheses(input: &str) -> Option<&str> {
    let mut depth = 0usize;
    for (at, c) in input.strip_prefix('(')?.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return Some(&input[at + 2..]),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Skips a remark for people, which stands in parentheses after a space: `Press (undo)`.
fn after_remark(input: &str) -> &str {
    let is_set_off = input.starts_with(char::is_whitespace);
    let rest = after_parentheses(input.trim_start()).filter(|_| is_set_off);
    rest.unwrap_or(input)
}

fn no_length<'a, T>(span: Span) -> Parsed<'a, T> {
    let mistake = meaning::INVALID_TIMER.at(span, "this is not a length of time");
    fail(mistake.help(duration::Error::Malformed.to_string()))
}

impl Reader<'_> {
    pub(super) fn label(self, input: &str, position: Position) -> Parsed<'_, Label> {
        let mut label = Label::default();
        let mut rest = input;
        let is_weight = Share::parse(input.trim_start()).is_ok_and(|(rest, _)| ends_head(rest));
        if is_weight {
            (rest, label.weight) = self.weight(rest)?;
        } else if position == Position::Branch {
            rest = input.trim_start_matches(|c| c != '[' && c != '/');
            label.answer = Some(self.phrase_between(input, rest)).filter(|it| !it.text.is_empty());
        } else if !ends_head(input) {
            rest = self.triggers(input, &mut label)?.0;
            if !ends_head(rest) {
                return fail(self.expected(rest, "`,`, `[` or `/`").help(
                    "a trigger is an event's name or a timer; a condition goes in brackets, as in `Hit [lives > 0]`",
                ));
            }
        }
        (rest, label.guard) = opt(|input| self.guard(input)).parse(rest)?;
        if label.weight.is_none() {
            (rest, label.weight) = self.weight(rest)?;
        }
        if let Ok((after, _)) = sign("/")(rest) {
            rest = self.after_slash(after, &mut label)?.0;
        } else if !rest.trim().is_empty() {
            let mistake = self.expected(rest, "`/`");
            let is_like_weight = position == Position::Branch
                && label.weight.is_none()
                && (rest.trim().parse::<u64>().is_ok() || rest.trim_end().ends_with(')'));
            return fail(match is_like_weight {
                true => mistake.help("an action follows a `/`; a weight needs a `%`, or a line such as `%% mmd2rs: weighted pick` that names the choice"),
                false => mistake,
            });
        }
        Ok((rest, label))
    }

    fn weight(self, input: &str) -> Parsed<'_, Option<(Share, Span)>> {
        match Share::parse(input.trim_start()) {
            Err(_) => Ok((input, None)),
            Ok((rest, Some(share))) => Ok((rest, Some((share, self.span(input, rest))))),
            Ok((rest, None)) => {
                let mistake = meaning::INVALID_WEIGHTS
                    .at(self.span(input, rest), "this weight has too many digits");
                fail(mistake.help(format!(
                    "a weight is at most 100%, with up to {} decimals",
                    Share::PLACES
                )))
            }
        }
    }

    fn triggers<'a>(self, mut input: &'a str, label: &mut Label) -> Parsed<'a, ()> {
        loop {
            let (mut rest, trigger) = self.trigger(input)?;
            if let (Trigger::Event(event), Some(after)) = (&trigger, after_parentheses(rest)) {
                label.field_lists.push(self.field_list(event, rest, after));
                rest = after;
            }
            label.triggers.push(trigger);
            rest = after_remark(rest);
            match sign(",")(rest) {
                Ok((next, _)) => input = next,
                Err(_) => return Ok((rest, ())),
            }
        }
    }

    /// Reads the names in the parentheses that lie between the tails `from` and `to`.
    fn field_list(self, event: &Phrase, from: &str, to: &str) -> FieldList {
        let mut names = Vec::new();
        let mut rest = &from[1..];
        while rest.len() > to.len() + 1 {
            let inside = &rest[..rest.len() - to.len() - 1];
            let end = &rest[inside.find(',').unwrap_or(inside.len())..];
            names.push(self.phrase_between(rest, end));
            rest = &end[1..];
        }
        FieldList {
            event: event.clone(),
            names,
            span: self.span(from, to),
        }
    }

    fn trigger(self, input: &str) -> Parsed<'_, Trigger> {
        if let Ok((rest, _)) = sign("*")(input) {
            return Ok((rest, Trigger::Wildcard));
        }
        if let Some((rest, repeats)) = timer_word(input) {
            if let (rest, Some(length)) = self.length(rest)? {
                let written = self.phrase_between(input, rest);
                return Ok((
                    rest,
                    Trigger::Timer(Timer {
                        length,
                        repeats,
                        written,
                    }),
                ));
            }
            // `wait` is no reserved word: `Wait 2 turns` is an event.
            let starts_number = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
            if starts_number && rest.starts_with(' ') && after_word(input, "wait").is_none() {
                let span = self.span(
                    rest,
                    rest.trim_start_matches(|c| !matches!(c, ',' | '[' | '/')),
                );
                return no_length(span);
            }
        }
        let (rest, event) = self.event(input)?;
        Ok((rest, Trigger::Event(event)))
    }

    pub(super) fn length(self, input: &str) -> Parsed<'_, Option<Length>> {
        let head_end = input.trim_start_matches(|c| !matches!(c, ',' | '[' | '/'));
        let remark = input.find(" (").map(|at| &input[at..]);
        for rest in [Some(head_end), remark].into_iter().flatten() {
            match fixed_length(&self.phrase_between(input, rest)) {
                Some(Ok(length)) => return Ok((rest, Some(Length::Fixed(length)))),
                Some(Err(mistake)) => return fail(*mistake),
                None => {}
            }
        }
        let Some((inside, _)) = sign("(")(input)
            .ok()
            .filter(|(rest, _)| sign(")")(rest).is_err())
        else {
            return Ok((input, None));
        };
        let (rest, call) = self.call(inside, JOINERS, "a length of time or a method", 0)?;
        if operator(rest).is_ok() || rest.starts_with('.') {
            let (rest, term) = self.term(inside, 0)?;
            return Ok((self.close(rest, ")", input)?.0, Some(Length::Value(term))));
        }
        if call.name.text.starts_with(|c: char| c.is_ascii_digit()) {
            // A remark may follow a length in parentheses.
            return match (fixed_length(&call.name), sign(")")(rest)) {
                (Some(Ok(length)), Ok((rest, _))) if call.arguments.is_none() => {
                    Ok((rest, Some(Length::Fixed(length))))
                }
                _ => no_length(call.span),
            };
        }
        Ok((
            self.close(rest, ")", input)?.0,
            Some(Length::Computed(call)),
        ))
    }

    fn event(self, input: &str) -> Parsed<'_, Phrase> {
        let (rest, event) = self.phrase(input, JOINERS, "an event")?;
        if let Ok((rest, _)) = (sign("("), sign(")")).parse(rest) {
            return Ok((rest, event));
        }
        Ok((rest, event))
    }

    pub(super) fn guard(self, input: &str) -> Parsed<'_, Guard> {
        let (inside, _) = sign("[")(input)?;
        if let Some(Ok((rest, _))) = after_word(inside, "else").map(sign("]")) {
            return Ok((rest, Guard::Else(self.span(input, rest))));
        }
        let (rest, term) = self.term(inside, 0)?;
        Ok((self.close(rest, "]", input)?.0, Guard::If(term)))
    }

    pub(super) fn actions(self, input: &str) -> Parsed<'_, Vec<Action>> {
        let (rest, actions) =
            separated_list1(sign(","), |input| self.action(input)).parse(input)?;
        if !rest.trim().is_empty() {
            return fail(self.expected(rest, "`,` or the end of the actions"));
        }
        Ok((rest, actions))
    }

    fn action(self, input: &str) -> Parsed<'_, Action> {
        let names_event = |rest: &&str| self.phrase(rest, &[], "").is_ok();
        if let Some(rest) = after_word(input, "raise").filter(names_event) {
            let (rest, event) = self.event(rest)?;
            if let Some(after) = after_parentheses(rest) {
                let span = self.span(rest, after);
                let mistake =
                    meaning::INVALID_LABEL.at(span, "a raised event cannot have a payload");
                return fail(
                    mistake.help("let an action build the event, and return it from `next_event`"),
                );
            }
            return Ok((after_remark(rest), Action::Raise(event)));
        }
        let (rest, call) = self.call(input, JOINERS, "an action", 0)?;
        match (opt(operator), sign("=")).parse(rest) {
            Ok((rest, (operator, _))) if call.arguments.is_none() => {
                let (rest, mut value) = self.term(rest, 0)?;
                if let Some(operator) = operator {
                    value = Term::arithmetic(operator, Term::name(call.name.clone()), value);
                }
                Ok((rest, Action::Assign(call.name, value)))
            }
            _ => Ok((rest, Action::Call(call))),
        }
    }
}
