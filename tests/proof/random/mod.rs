//! Random diagrams with every feature, on which the reference, the interpreter and compiled code
//! must agree. `MMD2RS_SEED` and `MMD2RS_COUNT` choose others, or more.

mod decorate;
mod owning;
mod reference;
mod running;
mod setups;
mod sub_machines;
mod tables;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Feature, Options};
use mmd2rs_random::description::{Diagram, EVENTS};
use mmd2rs_random::{generate, text};
use mmd2rs_tests::{Call, Format, Line, Order, Script, Sent, Stop, play};

use crate::harness::{
    Built, Case, assert_none, difference, lint, play_compiled, play_interpreted, seeds, with,
};
use reference::{ENDLESS, Reference};

/// The text of a random diagram, which may have an endless loop.
pub fn diagram(rng: &mut Rng) -> String {
    text::write(&mut generate::diagram(rng))
}

/// A case, with the reference's trace of each script.
struct Trial {
    diagram: Diagram,
    case: Case,
    expected: Vec<Vec<Line>>,
    seen: BTreeSet<&'static str>,
    rng: Rng,
}

impl Trial {
    fn new(seed: u64, features: &[Feature]) -> Self {
        Self::with_options(seed, &with(features))
    }

    fn with_options(seed: u64, options: &Options) -> Self {
        Self::made_by(seed, options, generate::diagram)
    }

    /// Takes the first diagram from `make` that the compiler accepts.
    fn made_by(seed: u64, options: &Options, make: impl Fn(&mut Rng) -> Diagram) -> Self {
        let mut rng = Rng::with_seed(seed);
        loop {
            let mut diagram = make(&mut rng);
            let text = text::write(&mut diagram);
            let built = match Built::try_new(&format!("seed-{seed}"), &text, options) {
                Ok(built) => built,
                Err(errors) if errors.lines().all(is_fair) => continue,
                Err(errors) => panic!("seed {seed} is refused:\n{errors}\n{text}"),
            };
            let (scripts, expected, seen) = Default::default();
            return Self {
                diagram,
                case: Case { built, scripts },
                expected,
                seen,
                rng,
            };
        }
    }

    /// Makes up an event. Its texts and tokens are told from others by `number`.
    fn event(&mut self, number: usize) -> Sent {
        let event = self.rng.usize(..self.diagram.events);
        let fields = self.diagram.fields(event).into_iter();
        let fields = fields.map(|(field, ty)| match ty {
            "Token" => format!("{field}{number}"),
            "u8" => self.rng.choice([0, 3, 7, 200]).unwrap().to_string(),
            _ => format!("text{number}"),
        });
        Sent(EVENTS[event].0.to_owned(), fields.collect())
    }

    fn script(&mut self, calls: usize) -> Script {
        let mut script = vec![Order::Seed(self.rng.u64(..)), Order::Call(Call::Start)];
        for number in 0..calls {
            let event = self.event(number);
            let (rng, diagram) = (&mut self.rng, &self.diagram);
            let dt = Duration::from_millis(250) * rng.u32(..14);
            script.push(match rng.u8(..40) {
                0..18 => Order::Call(Call::Dispatch(event)),
                18..22 => Order::Call(Call::TryDispatch(event)),
                22..25 => Order::Call(Call::Can(event)),
                25..27 => Order::Queue(event),
                27..29 => Order::Call(Call::FixedUpdate(dt)),
                29 => Order::Call(Call::Skip(dt)),
                30 if diagram.can_resume() => Order::Call(Call::Resume),
                _ => Order::Call(Call::Update(dt)),
            });
        }
        script
    }

    /// Keeps the script up to its first call that does not end, and gives the reference's trace.
    fn add(&mut self, mut script: Script) -> &[Line] {
        let mut reference = Reference::new(&self.diagram);
        let mut trace = play(&script, &mut reference);
        if let Some(endless) = trace.iter().position(|line| line.result == ENDLESS) {
            let mut calls = (0..script.len()).filter(|&at| matches!(script[at], Order::Call(_)));
            script.truncate(calls.nth(endless).unwrap());
            reference = Reference::new(&self.diagram);
            trace = play(&script, &mut reference);
        }
        self.seen.extend(reference.seen);
        self.case.scripts.push(script);
        self.expected.push(trace);
        self.expected.last().unwrap()
    }

    /// Adds a script for each action, or hook, of a run: one in which that call is stopped.
    fn stop_each(&mut self, how: Stop) {
        const MOST: usize = 50;
        let mut script = self.script(12);
        // An `update` is what takes up the work that is left.
        for at in (3..script.len()).step_by(2).rev() {
            script.insert(at, Order::Call(Call::Update(Duration::from_millis(250))));
        }
        let calls = self.add(script.clone()).iter().flat_map(|line| &line.calls);
        let kinds: &[&str] = match how {
            Stop::PanicInHook => &["enter ", "exit ", "on_", "update ", "fixed_update "],
            _ => &["do ", "ask "],
        };
        let count = calls
            .filter(|call| kinds.iter().any(|kind| call.starts_with(kind)))
            .count();
        for passes in 0..count.min(MOST) {
            self.add([&[Order::Sabotage(passes, how)], &script[..]].concat());
        }
    }
}

