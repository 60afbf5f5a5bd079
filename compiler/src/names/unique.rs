//! Keeps the names of one Rust namespace apart.

use std::collections::HashMap;

use crate::span::Span;

#[derive(Default)]
pub(crate) struct Namespace {
    /// The names in use, each with the place in the diagram that gave it, if one did.
    taken: HashMap<String, Option<Span>>,
    last_suffix: HashMap<String, usize>,
}

pub(crate) struct Given {
    pub name: String,
    /// Where the diagram gave the wanted name to something else.
    pub rival: Option<Span>,
}

impl Namespace {
    pub fn reserve(&mut self, name: &str, span: Option<Span>) {
        self.taken.entry(name.to_owned()).or_insert(span);
    }

    /// Counts a generated name as one from the diagram from now on.
    pub fn attribute(&mut self, name: &str, span: Span) {
        self.taken.insert(name.to_owned(), Some(span));
    }

    /// Gives a name to each item of `wanted`. The first item to want a name gets it as it is, and
    /// later ones get it with a number that no other item wants.
    pub fn share_out(&mut self, wanted: &[(String, Span)]) -> Vec<Given> {
        let mut is_first = Vec::with_capacity(wanted.len());
        for (name, span) in wanted {
            is_first.push(!self.taken.contains_key(name));
            self.reserve(name, Some(*span));
        }
        let give = |((name, span), is_first): (&(String, Span), bool)| {
            if is_first {
                let name = name.clone();
                return Given { name, rival: None };
            }
            Given {
                rival: self.taken[name],
                name: self.numbered(name, Some(*span)),
            }
        };
        wanted.iter().zip(is_first).map(give).collect()
    }

    /// Gives a name to a generated item. It gains a `_` if the diagram has taken the name, and a
    /// number if another generated item has.
    pub fn generate(&mut self, wanted: &str) -> Given {
        let rival = self.taken.get(wanted).copied().flatten();
        let mut name = wanted.to_owned();
        if rival.is_some() {
            name = format!("{}_", super::bare(wanted));
        }
        if self.taken.contains_key(&name) {
            name = self.numbered(wanted, None);
        }
        self.reserve(&name, None);
        Given { name, rival }
    }

    fn numbered(&mut self, wanted: &str, span: Option<Span>) -> String {
        let stem = super::bare(wanted).trim_end_matches('_');
        let gap = if stem.ends_with(char::is_numeric) {
            "_"
        } else {
            ""
        };
        let suffix = self.last_suffix.entry(stem.to_owned()).or_insert(1);
        loop {
            *suffix += 1;
            let name = format!("{stem}{gap}{suffix}");
            if !self.taken.contains_key(&name) {
                self.taken.insert(name.clone(), span);
                return name;
            }
        }
    }
}
