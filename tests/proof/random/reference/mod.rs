//! A slow and plain reading of `docs/language.md` and `docs/execution.md`.
//!
//! It walks the random diagram's own description with sets of states, and shares no code with the
//! compiler or the runtime. This file has the calls, and what follows a step.

mod choice;
mod data;
mod deferring;
mod owned;
mod select;
mod step;
mod time;
mod work;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use mmd2rs_tests::{Call, Failed, Sent, Subject, View, World};

use deferring::{Origin, Waiting};
use mmd2rs_random::description::*;
use owned::{Data, Transit, Values};
use time::Running;
use work::Phase;

/// What a call gives when it seems to go on for ever.
pub const ENDLESS: &str = "endless";
/// What is seen if a step needs a value that is not there. The compiler must rule this out.
pub const MISSING: &str = "missing value";
const POISONED: &str = "a step was stopped after it had moved a state's data";
const MOST_STEPS: usize = 150;

pub struct Reference<'a> {
    diagram: &'a Diagram,
    machine: Option<Machine>,
    deferred: Vec<Waiting>,
    values: Values,
    /// The features and rules that have come into play.
    pub seen: BTreeSet<&'static str>,
}

/// All that a step which does not finish leaves as it was.
#[derive(Clone, Default)]
struct Machine {
    /// The active states and composites, and within a step the choices that wait.
    active: BTreeSet<usize>,
    /// For each region, all that was active in it when it was left.
    history: BTreeMap<usize, BTreeSet<usize>>,
    vars: Vec<i64>,
    clock: Duration,
    /// The running timers, in the order in which they fire.
    timers: Vec<Running>,
    /// When the states that this call has entered were entered.
    entered: BTreeMap<usize, Duration>,
    queue: VecDeque<Queued>,
    stack: Vec<Frame>,
    /// Within a step, the states that it has exited keep their entries.
    data: Data,
    /// The activities that have started, by their state and their place among its `do` lines.
    work: BTreeMap<(usize, usize), Phase>,
    is_unsettled: bool,
    animation: Option<usize>,
    animation_waits: bool,
}

/// What a `push` keeps.
#[derive(Clone)]
struct Frame {
    states: BTreeSet<usize>,
    /// The suspended timers, which are due as if the clock stood at zero.
    timers: Vec<Running>,
    data: Data,
}

#[derive(Clone, Copy, PartialEq)]
enum Queued {
    Raised(usize),
    Completed(usize, Trigger),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Outcome {
    Transitioned,
    Handled,
    Deferred,
    Guarded,
    Ignored,
}

enum Halt {
    Failed,
    /// The step cannot be taken.
    Abandoned,
    Endless,
}

/// One call.
struct Run<'a> {
    diagram: &'a Diagram,
    machine: &'a mut Machine,
    deferred: &'a mut Vec<Waiting>,
    seen: &'a mut BTreeSet<&'static str>,
    values: &'a mut Values,
    transit: Transit,
    /// The states that are being entered have their data from the stack.
    is_popping: bool,
    world: &'a mut World,
    outcome: Outcome,
    fault: Option<&'static str>,
    /// The moment at which the step happens.
    now: Duration,
    event: Option<Sent>,
    /// The machine as it was when the step began.
    before: Machine,
    does_owed_work: bool,
    steps: usize,
}

impl<'a> Reference<'a> {
    pub fn new(diagram: &'a Diagram) -> Self {
        let (machine, deferred, values, seen) = Default::default();
        Self {
            diagram,
            machine,
            deferred,
            values,
            seen,
        }
    }
}

