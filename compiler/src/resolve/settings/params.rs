//! Reads the setting `param`.

use super::events_and_vars::{member, name_and_type, stored};
use super::{Declared, invalid, repeated};
use crate::diagnostic::quoted;
use crate::label::Read;
use crate::model::{Param, ParamId};
use crate::names;
use crate::report::Report;
use crate::span::Text;

impl Declared {
    /// Returns the parameter that a label names with these words.
    pub(in crate::resolve) fn param(&self, written: &str) -> Option<ParamId> {
        if self.params.is_empty() {
            return None;
        }
        self.param_ids.get(&names::member(written)).copied()
    }

    pub(super) fn param_line(&mut self, text: &Text) -> Read<()> {
        let (name, rest) = name_and_type(text, "a parameter")?;
        let Some((ty, value)) = rest.value.split_once('=') else {
            return Err(invalid(text.span, "a parameter needs a value").into());
        };
        let (ty, value) = (rest.part(ty), rest.part(value));
        let Some(scalar) = self.scalar(&ty.value) else {
            let message = format!("a parameter cannot have the type {}", quoted(&ty.value));
            let help = "it is a `bool`, an integer other than `u128`, a float or a `Duration`; a `fn` line takes any type";
            return Err(invalid(ty.span, message).help(help).into());
        };
        let param = Param {
            name: member(&name)?,
            ty: scalar,
            value: stored(scalar, &value)?,
            span: name.span,
        };
        if let Some(first) = self.param_ids.get(&param.name) {
            let what = format!("the parameter {}", quoted(&param.name));
            return Err(repeated(param.span, self.params[first.0].span, &what));
        }
        let id = ParamId(self.params.len());
        self.param_ids.insert(param.name.clone(), id);
        self.params.push(param);
        Ok(())
    }

    /// Refuses each parameter whose name a label could not tell from another's.
    pub(super) fn check_params(&self, report: &mut Report) {
        let mut others = Vec::new();
        for var in &self.vars {
            others.push((&var.name, var.span, "variable"));
        }
        for (name, span) in &self.field_spans {
            others.push((name, *span, "field"));
        }
        for field in self.data.iter().flat_map(|line| &line.fields) {
            others.push((&field.name, field.span, "field"));
        }
        for function in &self.functions {
            others.push((&function.name, function.span, "declared method"));
        }
        for (name, span, noun) in others {
            if let Some(param) = self.param_ids.get(name) {
                let message = format!("{} is both a {noun} and a parameter", quoted(name));
                report.add(
                    (invalid(span, message).label(format!("the {noun}")))
                        .also(self.params[param.0].span, "the parameter")
                        .help("rename one of them"),
                );
            }
        }
    }
}
