//! Guards and values.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};
use nom::multi::separated_list1;

use super::reader::{Parsed, Reader, after_word, fail, sign};
use super::{Argument, Call, Phrase, Read, Term, TermKind, integer};
use crate::diagnostic::{Edit, meaning, picture};
use crate::limits;
use crate::model::{Comparison, Operator};
use crate::span::Text;

/// Reads a text that is one expression.
pub(crate) fn condition(text: &Text) -> Read<Term> {
    let reader = Reader(text);
    reader.finish(reader.term(&text.value, 0), "`&&` or `||`")
}

fn comparison(input: &str) -> Parsed<'_, Comparison> {
    alt((
        value(Comparison::Equal, sign("==")),
        value(Comparison::NotEqual, alt((sign("!="), sign("≠")))),
        value(Comparison::LessOrEqual, alt((sign("<="), sign("≤")))),
        value(Comparison::GreaterOrEqual, alt((sign(">="), sign("≥")))),
        value(Comparison::Less, sign("<")),
        value(Comparison::Greater, sign(">")),
    ))
    .parse(input)
}

pub(super) fn operator(input: &str) -> Parsed<'_, Operator> {
    alt((
        value(Operator::Add, sign("+")),
        value(Operator::Subtract, sign("-")),
        value(Operator::Multiply, sign("*")),
    ))
    .parse(input)
}

impl Term {
    pub(super) fn arithmetic(operator: Operator, left: Self, right: Self) -> Self {
        Self {
            span: left.span.to(right.span),
            kind: TermKind::Arithmetic(operator, Box::new(left), Box::new(right)),
        }
    }

    pub(super) fn name(name: Phrase) -> Self {
        Self::of_call(Call {
            span: name.span,
            name,
            arguments: None,
        })
    }

    /// Returns how deeply the term's operations nest. A long sum nests deeply without any
    /// parentheses.
    fn height(&self) -> usize {
        match &self.kind {
            TermKind::Arithmetic(_, left, right) => 1 + left.height().max(right.height()),
            _ => 0,
        }
    }
}