/// Whether a line of the diagnostics is acceptable. The generator does not avoid loops, or keep to
/// what `with typestate` supports.
fn is_fair(diagnostic_line: &str) -> bool {
    let fair = [
        "error[endless-cycle]",
        "error[history-cycle]",
        "error[unsupported-typestate]",
    ];
    !diagnostic_line.starts_with("error") || fair.iter().any(|it| diagnostic_line.starts_with(it))
}

/// Removes the calls of guards and lengths, since it is not specified how often those are made.
fn without_pure_calls(mut trace: Vec<Line>) -> Vec<Line> {
    for line in &mut trace {
        (line.calls).retain(|call| !call.starts_with("guard ") && !call.starts_with("length "));
    }
    trace
}

/// Checks that the compiled machines agree with the reference and, call for call, with the
/// interpreter.
fn compare(name: &str, trials: Vec<Trial>, interpret: bool) -> BTreeSet<&'static str> {
    let (mut cases, mut all_expected, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for trial in trials {
        cases.push(trial.case);
        all_expected.push(trial.expected);
        seen.extend(trial.seen);
    }
    let all = cases
        .iter()
        .zip(all_expected)
        .zip(play_compiled(name, &cases));
    let reports = all.filter_map(|((case, expected), compiled)| {
        let interpreted = interpret.then(|| play_interpreted(case));
        let mut runs = expected.into_iter().zip(compiled).enumerate();
        let report = runs.find_map(|(at, (expected, compiled))| {
            let script = &case.scripts[at];
            let from_interpreter = (interpreted.as_ref())
                .and_then(|it| difference(script, &it[at], &compiled))
                .map(|it| format!("{it}\n(the interpreter, then compiled code)"));
            let [mut expected, mut compiled] = [expected, compiled].map(without_pure_calls);
            owning::align_drops(&mut expected, &mut compiled);
            from_interpreter.or_else(|| difference(script, &expected, &compiled))
        })?;
        Some(format!(
            "{}:\n{}{report}",
            case.built.name, case.built.diagram
        ))
    });
    assert_none(reports.collect());
    seen
}

/// Makes a trial of each seed. A feature that none of them meets is searched for among further seeds, whose
/// code is not generated.
fn trials_that_meet(
    features: &str,
    seeds: Range<u64>,
    make: &dyn Fn(u64, Stage) -> Trial,
) -> Vec<Trial> {
    let further = seeds.end..seeds.end + 500;
    let mut trials: Vec<_> = seeds.map(|seed| make(seed, Stage::Code)).collect();
    for feature in features.split(", ") {
        if !trials.iter().any(|trial| trial.seen.contains(feature)) {
            let meets = |&seed: &u64| make(seed, Stage::Chart).seen.contains(feature);
            trials.extend(
                further
                    .clone()
                    .find(meets)
                    .map(|seed| make(seed, Stage::Code)),
            );
        }
    }
    trials
}

#[track_caller]
fn assert_seen(seen: &BTreeSet<&str>, features: &str) {
    let missing: Vec<_> = features
        .split(", ")
        .filter(|it| !seen.contains(it))
        .collect();
    assert!(
        missing.is_empty(),
        "these never came into play: {missing:?}"
    );
}

#[test]
fn reference_interpreter_and_compiled_code_agree() {
    let make = |seed, stage| {
        let mut trial = Trial::with_options(seed, &with(&[]).stop_at(stage));
        for _ in 0..4 {
            let script = trial.script(30);
            trial.add(script);
        }
        trial
    };
    let features = "after, every, computed timer, spent timer, timers that tie, update, fixed_update, \
        share of dt, arrows in several regions, conflict, internal transition, [any], in(), fork, \
        join, completion, stale completion, finished, choice, choice that waits, question, weights, \
        several initial arrows, history, deep history, history without a memory, trigger-less arrow, \
        raise, deferred again, deferred event taken, next_event, payload, payload past a choice, var, \
        saturation, pop, pop with timers, lock, resume, StackFull, StackEmpty, RaisedFull, DeferredFull, \
        (ignore), entry [resumed], entry [!resumed], replaced by a later event, expired, \
        deferred again while its time runs, parameter, relative weights, all weights are zero";
    let trials = trials_that_meet(features, seeds(0, 80), &make);
    assert_seen(&compare("random", trials, true), features);
}

