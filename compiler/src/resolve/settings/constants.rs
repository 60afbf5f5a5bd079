//! Reads the value of a property.

use super::data::{quoted_length, spelled, split_fields};
use super::events_and_vars::stored;
use super::{Declared, rust};
use crate::diagnostic::{Diagnostic, Edit, meaning, quoted};
use crate::label::{self, Literal, Read};
use crate::model::{Constant, Scalar};
use crate::outline::words;
use crate::span::Text;
use crate::{limits, names};

/// A value as Rust spells it, and as a diagram does.
type Spellings = [String; 2];

/// The type of an argument, which only rustc knows.
const INFERRED: &str = "_";

fn between(text: &Text, open: &str, close: char) -> Option<Text> {
    Some(text.part(text.value.strip_prefix(open)?.strip_suffix(close)?))
}

fn mismatch(ty: &str, text: &Text) -> Diagnostic {
    let message = match ty {
        INFERRED => format!("{} is not a literal or a constant", quoted(&text.value)),
        _ => format!("{} is not a value of {}", quoted(&text.value), quoted(ty)),
    };
    meaning::TYPE_MISMATCH.at(text.span, message)
}

fn scalar(ty: Scalar, text: &Text) -> Read<Spellings> {
    let stored = stored(ty, text)?;
    // A hex literal stays in hex, because a colour or a mask is unreadable in decimal.
    if let (Scalar::Int(_), Some(digits)) = (ty, text.value.strip_prefix("0x")) {
        let width = digits.replace('_', "").len();
        let hex = format!("0x{stored:0width$x}");
        return Ok([hex.clone(), hex]);
    }
    Ok([spelled(ty, stored), words::scalar(ty, stored)])
}

/// Reads a literal whose type is left to rustc.
fn untyped_literal(text: &Text) -> Option<Read<Spellings>> {
    let value = &text.value;
    let number = match label::literal(value.strip_prefix('-').unwrap_or(value)) {
        Some(Literal::Duration(_)) => return Some(scalar(Scalar::Duration, text)),
        Some(Literal::Fraction(_)) => value.clone(),
        None if value.parse::<bool>().is_ok() => value.clone(),
        None => label::integer(value)?.to_string(),
    };
    Some(Ok([number.clone(), number]))
}

impl Declared {
    /// Reads a value of the type that is spelled `ty`.
    pub(in crate::resolve) fn constant(&self, ty: &str, text: &Text) -> Read<Constant> {
        let [rust, words] = self.value(ty, text, 0)?;
        // A text is not parsed as Rust, because the limit on brackets and operators would count
        // those inside it.
        if !rust.starts_with('"') {
            rust::parse::<syn::Expr>(text, &rust, "a constant")?;
        }
        Ok(Constant {
            rust,
            words,
            span: text.span,
        })
    }

    fn value(&self, ty: &str, text: &Text, depth: usize) -> Read<Spellings> {
        let value = text.value.as_str();
        if depth > limits::NESTING {
            return Err(mismatch(ty, text)
                .help("make it a constant in Rust, and `use` that")
                .into());
        }
        let inner = ty
            .strip_prefix("Option<")
            .and_then(|it| it.strip_suffix('>'));
        let element = ty.strip_prefix("&[").and_then(|it| it.strip_suffix(']'));
        let element = element.filter(|it| !it.contains(';'));
        if let Some(inner) = inner.filter(|_| value != "None") {
            let held = between(text, "Some(", ')').unwrap_or(text.clone());
            let [rust, words] = self.value(inner, &held, depth + 1)?;
            return Ok([format!("Some({rust})"), words]);
        }
        if let (Some(element), Some(items)) = (element, between(text, "[", ']')) {
            let [rust, words] = self.values(element, &items, depth)?;
            return Ok([format!("&[{rust}]"), format!("[{words}]")]);
        }
        let is_text = value.starts_with('"') && quoted_length(value) == value.len();
        if let Some(inside) =
            between_quotes(value).filter(|_| is_text && ["&str", INFERRED].contains(&ty))
        {
            if inside.contains('\\') {
                let mistake =
                    meaning::INVALID_PROPERTY.at(text.span, "a text cannot hold a backslash");
                return Err(mistake
                    .help("write a path with `/`, or `use` a constant")
                    .into());
            }
            return Ok([format!("{inside:?}"), value.to_owned()]);
        }
        if let Some(path) = self
            .path(text, depth)
            .filter(|_| value != "None" || inner.is_some() || ty == INFERRED)
        {
            return path;
        }
        if let Some(ty) = self.scalar(ty) {
            return scalar(ty, text);
        }
        untyped_literal(text)
            .filter(|_| ty == INFERRED)
            .unwrap_or_else(|| Err(self.advise(ty, text).into()))
    }

    /// Reads values with commas between them.
    fn values(&self, ty: &str, text: &Text, depth: usize) -> Read<Spellings> {
        let (mut rust, mut words) = (Vec::new(), Vec::new());
        for (item, assigned) in split_fields(text) {
            if assigned.is_some() {
                return Err(mismatch(ty, text).into());
            }
            let [in_rust, in_words] = self.value(ty, &item, depth + 1)?;
            rust.push(in_rust);
            words.push(in_words);
        }
        Ok([rust.join(", "), words.join(", ")])
    }

    /// Reads `WALK_SPEED`, `Clip.Walk` or `Vec2.new(0.5, 1.0)`, if the text starts with an imported name.
    fn path(&self, text: &Text, depth: usize) -> Option<Read<Spellings>> {
        let call = text
            .value
            .strip_suffix(')')
            .and_then(|it| it.split_once('('));
        let path = call
            .map_or(&*text.value, |(path, _)| path.trim())
            .replace("::", ".");
        let mut segments = Vec::new();
        for segment in path.split('.') {
            segments.push(match segment {
                _ if !names::is_identifier(segment) => return None,
                _ if !segments.is_empty() => names::escape(segment),
                _ if !self.starts_path(segment) => return None,
                _ => (self.scalar(segment).map_or(segment, |it| it.rust())).to_owned(),
            });
        }
        let rust = segments.join("::");
        Some(match call {
            Some((_, inside)) => {
                (self.values(INFERRED, &text.part(inside), depth)).map(|[arguments, words]| {
                    [format!("{rust}({arguments})"), format!("{path}({words})")]
                })
            }
            None => Ok([rust, path]),
        })
    }

    /// Returns the error for a text that is no value of a type other than a number or a `bool`.
    fn advise(&self, ty: &str, text: &Text) -> Diagnostic {
        let (mistake, value) = (mismatch(ty, text), &text.value);
        let replaced = |with: String| vec![Edit::new(text.span, with)];
        let head = value.split(['.', ':', '(']).next().unwrap_or_default();
        let is_name = names::is_identifier(head) && head.starts_with(char::is_uppercase);
        match ty {
            "&str" if value.contains('"') => mistake.help("a text stands between two quotes, and holds none"),
            "&str" => mistake.suggest("put the text in quotes", replaced(format!("\"{value}\""))),
            _ if is_name && head == value && self.starts_path(ty) => {
                mistake.suggest("name its type too", replaced(format!("{ty}.{value}")))
            }
            _ if is_name => mistake.help(format!("import it with `%% mmd2rs: use crate::{head}`")),
            _ => mistake.help("write a variant such as `Clip.Walk`, a constant, or a call of a `const fn`, which a `use` line imports"),
        }
    }
}

fn between_quotes(value: &str) -> Option<&str> {
    value.strip_prefix('"')?.strip_suffix('"')
}
