//! A machine state by state: what each does, and its ways out.

mod data;
mod fills;
mod text;

pub use text::text;

use crate::words::{self, bare};
use data::{
    Activity, Arrow, DataField, Event, Field, Fill, Function, Machine, Param, PropertyValue, State,
    Var,
};
use mmd2rs_compiler::internals::language::duration;
use mmd2rs_compiler::internals::model::{
    Action, ActivityResult, ArrowId, Chart, Decision, Entry, Leg, MethodKind, NodeId, NodeKind,
    Parameter, Pick, RegionId, Source, Trigger, Ways,
};
use mmd2rs_compiler::internals::outline::Spelling;
use mmd2rs_compiler::internals::source::{Source as File, Span};

pub fn machine(chart: &Chart, file: &File) -> Machine {
    let reader = Reader::new(chart, file);
    let events = chart.events.iter().map(|event| Event {
        name: event.name.clone(),
        fields: (event.fields.iter().map(|it| field(&it.name, &it.ty.elided))).collect(),
        text: words::signature(event),
    });
    let vars = chart.vars.iter().map(|var| Var {
        field: field(&var.name, var.ty.name()),
        initial: words::scalar(var.ty, var.initial),
        text: words::declaration(var),
    });
    let params = chart.params.iter().map(|param| Param {
        field: field(&param.name, param.ty.name()),
        value: words::scalar(param.ty, param.value),
        text: words::param(param),
    });
    let properties = chart.properties.iter().map(|property| DataField {
        field: field(&property.name, &property.ty.elided),
        default: property.default.as_ref().map(|it| it.words.clone()),
    });
    let functions = chart.methods.iter().filter_map(|method| {
        let returns = method.returns.as_ref()?.elided.clone();
        Some(function(&method.name, &method.parameters, returns))
    });
    let activities = chart.activities.iter().map(|activity| {
        let returns = match activity.result {
            ActivityResult::Event(event) => chart[event].name.clone(),
            ActivityResult::Result(ok, error) => {
                format!("Result<{}, {}>", chart[ok].name, chart[error].name)
            }
            ActivityResult::AnyEvent => "Event".to_owned(),
        };
        Activity {
            kind: if activity.is_source {
                "source"
            } else {
                "activity"
            },
            function: function(&activity.name, &activity.parameters, returns),
        }
    });
    Machine {
        name: bare(&chart.name).to_owned(),
        reading: if chart.settings.uml { "uml" } else { "plain" },
        initial: Arrow {
            fills: reader.fills(Leg::Initial(RegionId::TOP)),
            ..reader.entry(&chart[RegionId::TOP].initial)
        },
        events: events.collect(),
        vars: vars.collect(),
        params: params.collect(),
        properties: properties.collect(),
        functions: functions.collect(),
        activities: activities.collect(),
        on_error: chart.on_error.map(|event| chart[event].name.clone()),
        never: chart
            .settings
            .never
            .iter()
            .map(|it| it.written.clone())
            .collect(),
        states: chart.node_ids().map(|node| reader.state(node)).collect(),
    }
}

fn field(name: &str, ty: &str) -> Field {
    Field {
        name: bare(name).to_owned(),
        ty: ty.to_owned(),
    }
}

fn function(name: &str, parameters: &[Parameter], returns: String) -> Function {
    let parameter = |it: &Parameter| field(&it.name, &it.whole_type());
    Function {
        name: bare(name).to_owned(),
        parameters: parameters.iter().map(parameter).collect(),
        returns,
    }
}

/// One state's part of [`text`].
pub fn state(chart: &Chart, file: &File, node: NodeId) -> String {
    text::state(&Reader::new(chart, file).state(node))
}

struct Reader<'a> {
    chart: &'a Chart,
    file: &'a File,
    /// The ways that a step can take. They show where fields are filled, so a chart without data
    /// has none.
    ways: Option<Ways>,
}

impl<'a> Reader<'a> {
    fn new(chart: &'a Chart, file: &'a File) -> Self {
        let ways = (!chart.data.is_empty()).then(|| Ways::of(chart));
        Self { chart, file, ways }
    }

    fn fills(&self, leg: Leg) -> Vec<Fill> {
        (self.ways.as_ref()).map_or(Vec::new(), |ways| fills::of_leg(self.chart, ways, leg))
    }

    fn line(&self, span: Span) -> usize {
        self.file.line_number(span)
    }

    fn other_file(&self, span: Span) -> Option<String> {
        self.file.other_file(span).map(str::to_owned)
    }