impl Subject for Reference<'_> {
    fn call(&mut self, call: &Call, world: &mut World) -> Result<String, Failed> {
        let mut first = Machine::default();
        let machine = self.machine.as_mut().unwrap_or(&mut first);
        machine.entered.clear();
        let mut run = Run {
            diagram: self.diagram,
            now: machine.clock,
            machine,
            deferred: &mut self.deferred,
            seen: &mut self.seen,
            values: &mut self.values,
            transit: Transit::default(),
            is_popping: false,
            world,
            outcome: Outcome::Ignored,
            fault: None,
            event: None,
            before: Machine::default(),
            does_owed_work: false,
            steps: 0,
        };
        match run.call(call) {
            Ok(result) => {
                self.machine.get_or_insert(first);
                Ok(result)
            }
            Err(Halt::Endless) => Ok(ENDLESS.to_owned()),
            Err(_) => Err(Failed),
        }
    }

    fn view(&self) -> Option<View> {
        let (diagram, machine) = (self.diagram, self.machine.as_ref()?);
        let id = |&node: &usize| diagram.nodes[node].id.clone();
        let (simple, composite): (Vec<usize>, Vec<usize>) = machine
            .active
            .iter()
            .partition(|&&it| diagram.is_simple(it));
        let owes = machine.is_unsettled
            || !machine.queue.is_empty()
            || self.deferred.iter().any(|it| !it.is_offered);
        let expiries = self.deferred.iter().filter_map(|it| it.expires);
        let soonest = machine.timers.iter().map(|it| it.due).chain(expiries).min();
        let soonest = soonest.map(|due| due.saturating_sub(machine.clock));
        let next_timeout = if owes { Some(Duration::ZERO) } else { soonest };
        let has_lock = diagram.nodes.iter().any(|node| node.lock.is_some());
        let property = |&state: &usize| {
            let around = diagram.lineage(Some(state)).into_iter();
            let mut values = around.filter_map(|it| diagram.nodes[it].property);
            values.next().unwrap_or(PROPERTY.1).to_string()
        };
        let with_property = simple.iter().filter(|_| diagram.has_tuning);
        Some(View {
            properties: with_property.map(property).collect(),
            states: simple.iter().map(id).collect(),
            superstates: composite.iter().map(id).collect(),
            next_timeout: next_timeout.filter(|_| !self.values.is_poisoned),
            is_finished: machine.is_finished(diagram),
            vars: machine.vars.iter().map(i64::to_string).collect(),
            animation: has_lock.then(|| id(&machine.animation.unwrap_or(simple[0]))),
            owned: self.view_of_data(),
        })
    }
}

impl Machine {
    fn is_finished(&self, diagram: &Diagram) -> bool {
        self.has_finished(diagram, TOP)
    }

    fn has_finished(&self, diagram: &Diagram, region: usize) -> bool {
        (self.child(diagram, region)).is_some_and(|it| diagram.nodes[it].kind.is_final())
    }

    fn child(&self, diagram: &Diagram, region: usize) -> Option<usize> {
        let mut nodes = diagram.regions[region].nodes.iter().copied();
        nodes.find(|node| self.active.contains(node))
    }
}

