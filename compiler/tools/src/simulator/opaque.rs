//! What the simulator can tell of a value from its text, where only the user's code knows its type.

use super::piece::Piece;
use mmd2rs_compiler::internals::interpret::Value;
use mmd2rs_compiler::internals::language::{self, duration};
use mmd2rs_compiler::internals::model::FloatType;
use mmd2rs_compiler::internals::names::last_segment;

/// Reads a value whose type is not declared.
pub(super) fn guess(text: &str) -> Value {
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    if let Ok(truth) = text.parse() {
        Value::Bool(truth)
    } else if let Some(number) = language::integer(text) {
        Value::Int(number)
    } else if is_numeric && let Ok(number) = text.parse() {
        Value::float(FloatType::F64, number)
    } else if is_numeric && let Ok(length) = duration::parse(text) {
        Value::Duration(length)
    } else if matches!(text, "_" | "?") {
        Value::Unknown
    } else {
        Value::Opaque(text.to_owned())
    }
}

/// Finds a member of a value that is written like `{ syn: true, len(): 3 }`, with or without a type's name.
pub(super) fn member(base: &Value, name: &str) -> Option<Value> {
    let Value::Opaque(text) = base else {
        return None;
    };
    let (_, rest) = Piece::new(text, 0).split_once("{")?;
    let inside = Piece::new(rest.text.strip_suffix('}')?, 0);
    inside.items().into_iter().find_map(|item| {
        let (key, value) = item.split_once(":")?;
        (key.call().0.text == name).then(|| guess(value.text))
    })
}

/// Compares two strings or two variants. Other values may be equal however they are written.
pub(super) fn equals(left: &Value, right: &Value) -> Option<bool> {
    let (Value::Opaque(left), Value::Opaque(right)) = (left, right) else {
        return None;
    };
    if left.starts_with('"') && right.starts_with('"') {
        return Some(left == right);
    }
    let [left, right] = [left, right].map(|text| text.rsplit(['.', ':']).next().unwrap_or(text));
    let is_name = |text: &str| {
        text.starts_with(char::is_uppercase)
            && text.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let are_variants = !is_constant(left) && !is_constant(right);
    (is_name(left) && is_name(right) && (left == right || are_variants)).then(|| left == right)
}

/// Whether the last name of a path is spelled as Rust spells a constant.
pub(super) fn is_constant(path: &str) -> bool {
    let name = last_segment(path);
    name.len() > 1 && !name.contains(char::is_lowercase)
}
