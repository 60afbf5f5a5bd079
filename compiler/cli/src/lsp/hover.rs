//! What a name is called in Rust, and what it does in the machine.

use super::document::{Document, touches};
use super::transport::Answer;
use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, Position};
use mmd2rs_compiler::internals::language::mentions::{Kind, Mention};
use mmd2rs_compiler::internals::model::{
    Activity, Chart, DataField, Decision, EventId, Method, MethodKind, NodeId, NodeKind,
    PropertyId, Trigger,
};
use mmd2rs_compiler::internals::names;
use mmd2rs_compiler::internals::source::{Source, Span};
use mmd2rs_tools::explain;
use mmd2rs_tools::words;

/// The most arrows that a hover lists, since an event may be on thousands.
const ARROWS_SHOWN: usize = 20;

pub fn hover(document: &Document, params: HoverParams) -> Answer<Option<Hover>> {
    let found = describe(document, params.text_document_position_params.position);
    Ok(found.map(|(span, value)| Hover {
        range: Some(document.range(span)),
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value,
        }),
    }))
}

/// The name or arrow at the position, and the Markdown that describes it.
fn describe(document: &Document, position: Position) -> Option<(Span, String)> {
    let offset = document.offset(position);
    let diagram = document.diagram_at(offset)?;
    let chart = diagram.chart.as_ref()?;
    let (span, mut text) = match document.mention_at(position) {
        Some((_, mention)) => {
            let source = diagram.expanded_source.as_ref();
            (
                mention.span,
                named(chart, source.unwrap_or(document.source()), mention)?,
            )
        }
        // An arrow without a label may still wait for an event.
        None => chart.arrows.iter().find_map(|arrow| match arrow.trigger {
            Trigger::Event(id) if touches(arrow.span, offset) => {
                Some((arrow.span, event(chart, id)))
            }
            _ => None,
        })?,
    };
    if diagram.has_errors {
        text += "\nLines with errors are left out.\n";
    }
    Some((span, text))
}

fn named(chart: &Chart, source: &Source, mention: &Mention) -> Option<String> {
    let key = &mention.key;
    Some(match mention.kind {
        Kind::State | Kind::Ending => state(
            chart,
            source,
            chart.node_ids().find(|&id| chart[id].id == *key)?,
        ),
        Kind::Event => event(
            chart,
            chart
                .event_ids()
                .find(|&id| names::event_key(chart[id].written()) == *key)?,
        ),
        Kind::Guard | Kind::Action | Kind::Length | Kind::Function => {
            method(chart.methods.iter().find(|it| it.name == *key)?)
        }
        Kind::Activity => activity(chart, chart.activities.iter().find(|it| it.name == *key)?),
        Kind::Var => {
            let var = chart.vars.iter().find(|it| it.name == *key)?;
            let rust = fenced("rust", &format!("Vars {{ {key}: {} }}", var.ty.name()));
            format!(
                "{rust}\nA variable that starts as `{}`.\n",
                words::scalar(var.ty, var.initial)
            )
        }
        Kind::Param => {
            let param = chart.params.iter().find(|it| it.name == *key)?;
            let rust = fenced("rust", &format!("fn {key}(&self) -> {}", param.ty.name()));
            let value = words::scalar(param.ty, param.value);
            format!("{rust}\nA parameter that is `{value}`, unless you implement its method.\n")
        }
        Kind::Property => property(
            chart,
            chart.property_ids().find(|&id| chart[id].name == *key)?,
        ),
        Kind::Field => {
            let carriers = chart
                .event_ids()
                .filter(|&id| chart[id].fields.iter().any(|it| it.name == *key));
            let of_states = chart.data.iter().filter(|field| field.name == *key);
            let lines = (carriers.map(|id| variant(chart, id)))
                .chain(of_states.map(|field| data_field(chart, field)));
            fenced("rust", &lines.collect::<Vec<_>>().join("\n"))
        }
    })
}