impl Reader<'_> {
    pub(super) fn term(self, input: &str, depth: usize) -> Parsed<'_, Term> {
        let all = |input| {
            self.joined(input, "&&", TermKind::All, |input| {
                self.compared(input, depth)
            })
        };
        self.joined(input, "||", TermKind::Any, all)
    }

    fn joined<'a>(
        self,
        input: &'a str,
        joiner: &'static str,
        kind: fn(Vec<Term>) -> TermKind,
        part: impl Fn(&'a str) -> Parsed<'a, Term>,
    ) -> Parsed<'a, Term> {
        let (rest, mut parts) = separated_list1(sign(joiner), part).parse(input)?;
        if parts.len() == 1 {
            return Ok((rest, parts.remove(0)));
        }
        self.spanned(input, rest, kind(parts))
    }

    fn spanned<'a>(self, input: &str, rest: &'a str, kind: TermKind) -> Parsed<'a, Term> {
        let span = self.span(input, rest);
        Ok((rest, Term { kind, span }))
    }

    fn compared(self, input: &str, depth: usize) -> Parsed<'_, Term> {
        let (rest, left) = self.sum(input, depth)?;
        if let Ok((rest, comparison)) = comparison(rest) {
            let (rest, right) = self.sum(rest, depth)?;
            let kind = TermKind::Compare(comparison, Box::new(left), Box::new(right));
            return self.spanned(input, rest, kind);
        }
        let half = alt((sign("="), sign("&"), sign("|"))).parse(rest).ok();
        if let Some((after, half)) = half.filter(|(after, half)| !after.starts_with(half)) {
            let (span, whole) = (self.span(rest, after), half.repeat(2));
            let mistake = self.expected(rest, &format!("`{whole}`"));
            return fail(mistake.suggest(format!("write `{whole}`"), vec![Edit::new(span, whole)]));
        }
        Ok((rest, left))
    }

    fn sum(self, input: &str, depth: usize) -> Parsed<'_, Term> {
        let product = |input| self.chain(input, true, |input| self.operand(input, depth));
        self.chain(input, false, product)
    }

    fn chain<'a>(
        self,
        input: &'a str,
        is_product: bool,
        part: impl Fn(&'a str) -> Parsed<'a, Term>,
    ) -> Parsed<'a, Term> {
        let (mut rest, mut left) = part(input)?;
        while let Ok((after, operator)) = operator(rest) {
            if (operator == Operator::Multiply) != is_product {
                break;
            }
            let (after, right) = part(after)?;
            (rest, left) = (after, Term::arithmetic(operator, left, right));
            if left.height() > limits::NESTING {
                return self.too_deep();
            }
        }
        Ok((rest, left))
    }

    fn too_deep<'a, T>(self) -> Parsed<'a, T> {
        let message = format!(
            "this expression nests deeper than the limit of {} levels",
            limits::NESTING
        );
        fail(
            picture::LIMIT_EXCEEDED
                .at(self.0.span, message)
                .help("move part of it into a method"),
        )
    }

    fn operand(self, input: &str, depth: usize) -> Parsed<'_, Term> {
        if depth > limits::NESTING {
            return self.too_deep();
        }
        if let Ok((rest, _)) = sign("!")(input) {
            let (rest, inner) = self.operand(rest, depth + 1)?;
            return self.spanned(input, rest, TermKind::Not(Box::new(inner)));
        }
        if let Ok((rest, _)) = sign("(")(input) {
            let (rest, inner) = self.term(rest, depth + 1)?;
            let (rest, ()) = self.close(rest, ")", input)?;
            return self.spanned(input, rest, inner.kind);
        }
        if let Ok((rest, _)) = sign("-")(input) {
            return self.negated(input, rest, depth);
        }
        if let Ok((inside, _)) = sign("\"")(input) {
            return self.text(input, inside);
        }
        if let Some(opened) = after_word(input, "in").filter(|rest| sign("(")(rest).is_ok()) {
            let inside = &opened.trim_start()[1..];
            let rest = inside.trim_start_matches(|c| c != ')' && c != ']');
            let state = self.phrase_between(inside, rest);
            if state.text.is_empty() {
                return fail(self.expected(inside, "a state"));
            }
            let (rest, ()) = self.close(rest, ")", opened)?;
            return self.spanned(input, rest, TermKind::In(state));
        }
        let (rest, call) = self.call(input, &['.', '\''], "a name or a number", depth)?;
        let is_call = call.arguments.is_some();
        let kind = match (call.name.text.as_str(), &call.arguments) {
            ("true", None) => TermKind::Bool(true),
            ("false", None) => TermKind::Bool(false),
            (text, None) if text.eq_ignore_ascii_case("else") => {
                let mistake =
                    meaning::INVALID_LABEL.at(call.span, "`else` must be the whole guard");
                return fail(mistake.help("guards are tried in written order, so a later one need not repeat that the earlier ones failed"));
            }
            (text, None) => integer(text).map_or(TermKind::Name(call), TermKind::Int),
            _ => TermKind::Name(call),
        };
        let (mut rest, mut term) = self.spanned(input, rest, kind)?;
        let mut depth = depth;
        while let Some(after) = rest.strip_prefix('.').filter(|_| is_call) {
            depth += 1;
            if depth > limits::NESTING {
                return self.too_deep();
            }
            let (after, member) = self.call(after, &['.'], "a field or a method", depth)?;
            (rest, term) = self.spanned(input, after, TermKind::Member(Box::new(term), member))?;
        }
        Ok((rest, term))
    }

    /// Reads a text up to its closing quote. `inside` is what follows the opening one.
    fn text<'a>(self, input: &str, inside: &'a str) -> Parsed<'a, Term> {
        let end = inside.trim_start_matches(|c| c != '"');
        let (rest, ()) = self.close(end, "\"", input)?;
        let text = &inside[..inside.len() - end.len()];
        // Markup is blank in the input, so the text would silently differ from what is written.
        let written = &self.0.value[self.0.value.len() - inside.len()..];
        if text.contains('\\') || !written.starts_with(text) {
            let message = "a text in a label cannot hold a backslash, a line break or a tag";
            let mistake = meaning::INVALID_LABEL.at(self.span(input, rest), message);
            return fail(mistake.help("make it a constant in Rust, and `use` that"));
        }
        self.spanned(input, rest, TermKind::Text(text.to_owned()))
    }

    fn negated<'a>(self, input: &str, rest: &'a str, depth: usize) -> Parsed<'a, Term> {
        let (_, zero) = self.spanned(input, rest, TermKind::Int(0))?;
        let (rest, inner) = self.operand(rest, depth + 1)?;
        Ok((rest, Term::arithmetic(Operator::Subtract, zero, inner)))
    }

    pub(super) fn call<'a>(
        self,
        input: &'a str,
        joiners: &[char],
        what: &str,
        depth: usize,
    ) -> Parsed<'a, Call> {
        let (opened, name) = self.phrase(input, joiners, what)?;
        let argument = |input| {
            let (rest, borrow) = opt(sign("&")).parse(input)?;
            let (rest, value) = self.term(rest, depth + 1)?;
            let borrowed = borrow.is_some();
            Ok((rest, Argument { borrowed, value }))
        };
        let (rest, arguments) = if let Ok((rest, _)) = (sign("("), sign(")")).parse(opened) {
            (rest, Some(Vec::new()))
        } else if let Ok((rest, _)) = sign("(")(opened) {
            let (rest, arguments) = separated_list1(sign(","), argument).parse(rest)?;
            (self.close(rest, ")", opened)?.0, Some(arguments))
        } else {
            (opened, None)
        };
        let span = self.span(input, rest);
        Ok((
            rest,
            Call {
                name,
                arguments,
                span,
            },
        ))
    }
}
