//! Explores a small machine by trying every payload, every reply and every wait, on real storages.
//! It shares only the interpreter with the verifier.

use mmd2rs_compiler::internals::interpret::{
    Checkpoint, Event, Failed, Host, Notice, Storage, Value,
};
use mmd2rs_compiler::internals::model::{ArrowId, MethodId, MethodKind, NodeId, RegionId};
use mmd2rs_runtime::Fault;
use mmd2rs_tools::simulator::Model;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

const MOST_CALLS: usize = 40_000;
/// A call that takes more steps is taken to be endless.
const MOST_STEPS: usize = 300;
/// The longest wait, in nanoseconds. It is longer than any fixed timer of the random diagrams.
const LONGEST: u64 = 6;

#[derive(Debug, Default)]
pub struct Truth {
    pub entered: BTreeSet<NodeId>,
    pub taken: BTreeSet<ArrowId>,
    pub faults: HashSet<Fault>,
    /// The fewest calls that break the `never` line.
    pub broken_after: Option<usize>,
    /// The storages from which no step, and no final state, can be reached.
    pub deadlocks: HashSet<Storage>,
    pub traps: HashSet<Storage>,
}

#[derive(Debug)]
pub enum Refusal {
    TooLarge,
    Endless,
}

/// Replies from a tape. When that runs out, it stops the call and says how many replies were possible.
struct Tape<'a> {
    model: &'a Model,
    replies: &'a [u64],
    read: usize,
    wanted: Option<u64>,
    guards: HashMap<(MethodId, Vec<Value>), bool>,
    changing_guards: bool,
    seen: Truth,
    steps: usize,
    has_error: bool,
}

impl Tape<'_> {
    fn next(&mut self, options: u64) -> u64 {
        self.read += 1;
        if self.read == self.replies.len() + 1 {
            self.wanted = Some(options);
        }
        self.replies.get(self.read - 1).copied().unwrap_or(0)
    }

    fn may_fail(&mut self) -> Result<(), Failed> {
        self.user_code_runs();
        self.has_error = self.model.chart.on_error.is_some() && self.next(2) == 1;
        if self.has_error { Err(Failed) } else { Ok(()) }
    }

    fn user_code_runs(&mut self) {
        if self.changing_guards {
            self.guards.clear();
        }
    }
}

impl Host for Tape<'_> {
    fn guard(&mut self, method: MethodId, arguments: &[Value]) -> bool {
        let call = (method, arguments.to_vec());
        let known = self.guards.get(&call).copied();
        let holds = known.unwrap_or_else(|| self.next(2) == 1);
        self.guards.insert(call, holds);
        holds
    }

    fn length(&mut self, _: MethodId, _: &[Value]) -> Duration {
        Duration::from_nanos(1 + self.next(LONGEST))
    }

    fn act(&mut self, _: MethodId, _: &[Value]) -> Result<(), Failed> {
        self.may_fail()
    }

    fn error(&mut self) -> Option<Value> {
        std::mem::take(&mut self.has_error).then(|| Value::Opaque("_".to_owned()))
    }

    fn ask(&mut self, question: MethodId) -> Result<usize, Failed> {
        self.may_fail()?;
        let MethodKind::Question { variants, .. } = &self.model.chart[question].kind else {
            panic!("only a question is asked");
        };
        Ok(self.next(variants.len() as u64) as usize)
    }

    fn draw(&mut self, firsts: &[u32]) -> u32 {
        self.user_code_runs();
        firsts[self.next(firsts.len() as u64) as usize]
    }

    fn notice(&mut self, notice: Notice, _: Duration) {
        self.user_code_runs();
        match notice {
            Notice::Enter(state) => _ = self.seen.entered.insert(state),
            Notice::Transition(arrow) => _ = self.seen.taken.insert(arrow),
            _ => {}
        }
    }

    fn fault(&mut self, fault: Fault) {
        self.seen.faults.insert(fault);
    }

    fn checkpoint(&mut self, moment: Checkpoint, storage: &Storage) -> Result<(), Failed> {
        if moment == Checkpoint::Stepped {
            self.steps += 1;
            self.seen.broken_after = self.seen.broken_after.or(self.model.broken(storage).next());
        }
        if self.wanted.is_some() || self.steps > MOST_STEPS {
            Err(Failed)
        } else {
            Ok(())
        }
    }
}

#[derive(Clone)]
enum Call {
    Start,
    Send(Event),
    Wait(u64),
    Skip(u64),
    FixedUpdate,
}