impl Run<'_> {
    fn see(&mut self, feature: &'static str) {
        self.seen.insert(feature);
    }

    fn note(&mut self, outcome: Outcome) {
        if outcome < self.outcome {
            self.outcome = outcome;
        }
    }

    fn report(&mut self, fault: &'static str) {
        self.see(fault);
        self.fault.get_or_insert(fault);
        self.world.hook("on_fault", fault, &[]);
    }

    /// Calls one of the hooks that each state has, unless the machine is lean.
    fn own_hook(&mut self, kind: &str, state: &str, arguments: &[&dyn std::fmt::Display]) {
        if !self.diagram.is_lean {
            self.world.hook(kind, state, arguments);
        }
    }

    fn count(&mut self) -> Result<(), Halt> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            Err(Halt::Endless)
        } else {
            Ok(())
        }
    }

    fn call(&mut self, call: &Call) -> Result<String, Halt> {
        match call {
            Call::Can(_) if self.values.is_poisoned => return Ok(false.to_string()),
            Call::Skip(dt) => self.skip(*dt),
            Call::Run(prompts) => return self.run(prompts),
            Call::TryDispatch(_) if self.values.is_poisoned => {
                self.report("Poisoned");
                return Ok(POISONED.to_owned());
            }
            _ if self.values.is_poisoned => self.report("Poisoned"),
            Call::Start => self.start()?,
            Call::Dispatch(event) => {
                self.finish_waiting_events()?;
                self.handle(event.clone(), None)?;
                self.settle()?;
            }
            Call::TryDispatch(event) => {
                if let Some(refusal) = self.try_dispatch(event)? {
                    return Ok(refusal);
                }
            }
            Call::Can(event) => return Ok(self.can(event).to_string()),
            Call::Update(dt) => self.update(*dt)?,
            Call::FixedUpdate(dt) => self.run_updates(*dt, true)?,
            Call::Resume => self.resume(),
            Call::ResumeIn(_) => panic!("random scripts do not jump"),
        }
        Ok(match (call, self.fault) {
            (Call::Start | Call::Skip(_) | Call::Resume, _) => String::new(),
            (_, Some(fault)) => format!("Fault({fault})"),
            _ => format!("{:?}", self.outcome),
        })
    }

    fn start(&mut self) -> Result<(), Halt> {
        let diagram = self.diagram;
        let vars = VARS.iter().filter(|_| diagram.has_vars);
        self.machine.vars = vars.map(|&(.., first)| first).collect();
        if !self.step(Outcome::Transitioned, |run| run.enter_region(TOP, &[]))? {
            let mut regions = vec![TOP];
            while let Some(region) = regions.pop() {
                let first = diagram.regions[region].nodes[0];
                self.machine.active.insert(first);
                regions.extend(&diagram.nodes[first].regions);
            }
            // These states have not been entered, so they have no data.
            self.poison();
        }
        self.settle()
    }

    /// Events that a stopped call left waiting go before a new one.
    fn finish_waiting_events(&mut self) -> Result<(), Halt> {
        if !self.machine.queue.is_empty() || self.deferred.iter().any(|it| !it.is_offered) {
            self.see("waiting events before a new one");
            self.does_owed_work = true;
            self.settle()?;
        }
        Ok(())
    }

    /// Gives the error's text, if there is one.
    fn try_dispatch(&mut self, event: &Sent) -> Result<Option<String>, Halt> {
        self.finish_waiting_events()?;
        let earlier = std::mem::replace(&mut self.outcome, Outcome::Ignored);
        let first = self
            .machine
            .active
            .iter()
            .find(|&&it| self.diagram.is_simple(it));
        let (state, name) = (&self.diagram.nodes[*first.unwrap()].id, &event.0);
        self.handle(event.clone(), None)?;
        let own = self.outcome;
        self.note(earlier);
        self.settle()?;
        Ok(Some(match (self.fault, own) {
            (Some("StackFull"), _) => "the state stack is full".to_owned(),
            (Some("StackEmpty"), _) => "the state stack is empty".to_owned(),
            (Some("RaisedFull"), _) => "the queue of raised events is full".to_owned(),
            (Some(_), _) => "the queue of deferred events is full".to_owned(),
            (_, Outcome::Ignored) => format!("event {name} is not allowed in state {state}"),
            (_, Outcome::Guarded) => format!("a guard refused event {name} in state {state}"),
            _ => return Ok(None),
        }))
    }

    fn settle(&mut self) -> Result<(), Halt> {
        loop {
            self.count()?;
            self.event = None;
            if self.does_owed_work && self.do_owed_work()? {
                continue;
            }
            let Some(event) = self.world.next_event() else {
                return Ok(());
            };
            self.see("next_event");
            self.handle(event, None)?;
        }
    }

    /// Does one piece of owed work, and says whether there was any.
    fn do_owed_work(&mut self) -> Result<bool, Halt> {
        if self.machine.is_unsettled {
            let arrows = self.select(Trigger::None);
            if self.take(&arrows, |_| {}, |_| {})? {
                self.see("trigger-less arrow");
            } else {
                self.machine.is_unsettled = false;
            }
        } else if let Some(&queued) = self.machine.queue.front() {
            match queued {
                Queued::Raised(event) => {
                    self.see("raise");
                    self.machine.queue.pop_front();
                    self.handle(EVENTS[event].0.into(), None)?;
                }
                Queued::Completed(composite, trigger) => self.complete(composite, trigger)?,
            }
        } else if let Some(place) = self.deferred.iter().position(|it| !it.is_offered) {
            if !self.expire(self.now) {
                let Waiting { event, expires, .. } = self.deferred.remove(place);
                self.handle(event, Some((place, expires)))?;
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn complete(&mut self, composite: usize, trigger: Trigger) -> Result<(), Halt> {
        let mut arrows = Vec::new();
        if self.is_complete(composite, trigger) {
            let mut waiting = self.diagram.arrows_of(Source::Node(composite));
            // The composite's own arrow yields to a join that all its regions have reached.
            let yields = trigger == Trigger::None && self.is_complete(composite, Trigger::Join);
            waiting.retain(|arrow| arrow.trigger == trigger && !yields);
            arrows.extend(self.first_enabled(&waiting));
        } else {
            self.see("stale completion");
        }
        if self.take(&arrows, |run| _ = run.machine.queue.pop_front(), |_| {})? {
            self.see(if trigger == Trigger::Join {
                "join"
            } else {
                "completion"
            });
        } else {
            self.machine.queue.pop_front();
        }
        Ok(())
    }

    /// `origin` is where a deferred event came from.
    fn handle(&mut self, event: Sent, origin: Option<Origin>) -> Result<(), Halt> {
        let trigger = self.hold(&event);
        let arrows = self.select(trigger);
        if !arrows.is_empty() {
            self.seen.extend(origin.map(|_| "deferred event taken"));
            self.take(&arrows, |_| {}, |_| {})?;
        } else if let Some(line) = self.deferral(trigger) {
            self.defer(event, line, origin);
        }
        Ok(())
    }

    fn can(&mut self, event: &Sent) -> bool {
        let trigger = self.hold(event);
        match &self.select(trigger)[..] {
            [] => self
                .deferral(trigger)
                .is_some_and(|line| self.has_room(line)),
            [first, ..] => !self.overflows(first),
        }
    }

    fn hold(&mut self, event: &Sent) -> Trigger {
        self.event = Some(event.clone());
        Trigger::Event(
            EVENTS
                .iter()
                .position(|(name, _)| *name == event.0)
                .unwrap(),
        )
    }
}
