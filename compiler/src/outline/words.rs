//! The parts of a chart in words, spelled one way however the diagram spells them.

use std::fmt::Display;

use crate::label::duration;
use crate::model::{
    Action, Argument, ArrowId, Chart, Comparison, Drawn, Event, Expr, Length, MethodId, NodeId,
    Operator, RegionId, Scalar, Source, TimerId, Trigger, Var,
};
pub use crate::names::bare;

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

/// `name`, or `name(a, b)`.
pub fn call(name: &str, arguments: impl IntoIterator<Item = impl Display>) -> String {
    match list(arguments) {
        arguments if arguments.is_empty() => bare(name).to_owned(),
        arguments => format!("{}({arguments})", bare(name)),
    }
}

/// An event with the fields that it needs: `Digit(d: u8)`.
pub fn signature(event: &Event) -> String {
    let fields = event.fields.iter();
    call(
        &event.name,
        fields.map(|it| format!("{}: {}", bare(&it.name), it.ty.elided)),
    )
}

pub fn expr(chart: &Chart, expr: &Expr) -> String {
    operand(chart, expr, 0)
}

/// In parentheses if it binds less tightly than `least`.
fn operand(chart: &Chart, expr: &Expr, least: u8) -> String {
    let joined = |parts: &[Expr], sign, level| {
        let parts: Vec<_> = parts
            .iter()
            .map(|part| operand(chart, part, level))
            .collect();
        (level, parts.join(sign))
    };
    let infix = |left, sign, right, level: u8| {
        let (left, right) = (
            operand(chart, left, level.max(4)),
            operand(chart, right, level + 1),
        );
        (level, format!("{left} {sign} {right}"))
    };
    let (level, text) = match expr {
        Expr::Bool(value) => return value.to_string(),
        Expr::Int(value, _) => return value.to_string(),
        Expr::Var(var) => return bare(&chart[*var].name).to_owned(),
        Expr::Field(field) => return bare(&field.name).to_owned(),
        Expr::Call(method, arguments) => return method_call(chart, *method, arguments),
        Expr::In(state) => return format!("in({})", chart[*state].id),
        Expr::Not(inner) => return format!("!{}", operand(chart, inner, 6)),
        Expr::Convert { value, .. } => return operand(chart, value, least),
        Expr::Any(parts) => joined(parts, " || ", 1),
        Expr::All(parts) => joined(parts, " && ", 2),
        Expr::Compare(how, left, right) => {
            let sign = match how {
                Comparison::Equal => "==",
                Comparison::NotEqual => "!=",
                Comparison::Less => "<",
                Comparison::LessOrEqual => "<=",
                Comparison::Greater => ">",
                Comparison::GreaterOrEqual => ">=",
            };
            infix(left, sign, right, 3)
        }
        Expr::Arithmetic(Operator::Add, _, left, right) => infix(left, "+", right, 4),
        Expr::Arithmetic(Operator::Subtract, _, left, right) => infix(left, "-", right, 4),
        Expr::Arithmetic(Operator::Multiply, _, left, right) => infix(left, "*", right, 5),
    };
    if level < least {
        format!("({text})")
    } else {
        text
    }
}

fn method_call(chart: &Chart, method: MethodId, arguments: &[Argument]) -> String {
    let written = arguments.iter().filter_map(|argument| match argument {
        Argument::Field(field) => Some(bare(&field.name).to_owned()),
        Argument::Value(value) => Some(expr(chart, value)),
        Argument::Elapsed => None,
    });
    call(&chart[method].name, written)
}

pub fn action(chart: &Chart, action: &Action) -> String {
    match action {
        Action::Call(method, arguments) => method_call(chart, *method, arguments),
        Action::Assign(var, value) => {
            format!("{} = {}", bare(&chart[*var].name), expr(chart, value))
        }
        Action::Raise(event) => format!("raise {}", chart[*event].name),
        Action::Push => "push".to_owned(),
        Action::ClearStack => "clear stack".to_owned(),
    }
}

/// `after 2s`, `every 1s` or `after(backoff)`.
pub fn timer(chart: &Chart, timer: TimerId) -> String {
    let word = chart[timer].word();
    match &chart[timer].length {
        Length::Fixed(length) => format!("{word} {}", duration::format(*length)),
        Length::Computed(method, arguments) => {
            format!("{word}({})", method_call(chart, *method, arguments))
        }
    }
}

