//! Reads the setting `property`.

use super::data::split_fields;
use super::events_and_vars::{member, name_and_type};
use super::machines::differs;
use super::{Declared, invalid, repeated};
use crate::diagnostic::{meaning, picture, quoted};
use crate::label::Read;
use crate::model::{Property, PropertyId, Scalar};
use crate::report::Report;
use crate::span::Text;
use crate::{limits, names};

/// The methods that `State` has by itself or through its traits. A property would hide one of them.
#[rustfmt::skip]
const METHODS_OF_STATE: &[&str] = &[
    "next", "clamp", "clone", "clone_from", "cmp", "eq", "fmt", "from", "from_str", "ge", "gt", "hash",
    "into", "le", "lt", "max", "min", "ne", "partial_cmp", "to_owned", "to_string", "try_from", "try_into",
];

impl Declared {
    /// Returns the property that these words name.
    pub(in crate::resolve) fn property(&self, written: &str) -> Option<PropertyId> {
        if self.properties.is_empty() {
            return None;
        }
        let name = names::member(written);
        (self.properties.iter().position(|it| it.name == name)).map(PropertyId)
    }

    pub(super) fn property_line(&mut self, text: &Text) -> Read<()> {
        let fields = split_fields(text);
        let [(head, default)] = &fields[..] else {
            return Err(invalid(text.span, "each property needs a line of its own").into());
        };
        let (name, written_type) = name_and_type(head, "a property")?;
        let (span, name) = (name.span, member(&name)?);
        if METHODS_OF_STATE.contains(&name.as_str()) {
            let message = format!("`State` has a method `{name}` of its own");
            let mistake = meaning::INVALID_PROPERTY.at(span, message);
            return Err(mistake.help("give the property another name").into());
        }
        let first = self.property(&name);
        if let Some(first) = first.filter(|_| !self.is_inner(span)) {
            let what = format!("the property {}", quoted(&name));
            return Err(repeated(span, self.properties[first.0].span, &what));
        }
        if first.is_none() && self.properties.len() == limits::PROPERTIES {
            return Err(picture::too_many(span, "properties", limits::PROPERTIES).into());
        }
        let mut ty = self.rust_type(&written_type, span)?;
        ty.stored = ty
            .stored
            .replace("'e ", "'static ")
            .replace("'e>", "'static>");
        ty.stored = ty.stored.replace("'e,", "'static,");
        ty.elided = ty.elided.replace("&'static ", "&");
        let mut words = ty.elided.split(|c: char| !c.is_alphanumeric() && c != '_');
        if let Some(word) = words.find(|it| ["String", "Vec", "Box", "mut"].contains(it)) {
            let message = format!("a property is a constant, so its type cannot have `{word}`");
            let mistake = meaning::INVALID_PROPERTY.at(written_type.span, message);
            return Err(mistake
                .help("write `&str` for a text, and `&[T]` for a list")
                .into());
        }
        let implied = match ty.scalar {
            Some(Scalar::Bool) => Some("false"),
            Some(_) => Some("0"),
            None => ty.elided.starts_with("Option<").then_some("None"),
        };
        let implied = implied.map(|value| Text {
            span,
            ..Text::unplaced(value)
        });
        let default = default.as_ref().or(implied.as_ref());
        let default = default
            .map(|it| self.constant(&ty.elided, it))
            .transpose()?;
        if let Some(first) = first.map(|it| &self.properties[it.0]) {
            // A sub-machine that states no default accepts the outer diagram's.
            let has_other_default = fields[0].1.is_some()
                && first.default.as_ref().map(|it| &it.words)
                    != default.as_ref().map(|it| &it.words);
            if first.ty.elided == ty.elided && !has_other_default {
                return Ok(());
            }
            let help = "give it one type, and one default or none in the sub-machine";
            return Err(differs(span, first.span, "property", &name)
                .help(help)
                .into());
        }
        self.properties.push(Property {
            name,
            ty,
            default,
            span,
        });
        Ok(())
    }

    /// Refuses a property with the name of a variable, since `speed = 3` could then set either.
    pub(super) fn check_properties(&self, report: &mut Report) {
        for property in &self.properties {
            if let Some(var) = self.var_ids.get(&property.name) {
                let message = format!(
                    "{} is both a property and a variable",
                    quoted(&property.name)
                );
                let mistake = meaning::INVALID_PROPERTY.at(property.span, message);
                let mistake = mistake.also(self.vars[var.0].span, "the variable");
                report.add(mistake.help("rename one of them"));
            }
        }
    }
}
