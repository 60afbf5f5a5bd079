//! Reads the settings `fn`, `activity`, `source` and `on error`.

use super::events_and_vars::{member, name_and_type};
use super::{Declared, conflict, first_word, invalid, list, repeated};
use crate::diagnostic::quoted;
use crate::label::Read;
use crate::model::{Parameter, Type};
use crate::names;
use crate::span::{Span, Text};

/// A method whose signature a setting declares.
pub(in crate::resolve) struct Function {
    pub name: String,
    pub span: Span,
    /// A parameter of type `&T` is held here as a borrowed `T`.
    pub parameters: Vec<Parameter>,
    /// The whole type of each parameter, with its `&`.
    pub written_types: Vec<Type>,
    pub kind: FunctionKind,
}

pub(in crate::resolve) enum FunctionKind {
    /// A method of `Actions`, and what it returns.
    Method(Option<Type>),
    Activity {
        is_source: bool,
        results: Results,
    },
}

impl Function {
    /// Whether the two have one signature, whatever their parameters are called.
    fn is_like(&self, other: &Self) -> bool {
        let result = |function: &Self| match &function.kind {
            FunctionKind::Method(returns) => (returns.clone(), None, Vec::new()),
            FunctionKind::Activity { is_source, results } => {
                let events = results.iter().map(|it| names::event_key(&it.value));
                (None, Some(*is_source), events.collect())
            }
        };
        self.written_types == other.written_types && result(self) == result(other)
    }
}

/// The events after an activity's `->`: none for `Event`, one, or the two of a `Result`.
pub(in crate::resolve) type Results = Vec<Text>;

/// Splits `name(parameters) rest` into those three parts.
fn split_signature(text: &Text) -> Option<[Text; 3]> {
    let (name, rest) = text.value.split_once('(')?;
    let mut depth = 0usize;
    let end = rest.find(|c| {
        depth += usize::from(c == '(');
        let is_end = c == ')' && depth == 0;
        depth = depth.saturating_sub(usize::from(c == ')'));
        is_end
    })?;
    Some([name, &rest[..end], &rest[end + 1..]].map(|part| text.part(part)))
}

fn results(text: &Text) -> Read<Results> {
    if text.value == "Event" {
        return Ok(Vec::new());
    }
    let pair = (text.value.strip_prefix("Result"))
        .and_then(|rest| rest.trim_start().strip_prefix('<')?.strip_suffix('>'));
    let events = match pair {
        Some(inside) => list(&text.part(inside)),
        None => vec![text.clone()],
    };
    let is_name = |event: &Text| {
        event.value != "Event"
            && !event
                .value
                .contains(['<', '>', '(', ')', ':', '&', ',', '['])
    };
    if events.len() != 1 + usize::from(pair.is_some()) || !events.iter().all(is_name) {
        let message = "expected an event's name, `Result<Event1, Event2>` or `Event`";
        let help = "a named event stands for its payload; `Event` stands for any event, and only by itself";
        return Err(invalid(text.span, message).help(help).into());
    }
    Ok(events)
}

impl Declared {
    /// Returns the index of the function that a label calls with these words.
    pub(in crate::resolve) fn function(&self, written: &str) -> Option<usize> {
        if self.functions.is_empty() {
            return None;
        }
        self.function_ids.get(&names::member(written)).copied()
    }

    /// Returns the results of each activity and source.
    pub(in crate::resolve) fn activities(&self) -> impl Iterator<Item = &Results> {
        self.functions.iter().filter_map(|it| match &it.kind {
            FunctionKind::Activity { results, .. } => Some(results),
            FunctionKind::Method(_) => None,
        })
    }

    /// Reads what follows `word`, which is `fn`, `activity` or `source`.
    pub(super) fn function_line(&mut self, word: &str, text: &Text) -> Read<()> {
        let Some([name, inside, rest]) = split_signature(text) else {
            let message = "expected a name, then its parameters in parentheses";
            return Err(invalid(text.span, message).into());
        };
        let result = rest.value.strip_prefix("->").map(|it| rest.part(it));
        let kind = match (word, result.filter(|it| !it.value.is_empty())) {
            ("fn", Some(result)) if result.value != "()" => {
                FunctionKind::Method(Some(self.rust_type(&result, result.span)?))
            }
            ("fn", Some(_)) => FunctionKind::Method(None),
            ("fn", None) if rest.value.is_empty() => FunctionKind::Method(None),
            (_, Some(result)) => FunctionKind::Activity {
                is_source: word == "source",
                results: results(&result)?,
            },
            (_, None) => {
                let message = "expected `->` and a result after the parameters";
                return Err(invalid(text.span, message).into());
            }
        };
        let mut function = Function {
            name: member(&name)?,
            span: name.span,
            parameters: Vec::new(),
            written_types: Vec::new(),
            kind,
        };
        for parameter in list(&inside) {
            self.parameter(&parameter, word, &mut function)?;
        }
        if let Some(&first) = self.function_ids.get(&function.name) {
            if self.is_inner(function.span) {
                let first = &self.functions[first];
                return match first.is_like(&function) {
                    true => Ok(()),
                    false => {
                        Err(conflict(function.span, first.span, "method", &function.name).into())
                    }
                };
            }
            let what = format!("the method {}", quoted(&function.name));
            return Err(repeated(function.span, self.functions[first].span, &what));
        }
        let index = self.functions.len();
        self.function_ids.insert(function.name.clone(), index);
        self.functions.push(function);
        Ok(())
    }

    fn parameter(&mut self, text: &Text, word: &str, function: &mut Function) -> Read<()> {
        if text.value.split(['&', ' ']).any(|word| word == "self") {
            let mistake = invalid(text.span, "a declared method does not list `self`");
            return Err(mistake
                .help("remove it: the method's use decides how it takes `self`")
                .into());
        }
        let (name, written) = name_and_type(text, "a parameter")?;
        let whole = self.rust_type(&written, name.span)?;
        if word == "activity" && whole.is_borrowed() {
            let mistake = invalid(written.span, "an activity cannot borrow");
            let help = "it runs while the machine takes steps: give it an owned type, or make it a `source`";
            return Err(mistake.help(help).into());
        }
        let referent = whole.elided.strip_prefix('&');
        let referent = referent.filter(|it| !it.starts_with("'static "));
        let exclusive = referent.and_then(|it| it.strip_prefix("mut "));
        let ty = match exclusive.or(referent) {
            Some(name) => self.scalar(name).map_or(Type::owned(name), Type::of),
            None => whole.clone(),
        };
        let parameter = Parameter {
            name: member(&name)?,
            ty,
            borrowed: referent.is_some(),
            mutable: exclusive.is_some(),
        };
        if function
            .parameters
            .iter()
            .any(|it| it.name == parameter.name)
        {
            let message = format!("the parameter {} is given twice", quoted(&name.value));
            return Err(invalid(name.span, message).into());
        }
        function.parameters.push(parameter);
        function.written_types.push(whole);
        Ok(())
    }

    pub(super) fn on_error_line(&mut self, text: &Text) -> Read<()> {
        let (word, event) = first_word(text);
        if word.value != "error" || event.value.is_empty() || event.value.contains(['(', ',']) {
            return Err(invalid(text.span, "expected `error` and one event's name").into());
        }
        let key = |event: &Text| names::event_key(&event.value);
        if self.is_inner(text.span) && self.on_error.as_ref().map(key) == Some(key(&event)) {
            return Ok(());
        }
        match self.on_error.replace(event) {
            Some(first) => Err(repeated(text.span, first.span, "`on error`")),
            None => Ok(()),
        }
    }
}
