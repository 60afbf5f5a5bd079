//! Reads the values in a script, and words its mistakes.

use super::piece::Piece;
use crate::words::{self, bare};
use mmd2rs_compiler::internals::diagnostic::{Check, nearest};
use mmd2rs_compiler::internals::interpret::Value;
use mmd2rs_compiler::internals::language::{self, duration};
use mmd2rs_compiler::internals::model::{FloatType, Scalar, Type, Variant};
use mmd2rs_compiler::internals::names;
use mmd2rs_compiler::{Diagnostic, Severity};
use std::time::Duration;

pub type Read<T> = Result<T, Box<Diagnostic>>;

const SCRIPT: Check = Check {
    name: "script",
    severity: Severity::Error,
};

pub(super) fn mistake(
    at: Piece,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<Diagnostic> {
    Box::new(SCRIPT.at(at.span(), message).help(help))
}

pub(super) fn unknown<'a>(
    noun: &str,
    at: Piece,
    known: impl IntoIterator<Item = &'a str>,
) -> Box<Diagnostic> {
    let known: Vec<_> = known.into_iter().collect();
    let message = match at.text {
        "" => format!("the {noun} is missing"),
        text => format!("there is no {noun} `{text}`"),
    };
    // Swapped letters are the likeliest slip: `sned` is `send`, not `seed`.
    let swapped = known
        .iter()
        .filter(|name| at.text.chars().all(|c| name.contains(c)));
    match nearest(at.text, swapped.copied()).or_else(|| nearest(at.text, known.iter().copied())) {
        Some(name) => mistake(at, message, format!("did you mean `{name}`?")),
        None if known.is_empty() => mistake(at, message, "the diagram has none"),
        None => mistake(at, message, format!("use one of {}", words::some_of(known))),
    }
}

pub(super) fn variant(variants: &[Variant], at: Piece) -> Read<usize> {
    let camel = names::camel(at.text);
    (variants.iter().position(|it| it.name == at.text))
        .or_else(|| variants.iter().position(|it| it.written == at.text))
        .or_else(|| variants.iter().position(|it| it.name == camel))
        .ok_or_else(|| unknown("answer", at, variants.iter().map(|it| &*it.name)))
}

pub(super) fn length(at: Piece) -> Read<Duration> {
    duration::parse(at.text).map_err(|error| {
        let message = match at.text {
            "" => "the length of time is missing".to_owned(),
            text => format!("`{text}` cannot be a length of time"),
        };
        mistake(at, message, error.to_string())
    })
}

pub(super) fn boolean(at: Piece) -> Read<bool> {
    (at.text.parse()).map_err(|_| unknown("truth value", at, ["true", "false"]))
}

pub(super) fn integer(at: Piece, ty: &str, min: i128, max: i128) -> Read<i128> {
    let number = language::integer(at.text).filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| {
        let message = match at.text {
            "" => "a number is missing".to_owned(),
            text => format!("`{text}` is no `{ty}`"),
        };
        mistake(
            at,
            message,
            format!("write a whole number from {min} to {max}"),
        )
    })
}

fn float(at: Piece, ty: FloatType) -> Read<Value> {
    let number = at.text.replace('_', "").parse().map_err(|_| {
        let message = match at.text {
            "" => "a number is missing".to_owned(),
            text => format!("`{text}` is no `{}`", Scalar::Float(ty).name()),
        };
        mistake(at, message, "write a number such as `0.5`")
    })?;
    Ok(Value::float(ty, number))
}

pub(super) fn value(at: Piece, ty: Option<Scalar>) -> Read<Value> {
    match ty {
        _ if at.text == "?" => Ok(Value::Unknown),
        Some(Scalar::Bool) => boolean(at).map(Value::Bool),
        Some(Scalar::Int(int)) => integer(at, int.name, int.min, int.max).map(Value::Int),
        Some(Scalar::Float(ty)) => float(at, ty),
        Some(Scalar::Duration) => length(at).map(Value::Duration),
        None if at.text.is_empty() => Err(mistake(
            at,
            "a value is missing",
            "any text will do, such as `_`",
        )),
        None => Ok(Value::Opaque(at.text.to_owned())),
    }
}

/// Reads one argument. Only a `bool` or an integer must be valid: for another type, any text stands
/// for a value that is not known.
fn argument(at: Piece, ty: &Type) -> Read<Value> {
    match value(at, ty.scalar) {
        Err(_) if !ty.is_bool_or_integer() => value(at, None),
        read => read,
    }
}

/// The values between parentheses, for these fields or parameters. Each may follow its name.
pub(super) fn values(
    whole: Piece,
    inside: Option<Piece>,
    wanted: &[(&str, &Type)],
) -> Read<Vec<Value>> {
    let items = inside.map(Piece::items).unwrap_or_default();
    if items.is_empty() && !wanted.iter().any(|(_, ty)| ty.is_bool_or_integer()) {
        return Ok(vec![Value::Opaque("_".to_owned()); wanted.len()]);
    }
    let name = whole.call().0.text;
    let fields = wanted
        .iter()
        .map(|(name, ty)| format!("{}: {}", bare(name), ty.elided));
    let help = format!("it is `{}`", words::call(name, fields));
    if items.len() != wanted.len() {
        let message = format!(
            "`{name}` takes {}, not {}",
            words::count(wanted.len(), "value"),
            items.len()
        );
        return Err(mistake(whole, message, help));
    }
    let read = |(item, (field, ty)): (Piece, &(&str, &Type))| match item.split_once(":") {
        Some((named, rest)) if named.text == bare(field) && !rest.text.starts_with(':') => {
            argument(rest, ty)
        }
        Some((named, _))
            if wanted
                .iter()
                .any(|(other, _)| other != field && bare(other) == named.text) =>
        {
            Err(mistake(
                named,
                format!("`{}` is out of order", named.text),
                &help,
            ))
        }
        _ => argument(item, ty),
    };
    items.into_iter().zip(wanted).map(read).collect()
}
