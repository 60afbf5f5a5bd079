//! Reads the settings `event` and `var`.

use super::{Declared, halves, invalid, list, repeated, uml_line};
use crate::diagnostic::{meaning, quoted};
use crate::drawing::Drawing;
use crate::label::{self, Literal, Read};
use crate::model::{Field, FloatType, Scalar, Var, VarId, store_duration};
use crate::names;
use crate::report::Report;
use crate::span::Text;

pub(super) fn member(name: &Text) -> Read<String> {
    let bare = names::bare(&name.value);
    let starts_well = bare.starts_with(|c| unicode_ident::is_xid_start(c) || c == '_');
    if !starts_well
        || !bare.chars().all(unicode_ident::is_xid_continue)
        || matches!(bare, "true" | "false" | "else")
    {
        return Err(invalid(
            name.span,
            format!("{} cannot name a value", quoted(&name.value)),
        )
        .into());
    }
    Ok(names::member(bare))
}

/// Splits `name: Type` at its colon. `what` is the noun for it in a message.
pub(super) fn name_and_type(text: &Text, what: &str) -> Read<(Text, Text)> {
    (halves(text, ":").ok())
        .filter(|(_, ty)| !ty.value.starts_with(':') || ty.value.starts_with("::"))
        .ok_or_else(|| invalid(text.span, format!("{what} needs a name and a type")).into())
}

/// Returns the stored form of a literal of this type.
pub(in crate::resolve) fn stored(scalar: Scalar, value: &Text) -> Read<i128> {
    let text = value.value.as_str();
    let (sign, magnitude) = match text.strip_prefix('-') {
        Some(magnitude) => (-1.0, magnitude),
        None => (1.0, text),
    };
    let (stored, help) = match scalar {
        Scalar::Bool => (
            text.parse::<bool>().ok().map(i128::from),
            "write `true` or `false`".to_owned(),
        ),
        Scalar::Int(int) => (
            label::integer(text).filter(|it| (int.min..=int.max).contains(it)),
            format!("write a whole number from {} to {}", int.min, int.max),
        ),
        Scalar::Float(float) => {
            let number = match label::literal(magnitude) {
                Some(Literal::Fraction(number)) => Some(sign * number),
                _ => label::integer(text).map(|number| number as f64),
            };
            let stored = number.map(|number| float.store(number));
            let stored = stored.filter(|&it| FloatType::load(it).is_finite());
            (stored, "write a number such as `0.5`".to_owned())
        }
        Scalar::Duration => {
            let length = match label::literal(text) {
                Some(Literal::Duration(length)) => Some(store_duration(length)),
                _ => (text == "0").then_some(0),
            };
            (length, "write a length of time such as `300ms`".to_owned())
        }
    };
    stored.ok_or_else(|| {
        let message = format!("{} is not a value of `{}`", quoted(text), scalar.name());
        Box::new(meaning::TYPE_MISMATCH.at(value.span, message).help(help))
    })
}

impl Declared {
    pub(super) fn event(&mut self, text: &Text) -> Read<()> {
        let Some((name, rest)) = text.value.split_once('(') else {
            if text.value.contains(['{', ':', ',', ')']) {
                return Err(invalid(
                    text.span,
                    "expected one event, with any fields in parentheses",
                )
                .into());
            }
            self.events.push((text.clone(), Vec::new()));
            return Ok(());
        };
        let Some(inside) = rest.strip_suffix(')').filter(|_| !name.trim().is_empty()) else {
            return Err(invalid(
                text.span,
                "expected an event's name, then its fields in parentheses",
            )
            .into());
        };
        let (mut fields, first_field) = (Vec::<Field>::new(), self.field_spans.len());
        for field in list(&text.part(inside)) {
            let (name, ty) = name_and_type(&field, "a field")?;
            let (span, name) = (name.span, member(&name)?);
            if let Some((_, first)) = self.field_spans[first_field..]
                .iter()
                .find(|(other, _)| *other == name)
            {
                return Err(repeated(
                    span,
                    *first,
                    &format!("the field {}", quoted(&name)),
                ));
            }
            self.field_spans.push((name.clone(), span));
            let ty = self.rust_type(&ty, span)?;
            fields.push(Field { name, ty });
        }
        self.events.push((text.part(name), fields));
        Ok(())
    }

    pub(super) fn var(&mut self, text: &Text) -> Read<()> {
        let (name, rest) = halves(text, ":")
            .map_err(|_| invalid(text.span, "a variable needs a name and a type"))?;
        let (ty, value) = match rest.value.split_once('=') {
            Some((ty, value)) => (rest.part(ty), Some(rest.part(value))),
            None => (rest, None),
        };
        let Some(scalar) = self.scalar(&ty.value) else {
            let mistake = invalid(
                ty.span,
                format!("a variable cannot have the type {}", quoted(&ty.value)),
            );
            return Err(mistake.help("it is a `bool`, an integer other than `u128`, a float or a `Duration`; a `data` line takes any type").into());
        };
        let initial = value.map_or(Ok(0), |value| stored(scalar, &value))?;
        let (span, name) = (name.span, member(&name)?);
        if let Some(first) = self.var_ids.get(&name) {
            return Err(repeated(
                span,
                self.vars[first.0].span,
                &format!("the variable {}", quoted(&name)),
            ));
        }
        self.var_ids.insert(name.clone(), VarId(self.vars.len()));
        self.vars.push(Var {
            is_unknown: false,
            name,
            ty: scalar,
            initial,
            span,
        });
        Ok(())
    }

    pub(super) fn check_data(&self, drawing: &Drawing, report: &mut Report) {
        let mut fields = Vec::new();
        for (name, span) in &self.field_spans {
            fields.push((name, *span));
        }
        for field in self.data.iter().flat_map(|line| &line.fields) {
            fields.push((&field.name, field.span));
        }
        let mut spans = Vec::new();
        for (name, span) in fields {
            spans.push(span);
            if let Some(var) = self.var_ids.get(name) {
                let message = format!("{} is both a field and a variable", quoted(name));
                report.add(
                    (invalid(span, message).label("the field"))
                        .also(self.vars[var.0].span, "the variable")
                        .help("rename one of them"),
                );
            }
        }
        spans.extend(self.vars.iter().map(|var| var.span));
        let mut message = "payloads and variables need the UML reading";
        if spans.is_empty() || !self.data.is_empty() {
            spans.extend(self.machines.iter().map(|line| line.span));
            spans.extend(self.params.iter().map(|param| param.span));
            spans.extend(self.weighted.iter().map(|choice| choice.span));
            spans.extend(self.properties.iter().map(|property| property.span));
            spans.extend(self.functions.iter().map(|function| function.span));
            spans.extend(self.on_error.iter().map(|event| event.span));
            message = "this setting needs the UML reading";
        }
        let first = spans.into_iter().min();
        if let (false, false, Some(span)) = (self.settings.uml, self.is_incomplete, first) {
            let mistake = invalid(span, message).label("no plain label can use this");
            report.add(mistake.suggest(
                "read labels as `trigger [guard] / action`",
                uml_line(drawing),
            ));
        }
    }
}
