//! The compiler's own interpreter, as a subject.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use mmd2rs_compiler::internals::interpret::{
    self, Event, Host, Interpreter, Notice, Storage, Value,
};
use mmd2rs_compiler::internals::model::{Chart, MethodId, MethodKind, NodeId, Scalar};
use mmd2rs_compiler::internals::passes::lower;
use mmd2rs_runtime::{Fault, TryError};
use mmd2rs_tests::{Call, Failed, Line, Sent, Subject, View, World, play};

use super::Case;

/// A trace for each script.
pub fn play_interpreted(case: &Case) -> Vec<Vec<Line>> {
    let program = lower(&case.built.chart);
    let interpreter = Interpreter::new(&case.built.chart, &program);
    let traces = case.scripts.iter().map(|script| {
        let storage = None;
        play(
            script,
            &mut Interpreted {
                interpreter,
                storage,
            },
        )
    });
    traces.collect()
}

struct Interpreted<'a> {
    interpreter: Interpreter<'a>,
    storage: Option<Storage>,
}

impl Interpreted<'_> {
    fn run(&mut self, call: &Call, host: &mut Caller) -> Result<String, interpret::Failed> {
        let (it, chart) = (self.interpreter, self.interpreter.chart);
        let Some(storage) = &mut self.storage else {
            self.storage = Some(it.start(host)?.0);
            return Ok(String::new());
        };
        Ok(match call {
            Call::Start | Call::ResumeIn(_) | Call::Run(_) => panic!("{call:?} is out of place"),
            Call::Dispatch(sent) => {
                format!(
                    "{:?}",
                    it.dispatch(storage, event(chart, sent), host)?.outcome
                )
            }
            Call::TryDispatch(sent) => {
                let done = it.dispatch(storage, event(chart, sent), host)?;
                let state = &chart[done.state].id;
                match TryError::<_, _>::judge(done.own, done.outcome, state, &sent.0) {
                    Ok(outcome) => format!("{outcome:?}"),
                    Err(error) => error.to_string(),
                }
            }
            Call::Can(sent) => it.can(storage, event(chart, sent), host).to_string(),
            Call::Update(dt) => format!("{:?}", it.update(storage, *dt, host)?),
            Call::FixedUpdate(dt) => format!("{:?}", it.fixed_update(storage, *dt, host)?),
            Call::Skip(dt) => {
                it.skip(storage, *dt);
                String::new()
            }
            Call::Resume => {
                *storage = it
                    .resume(&storage.core.lanes)
                    .expect("its states say it all");
                String::new()
            }
        })
    }
}

impl Subject for Interpreted<'_> {
    fn call(&mut self, call: &Call, world: &mut World) -> Result<String, Failed> {
        let chart = self.interpreter.chart;
        (self.run(call, &mut Caller { chart, world })).map_err(|_| Failed)
    }

    fn view(&self) -> Option<View> {
        let (it, storage) = (self.interpreter, self.storage.as_ref()?);
        let (chart, layout) = (it.chart, &it.program.layout);
        let id = |node: NodeId| chart[node].id.clone();
        let composites = chart
            .node_ids()
            .filter(|&node| !chart[node].regions().is_empty());
        let vars = (chart.vars.iter().zip(&storage.core.vars)).map(|(var, &value)| match var.ty {
            Scalar::Bool => (value != 0).to_string(),
            Scalar::Int(_) => value.to_string(),
            Scalar::Float(_) | Scalar::Duration => panic!("no script shows {}", var.name),
        });
        let properties = it.states(storage).into_iter().flat_map(|state| {
            (chart.property_ids()).map(move |id| chart.value_of(id, state).unwrap().words.clone())
        });
        Some(View {
            properties: properties.collect(),
            states: it.states(storage).into_iter().map(id).collect(),
            superstates: composites
                .filter(|&node| it.is_in(storage, node))
                .map(id)
                .collect(),
            next_timeout: it.next_timeout(storage),
            is_finished: it.is_finished(storage),
            vars: vars.collect(),
            animation: layout
                .has_lock
                .then(|| id(layout.slots[storage.core.animation])),
            ..View::default()
        })
    }
}