    fn ids(&self, nodes: &[NodeId]) -> Vec<String> {
        nodes
            .iter()
            .map(|&node| self.chart[node].id.clone())
            .collect()
    }

    fn actions(&self, actions: &[Action]) -> Vec<String> {
        let mut written = actions.to_vec();
        written.retain(|action| !fills::is_implicit(self.chart, action));
        Spelling::short(self.chart).each_action(&written)
    }

    fn state(&self, id: NodeId) -> State {
        let (chart, node) = (self.chart, &self.chart[id]);
        let (kind, entries, ways_out) = match &node.kind {
            NodeKind::State(state) => {
                let entries = state.regions.iter().map(|&region| &chart[region].initial);
                let kind = if node.is_simple() {
                    "state"
                } else {
                    "composite"
                };
                (kind, entries.collect(), self.ways_out(id))
            }
            NodeKind::Choice(decision @ (Decision::Guards(_) | Decision::Weights { .. })) => {
                ("choice", Vec::new(), self.branches(decision))
            }
            NodeKind::Choice(decision) => ("question", Vec::new(), self.branches(decision)),
            NodeKind::History { deep, default } => {
                let default = default.as_ref().unwrap_or(&chart[node.region].initial);
                (
                    if *deep { "deep history" } else { "history" },
                    vec![default],
                    Vec::new(),
                )
            }
            NodeKind::Pop => ("pop", Vec::new(), Vec::new()),
        };
        let nothing = Default::default();
        let state = node.state().unwrap_or(&nothing);
        let data = state.data.iter().map(|&id| DataField {
            field: field(&chart[id].name, &chart[id].ty.elided),
            default: chart[id].default.as_ref().map(|it| it.rust.clone()),
        });
        let work = state
            .work
            .chunks(1)
            .map(|it| Spelling::short(chart).work(it));
        State {
            data: data.collect(),
            properties: self.properties(id),
            work: work.collect(),
            id: node.id.clone(),
            name: node.name.clone(),
            kind,
            parent: chart.parent(id).map(|parent| chart[parent].id.clone()),
            line: self.line(node.span),
            file: self.other_file(node.span),
            is_final: state.final_for.is_some(),
            initial: entries.into_iter().map(|entry| self.entry(entry)).collect(),
            entry: Spelling::short(chart).each_entry_action(state),
            exit: self.actions(&state.exit),
            update: self.actions(&state.update),
            fixed_update: self.actions(&state.fixed_update),
            lock: state.lock.map(duration::format),
            ways_out,
        }
    }

    fn properties(&self, node: NodeId) -> Vec<PropertyValue> {
        let chart = self.chart;
        let ids = chart
            .property_ids()
            .filter(|_| chart[node].state().is_some());
        let values = ids.filter_map(|id| {
            let value = chart.value_of(id, node)?;
            Some(PropertyValue {
                name: bare(&chart[id].name).to_owned(),
                value: value.words.clone(),
                set_by: (chart.setter_of(id, node)).map(|(setter, _)| chart[setter].id.clone()),
                line: self.line(value.span),
                file: self.other_file(value.span),
            })
        });
        values.collect()
    }

    fn entry(&self, entry: &Entry) -> Arrow {
        Arrow {
            kind: "initial",
            actions: self.actions(&entry.actions),
            targets: self.ids(&entry.targets),
            line: entry.span.map(|span| self.line(span)),
            file: entry.span.and_then(|span| self.other_file(span)),
            ..Arrow::default()
        }
    }

    /// Lists a state's own arrows, then those of each composite and `[any]` around it, and last its
    /// deferrals.
    fn ways_out(&self, id: NodeId) -> Vec<Arrow> {
        let chart = self.chart;
        if chart[id]
            .state()
            .is_some_and(|state| state.finishes_machine())
        {
            return Vec::new();
        }
        let mut listed = Vec::new();
        let mut deferrals = Vec::new();
        for source in chart.sources_tried(id) {
            let inherited_from = (source != Source::Node(id)).then(|| words::source(chart, source));
            for &arrow in chart.arrows_of(source) {
                if self.can_leave(id, arrow) {
                    listed.push(Arrow {
                        inherited_from: inherited_from.clone(),
                        ..self.arrow(arrow)
                    });
                }
            }
            let state = match source {
                Source::Node(node) => chart[node].state(),
                Source::Any(_) => None,
            };
            let Some(state) = state else { continue };
            deferrals.extend(state.deferrals.iter().map(|deferral| {
                Arrow {
                    kind: "defer",
                    trigger: Some(chart[deferral.event].name.clone()),
                    guard: deferral
                        .guard
                        .as_ref()
                        .map(|guard| words::expr(chart, guard)),
                    options: Spelling::short(chart).buffer(deferral),
                    inherited_from: inherited_from.clone(),
                    line: Some(self.line(deferral.span)),
                    file: self.other_file(deferral.span),
                    ..Arrow::default()
                }
            }));
        }
        listed.extend(deferrals);
        listed
    }

