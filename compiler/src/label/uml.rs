//! `trigger [guard] / action, action`.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::separated_list1;

use super::expression::operator;
use super::reader::{Parsed, Reader, after_word, fail, sign};
use super::timer::{fixed_length, timer_word};
use super::{
    Action, Guard, Label, Length, Phrase, Position, Read, Share, Term, Timer, Trigger, duration,
};
use crate::diagnostic::{Edit, meaning, quoted};
use crate::names;
use crate::span::{Span, Text};

/// What may stand between the letters of an event or an action.
const JOINERS: &[char] = &['-', '.', '\''];

pub(crate) fn uml(text: &Text, position: Position) -> Read<Label> {
    let (reader, input) = (Reader(text), names::without_markup(&text.value));
    reader
        .finish(reader.label(&input, position), "the end of the label")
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

fn ends_head(input: &str) -> bool {
    let input = input.trim_start();
    input.is_empty() || input.starts_with(['[', '/'])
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
            (rest, label.triggers) =
                separated_list1(sign(","), |input| self.trigger(input)).parse(input)?;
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
            (rest, label.actions) = self.actions(after)?;
        } else if !rest.trim().is_empty() {
            return fail(self.expected(rest, "`/`"));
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

    fn trigger(self, input: &str) -> Parsed<'_, Trigger> {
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

    fn length(self, input: &str) -> Parsed<'_, Option<Length>> {
        let rest = input.trim_start_matches(|c| !matches!(c, ',' | '[' | '/'));
        match fixed_length(&self.phrase_between(input, rest)) {
            Some(Ok(length)) => return Ok((rest, Some(Length::Fixed(length)))),
            Some(Err(mistake)) => return fail(*mistake),
            None => {}
        }
        let Some((inside, _)) = sign("(")(input)
            .ok()
            .filter(|(rest, _)| sign(")")(rest).is_err())
        else {
            return Ok((input, None));
        };
        let (rest, call) = self.call(inside, JOINERS, "a length of time or a method", 0)?;
        if call.name.text.starts_with(|c: char| c.is_ascii_digit()) {
            return no_length(call.span);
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
        if sign("(")(rest).is_ok() {
            let after = rest.split_once(')').map_or("", |(_, after)| after);
            let (span, name) = (self.span(rest, after), names::camel(&event.text));
            let message = format!("a label cannot list the fields of {}", quoted(&event.text));
            return fail(
                (meaning::INVALID_LABEL.at(span, message))
                    .help(format!("declare a payload on a line of its own: `%% mmd2rs: event {name}(field: Type)`"))
                    .suggest("name only the event", vec![Edit::new(span, "")]),
            );
        }
        Ok((rest, event))
    }

    fn guard(self, input: &str) -> Parsed<'_, Guard> {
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
            return Ok((rest, Action::Raise(event)));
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