pub fn source(chart: &Chart, source: Source) -> String {
    match source {
        Source::Node(node) => chart[node].id.clone(),
        Source::Any(region) => match chart[region].owner {
            Some(owner) => format!("[any] in {}", chart[owner].id),
            None => "[any]".to_owned(),
        },
    }
}

pub fn actions(chart: &Chart, actions: &[Action]) -> String {
    list(actions.iter().map(|it| action(chart, it)))
}

/// ` [guard]`, or nothing.
pub fn guard(chart: &Chart, guard: Option<&Expr>) -> String {
    guard.map_or(String::new(), |it| format!(" [{}]", expr(chart, it)))
}

/// `retries: u8 = 0`.
pub fn declaration(var: &Var) -> String {
    let initial = match var.ty {
        Scalar::Bool => (var.initial != 0).to_string(),
        Scalar::Int(_) => var.initial.to_string(),
    };
    format!("{}: {} = {initial}", bare(&var.name), var.ty.name())
}

/// Its id. That of a generated choice ends in a running number, so it goes by its question: `idle_go?`.
pub fn node(chart: &Chart, node: NodeId) -> String {
    match chart[node].id.split_once(' ') {
        Some((question, _)) if chart[node].state().is_none() => format!("{question}?"),
        _ => chart[node].id.clone(),
    }
}

pub fn nodes(chart: &Chart, nodes: &[NodeId]) -> String {
    let mut names: Vec<_> = nodes.iter().map(|&it| node(chart, it)).collect();
    names.sort();
    list(names)
}

/// `[*]` or `[any]` with its region: `[*]`, `[*] in On`, `[*] in On (region 2)`.
pub fn mark(chart: &Chart, mark: &str, region: RegionId) -> String {
    let Some(owner) = chart[region].owner else {
        return mark.to_owned();
    };
    let id = &chart[owner].id;
    match chart[owner].regions().binary_search(&region) {
        Ok(0) | Err(_) => format!("{mark} in {id}"),
        Ok(index) => format!("{mark} in {id} (region {})", index + 1),
    }
}

/// Empty if there is none.
pub fn trigger(chart: &Chart, trigger: Trigger) -> String {
    match trigger {
        Trigger::Event(event) => chart[event].name.clone(),
        Trigger::Timer(id) => timer(chart, id),
        Trigger::Always => String::new(),
        Trigger::Completion(id) => {
            let (finals, regions) = (&chart[id].finals, chart[chart[id].state].regions());
            let is_whole = |region: RegionId, finals: &Vec<NodeId>| {
                let ends = |&node: &NodeId| chart[node].state().and_then(|it| it.final_for);
                let mut inside = chart[region].nodes.iter();
                finals.iter().all(|node| ends(node) == Some(region))
                    && inside.all(|node| ends(node) != Some(region) || finals.contains(node))
            };
            let mut pairs = regions.iter().zip(finals);
            if finals.len() == regions.len() && pairs.all(|(&region, it)| is_whole(region, it)) {
                "(finished)".to_owned()
            } else {
                format!("(finished in {})", nodes(chart, &finals.concat()))
            }
        }
    }
}

/// How the picture shows an arrow. One that is not drawn has no target and no line.
pub fn as_drawn(chart: &Chart, id: ArrowId) -> Drawn {
    let arrow = &chart[id];
    arrow.drawn.clone().unwrap_or_else(|| {
        let label = trigger(chart, arrow.trigger) + &guard(chart, arrow.guard.as_ref());
        Drawn {
            source: source(chart, arrow.source),
            target: String::new(),
            event: match arrow.trigger {
                Trigger::Event(event) => Some(event),
                _ => None,
            },
            label: label.trim().to_owned(),
            line: 0,
        }
    })
}

/// An arrow as it is drawn, or an internal transition as its line reads.
pub fn arrow(chart: &Chart, id: ArrowId) -> String {
    let drawn = as_drawn(chart, id);
    let mut text = drawn.source;
    for (sign, part) in [(" --> ", drawn.target), (" : ", drawn.label)] {
        if !part.is_empty() {
            text.extend([sign, &part]);
        }
    }
    text
}
