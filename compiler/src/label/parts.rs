//! The names in a label or a line, each with the role that it plays there.

use std::mem::{Discriminant, discriminant};

use super::{Action, Call, Label, Length, Line, Phrase, Term, TermKind, Trigger};

/// What the rest of the diagram says about a word.
pub(crate) trait Vocabulary {
    /// Whether the word names a variable, or a field of some event or state.
    fn is_value(&self, word: &str) -> bool;
    /// Whether the word can stand in a value: as a variable, a field, a part of one, a literal, an
    /// imported path or a declared method.
    fn is_operand(&self, word: &str) -> bool;
    /// Whether the word names a variable or a field whose type is a number.
    fn is_number(&self, word: &str) -> bool;
    /// Whether a setting has the word exactly as it is spelled here.
    fn is_spelled_so(&self, word: &str) -> bool;
    fn is_state(&self, word: &str) -> bool;
    /// Whether the diagram has a `[pop]` state, which makes `push` and `clear stack` keywords.
    fn has_stack(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Event,
    /// Words that may hold any character: the answer on a branch, or a plain label.
    Prose,
    /// A bare name in a guard, which is a `bool` value or else a method.
    Condition,
    /// A variable or a field that is computed with, passed or set.
    Value,
    /// An action without parentheses.
    Action,
    /// `defer`, `push` or `clear stack`.
    Keyword,
    /// A method with parentheses, or one that gives the length of a timer.
    Method,
}

#[derive(Default)]
pub(crate) struct Parts<'a> {
    /// The kind of line, if the text is a line on a state.
    pub(super) line: Option<Discriminant<Line>>,
    /// Whether the text is a line of documentation.
    pub(super) is_prose: bool,
    /// The names, in written order.
    pub(super) names: Vec<(Role, &'a Phrase)>,
    /// The literals that are passed to a method.
    pub(super) arguments: Vec<&'a Term>,
    /// Whether a literal or a sum stands where a condition must.
    tests_number: bool,
    /// Whether the label has a text in quotes, in which any character may stand.
    pub(super) has_text: bool,
}

/// The result of reading a text: a label, a line or a condition.
pub(crate) trait Reading {
    fn parts(&self) -> Parts<'_>;
}

impl Reading for Label {
    fn parts(&self) -> Parts<'_> {
        let mut parts = Parts::default();
        for trigger in &self.triggers {
            match trigger {
                Trigger::Event(event) if self.is_plain => parts.names.push((Role::Prose, event)),
                Trigger::Event(event) | Trigger::Ending(event) => {
                    parts.names.push((Role::Event, event))
                }
                Trigger::Timer(timer) => parts.length(&timer.length),
                Trigger::Wildcard => {}
            }
        }
        let answer = self.answer.as_ref().filter(|_| self.weight.is_none());
        parts.names.extend(answer.map(|it| (Role::Prose, it)));
        if let Some(term) = self.condition() {
            parts.term(term, Role::Condition);
        }
        if let Some(term) = &self.relative_weight {
            parts.term(term, Role::Value);
        }
        parts.actions(&self.actions);
        if let Some(limit) = &self.buffer.limit {
            parts.length(&limit.length);
        }
        parts
    }
}

impl Reading for Line {
    fn parts(&self) -> Parts<'_> {
        let mut parts = Parts::default();
        match self {
            Self::Internal(label) | Self::Defer(label) => parts = label.parts(),
            Self::Actions(_, actions) => parts.actions(actions),
            Self::Prose | Self::Unread(_) => parts.is_prose = true,
            Self::Lock(_) => {}
        }
        parts.line = Some(discriminant(self));
        parts
    }
}

impl Reading for Term {
    fn parts(&self) -> Parts<'_> {
        let mut parts = Parts::default();
        parts.term(self, Role::Condition);
        parts
    }
}

impl<'a> Parts<'a> {
    /// Whether a number stands where a condition must, as in `flags && 2`.
    pub(super) fn tests_number(&self, words: &dyn Vocabulary) -> bool {
        self.tests_number
            || self
                .named(Role::Condition)
                .any(|it| words.is_number(&it.text))
    }

    /// Whether its values are declared and its conditions are no numbers, so that it can compile.
    pub(super) fn is_sound(&self, words: &dyn Vocabulary) -> bool {
        !self.tests_number(words) && self.named(Role::Value).all(|it| words.is_operand(&it.text))
    }

    fn named(&self, role: Role) -> impl Iterator<Item = &'a Phrase> {
        let found = self.names.iter().filter(move |(other, _)| *other == role);
        found.map(|&(_, name)| name)
    }

    fn length(&mut self, length: &'a Length) {
        match length {
            Length::Computed(call) => self.call(call, Role::Method),
            Length::Value(term) => self.term(term, Role::Value),
            Length::Fixed(_) => {}
        }
    }

    fn actions(&mut self, actions: &'a [Action]) {
        for action in actions {
            let mut keywords = ["defer", "push", "clear stack"].into_iter();
            let is_keyword = keywords.any(|word| action.keyword(word).is_some());
            match action {
                Action::Call(call) if is_keyword => self.call(call, Role::Keyword),
                Action::Call(call) => self.call(call, Role::Action),
                Action::Raise(event) => self.names.push((Role::Event, event)),
                Action::Assign(name, value) => {
                    self.names.push((Role::Value, name));
                    self.term(value, Role::Value);
                }
            }
        }
    }

    /// Adds a call and its arguments. `bare` is the role of its name if it has no parentheses.
    fn call(&mut self, call: &'a Call, bare: Role) {
        let role = call.arguments.as_ref().map_or(bare, |_| Role::Method);
        self.names.push((role, &call.name));
        for argument in call.arguments.iter().flatten() {
            if matches!(argument.value.kind, TermKind::Int(_)) {
                self.arguments.push(&argument.value);
            }
            self.term(&argument.value, Role::Value);
        }
    }

    fn term(&mut self, term: &'a Term, role: Role) {
        let is_number = matches!(term.kind, TermKind::Int(_) | TermKind::Arithmetic(..));
        self.tests_number |= is_number && role == Role::Condition;
        match &term.kind {
            TermKind::Bool(_) | TermKind::Int(_) | TermKind::In(_) => {}
            TermKind::Text(_) => self.has_text = true,
            TermKind::Name(call) => self.call(call, role),
            TermKind::Member(base, member) => {
                self.term(base, Role::Value);
                self.call(member, Role::Method);
            }
            TermKind::Not(inner) => self.term(inner, Role::Condition),
            TermKind::All(terms) | TermKind::Any(terms) => {
                terms.iter().for_each(|it| self.term(it, Role::Condition));
            }
            TermKind::Compare(_, left, right) | TermKind::Arithmetic(_, left, right) => {
                self.term(left, Role::Value);
                self.term(right, Role::Value);
            }
        }
    }
}
