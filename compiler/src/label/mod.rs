//! Parses the text on an arrow or a state. What its names refer to is settled later, in `resolve`.
//!
//! Two rules guard against silent misreading: `spelling` for characters that a name would drop,
//! and `near_miss` for slips in the language's own forms.

mod doubts;
pub mod duration;
mod expression;
mod keeping;
mod likeness;
mod line;
mod near_miss;
mod number;
mod parts;
mod plain;
mod reader;
mod spelling;
mod term;
mod timer;
mod uml;
mod weighted;

pub(crate) use doubts::{as_guard, doubtful_answers, doubtful_guard};
pub(crate) use expression::condition;
pub(crate) use keeping::{BUFFER_FORMS, Buffer};
pub(crate) use likeness::{line_looks_like_uml, looks_like_uml};
pub(crate) use line::{Line, Moment, line};
pub(crate) use near_miss::{label_slips, like_weights, line_slips};
pub use number::integer;
pub(crate) use number::{Literal, Share, literal};
pub(crate) use parts::Vocabulary;
pub(crate) use plain::plain;
pub(crate) use spelling::{holds_sign, spelled};
pub(crate) use timer::is_timer;
pub(crate) use uml::uml;
pub(crate) use weighted::weighted;

use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::model::{Comparison, Operator};
use crate::span::Span;

pub(crate) type Read<T> = Result<T, Box<Diagnostic>>;

/// Where a label stands, which decides what may come before its guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    /// On an arrow out of a state, a label starts with triggers.
    Arrow,
    /// On an arrow out of a choice, `[*]` or a history, it starts with the answer to a question.
    Branch,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub triggers: Vec<Trigger>,
    /// The parentheses that repeat the fields of an event, as in `Loaded(size)`.
    pub field_lists: Vec<FieldList>,
    /// The prose on a branch.
    pub answer: Option<Phrase>,
    pub guard: Option<Guard>,
    pub weight: Option<(Share, Span)>,
    /// The weight on a branch of a `weighted` choice.
    pub relative_weight: Option<Term>,
    pub actions: Vec<Action>,
    /// Where `(ignore)` stands in place of the actions.
    pub ignores: Option<Span>,
    /// The options of a `defer`.
    pub buffer: Buffer,
    /// Whether the label has a mistake. That is already reported, and the other fields mean nothing.
    pub is_unread: bool,
    /// Whether the label comes from the plain reading.
    pub is_plain: bool,
}

impl Label {
    /// Returns the label's guard, unless that is `[else]`.
    pub fn condition(&self) -> Option<&Term> {
        match &self.guard {
            Some(Guard::If(term)) => Some(term),
            _ => None,
        }
    }

    pub fn is_else(&self) -> bool {
        matches!(self.guard, Some(Guard::Else(_)))
    }
}

/// One or more words.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    Event(Phrase),
    Timer(Timer),
    /// `*` stands for any event that nothing else of the same source takes.
    Wildcard,
    /// The words name a final state of the sub-machine that the arrow leaves. Only `resolve` can tell.
    Ending(Phrase),
}

#[derive(Clone, Debug)]
pub(crate) struct FieldList {
    pub event: Phrase,
    pub names: Vec<Phrase>,
    /// The span includes the parentheses.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Timer {
    pub length: Length,
    pub repeats: bool,
    pub written: Phrase,
}

#[derive(Clone, Debug)]
pub(crate) enum Length {
    Fixed(Duration),
    /// A method gives the length, unless the name turns out to be a `Duration` that the machine holds.
    Computed(Call),
    /// The length is arithmetic, as in `after(backoff * 2)`.
    Value(Term),
}

#[derive(Clone, Debug)]
pub(crate) enum Guard {
    If(Term),
    Else(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub name: Phrase,
    /// The arguments, or `None` if no parentheses are written.
    pub arguments: Option<Vec<Argument>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub borrowed: bool,
    pub value: Term,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Call(Call),
    Raise(Phrase),
    /// Sets a variable or a state's field. `n += 1` is held as `n = n + 1`.
    Assign(Phrase, Term),
}

impl Action {
    /// The action's place, if it is exactly the keyword `words`, without parentheses.
    pub fn keyword(&self, words: &str) -> Option<Span> {
        let Self::Call(call) = self else { return None };
        (call.arguments.is_none() && call.name.text.eq_ignore_ascii_case(words))
            .then_some(call.span)
    }
}

/// An expression, at most [`crate::limits::NESTING`] levels deep.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum TermKind {
    Bool(bool),
    Int(i128),
    Text(String),
    /// Words with or without dots. Depending on what is declared and where they stand, they are a
    /// method, a value, a part of a value, a path, or a [`Literal`].
    Name(Call),
    /// What follows a call and a dot, as `syn` does in `s.flags().syn`.
    Member(Box<Term>, Call),
    In(Phrase),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    Compare(Comparison, Box<Term>, Box<Term>),
    Arithmetic(Operator, Box<Term>, Box<Term>),
}
