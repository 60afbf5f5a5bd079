//! The shape of the enum `Event`: its lifetimes and its derives.

use crate::model::Chart;
use crate::names::last_segment;

const PLAIN_DERIVES: [&str; 6] = ["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"];

/// The lifetime that a stored type has wherever it borrows.
const SHARED: &str = "'e";

#[derive(Clone, Debug)]
pub struct EventType {
    /// The enum's lifetime parameters. There are none unless a payload borrows.
    pub lifetimes: Vec<String>,
    /// The type of each field of each event, as the enum declares it.
    pub field_types: Vec<Vec<String>>,
    /// The paths of its derives.
    pub derives: Vec<String>,
}

impl EventType {
    /// Plans the enum. `is_plain` says that no event has a payload.
    pub(super) fn of(chart: &Chart, is_plain: bool) -> Self {
        let own: &[&str] = if is_plain { &PLAIN_DERIVES } else { &[] };
        let mut derives: Vec<_> = own.iter().map(|&name| name.to_owned()).collect();
        let asked = chart.settings.event_derives.iter();
        derives.extend(asked.filter(|it| !own.contains(&last_segment(it))).cloned());

        let mut lifetimes = Vec::new();
        let mut field_types = Vec::new();
        for event in &chart.events {
            let mut count = 0;
            let mut types = Vec::new();
            for field in &event.fields {
                if field.ty.is_borrowed() && lifetimes.is_empty() {
                    lifetimes.push(SHARED.to_owned());
                }
                types.push(separate_inner_lifetimes(&field.ty.stored, &mut count));
            }
            while lifetimes.len() <= count && count > 0 {
                lifetimes.push(inner_lifetime(lifetimes.len()));
            }
            field_types.push(types);
        }
        Self {
            lifetimes,
            field_types,
            derives,
        }
    }

    pub fn has_derive(&self, name: &str) -> bool {
        self.derives.iter().any(|path| last_segment(path) == name)
    }

    /// `Event` with its lifetime parameters, as its declaration names them.
    pub fn declared(&self) -> String {
        generic(&self.lifetimes.join(", "))
    }

    /// `Event` with one lifetime, such as `'_`, for each of its parameters.
    pub fn with(&self, lifetime: &str) -> String {
        generic(&vec![lifetime; self.lifetimes.len()].join(", "))
    }
}

fn generic(arguments: &str) -> String {
    match arguments {
        "" => "Event".to_owned(),
        _ => format!("Event<{arguments}>"),
    }
}

fn inner_lifetime(number: usize) -> String {
    format!("'inner{number}")
}

/// Gives each lifetime behind a `&mut` a name of its own, and counts those names.
///
/// Such a lifetime cannot shrink. In `&'e mut Vec<&'e str>` it would keep the vector borrowed for as
/// long as the strings live, so the caller could never use the vector again.
fn separate_inner_lifetimes(stored: &str, count: &mut usize) -> String {
    let mut spelled = String::new();
    let mut depth = 0_usize;
    // The depth of brackets at which the outermost `&mut` around this place stands.
    let mut mutable_at = None;
    let mut rest = stored;
    while let Some(character) = rest.chars().next() {
        let after_lifetime = rest.strip_prefix(SHARED);
        if let Some(after) =
            after_lifetime.filter(|it| !it.starts_with(unicode_ident::is_xid_continue))
        {
            if mutable_at.is_some() {
                *count += 1;
                spelled += &inner_lifetime(*count);
            } else {
                spelled += SHARED;
            }
            rest = after;
            continue;
        }
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' if spelled.ends_with('-') => {}
            '>' | ')' | ']' | ',' | ';' => {
                mutable_at = mutable_at.filter(|&at| at < depth);
                depth -= usize::from(depth > 0 && !matches!(character, ',' | ';'));
            }
            'm' if rest.starts_with("mut ") && spelled.ends_with([' ', '*', '&']) => {
                mutable_at = mutable_at.or(Some(depth));
            }
            _ => {}
        }
        spelled.push(character);
        rest = &rest[character.len_utf8()..];
    }
    spelled
}
