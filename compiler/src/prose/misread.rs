//! The warning for a diagram whose plain reading is probably not what its author meant.

use super::{comparison, find, has_path, is_field_list, normalised, split, timeout};
use crate::diagnostic::{Diagnostic, Place, meaning, quoted};
use crate::drawing::{Drawing, ShapeKind};
use crate::label::{self, Position, Trigger};
use crate::names::{camel, event_key};
use crate::span::{Span, Text};
use std::collections::{HashMap, HashSet};

pub(crate) const ADOPT_HELP: &str =
    "`mmd2rs adopt` rewrites the diagram as the UML that was most likely meant";

/// How many labels the warning shows.
const SHOWN: usize = 6;

/// A label that names an event, with the events that its author may see in it.
struct Written<'d> {
    label: &'d Text,
    text: String,
    parts: Vec<String>,
}

/// Adds at most one warning, for all the doubtful labels. `diagnostics` are those of the diagram so
/// far.
pub(crate) fn warn_of_misread_labels(drawing: &Drawing, diagnostics: &mut Vec<Diagnostic>) {
    let mut reported = HashSet::new();
    for found in diagnostics.iter() {
        if found.check == meaning::LOOKS_LIKE_TIMER || found.check == meaning::LOOKS_LIKE_UML {
            reported.insert(found.primary.span);
            for place in &found.related {
                reported.insert(place.span);
            }
        }
    }
    let labels = event_labels(drawing);
    // This counts the labels that hold each event.
    let mut uses: HashMap<String, usize> = HashMap::new();
    for written in &labels {
        for part in &written.parts {
            *uses.entry(event_key(part)).or_default() += 1;
        }
    }
    let mut places: Vec<(Span, String)> = Vec::new();
    for written in &labels {
        let span = written.label.span;
        if let Some(doubt) = doubt(written, &uses).filter(|_| !reported.contains(&span)) {
            let name = quoted(&camel(&written.label.value));
            places.push((span, format!("this is the event {name}, {doubt}")));
        }
    }
    // The warning `looks-like-uml` gives the same advice, so these labels are added to it.
    if let Some(found) = (diagnostics.iter_mut()).find(|it| it.check == meaning::LOOKS_LIKE_UML) {
        for (span, label) in places.into_iter().take(SHOWN) {
            found.related.push(Place { span, label });
        }
        return;
    }
    let Some((span, first)) = places.first() else {
        return;
    };
    let message = match places.len() {
        1 => "a label is probably not read as it was meant".to_owned(),
        count => format!("{count} labels are probably not read as they were meant"),
    };
    let mut warning = meaning::MISREAD_LABEL.at(*span, message).label(first);
    for (span, text) in &places[1..places.len().min(SHOWN)] {
        warning = warning.also(*span, text);
    }
    let allow = "if each label is one event, add `%% mmd2rs: allow misread-label`";
    diagnostics.push(warning.help(ADOPT_HELP).help(allow));
}

/// The first label of each event.
fn event_labels(drawing: &Drawing) -> Vec<Written<'_>> {
    let mut seen = HashSet::new();
    let mut labels = Vec::new();
    for edge in &drawing.edges {
        let (Some(label), Some(source)) = (&edge.label, edge.from.shape) else {
            continue;
        };
        let kind = drawing.shapes[source].kind;
        let waits = matches!(kind, ShapeKind::State | ShapeKind::Composite { .. });
        if !waits || !seen.insert(event_key(&label.value)) {
            continue;
        }
        let read = label::plain(label, Position::Arrow);
        if read.is_ok_and(|it| matches!(it.triggers[..], [Trigger::Event(_)])) {
            let text = normalised(&label.value);
            let parts = parts(&text);
            labels.push(Written { label, text, parts });
        }
    }
    labels
}

/// The members of a list, or what stands on each side of a slash, without any remark.
fn parts(text: &str) -> Vec<String> {
    let signs = ["/", ",", " or ", "|", "&"];
    let mut parts = Vec::new();
    for part in split(text, &signs[usize::from(has_path(text))..]) {
        let head = part[..find(part, &["(", "["]).map_or(part.len(), |it| it.start)].trim();
        if !head.is_empty() && !parts.iter().any(|it| it == head) {
            parts.push(head.to_owned());
        }
    }
    parts
}

/// Returns the words that end "this is the event X, ..", if the label's author probably meant
/// something else.
fn doubt(written: &Written<'_>, uses: &HashMap<String, usize>) -> Option<String> {
    let text = written.text.as_str();
    let alternatives = split(text, &[" or ", ",", "/"]);
    if alternatives.iter().any(|it| timeout(it).is_some()) {
        return Some("and no timer".to_owned());
    }
    if let Some((head, rest)) = text.split_once('(') {
        let inside = rest.split_once(')').map_or("", |it| it.0);
        if head.ends_with(char::is_alphanumeric) && is_field_list(inside) {
            return Some("which has no payload".to_owned());
        }
    }
    if comparison(text).is_some() {
        return Some("and nothing is compared".to_owned());
    }
    let whole = event_key(text);
    let is_shared = |part: &&String| {
        let key = event_key(part);
        key != whole && uses[&key] > 1
    };
    let shared = written.parts.iter().find(is_shared)?;
    Some(format!("not {}", quoted(&camel(shared))))
}
