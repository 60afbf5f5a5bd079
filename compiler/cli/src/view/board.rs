//! One version of the diagram: its machine, its picture, and which part of one is which of the other.

use super::Picture;
use mmd2rs_compiler::internals::diagnostic::{printable, render};
use mmd2rs_compiler::internals::drawing::{Drawing, Edge, ShapeKind};
use mmd2rs_compiler::internals::model::{self, ArrowId, Chart, MethodKind, NodeId};
use mmd2rs_compiler::internals::source::Source;
use mmd2rs_compiler::{Diagnostic, Severity};
use mmd2rs_tools::simulator::{Model, can_fail};
use mmd2rs_tools::words::{self, bare};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub struct Board {
    pub model: Arc<Model>,
    svg: String,
    /// The SVG element of each node, indexed by [`NodeId`].
    elements: Vec<Option<String>>,
    /// The SVG lines of each arrow, indexed by [`ArrowId`]: its own first, then those out of the
    /// fork that it leads to.
    lines: Vec<Vec<String>>,
}

/// An error or a warning that the page shows below the picture.
#[derive(Clone, PartialEq, Serialize)]
pub struct Problem {
    error: bool,
    text: String,
}

impl Problem {
    pub fn of(source: &Source, found: &Diagnostic) -> Self {
        Self {
            error: found.severity() == Severity::Error,
            text: render(source, found, false),
        }
    }

    pub fn error(text: String) -> Self {
        Self {
            error: true,
            text: format!("error: {}", printable(&text)),
        }
    }

    pub fn warning(text: String) -> Self {
        Self {
            error: false,
            text: format!("warning: {}", printable(&text)),
        }
    }
}

impl Board {
    pub fn new(drawing: &Drawing, chart: &Chart, picture: Picture) -> Self {
        // If the renderer has found another number of arrows, none is linked, since the wrong ones
        // would light up.
        let agrees = drawing.edges.len() == picture.edges.len();
        let edges = || drawing.edges.iter().zip(&picture.edges).filter(|_| agrees);
        // A generated final state is drawn where its arrow ends.
        let ends: HashMap<_, _> = edges()
            .map(|(edge, line)| (edge.to.span, &line.end))
            .collect();
        let elements = chart.nodes.iter().map(|node| {
            let id = ends.get(&node.span).copied().unwrap_or(&node.id);
            picture.nodes.get(id).cloned()
        });
        let written: HashMap<_, _> = edges()
            .map(|(edge, line)| (edge.span, (edge, line)))
            .collect();
        let fork_of = |edge: &Edge| {
            edge.to
                .shape
                .filter(|&to| drawing.shapes[to].kind == ShapeKind::Fork)
        };
        let lines = chart.arrows.iter().map(|arrow| {
            let Some(&(edge, line)) = written.get(&arrow.span).filter(|_| arrow.drawn.is_some())
            else {
                return Vec::new();
            };
            // A fork whose branches overlap is a question, and its arrows are taken one by one.
            let is_question = arrow.targets.iter().any(|&to| chart[to].state().is_none());
            let fork = fork_of(edge).filter(|_| !is_question);
            let prongs = fork
                .into_iter()
                .flat_map(|fork| edges().filter(move |(prong, _)| prong.from.shape == Some(fork)));
            [line]
                .into_iter()
                .chain(prongs.map(|(_, line)| line))
                .map(|it| it.id.clone())
                .collect()
        });
        let (elements, lines) = (elements.collect(), lines.collect());
        Self {
            model: Arc::new(Model::new(chart)),
            svg: picture.svg,
            elements,
            lines,
        }
    }

    pub fn chart(&self) -> &Chart {
        &self.model.chart
    }

    /// Returns the SVG elements of the states, and of the composites around them.
    pub fn elements(&self, states: &[NodeId]) -> BTreeSet<&str> {
        let all = states.iter().flat_map(|&state| self.chart().lineage(state));
        all.filter_map(|node| self.elements[node.0].as_deref())
            .collect()
    }

    pub fn lines(&self, arrows: impl IntoIterator<Item = ArrowId>) -> BTreeSet<&str> {
        arrows
            .into_iter()
            .flat_map(|arrow| &self.lines[arrow.0])
            .map(String::as_str)
            .collect()
    }

    /// The lines that begin with the arrow. The one into a generated question is drawn as its branches.
    pub fn handles(&self, id: ArrowId) -> Vec<&str> {
        let (chart, arrow) = (self.chart(), &self.chart()[id]);
        let drawn = match (&arrow.drawn, &arrow.targets[..]) {
            (None, &[choice]) => match &chart[choice].kind {
                model::NodeKind::Choice(decision) => decision.arrows(),
                _ => Vec::new(),
            },
            _ => vec![id],
        };
        drawn
            .iter()
            .filter_map(|it| self.lines[it.0].first())
            .map(String::as_str)
            .collect()
    }

    /// What the page needs once for each version.
    pub fn describe(&self) -> Value {
        let chart = self.chart();
        let events = chart.events.iter().map(|event| {
            let fields = event.fields.iter();
            let fields = fields.map(|it| json!({ "name": bare(&it.name), "type": it.ty.elided }));
            json!({ "name": event.name, "fields": fields.collect::<Value>() })
        });
        let named = chart
            .method_ids()
            .filter(|&id| self.model.stand_ins.named(id) == id);
        let methods = named.filter_map(|id| {
            let (kind, answers) = match &chart[id].kind {
                MethodKind::Action if chart[id].returns.is_none() => return None,
                MethodKind::Action | MethodKind::Query => ("value", Vec::new()),
                MethodKind::Guard => ("guard", Vec::new()),
                MethodKind::Condition => ("condition", Vec::new()),
                MethodKind::Length => ("length", Vec::new()),
                MethodKind::Question { variants, .. } => {
                    ("question", variants.iter().map(|it| &it.name).collect())
                }
            };
            Some(json!({ "name": words::method(chart, id), "kind": kind, "answers": answers }))
        });
        let fallible =
            (chart.methods.iter()).filter(|it| chart.settings.with.fallible && can_fail(it));
        let arrows = chart.arrow_ids().filter_map(|id| {
            let line = self.lines[id.0].first()?;
            Some(json!({ "line": line, "text": words::arrow(chart, id) }))
        });
        json!({
            "name": bare(&chart.name),
            "svg": self.svg,
            "events": events.collect::<Value>(),
            "methods": methods.collect::<Value>(),
            "fallible": fallible.map(|it| bare(&it.name)).collect::<Value>(),
            "arrows": arrows.collect::<Value>(),
        })
    }
}
