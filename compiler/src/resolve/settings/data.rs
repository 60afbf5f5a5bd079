//! Reads the setting `data`.

use proc_macro2::TokenStream;

use super::events_and_vars::{member, name_and_type, stored};
use super::{Declared, invalid, rust};
use crate::diagnostic::{meaning, picture, quoted};
use crate::label::{self, Read};
use crate::model::{DataDefault, Scalar, Type, load_duration};
use crate::outline::words;
use crate::span::{Span, Text};

/// The most words and signs that a default may have. syn recurses on them, so this bounds its depth.
const DEFAULT_TOKENS: usize = 96;

pub(in crate::resolve) struct DataLine {
    /// The id of the state, which is looked up once the states are known.
    pub state: Text,
    pub fields: Vec<DeclaredField>,
}

pub(in crate::resolve) struct DeclaredField {
    pub name: String,
    pub ty: Type,
    pub default: Option<DataDefault>,
    pub span: Span,
}

/// Splits `a: A = x, b: B` into its fields, each as `name: Type` and a default. A `<` opens a bracket
/// in a type, but in a default only after `::`.
pub(in crate::resolve) fn split_fields(text: &Text) -> Vec<(Text, Option<Text>)> {
    let source = text.value.as_str();
    let mut fields = Vec::new();
    let mut start = 0;
    let mut equals: Option<usize> = None;
    let mut brackets = 0usize;
    let mut angles = 0usize;
    let mut read_up_to = 0;
    let mut finish = |start: usize, equals: Option<usize>, end: usize| {
        let default = equals.map(|at| text.part(&source[at + 1..end]));
        let head = text.part(&source[start..equals.unwrap_or(end)]);
        if !head.value.is_empty() || default.is_some() {
            fields.push((head, default));
        }
    };
    for (at, c) in source.char_indices() {
        let before = source[..at].trim_end();
        match c {
            _ if at < read_up_to => {}
            '"' | '\'' => read_up_to = at + quoted_length(&source[at..]),
            '(' | '[' | '{' => brackets += 1,
            ')' | ']' | '}' => brackets = brackets.saturating_sub(1),
            _ if brackets > 0 => {}
            '<' if equals.is_none() || angles > 0 || before.ends_with("::") => angles += 1,
            '>' if !before.ends_with('-') => angles = angles.saturating_sub(1),
            '=' if angles == 0 && equals.is_none() => equals = Some(at),
            ',' if angles == 0 => {
                finish(start, equals.take(), at);
                start = at + 1;
            }
            _ => {}
        }
    }
    finish(start, equals, source.len());
    fields
}

/// Returns the length of the string or character literal with which `text` starts. A lifetime has none.
pub(super) fn quoted_length(text: &str) -> usize {
    let mut characters = text.char_indices();
    let quote = characters.next().map(|(_, quote)| quote);
    let mut count = 0;
    while let Some((at, c)) = characters.next() {
        if Some(c) == quote {
            return at + 1;
        }
        if c == '\\' {
            characters.next();
        } else if quote == Some('\'') && count == 1 && !text.starts_with("'\\") {
            break;
        }
        count += 1;
    }
    0
}

/// Spells a stored value as a Rust expression.
pub(super) fn spelled(scalar: Scalar, stored: i128) -> String {
    match scalar {
        Scalar::Bool | Scalar::Int(_) | Scalar::Float(_) => words::scalar(scalar, stored),
        Scalar::Duration => {
            let length = load_duration(stored);
            let (constructor, number) = match length.subsec_nanos() {
                0 => ("from_secs", length.as_secs().into()),
                nanos if nanos % 1_000_000 == 0 => ("from_millis", length.as_millis()),
                _ => ("from_nanos", length.as_nanos()),
            };
            format!("{}::{constructor}({number})", scalar.rust())
        }
    }
}

fn default(ty: &Type, value: &Text) -> Read<DataDefault> {
    let text = value.value.as_str();
    let magnitude = text.trim_start_matches('-');
    let is_text = text.starts_with('"') && quoted_length(text) == text.len();
    let is_literal = is_text
        || label::integer(magnitude).is_some()
        || label::literal(magnitude).is_some()
        || text.parse::<bool>().is_ok();
    if let (Some(scalar), true) = (ty.scalar, is_literal) {
        let stored = stored(scalar, value)?;
        return Ok(DataDefault {
            rust: spelled(scalar, stored),
            stored: Some(stored),
        });
    }
    if is_text && ty.elided == "String" {
        let message = format!("{} is not a value of `String`", quoted(text));
        let mistake = meaning::TYPE_MISMATCH.at(value.span, message);
        return Err(mistake.help(format!("write `String::from({text})`")).into());
    }
    let tokens: TokenStream = rust::parse(value, text, "a Rust expression")?;
    let standard = tokens.to_string();
    if standard.split(' ').count() > DEFAULT_TOKENS {
        let message = format!("this default is past the limit of {DEFAULT_TOKENS} words and signs");
        let mistake = picture::LIMIT_EXCEEDED.at(value.span, message);
        return Err(mistake
            .help("make it a function in Rust, and call that")
            .into());
    }
    rust::parse::<syn::Expr>(value, text, "a Rust expression")?;
    // A comment at the end would swallow the code that is generated after the expression.
    let rust = if text.contains("//") {
        standard
    } else {
        text.to_owned()
    };
    Ok(DataDefault { rust, stored: None })
}

impl Declared {
    pub(super) fn data_line(&mut self, text: &Text) -> Read<()> {
        let parts = (text.value.strip_suffix(')')).and_then(|rest| rest.split_once('('));
        let parts = parts.map(|(state, inside)| (state.trim(), split_fields(&text.part(inside))));
        let Some((state, written)) = parts.filter(|it| !it.0.is_empty() && !it.1.is_empty()) else {
            let message = "expected a state's id, then its fields in parentheses";
            return Err(invalid(text.span, message).into());
        };
        let mut fields = Vec::new();
        for (head, value) in written {
            let (name, written_type) = name_and_type(&head, "a field")?;
            let ty = self.rust_type(&written_type, name.span)?;
            if ty.is_borrowed() {
                let message = format!("a state cannot own a {}", quoted(&written_type.value));
                let mistake = invalid(written_type.span, message);
                let help = "its data outlives each call: use an owned type, or `'static`";
                return Err(mistake.help(help).into());
            }
            let default = value.map(|value| default(&ty, &value)).transpose()?;
            if let Some(default) = default.as_ref().filter(|it| it.stored.is_none()) {
                let origins = &mut self.settings.origins;
                origins.entry(default.rust.clone()).or_insert(name.span);
            }
            fields.push(DeclaredField {
                name: member(&name)?,
                ty,
                default,
                span: name.span,
            });
        }
        let state = text.part(state);
        self.data.push(DataLine { state, fields });
        Ok(())
    }
}
