//! What the label parsers share: positions, words and mistakes.

use nom::bytes::complete::tag;
use nom::error::{ErrorKind, ParseError};
use nom::{Err, IResult, Parser};

use super::{Phrase, Read};
use crate::diagnostic::{Diagnostic, meaning, quoted};
use crate::span::{Span, Text};

/// The parsers' error. It holds a diagnostic for a failure, and `None` where an alternative merely
/// does not apply.
pub(super) struct Mistake(Option<Box<Diagnostic>>);

impl ParseError<&str> for Mistake {
    fn from_error_kind(_: &str, _: ErrorKind) -> Self {
        Self(None)
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) type Parsed<'a, T> = IResult<&'a str, T, Mistake>;

pub(super) fn fail<'a, T>(diagnostic: Diagnostic) -> Parsed<'a, T> {
    Err(Err::Failure(Mistake(Some(Box::new(diagnostic)))))
}

/// Matches `sign` after any spaces.
pub(super) fn sign<'a>(sign: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input: &'a str| tag(sign).parse(input.trim_start())
}

/// What follows the word `keyword`, in any case, if `input` starts with it.
pub(super) fn after_word<'a>(input: &'a str, keyword: &str) -> Option<&'a str> {
    let (head, rest) = input.trim_start().split_at_checked(keyword.len())?;
    (head.eq_ignore_ascii_case(keyword) && !rest.starts_with(is_word)).then_some(rest)
}

fn is_word(c: char) -> bool {
    let is_foreign = !c.is_ascii() && !c.is_whitespace() && !matches!(c, '≠' | '≤' | '≥');
    c.is_ascii_alphanumeric() || c == '_' || is_foreign
}

/// Parses one text. Every input of its methods is a tail of that text, with markup blanked, so an
/// input's length gives its position.
#[derive(Clone, Copy)]
pub(super) struct Reader<'t>(pub &'t Text);

impl Reader<'_> {
    /// Returns the span of what was read between two tails, without the spaces around it.
    pub fn span(self, from: &str, to: &str) -> Span {
        let read = &from[..from.len() - to.len()];
        let start = self.0.value.len() - to.len() - read.trim_start().len();
        self.0.span_of(start..start + read.trim().len())
    }

    pub fn phrase_between(self, from: &str, to: &str) -> Phrase {
        let words: Vec<&str> = from[..from.len() - to.len()].split_whitespace().collect();
        Phrase {
            text: words.join(" "),
            span: self.span(from, to),
        }
    }

    /// Reads words, each of which may have one of `joiners` between its letters.
    pub fn phrase<'a>(self, input: &'a str, joiners: &[char], what: &str) -> Parsed<'a, Phrase> {
        let mut rest = input;
        while rest.trim_start().starts_with(is_word) {
            rest = rest.trim_start().trim_start_matches(is_word);
            rest = (rest.strip_prefix(joiners))
                .filter(|next| next.starts_with(is_word))
                .unwrap_or(rest);
        }
        if rest.len() == input.len() {
            return fail(self.expected(input, what));
        }
        Ok((rest, self.phrase_between(input, rest)))
    }

    pub fn expected(self, input: &str, what: &str) -> Diagnostic {
        let input = input.trim_start();
        let length = match input.len() - input.trim_start_matches(is_word).len() {
            0 => input.chars().next().map_or(0, char::len_utf8),
            length => length,
        };
        let found = match &input[..length] {
            "" => "the end of the text".to_owned(),
            token => quoted(token),
        };
        let span = self.span(input, &input[length..]);
        (meaning::INVALID_LABEL.at(span, format!("expected {what}, found {found}")))
            .label(format!("expected {what}"))
    }

    /// Reads the bracket that closes the one at the start of `opened`.
    pub fn close<'a>(self, input: &'a str, bracket: &'static str, opened: &str) -> Parsed<'a, ()> {
        if let Ok((rest, _)) = sign(bracket)(input) {
            return Ok((rest, ()));
        }
        let opening = self.span(opened, &opened.trim_start()[1..]);
        fail(
            self.expected(input, &quoted(bracket))
                .also(opening, "opened here"),
        )
    }

    pub fn finish<T>(self, parsed: Parsed<'_, T>, what: &str) -> Read<T> {
        match parsed {
            Ok((rest, value)) if rest.trim().is_empty() => Ok(value),
            Ok((rest, _)) => Err(Box::new(self.expected(rest, what))),
            Err(Err::Failure(Mistake(Some(diagnostic)))) => Err(diagnostic),
            Err(_) => Err(Box::new(self.expected(&self.0.value, what))),
        }
    }
}
