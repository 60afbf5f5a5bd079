//! A chart in a few lines of text, for tests to compare.

use mmd2rs_compiler::internals::language::duration;
use mmd2rs_compiler::internals::model::*;

fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    show: impl Fn(T) -> String,
) -> String {
    items
        .into_iter()
        .map(show)
        .collect::<Vec<_>>()
        .join(separator)
}

/// Returns the states as text, in which `>` marks where a region starts and `.` a final state.
pub fn tree(chart: &Chart) -> String {
    region(chart, RegionId::TOP)
}

fn region(chart: &Chart, id: RegionId) -> String {
    let drawn = chart[id]
        .nodes
        .iter()
        .filter(|&&it| !chart[it].id.contains(' '));
    join(drawn, " ", |&node| {
        let start = if chart[id].initial.targets.contains(&node) {
            ">"
        } else {
            ""
        };
        let end = match chart[node].regions() {
            [] if chart[node].state().is_some_and(|it| it.final_for.is_some()) => ".".to_owned(),
            [] => String::new(),
            regions => format!("({})", join(regions, " | ", |&it| region(chart, it))),
        };
        format!("{start}{}{end}", chart[node].name)
    })
}

/// Each node's arrows, in the order in which they are tried.
pub fn arrows(chart: &Chart) -> Vec<String> {
    let mut lines = Vec::new();
    for node in &chart.nodes {
        let mut add = |condition: String, id: &ArrowId| {
            lines.push(format!("{}{condition}{}", node.name, arrow(chart, *id)))
        };
        match &node.kind {
            NodeKind::State(state) => state.arrows.iter().for_each(|it| add(String::new(), it)),
            NodeKind::Choice(Decision::Question { method, arrows }) => {
                let MethodKind::Question { answer, variants } = &chart[*method].kind else {
                    unreachable!()
                };
                for (variant, id) in variants.iter().zip(arrows) {
                    add(
                        format!(" {}={answer}::{}", chart[*method].name, variant.name),
                        id,
                    );
                }
            }
            NodeKind::Choice(Decision::Guards(branches)) => {
                for Branch {
                    guard: condition,
                    pick,
                } in branches
                {
                    match pick {
                        Pick::Arrow(id) => add(guard(chart, condition), id),
                        Pick::Weighted(all) => all.iter().for_each(|(bound, id)| {
                            add(format!("{} <{bound}", guard(chart, condition)), id)
                        }),
                    }
                }
            }
            _ => {}
        }
    }
    lines.extend(
        chart
            .regions
            .iter()
            .flat_map(|it| &it.any)
            .map(|&id| format!("any{}", arrow(chart, id))),
    );
    lines
}

fn arrow(chart: &Chart, id: ArrowId) -> String {
    let (arrow, name) = (&chart[id], |node: &NodeId| chart[*node].name.clone());
    let trigger = match arrow.trigger {
        Trigger::Always => String::new(),
        Trigger::Event(event) => format!(" {}", chart[event].name),
        Trigger::Completion(it) => format!(
            " done({})",
            join(&chart[it].finals, " & ", |it| join(it, " ", name))
        ),
        Trigger::Timer(timer) => {
            let length = match &chart[timer].length {
                Length::Fixed(length) => duration::format(*length),
                Length::Computed(method, arguments) => call(chart, *method, arguments),
                Length::Value(value) => expr(chart, value),
                Length::Stopwatch => unreachable!("a stopwatch has no arrows"),
            };
            format!(
                " {} {length}",
                if chart[timer].repeats {
                    "every"
                } else {
                    "after"
                }
            )
        }
    };
    let slash = if arrow.actions.is_empty() { "" } else { " / " };
    let to = if arrow.targets.is_empty() { "" } else { " -> " };
    let (guard, actions) = (guard(chart, &arrow.guard), actions(chart, &arrow.actions));
    format!(
        "{trigger}{guard}{slash}{actions}{to}{}",
        join(&arrow.targets, " & ", name)
    )
}

fn guard(chart: &Chart, guard: &Option<Expr>) -> String {
    join(guard, "", |it| format!(" [{}]", expr(chart, it)))
}

