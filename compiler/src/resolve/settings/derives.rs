//! Reads the setting `derive`.

use std::collections::HashMap;

use proc_macro2::TokenStream;

use super::rust::parse;
use super::{Declared, halves, invalid, list};
use crate::diagnostic::{Edit, nearest, quoted};
use crate::label::Read;
use crate::model::{DERIVING, Derive};
use crate::names::last_segment;
use crate::report::Report;
use crate::span::{Span, Text};

/// Each pair is a standard derive and a trait that it requires.
const SUPERTRAITS: [(&str, &str); 5] = [
    ("Copy", "Clone"),
    ("Eq", "PartialEq"),
    ("PartialOrd", "PartialEq"),
    ("Ord", "Eq"),
    ("Ord", "PartialOrd"),
];

impl Declared {
    pub(super) fn derive(&mut self, text: &Text) -> Read<()> {
        let (written, traits) = halves(text, ":")?;
        let Some(target) = DERIVING.into_iter().find(|it| *it == written.value) else {
            let mistake = invalid(
                written.span,
                format!("{} takes no derives", quoted(&written.value)),
            );
            let mistake = mistake.help(format!(
                "a `derive` line names one of {}",
                DERIVING.join(", ")
            ));
            return Err(Box::new(match nearest(&written.value, DERIVING) {
                Some(meant) => mistake.suggest(
                    format!("perhaps you meant `{meant}`"),
                    vec![Edit::new(written.span, meant)],
                ),
                None => mistake,
            }));
        };
        for name in list(&traits) {
            let path: syn::Path = parse(&name, &name.value, "the path of a derive")?;
            let is_default = target == "Event" && last_segment(&name.value) == "Default";
            if is_default || path.segments.iter().any(|it| !it.arguments.is_none()) {
                let message = format!("`{target}` cannot derive {}", quoted(&name.value));
                return Err(invalid(name.span, message).into());
            }
            let tokens: TokenStream = parse(&name, &name.value, "the path of a derive")?;
            let value = tokens.to_string().replace(' ', "");
            if target == "Event" {
                self.derives.push(Text { value, ..name });
            } else if self.settings.derive(target, last_segment(&value)).is_none() {
                self.settings.derives.push(Derive {
                    target,
                    path: value,
                    span: name.span,
                });
            }
        }
        Ok(())
    }

    /// Returns the last segment of each derive's path, and where the path is written.
    pub(in crate::resolve) fn derived_traits(&self) -> Vec<(String, Span)> {
        let mut traits = Vec::new();
        for path in &self.derives {
            traits.push((last_segment(&path.value).to_owned(), path.span));
        }
        traits
    }

    pub(super) fn check_derives(&mut self, report: &mut Report) {
        let mut spans = HashMap::new();
        for path in &self.derives {
            spans.entry(last_segment(&path.value)).or_insert_with(|| {
                self.settings.event_derives.push(path.value.clone());
                self.settings
                    .origins
                    .entry(path.value.clone())
                    .or_insert(path.span);
                path.span
            });
        }
        // An `Event` without payloads derives these traits anyway.
        let is_given =
            |name| self.field_spans.is_empty() && ["Clone", "PartialEq", "Eq"].contains(&name);
        for (name, base) in SUPERTRAITS {
            if let (Some(&span), false) =
                (spans.get(name), spans.contains_key(base) || is_given(base))
            {
                let edit = Edit::new(Span::new(span.start, span.start), format!("{base}, "));
                report.add(
                    invalid(span, format!("deriving `{name}` needs `{base}`"))
                        .suggest(format!("derive `{base}` too"), vec![edit]),
                );
            }
        }
    }
}