    /// Whether an arrow that the state has or inherits can ever be taken while it is active.
    fn can_leave(&self, state: NodeId, id: ArrowId) -> bool {
        let (chart, arrow) = (self.chart, &self.chart[id]);
        let exempt = chart.exempt_states(arrow);
        if !exempt.is_empty() && exempt.iter().all(|&it| chart.covers(it, state)) {
            return false;
        }
        match arrow.trigger {
            // An inherited completion concerns only the states that it waits for.
            Trigger::Completion(completion) if arrow.source != Source::Node(state) => {
                (chart[completion].finals.iter().flatten()).any(|&it| it == state)
            }
            _ => true,
        }
    }

    fn arrow(&self, id: ArrowId) -> Arrow {
        let (chart, arrow) = (self.chart, &self.chart[id]);
        let (kind, trigger) = match arrow.trigger {
            Trigger::Event(event) => ("event", Some(chart[event].name.clone())),
            Trigger::Timer(timer) => ("timer", Some(words::timer(chart, timer))),
            Trigger::Completion(completion) => {
                let finals = chart[completion]
                    .finals
                    .iter()
                    .map(|any| self.ids(any).join(" or "));
                (
                    "completion",
                    Some(format!(
                        "once in {}",
                        finals.collect::<Vec<_>>().join(", and in ")
                    )),
                )
            }
            Trigger::Always => ("always", None),
        };
        Arrow {
            kind,
            trigger,
            guard: arrow.guard.as_ref().map(|guard| words::expr(chart, guard)),
            actions: self.actions(&arrow.actions),
            targets: self.ids(&arrow.targets),
            fills: self.fills(Leg::Arrow(id)),
            label: arrow.drawn.as_ref().map(|drawn| drawn.label.clone()),
            line: Some(self.line(arrow.span)),
            file: self.other_file(arrow.span),
            ..Arrow::default()
        }
    }

    fn branches(&self, decision: &Decision) -> Vec<Arrow> {
        let chart = self.chart;
        let mut listed = Vec::new();
        match decision {
            Decision::Question { method, arrows } => {
                let MethodKind::Question { variants, .. } = &chart[*method].kind else {
                    return listed;
                };
                listed.extend(arrows.iter().zip(variants).map(|(&arrow, variant)| Arrow {
                    kind: "answer",
                    trigger: Some(format!("{} {}", bare(&chart[*method].name), variant.name)),
                    ..self.arrow(arrow)
                }));
            }
            Decision::Weights {
                branches,
                otherwise,
            } => {
                let draws = chart.fixed_draws(branches).unwrap_or_default();
                listed.extend(branches.iter().enumerate().map(|(index, branch)| Arrow {
                    kind: "weight",
                    trigger: Some(words::expr(chart, &branch.weight)),
                    first_draw: draws.get(index).map(|draws| draws.start),
                    guard: branch.guard.as_ref().map(|it| words::expr(chart, it)),
                    ..self.arrow(branch.arrow)
                }));
                listed.extend(otherwise.map(|arrow| Arrow {
                    kind: "branch",
                    guard: Some("else".to_owned()),
                    ..self.arrow(arrow)
                }));
            }
            Decision::Guards(branches) => {
                for branch in branches {
                    let otherwise = (branches.len() > 1).then(|| "else".to_owned());
                    let guard = branch
                        .guard
                        .as_ref()
                        .map(|it| words::expr(chart, it))
                        .or(otherwise);
                    let describe = |kind, trigger, arrow| Arrow {
                        kind,
                        trigger,
                        guard: guard.clone(),
                        ..self.arrow(arrow)
                    };
                    match &branch.pick {
                        Pick::Arrow(arrow) => listed.push(describe("branch", None, *arrow)),
                        Pick::Weighted(shares) => {
                            let starts = [0].into_iter().chain(shares.iter().map(|share| share.0));
                            listed.extend(shares.iter().zip(starts).map(
                                |(&(end, arrow), start)| {
                                    let percent =
                                        ((end - start) as f64 / 2f64.powi(32) * 1e8).round() / 1e6;
                                    Arrow {
                                        first_draw: Some(start),
                                        ..describe("weight", Some(format!("{percent}%")), arrow)
                                    }
                                },
                            ));
                        }
                    }
                }
            }
        }
        listed
    }
}
