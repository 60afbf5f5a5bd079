//! An index of a chart's names, so that reading a line of a script takes no longer in a large chart.

use crate::words::{self, bare};
use mmd2rs_compiler::internals::model::{Chart, EventId, MethodId, NodeId};
use mmd2rs_compiler::internals::names;
use std::collections::HashMap;

#[derive(Debug, Default)]
pub(super) struct Names {
    events: HashMap<String, EventId>,
    /// The events by the key of their first label.
    labels: HashMap<String, EventId>,
    /// The states by their ids and by their Rust names.
    states: HashMap<String, NodeId>,
    /// The methods by the [`key`] of the names that a script gives them.
    methods: HashMap<String, MethodId>,
}

/// Returns the key under which a method is found. In a bracketed condition, spaces and empty
/// parentheses do not matter, and `.` equals `::`.
pub(super) fn key(name: &str) -> String {
    if name.starts_with('[') {
        let tight: String = name.split_whitespace().collect();
        tight.replace("()", "").replace("::", ".")
    } else {
        bare(name).to_owned()
    }
}

impl Names {
    pub fn of(chart: &Chart) -> Self {
        let mut index = Self::default();
        // Where two things have one key, the later insertion wins. The order of these loops
        // therefore prefers the first label, and an id over a Rust name.
        for id in chart.event_ids().rev() {
            index.events.insert(chart[id].name.clone(), id);
            if let Some(label) = &chart[id].label {
                index.labels.insert(names::event_key(label), id);
            }
        }
        for (id, _) in chart.states() {
            index.states.insert(chart[id].name.clone(), id);
        }
        for (id, _) in chart.states() {
            index.states.insert(chart[id].id.clone(), id);
        }
        for id in chart.method_ids().rev() {
            index.methods.insert(key(&words::method(chart, id)), id);
        }
        index
    }

    /// Finds an event by its Rust name, or in the diagram's words.
    pub fn event(&self, text: &str) -> Option<EventId> {
        let found = (self.events.get(text))
            .or_else(|| self.labels.get(&names::event_key(text)))
            .or_else(|| {
                self.events
                    .get(&names::camel(text))
                    .filter(|_| !text.is_empty())
            });
        found.copied()
    }

    /// Finds a state by its id, which may be quoted, or by its Rust name.
    pub fn state(&self, text: &str) -> Option<NodeId> {
        let unquoted: Option<String> = serde_json::from_str(text).ok();
        self.states
            .get(unquoted.as_deref().unwrap_or(text))
            .copied()
    }

    /// Finds a method by its Rust name, or in the diagram's words.
    pub fn method(&self, text: &str) -> Option<MethodId> {
        let named = |name: &str| self.methods.get(&key(name)).copied();
        let is_words = !text.is_empty() && !text.starts_with('[');
        named(text).or_else(|| named(&names::member(text)).filter(|_| is_words))
    }
}