fn event(chart: &Chart, Sent(name, fields): &Sent) -> Event {
    let id = chart.event_ids().find(|&id| chart[id].name == *name);
    let id = id.unwrap_or_else(|| panic!("there is no event {name}"));
    let payload =
        (chart[id].fields.iter().zip(fields)).map(|(field, text)| match field.ty.scalar {
            Some(Scalar::Bool) => Value::Bool(text == "true"),
            Some(Scalar::Int(_)) => Value::Int(text.parse().unwrap()),
            Some(Scalar::Float(_) | Scalar::Duration) => panic!("no script sends {}", field.name),
            None => Value::Opaque(text.clone()),
        });
    let payload = payload.collect();
    Event { id, payload }
}

struct Caller<'a> {
    chart: &'a Chart,
    world: &'a mut World,
}

fn shown(arguments: &[Value]) -> Vec<&dyn Display> {
    arguments.iter().map(|value| value as _).collect()
}

/// To the interpreter, an action that panics is one that fails.
fn stoppable<T>(call: impl FnOnce() -> Result<T, Failed>) -> Result<T, interpret::Failed> {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(Failed));
    result.map_err(|_| interpret::Failed)
}

impl Host for Caller<'_> {
    fn guard(&mut self, method: MethodId, arguments: &[Value]) -> bool {
        self.world
            .guard(&self.chart[method].name, &shown(arguments))
    }

    fn length(&mut self, method: MethodId, arguments: &[Value]) -> Duration {
        self.world
            .length(&self.chart[method].name, &shown(arguments))
    }

    fn act(&mut self, method: MethodId, arguments: &[Value]) -> Result<(), interpret::Failed> {
        stoppable(|| self.world.act(&self.chart[method].name, &shown(arguments)))
    }

    fn ask(&mut self, question: MethodId) -> Result<usize, interpret::Failed> {
        let method = &self.chart[question];
        let MethodKind::Question { variants, .. } = &method.kind else {
            panic!("{} is no question", method.name);
        };
        stoppable(|| self.world.ask(&method.name, variants.len()))
    }

    fn draw(&mut self, _: &[u32]) -> u32 {
        self.world.draw()
    }

    fn notice(&mut self, notice: Notice, dt: Duration) {
        let (chart, world, dt) = (self.chart, &mut *self.world, Value::Dt(dt));
        let own_hook = |world: &mut World, kind, node: NodeId, arguments: &[&dyn Display]| {
            if !chart.settings.with.lean {
                world.hook(kind, &chart[node].id, arguments);
            }
        };
        match notice {
            Notice::Enter(node) => {
                if chart[node].is_simple() {
                    world.hook("on_enter", &chart[node].id, &[]);
                }
                own_hook(world, "enter", node, &[]);
            }
            Notice::Exit(node) => {
                own_hook(world, "exit", node, &[]);
                if chart[node].is_simple() {
                    world.hook("on_exit", &chart[node].id, &[]);
                }
            }
            Notice::Update(node) => own_hook(world, "update", node, &[&dt]),
            Notice::FixedUpdate(node) => own_hook(world, "fixed_update", node, &[&dt]),
            Notice::Transition(arrow) if chart[arrow].is_internal() => {}
            Notice::Transition(arrow) => {
                let drawn = chart[arrow].drawn.as_ref().unwrap();
                let event = drawn.event.map_or("-", |event| &chart[event].name);
                let details: [&dyn Display; 4] = [&drawn.target, &event, &drawn.line, &drawn.label];
                world.hook("on_transition", &drawn.source, &details);
            }
        }
    }

    fn animation(&mut self, state: NodeId) {
        self.world.hook("on_animation", &self.chart[state].id, &[]);
    }

    fn fault(&mut self, fault: Fault) {
        self.world.hook("on_fault", &format!("{fault:?}"), &[]);
    }

    fn next_event(&mut self) -> Option<Event> {
        Some(event(self.chart, &self.world.next_event()?))
    }
}