/// Without rustc, there is time for far more diagrams.
#[test]
fn the_lowering_agrees_with_the_reference() {
    let options = Options::new().stop_at(Stage::Chart);
    for seed in seeds(9, 400) {
        let mut trial = Trial::with_options(seed, &options);
        for passes in [usize::MAX, seed as usize % 8] {
            let script = trial.script(30);
            trial.add([&[Order::Sabotage(passes, Stop::Fail)], &script[..]].concat());
        }
        let (case, traces) = (&trial.case, play_interpreted(&trial.case));
        for ((script, expected), found) in case.scripts.iter().zip(trial.expected).zip(traces) {
            let [expected, found] = [expected, found].map(without_pure_calls);
            if let Some(report) = difference(script, &expected, &found) {
                panic!("seed {seed}:\n{}{report}", case.built.diagram);
            }
        }
    }
}

#[test]
fn a_stopped_step_leaves_the_machine_as_it_was() {
    let modes: [(&[Feature], Stop); 6] = [
        (&[Feature::Fallible], Stop::Fail),
        (&[], Stop::Panic),
        (&[Feature::Async], Stop::Cancel),
        (&[Feature::Async, Feature::Fallible], Stop::Fail),
        (&[Feature::AsyncLocal, Feature::Fallible], Stop::Cancel),
        (&[Feature::AsyncLocal], Stop::Panic),
    ];
    let trials = seeds(1, 24)
        .zip(modes.iter().cycle())
        .map(|(seed, &(features, how))| {
            let mut trial = Trial::new(seed, features);
            trial.stop_each(how);
            trial
        });
    assert_seen(
        &compare("stopped", trials.collect(), true),
        "work owed to an update",
    );
}

/// The interpreter's hooks cannot fail, so it takes no part.
#[test]
fn a_panic_in_a_hook_leaves_the_machine_as_it_was() {
    let make = |seed, stage| {
        let mut trial = Trial::with_options(seed, &with(&[]).stop_at(stage));
        trial.stop_each(Stop::PanicInHook);
        trial
    };
    let features = "work owed to an update";
    let trials = trials_that_meet(features, seeds(2, 12), &make);
    assert_seen(&compare("hook-panic", trials, false), features);
}

/// Neither interpreter is interrupted. Failures leave work owed, which must be saved too. Every other
/// machine derives `Eq` and `Hash`, and the driver holds it to its restored self.
#[test]
fn saving_and_restoring_after_every_call_changes_nothing() {
    let make = |seed, stage| {
        let options = with(&[Feature::Serde, Feature::Fallible]).stop_at(stage);
        let mut trial = Trial::with_options(seed, &options);
        if seed % 2 == 0 {
            let Built { name, diagram, .. } = &trial.case.built;
            let hashed = format!("{diagram}%% mmd2rs: derive Machine: Eq, Hash\n");
            trial.case.built = Built::new(name, &hashed, &options);
        }
        for passes in [usize::MAX, 3, 8, 14] {
            let script = trial.script(25);
            for format in [Format::Json, Format::Postcard] {
                let orders = [
                    Order::Interrupt(format),
                    Order::Sabotage(passes, Stop::Fail),
                ];
                trial.add([&orders[..], &script].concat());
            }
        }
        trial
    };
    let features = "after, computed timer, history, pop with timers, deferred event taken, expired, \
        var, work owed to an update";
    let trials = trials_that_meet(features, seeds(5, 16), &make);
    assert_seen(&compare("saved", trials, true), features);
}

/// The driver does the comparing: see `harness::twins`.
#[test]
fn behaviors_and_typed_moves_do_what_the_plain_calls_do() {
    use Feature::{Async, AsyncLocal, Behaviors, Fallible, Serde, Typestate};
    let modes: [&[Feature]; 8] = [
        &[Typestate],
        &[Typestate, Fallible],
        &[Typestate, Serde],
        &[Typestate, Behaviors, Async],
        &[Typestate, Behaviors, AsyncLocal, Fallible],
        &[Typestate, Behaviors, Async, Fallible, Serde],
        &[Typestate, AsyncLocal],
        &[Behaviors],
    ];
    let make = |seed, stage| {
        let features = modes[seed as usize % modes.len()];
        let mut trial = Trial::with_options(seed, &with(features).stop_at(stage));
        for _ in 0..4 {
            let mut script = trial.script(30);
            if features.contains(&Serde) {
                script.insert(0, Order::Interrupt(Format::Json));
            }
            trial.add(script);
        }
        trial
    };
    let features = "after, choice, history, trigger-less arrow, raise, payload, var, [any]";
    let trials = trials_that_meet(features, seeds(8, 24), &make);
    assert_seen(&compare("twins", trials, false), features);
}

#[test]
fn random_diagrams_compile_without_a_warning() {
    let modes: [&[Feature]; 6] = [
        &[],
        &[Feature::Behaviors, Feature::Setup],
        &[Feature::Typestate, Feature::Setup],
        &[Feature::Fallible, Feature::Setup],
        &[Feature::Async, Feature::Setup],
        &[Feature::AsyncLocal, Feature::Fallible],
    ];
    let machines = seeds(3, 16).zip(modes.iter().cycle());
    let machines: Vec<_> = machines
        .map(|(seed, features)| Trial::new(seed, features).case.built)
        .collect();
    lint::assert_clean("random", &machines, lint::PUBLIC_2021);
}
