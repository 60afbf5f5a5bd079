//! Names the questions and hooks, which yield to the methods that the diagram names.

use super::Builder;
use crate::diagnostic::{meaning, quoted};
use crate::model::{MachineHooks, MethodKind, NodeKind, StateHooks};
use crate::names::{self, GENERATED_TYPES, Namespace};
use crate::order::Order;
use crate::report::Report;
use crate::span::Span;

/// Returns a free name for a generated item, and warns if the diagram has taken the `wanted` one.
/// `owner` is the place that gives rise to the name, if one does.
fn generate(
    namespace: &mut Namespace,
    wanted: &str,
    what: &str,
    owner: Option<Span>,
    report: &mut Report,
) -> String {
    let given = namespace.generate(wanted);
    if let Some(rival) = given.rival {
        let warning = (meaning::NAME_COLLISION.at(
            rival,
            format!("{} is also the name of {what}", quoted(wanted)),
        ))
        .label("this keeps the name")
        .help(format!(
            "the other becomes {}; rename this one to avoid that",
            quoted(&given.name)
        ));
        report.add(owner.into_iter().fold(warning, |warning, span| {
            warning.also(span, "the other is named after this")
        }));
    }
    given.name
}

impl Builder<'_> {
    /// Returns the namespace of `Actions`, with all its names given out.
    pub(super) fn name_generated_methods(&mut self) -> Namespace {
        let mut methods = Namespace::default();
        for method in &self.chart.methods {
            if !matches!(method.kind, MethodKind::Question { .. }) {
                methods.reserve(&method.name, Some(method.span));
            }
        }
        for param in &self.chart.params {
            methods.reserve(&param.name, Some(param.span));
        }
        self.name_questions(&mut methods);
        self.name_machine_hooks(&mut methods);
        self.name_state_hooks(&mut methods);
        methods
    }

    fn name_questions(&mut self, methods: &mut Namespace) {
        let mut types = Namespace::default();
        for name in GENERATED_TYPES {
            types.reserve(name, None);
        }
        for (name, (_, span)) in &self.declared.imports {
            types.reserve(name, Some(*span));
        }
        for method in &mut self.chart.methods {
            if let MethodKind::Question { answer, .. } = &mut method.kind {
                let owner = Some(method.span);
                method.name = generate(methods, &method.name, "a question", owner, self.report);
                methods.attribute(&method.name, method.span);
                *answer = generate(&mut types, answer, "a question's enum", owner, self.report);
            }
        }
    }

    fn name_machine_hooks(&mut self, methods: &mut Namespace) {
        let has_lock = self.chart.states().any(|(_, state)| state.lock.is_some());
        let defers = self.chart.states().any(|(_, it)| !it.deferrals.is_empty());
        let defers_in_run = defers && self.chart.has_run();
        // A hook that this machine does not use gets a name too, but a clash with it is not reported.
        let mut hook = |name, is_used| match is_used {
            true => generate(methods, name, "a generated method", None, self.report),
            false => methods.generate(name).name,
        };
        self.chart.hooks = MachineHooks {
            on_enter: hook("on_enter", true),
            on_exit: hook("on_exit", true),
            on_transition: hook("on_transition", true),
            on_animation: hook("on_animation", has_lock),
            on_fault: hook("on_fault", true),
            on_deferred_full: hook("on_deferred_full", defers_in_run),
            next_event: hook("next_event", true),
            random: hook("random", self.chart.needs_random()),
        };
    }

    fn name_state_hooks(&mut self, methods: &mut Namespace) {
        let is_lean = self.chart.settings.with.lean;
        let mut states: Vec<_> = self
            .chart
            .nodes
            .iter_mut()
            .filter(|node| node.state().is_some())
            .collect();
        // A generated state whose name clashed ends in `_`. Such states are sorted last, so that
        // the drawn state keeps the plain stem too.
        states.order_by_key(|node| (node.name.ends_with('_'), node.span));
        let stem =
            |id: &str, name: &str| names::snake(if names::camel(id) == name { id } else { name });
        let wanted: Vec<_> = states
            .iter()
            .map(|node| (stem(&node.id, &node.name), node.span))
            .collect();
        for (node, given) in states
            .into_iter()
            .zip(Namespace::default().share_out(&wanted))
        {
            let (stem, span) = (given.name, Some(node.span));
            let mut hook = |moment| {
                // A lean machine has no such hook, so the diagram may use its name.
                if is_lean {
                    return String::new();
                }
                generate(
                    methods,
                    &format!("{moment}_{stem}"),
                    "a state's hook",
                    span,
                    self.report,
                )
            };
            let (enter, exit, update, fixed_update) = (
                hook("enter"),
                hook("exit"),
                hook("update"),
                hook("fixed_update"),
            );
            if let NodeKind::State(state) = &mut node.kind {
                state.hooks = StateHooks {
                    stem,
                    enter,
                    exit,
                    update,
                    fixed_update,
                };
            }
        }
    }
}