fn calls(model: &Model) -> Vec<Call> {
    let longest = if model.chart.timers.is_empty() {
        0
    } else {
        LONGEST
    };
    let mut calls: Vec<_> = (0..=longest)
        .map(Call::Wait)
        .chain([Call::FixedUpdate])
        .collect();
    if model.chart.has_run() {
        calls.extend((1..=longest).map(Call::Skip));
    }
    for id in (model.chart.event_ids()).filter(|&id| Some(id) != model.chart.on_error) {
        let payloads = match model.chart[id].fields.len() {
            0 => vec![Vec::new()],
            // The guards on `Put` in `agreement.rs` treat every other value like one of these.
            _ => [-101, -100, -95, 100]
                .into_iter()
                .chain(-1..=6)
                .map(|v| vec![Value::Int(v)])
                .collect(),
        };
        calls.extend(
            payloads
                .into_iter()
                .map(|payload| Call::Send(Event { id, payload })),
        );
    }
    calls
}

pub fn explore(model: &Model, changing_guards: bool) -> Result<Truth, Refusal> {
    let interpreter = model.interpreter();
    let mut truth = Truth::default();
    let mut found = vec![(Storage::blank(&model.chart, &model.program.layout), 0)];
    let (mut ids, mut edges, mut stepping) = (HashMap::new(), HashSet::new(), HashSet::new());
    let (mut from, mut made) = (0, 0);
    while let Some((storage, depth)) = found.get(from).cloned() {
        let calls = if from == 0 {
            vec![Call::Start]
        } else {
            calls(model)
        };
        let mut open: Vec<_> = calls.into_iter().map(|call| (call, Vec::new())).collect();
        while let Some((call, replies)) = open.pop() {
            made += 1;
            if made > MOST_CALLS || replies.len() > 40 {
                return Err(Refusal::TooLarge);
            }
            let tape = &mut Tape {
                model,
                replies: &replies,
                read: 0,
                wanted: None,
                guards: HashMap::new(),
                changing_guards,
                seen: Truth::default(),
                steps: 0,
                has_error: false,
            };
            let mut next = storage.clone();
            let ended = match call.clone() {
                Call::Start => interpreter.start(tape).map(|(started, _)| next = started),
                Call::Send(event) => interpreter.dispatch(&mut next, event, tape).map(drop),
                Call::Wait(nanos) => interpreter
                    .update(&mut next, Duration::from_nanos(nanos), tape)
                    .map(drop),
                Call::Skip(nanos) => {
                    interpreter.skip(&mut next, Duration::from_nanos(nanos));
                    Ok(())
                }
                Call::FixedUpdate => interpreter
                    .fixed_update(&mut next, Duration::ZERO, tape)
                    .map(drop),
            };
            if let Some(options) = tape.wanted {
                open.extend(
                    (0..options).map(|reply| (call.clone(), [&replies[..], &[reply]].concat())),
                );
                continue;
            }
            // A loop of choices is one step, which only the machine's own limit ends.
            if tape.seen.faults.contains(&Fault::StepLimit) {
                return Err(Refusal::Endless);
            }
            match ended {
                Ok(()) => {}
                Err(Failed) if tape.steps > MOST_STEPS => return Err(Refusal::Endless),
                // No arrow has taken the error.
                Err(Failed) => continue,
            }
            truth.entered.extend(&tape.seen.entered);
            truth.taken.extend(&tape.seen.taken);
            truth.faults.extend(&tape.seen.faults);
            if tape.seen.broken_after.is_some() || model.broken(&next).next().is_some() {
                truth.broken_after.get_or_insert(depth + 1);
            }
            if tape.steps > 0 {
                stepping.insert(from);
            }
            let to = *ids.entry(next.clone()).or_insert_with(|| {
                found.push((next, depth + 1));
                found.len() - 1
            });
            edges.insert((from, to));
        }
        from += 1;
    }

    let finished: HashSet<_> = (1..found.len())
        .filter(|&id| interpreter.is_finished(&found[id].0))
        .collect();
    let hopeless = |mut hopeful: HashSet<usize>| loop {
        let before = hopeful.len();
        for (from, to) in &edges {
            if hopeful.contains(to) {
                hopeful.insert(*from);
            }
        }
        if hopeful.len() == before {
            break (1..found.len())
                .filter(|id| !hopeful.contains(id))
                .map(|id| found[id].0.clone())
                .collect();
        }
    };
    truth.deadlocks = hopeless(&stepping | &finished);
    if model
        .chart
        .states()
        .any(|(_, state)| state.final_for == Some(RegionId::TOP))
    {
        truth.traps = hopeless(finished);
    }
    Ok(truth)
}