pub fn actions(chart: &Chart, actions: &[Action]) -> String {
    join(actions, ", ", |action| match action {
        Action::Call(method, arguments) => call(chart, *method, arguments),
        Action::Assign(var, value) => format!("{} = {}", chart[*var].name, expr(chart, value)),
        Action::Compute(number, method, arguments) => {
            format!("#{number} = {}", call(chart, *method, arguments))
        }
        Action::Store(to, value) => format!("{} = {}", place(chart, *to), argument(chart, value)),
        Action::Raise(event) => format!("raise {}", chart[*event].name),
        other => format!("{other:?}"),
    })
}

/// `A.n` is a field, and `new n` a pending value. A carrier other than the first of its name is numbered.
fn place(chart: &Chart, place: Place) -> String {
    let carrier = chart.carrier_of(place);
    let name = &chart[carrier].name;
    match place {
        Place::Field(field) => format!("{}.{name}", chart[chart[field].state].name),
        _ => {
            let earlier = chart.carriers[..carrier.0]
                .iter()
                .filter(|it| it.name == *name);
            format!("new {name}{}", "'".repeat(earlier.count()))
        }
    }
}

pub fn argument(chart: &Chart, argument: &Argument) -> String {
    match argument {
        Argument::Field(field) => field.name.clone(),
        Argument::Value(value) => expr(chart, value),
        Argument::Dt => "dt".to_owned(),
        Argument::Data(from, access) => {
            let mark = match access {
                Access::Borrow => "&",
                Access::BorrowMutably => "&mut ",
                Access::Copy => "",
                Access::Move => "move ",
            };
            format!("{mark}{}", place(chart, *from))
        }
    }
}

fn call(chart: &Chart, method: MethodId, arguments: &[Argument]) -> String {
    let arguments = join(arguments, ", ", |it| argument(chart, it));
    format!("{}({arguments})", chart[method].name)
}

fn expr(chart: &Chart, shown: &Expr) -> String {
    let show = |it| expr(chart, it);
    match shown {
        Expr::Bool(truth) => truth.to_string(),
        Expr::Int(number, int) => format!("{number}{}", int.name),
        Expr::Param(param) => chart[*param].name.clone(),
        Expr::Var(var) => chart[*var].name.clone(),
        Expr::Field(field) => field.name.clone(),
        Expr::Call(method, arguments) => call(chart, *method, arguments),
        Expr::In(state) => format!("in({})", chart[*state].name),
        Expr::Not(inner) => format!("!{}", show(inner)),
        Expr::All(parts) => format!("({})", join(parts, " && ", show)),
        Expr::Any(parts) => format!("({})", join(parts, " || ", show)),
        Expr::Compare(comparison, left, right) => {
            format!("{comparison:?}({}, {})", show(left), show(right))
        }
        Expr::Arithmetic(operator, _, left, right) => {
            format!("{operator:?}({}, {})", show(left), show(right))
        }
        Expr::Convert { value, to, .. } => format!("{} as {}", show(value), to.name),
        Expr::Float(number, float) => format!(
            "{number:?}{}",
            float.map_or("", |it| Scalar::Float(it).name())
        ),
        Expr::Duration(length) => duration::format(*length),
        Expr::Text(text) => format!("{text:?}"),
        Expr::Path(path) => path.clone(),
        Expr::Data(from) => place(chart, *from),
        Expr::Member {
            base,
            name,
            is_call,
        } => format!("{}.{name}{}", show(base), if *is_call { "()" } else { "" }),
        Expr::Computed(number) => format!("#{number}"),
        Expr::Elapsed(timer) | Expr::ElapsedBeforeStep(timer) => {
            format!("elapsed({})", chart[chart[*timer].state].name)
        }
        Expr::Assumed(method, inner) => format!("{}?{}", chart[*method].name, show(inner)),
    }
}

pub fn parameters(parameters: &[Parameter]) -> String {
    join(parameters, ", ", |it| {
        let borrow = match (it.borrowed, it.mutable) {
            (true, true) => "&mut ",
            (true, false) => "&",
            (false, _) => "",
        };
        format!("{}: {borrow}{}", it.name, it.ty.elided)
    })
}

/// The methods of `Actions`.
pub fn methods(chart: &Chart) -> Vec<String> {
    let required = chart
        .methods
        .iter()
        .filter(|it| it.kind != MethodKind::Condition);
    let signature = |it: &Method| {
        let returns = join(&it.returns, "", |ty| format!(" -> {}", ty.elided));
        format!("{}({}){returns}", it.name, parameters(&it.parameters))
    };
    required.map(signature).collect()
}
