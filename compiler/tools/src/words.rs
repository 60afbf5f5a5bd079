//! The parts of a chart, in words.

use mmd2rs_compiler::internals::diagnostic::printable;
use mmd2rs_compiler::internals::interpret::Event;
use mmd2rs_compiler::internals::model::{
    Activity, ActivityResult, Chart, DataId, EventId, MethodId, MethodKind, Parameter,
};
use mmd2rs_runtime::Outcome;
use serde::Serializer;
use std::fmt::Display;

pub use mmd2rs_compiler::internals::outline::words::*;

/// The outcomes of a call, as JSON and `expect outcome ==` spell them.
pub const OUTCOMES: [&str; 7] = [
    "failed",
    "fault",
    "transitioned",
    "handled",
    "deferred",
    "guarded",
    "ignored",
];

pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Fault(_) => "fault",
        Outcome::Transitioned => "transitioned",
        Outcome::Handled => "handled",
        Outcome::Deferred => "deferred",
        Outcome::Guarded => "guarded",
        _ => "ignored",
    }
}

/// The first few names in backticks, and how many more there are.
pub fn some_of(names: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let first = list(names.by_ref().take(SHOWN).map(|name| format!("`{name}`")));
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// Returns a number with its noun, as in `1 state` or `2 states`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Writes one of a fixed set of terms as JSON has them all: `deep history` is `deep-history`.
pub fn as_tag<S: Serializer>(term: &str, json: S) -> Result<S::Ok, S::Error> {
    let words = term.trim_matches(['[', ']']).to_lowercase();
    json.serialize_str(&words.replace(' ', "-"))
}

pub fn as_null_if_empty<S: Serializer>(text: &str, json: S) -> Result<S::Ok, S::Error> {
    match text {
        "" => json.serialize_none(),
        text => json.serialize_str(text),
    }
}

/// Returns the name by which a script knows a method. A condition goes by its text, in brackets.
pub fn method(chart: &Chart, method: MethodId) -> String {
    match chart[method].kind {
        MethodKind::Condition => format!("[{}]", chart[method].written),
        _ => bare(&chart[method].name).to_owned(),
    }
}

/// Returns a text like `port: u16, stream: &mut Socket`.
pub fn parameters(parameters: &[Parameter]) -> String {
    let typed = |it: &Parameter| format!("{}: {}", bare(&it.name), it.whole_type());
    list(parameters.iter().map(typed))
}

/// Returns the type that an activity's future gives.
pub fn activity_output(chart: &Chart, activity: &Activity) -> String {
    let payload = |event: EventId| match &chart[event].fields[..] {
        [only] => only.ty.elided.clone(),
        fields => format!("({})", list(fields.iter().map(|it| &it.ty.elided))),
    };
    match activity.result {
        ActivityResult::Event(event) => payload(event),
        ActivityResult::Result(ok, error) => format!("Result<{}, {}>", payload(ok), payload(error)),
        ActivityResult::AnyEvent => "Event".to_owned(),
    }
}

/// Returns a state's field as `Ready.sent`.
pub fn field(chart: &Chart, field: DataId) -> String {
    let state = script_id(&chart[chart[field].state].id);
    format!("{state}.{}", bare(&chart[field].name))
}

pub fn event(chart: &Chart, event: &Event) -> String {
    call(&chart[event.id].name, &event.payload)
}

/// A state's id as a script writes it: in quotes, unless it is one word.
pub fn script_id(id: &str) -> String {
    if id.chars().all(|c| c.is_alphanumeric() || c == '_') {
        id.to_owned()
    } else {
        printable_json(&serde_json::Value::from(id).to_string())
    }
}

/// Escapes each character of a line of JSON that is not [`printable`], which keeps its meaning.
pub fn printable_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for (written, shown) in json.chars().zip(printable(json).chars()) {
        if written == shown {
            escaped.push(written);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(written));
        }
    }
    escaped
}

/// Returns `line 7`, or `line 7 of attack.mmd` for a line in the file of a sub-machine.
pub fn place(line: usize, file: Option<&str>) -> String {
    match file {
        Some(file) => format!("line {line} of {file}"),
        None => format!("line {line}"),
    }
}
