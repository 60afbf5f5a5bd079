//! Gives every arrow of a diagram its label in UML.

use super::guess::Guess;
use super::label::{Label, Trigger};
use super::usage::Usage;
use super::{Caution, Cautions, branches, parentheses, read, rivals, words};
use mmd2rs_compiler::internals::drawing::{Drawing, Edge, Scope, ShapeId, ShapeKind};
use mmd2rs_compiler::internals::model::{self, Chart};
use mmd2rs_compiler::internals::source::Span;
use mmd2rs_compiler::internals::{names, prose};
use std::collections::{BTreeMap, HashMap, HashSet};

pub struct Arrow<'d> {
    pub edge: &'d Edge,
    /// The id of the arrow's target, or `None` if the target is `[*]`.
    pub target: Option<&'d str>,
    /// The written label, normalised. It is empty if there is none.
    pub text: String,
    pub caution: Caution,
    pub label: Label,
}

/// The diagram as it reads before adoption. `kinds` has the kind of each shape once the misplaced
/// `<<choice>>`, `<<fork>>` and `<<join>>` markers have been moved up.
pub struct Plain<'d> {
    pub drawing: &'d Drawing,
    pub chart: &'d Chart,
    pub kinds: Vec<ShapeKind>,
}

/// Returns the arrows that may have changed, and the declarations of their payloads.
pub fn relabel<'d>(plain: &Plain<'d>, cautions: &Cautions) -> (Vec<Arrow<'d>>, Vec<String>) {
    let drawing = plain.drawing;
    let nodes = plain.chart.nodes.iter();
    let transient: HashSet<_> = nodes
        .filter(|it| it.state().is_none())
        .map(|it| it.id.as_str())
        .collect();
    let mut waiting = Vec::new();
    let mut branching: BTreeMap<(Option<ShapeId>, Option<Scope>), Vec<Arrow<'d>>> = BTreeMap::new();
    for edge in &drawing.edges {
        let arrow = Arrow {
            edge,
            target: edge.to.shape.map(|it| drawing.shapes[it].id.as_str()),
            text: (edge.label.as_ref()).map_or(String::new(), |it| prose::normalised(&it.value)),
            caution: cautions.get(&edge.span).copied().unwrap_or_default(),
            label: Label::default(),
        };
        let Some(source) = edge.from.shape else {
            branching
                .entry((None, Some(edge.scope)))
                .or_default()
                .push(arrow);
            continue;
        };
        let is_transient = transient.contains(drawing.shapes[source].id.as_str());
        match plain.kinds[source] {
            ShapeKind::Fork | ShapeKind::Join => {}
            kind if kind == ShapeKind::Choice || is_transient => {
                branching
                    .entry((Some(source), None))
                    .or_default()
                    .push(arrow);
            }
            _ => waiting.push(arrow),
        }
    }
    let all = waiting.iter().chain(branching.values().flatten());
    let texts: Vec<_> = all
        .map(|it| it.text.as_str())
        .filter(|it| !it.is_empty())
        .collect();
    let usage = Usage::of(&texts);

    read_labels(&mut waiting, plain, &usage);
    let mut labels: Vec<_> = waiting.iter_mut().map(|it| &mut it.label).collect();
    let declarations = parentheses::settle(&mut labels);
    rivals::tell_apart(&mut waiting.iter_mut().collect::<Vec<_>>(), drawing);
    for label in waiting.iter_mut().map(|it| &mut it.label) {
        if label
            .triggers
            .iter()
            .any(|it| !it.remarks.is_empty() && it.length.is_none())
        {
            label.guess(Guess::Remark);
        }
    }
    for group in branching.values_mut() {
        branches::relabel(&mut group.iter_mut().collect::<Vec<_>>(), &usage);
    }
    waiting.extend(branching.into_values().flatten());
    (waiting, declarations)
}

/// Reads the arrows that wait in states, each by itself, and leaves out those that mark a final state.
fn read_labels(arrows: &mut Vec<Arrow<'_>>, plain: &Plain<'_>, usage: &Usage) {
    let mut triggers: HashMap<Span, model::Trigger> = HashMap::new();
    for arrow in &plain.chart.arrows {
        let known = triggers.entry(arrow.span).or_insert(arrow.trigger);
        // The arrow into a generated question has the span of its first branch.
        *known = arrow.trigger.min(*known);
    }
    let taken = arrows
        .iter()
        .filter(|it| triggers.contains_key(&it.edge.span));
    let left: HashSet<_> = taken.map(|it| it.edge.from.shape).collect();
    arrows.retain(|it| it.target.is_some() || left.contains(&it.edge.from.shape));
    let mut completing = HashSet::new();
    let mut testing = HashSet::new();
    for arrow in arrows.iter_mut() {
        let source = arrow.edge.from.shape;
        if let Some(model::Trigger::Completion(_)) = triggers.get(&arrow.edge.span) {
            completing.insert(source);
        }
        let Some(written) = &arrow.edge.label else {
            continue;
        };
        arrow.label = match arrow.caution {
            Caution::None => read::label(&arrow.text, usage),
            Caution::Words => Label::of(words::event(&arrow.text), Some(Guess::Literal)),
            Caution::Name => Label::of(names::camel(&written.value), Some(Guess::Literal)),
        };
        if arrow.label.guesses.contains(&Guess::BareCondition) {
            testing.insert(source);
        }
    }
    for arrow in arrows {
        let source = arrow.edge.from.shape;
        let label = &mut arrow.label;
        let is_default = label.is_else && testing.contains(&source);
        let completes = completing.contains(&source) && arrow.edge.label.is_none();
        if !label.triggers.is_empty() || !label.guards.is_empty() || is_default || completes {
            continue;
        }
        // This arrow has no trigger yet. It needs an event, since UML would take it at once.
        if let Some(written) = arrow
            .edge
            .label
            .as_ref()
            .filter(|_| label.actions.is_empty())
        {
            let name = match arrow.text.is_empty() {
                true => names::camel(&written.value),
                false => words::event(&arrow.text),
            };
            let guess = (name != arrow.text).then_some(Guess::Respelled);
            *label = Label::of(name, guess);
            continue;
        }
        let (mut name, guess) = implicit_event(arrow.edge, plain);
        if let Some(&model::Trigger::Event(event)) = triggers.get(&arrow.edge.span) {
            let event = &plain.chart[event].name;
            let differs = names::camel(&name) != *event || arrow.caution != Caution::None;
            if differs && arrow.edge.label.is_none() {
                name = event.clone();
            }
        }
        label.triggers.push(Trigger::named(name));
        label.guess(guess);
    }
}

/// The words of the event that the plain reading gives an unlabelled arrow.
fn implicit_event(edge: &Edge, plain: &Plain<'_>) -> (String, Guess) {
    let id = |shape: ShapeId| &plain.drawing.shapes[shape].id;
    let Some(target) = edge.to.shape else {
        return ("finish".to_owned(), Guess::Ending);
    };
    let (text, guess) = match (plain.kinds[target], edge.from.shape) {
        (ShapeKind::Join, Some(source)) => (format!("{} done", id(source)), Guess::Unlabelled),
        (ShapeKind::Choice, _) => (format!("to {}", id(target)), Guess::IntoChoice),
        _ => (format!("to {}", id(target)), Guess::Unlabelled),
    };
    (
        words::event(&prose::normalised(&text).replace('\n', " ")),
        guess,
    )
}
