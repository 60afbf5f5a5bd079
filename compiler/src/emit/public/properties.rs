//! The methods of `State` and `Superstate` that give each state's properties.

use std::collections::HashMap;

use crate::emit::docs::{self, code};
use crate::emit::rust::GENERATED;
use crate::emit::{Emitter, Page};
use crate::model::{Constant, NodeId, PropertyId};
use crate::names::bare;

/// A longer pattern gets a line for each state.
const WIDTH: usize = 60;

impl Emitter<'_> {
    pub(super) fn properties(&self, page: &mut Page) {
        for (ty, states) in [
            ("State", self.simple_states()),
            ("Superstate", self.composites()),
        ] {
            let mut properties: Vec<_> = self.chart.property_ids().collect();
            // Without a default, only the simple states are sure to have a value.
            properties.retain(|&id| ty == "State" || self.chart[id].default.is_some());
            if states.is_empty() || properties.is_empty() {
                continue;
            }
            page.open(&format!("{GENERATED}impl {ty} {{"));
            for property in properties {
                page.verbatim(&self.property_method(property, &states, page));
            }
            page.close("}");
        }
    }

    /// Prints the method of one property. Each value stands on a line that names its place in the
    /// diagram, since only rustc can check a path.
    fn property_method(&self, id: PropertyId, states: &[NodeId], page: &Page) -> String {
        let property = &self.chart[id];
        let origin = |span| page.origin_comment(Some(span));
        let mut rows = Vec::<(&Constant, Vec<String>)>::new();
        let mut numbers = HashMap::new();
        let mut default = None;
        for &state in states {
            let Some((_, value)) = self.chart.setter_of(id, state) else {
                default = property.default.as_ref();
                continue;
            };
            let number = *numbers
                .entry((value.span, &value.rust))
                .or_insert(rows.len());
            if number == rows.len() {
                rows.push((value, Vec::new()));
            }
            rows[number]
                .1
                .push(format!("Self::{}", self.chart[state].name));
        }
        rows.extend(default.map(|value| (value, vec!["_".to_owned()])));

        let mut about = format!("The property {} of this state.", code(bare(&property.name)));
        if let Some(default) = &property.default {
            about += &format!(" Its default is {}.", code(&default.words));
        }
        let mut text = format!(
            "{}\n#[must_use]\npub const fn {}(self) -> {} {{{}\n",
            docs::comment(&about).trim(),
            property.name,
            property.ty.stored,
            origin(property.span)
        );
        // Outside a `const` block, a list that holds a call would not outlive the method.
        let spelled =
            |value: &Constant| match property.ty.stored.contains('[') && value.rust.contains('(') {
                true => format!("const {{ {} }}", value.rust),
                false => value.rust.clone(),
            };
        if let [(value, _)] = rows[..] {
            return format!("{text}    {}{}\n}}", spelled(value), origin(value.span));
        }
        text += "    match self {\n";
        for (value, patterns) in rows {
            let is_short = patterns.iter().map(String::len).sum::<usize>() <= WIDTH;
            let pattern = patterns.join(if is_short { " | " } else { "\n        | " });
            text += &format!(
                "        {pattern} => {},{}\n",
                spelled(value),
                origin(value.span)
            );
        }
        text + "    }\n}"
    }
}