fn state(chart: &Chart, source: &Source, id: NodeId) -> String {
    let node = &chart[id];
    let rust = match &node.kind {
        NodeKind::State(_) if node.is_simple() => fenced("rust", &format!("State::{}", node.name)),
        NodeKind::State(_) => fenced("rust", &format!("Superstate::{}", node.name)),
        NodeKind::Choice(Decision::Question { method: id, .. }) => method(&chart[*id]),
        _ => String::new(),
    };
    let docs: String = node.docs.iter().map(|line| format!("{line}\n")).collect();
    rust + &fenced("text", &(docs + &explain::state(chart, source, id)))
}

fn variant(chart: &Chart, id: EventId) -> String {
    let event = &chart[id];
    let fields = event
        .fields
        .iter()
        .map(|it| format!("{}: {}", it.name, it.ty.elided));
    match words::list(fields) {
        fields if fields.is_empty() => format!("Event::{}", event.name),
        fields => format!("Event::{} {{ {fields} }}", event.name),
    }
}

fn event(chart: &Chart, id: EventId) -> String {
    let arrows = chart
        .arrow_ids()
        .filter(|&arrow| chart[arrow].trigger == Trigger::Event(id));
    let arrows: Vec<_> = arrows.collect();
    let mut lines: Vec<_> = arrows
        .iter()
        .take(ARROWS_SHOWN)
        .map(|&it| words::arrow(chart, it))
        .collect();
    match arrows.len() {
        0 => lines.push("no arrow takes it".to_owned()),
        count if count > ARROWS_SHOWN => lines.push(format!("and {} more", count - ARROWS_SHOWN)),
        _ => {}
    }
    fenced("rust", &variant(chart, id)) + &fenced("text", &lines.join("\n"))
}

fn property(chart: &Chart, id: PropertyId) -> String {
    let property = &chart[id];
    let mut lines = Vec::new();
    for (node, state) in chart.states() {
        let own = state.properties.iter().filter(|it| it.0 == id);
        lines.extend(own.map(|(_, value)| format!("{}: {}", chart[node].id, value.words)));
    }
    if lines.len() > ARROWS_SHOWN {
        let more = lines.split_off(ARROWS_SHOWN).len();
        lines.push(format!("and {more} more"));
    }
    lines.extend(
        property
            .default
            .iter()
            .map(|it| format!("by default: {}", it.words)),
    );
    let rust = format!(
        "const State::{}(self) -> {}",
        property.name, property.ty.stored
    );
    fenced("rust", &rust) + &fenced("text", &lines.join("\n"))
}

fn data_field(chart: &Chart, field: &DataField) -> String {
    let owner = &chart[field.state].name;
    let default = (field.default.as_ref()).map(|it| format!(" // {} by default", it.rust));
    let default = default.unwrap_or_default();
    format!(
        "data::{owner} {{ {}: {} }}{default}",
        field.name, field.ty.elided
    )
}

fn activity(chart: &Chart, activity: &Activity) -> String {
    let call = format!(
        "async Activities::{}({}) -> {}",
        activity.name,
        words::parameters(&activity.parameters),
        words::activity_output(chart, activity)
    );
    let what = if activity.is_source {
        "A source, which `run` drops and calls again around each step"
    } else {
        "An activity, which `run` starts once each time that its state is entered"
    };
    format!("{}\n{what}.\n\n", fenced("rust", &call))
}

fn method(method: &Method) -> String {
    let declared =
        (method.returns.as_ref()).map_or(String::new(), |ty| format!(" -> {}", ty.elided));
    let (what, result) = match &method.kind {
        MethodKind::Guard | MethodKind::Condition => ("A guard", " -> bool".to_owned()),
        MethodKind::Action => ("An action", declared),
        MethodKind::Query => ("A value", declared),
        MethodKind::Length => ("A timer's length", " -> Duration".to_owned()),
        MethodKind::Question { answer, .. } => ("A question", format!(" -> {answer}")),
    };
    let call = format!(
        "Actions::{}({}){result}",
        method.name,
        words::parameters(&method.parameters)
    );
    format!(
        "{}\n{what}, which your code implements.\n\n",
        fenced("rust", &call)
    )
}

/// Puts the text in a code fence that nothing in the text can close.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}
