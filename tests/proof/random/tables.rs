//! Random diagrams that are lean, or plain enough to be dispatched by a table, or both.

use std::collections::BTreeSet;

use fastrand::Rng;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Feature, Options};
use mmd2rs_tests::{Order, Stop};

use super::owning::with_scripts;
use super::{Trial, assert_seen, compare, text, without_pure_calls};
use crate::harness::{Built, difference, lint, play_interpreted, seeds, with};
use mmd2rs_random::description::*;
use mmd2rs_random::generate::Uses::{
    Any, Choices, Composites, Defer, Finals, Guards, History, Payloads, Raise, Regions, Timers,
    Triggerless, Vars,
};
use mmd2rs_random::generate::{self, Uses};

/// A trial is lean or not, has a table whose code has this text, and meets this feature.
type Wanted = (bool, &'static str, &'static str, &'static [Uses]);

/// A larger diagram takes rustc too long.
const MOST_NODES: usize = 30;

const SHARED_STEP: &str = "let tabled = find_arrow(";

/// Each form that a table can take, and each feature that an arm behind it can have.
const WANTED: [Wanted; 14] = [
    (false, ", packed", "internal transition", &[]),
    (false, ", wide", "history", &[Composites, History]),
    (false, "Slot: [", "choice", &[Choices, Guards]),
    (false, "row.runs(", "after", &[Timers]),
    (false, "row.works()", "deferred event taken", &[Defer]),
    (false, "row.calls_hooks()", "finished", &[Finals]),
    (true, "row.calls_hooks()", "[any]", &[Composites, Any]),
    (true, "next_states_from_rows!", "internal transition", &[]),
    (true, "Arm::Do", "payload", &[Payloads]),
    (true, "Arm::Do", "raise", &[Raise]),
    (true, "Arm::Do", "var", &[Vars]),
    (true, SHARED_STEP, "after", &[Timers, Composites]),
    (true, SHARED_STEP, "deferred event taken", &[Defer]),
    (true, SHARED_STEP, "trigger-less arrow", &[Triggerless]),
];

fn crowded(rng: &mut Rng, is_lean: bool, features: &[Uses]) -> Diagram {
    Diagram {
        is_lean,
        ..generate::crowded_diagram(rng, features)
    }
}

/// Gives every fifth state a token, which it changes on entry.
fn add_some_data(diagram: &mut Diagram) {
    diagram.has_data = true;
    for (at, node) in diagram.nodes.iter_mut().enumerate().step_by(5) {
        if node.kind == Kind::State {
            let name = if node.regions.is_empty() { "c" } else { "d" };
            let has_default = true;
            node.data.push(DataField { name, has_default });
            let token = Operand::Data(Slot::Own(at, name), Access::Mutable);
            (node.entry).push(Action::Method(format!("change_{name}"), vec![token]));
        }
    }
}

/// Takes the first trial from the seed on that meets the feature, and has a table with this text.
fn trial_with_table(
    seed: u64,
    options: &Options,
    make: impl Fn(&mut Rng) -> Diagram,
    text: &str,
    feature: &str,
) -> Trial {
    let trial = |seed, options: &Options| with_scripts(Trial::made_by(seed, options, &make));
    // Printing the code is the slow part, so it comes last.
    let checked = options.clone().stop_at(Stage::Chart);
    (0..500)
        .map(|attempt| seed + (attempt << 32))
        .filter(|&seed| {
            let trial = trial(seed, &checked);
            trial.diagram.nodes.len() <= MOST_NODES && trial.seen.contains(feature)
        })
        .map(|seed| trial(seed, options))
        .find(|Trial { case, seen, .. }| {
            let code = &case.built.code;
            code.contains("event_table!") && code.contains(text) && seen.contains(feature)
        })
        .unwrap_or_else(|| panic!("no diagram has a table with `{text}` and meets `{feature}`"))
}

#[test]
fn a_table_does_what_the_reference_does() {
    use Feature::{Async, Fallible, Typestate};
    let modes: [(&[Feature], Stop); 4] = [
        (&[Typestate], Stop::Panic),
        (&[Fallible], Stop::Fail),
        (&[Async, Fallible], Stop::Cancel),
        (&[], Stop::Panic),
    ];
    let mut trials = Vec::new();
    let mut machines = Vec::new();
    for (number, seed) in seeds(30, WANTED.len() as u64).enumerate() {
        let (is_lean, text, feature, uses) = WANTED[number % WANTED.len()];
        let (features, how) = match number % modes.len() {
            // Typed moves do not go with deferred events.
            0 if uses.contains(&Defer) => modes[1],
            mode => modes[mode],
        };
        let options = with(features);
        let uses = [uses, &[Uses::Actions]].concat();
        let make = |rng: &mut Rng| crowded(rng, is_lean, &uses);
        let mut trial = trial_with_table(seed, &options, make, text, feature);
        if !features.contains(&Typestate) {
            trial.stop_each(how);
        }
        let Built { name, diagram, .. } = &trial.case.built;
        if number % 3 == 0 {
            machines.push(Built::new(name, diagram, &options));
        }
        trials.push(trial);
    }
    lint::assert_clean("tables", &machines, lint::PUBLIC_2021);
    compare("tables", trials, true);
}

#[test]
fn a_table_keeps_the_data_of_states_and_survives_a_panic_in_a_hook() {
    let options = Options::new();
    let trials = seeds(31, 4).map(|seed| {
        let make = |rng: &mut Rng| loop {
            let mut diagram = crowded(rng, seed % 2 == 0, &[Payloads]);
            add_some_data(&mut diagram);
            if Built::is_accepted(&text::write(&mut diagram), &options) {
                return diagram;
            }
        };
        let mut trial = trial_with_table(seed, &options, make, "", "&mut");
        trial.stop_each(Stop::PanicInHook);
        trial
    });
    compare("tables-data", trials.collect(), false);
}

#[test]
fn lean_machines_with_every_feature_do_what_the_reference_does() {
    let trials = seeds(32, 8).map(|seed| {
        with_scripts(Trial::made_by(seed, &Options::new(), |rng| Diagram {
            is_lean: true,
            ..generate::diagram_with(rng, &[Composites, Regions])
        }))
    });
    let seen = compare("lean", trials.collect(), true);
    assert_seen(&seen, "after, history, update");
}

/// Without rustc, there is time for far more diagrams.
#[test]
fn the_step_that_lean_arrows_share_agrees_with_the_reference() {
    let options = Options::new().stop_at(Stage::Chart);
    let mut seen = BTreeSet::new();
    for seed in seeds(33, 200) {
        let mut trial = Trial::made_by(seed, &options, |rng| crowded(rng, true, &[]));
        let script = trial.script(40);
        let script = [
            &[Order::Sabotage(seed as usize % 16, Stop::Fail)],
            &script[..],
        ]
        .concat();
        let expected = without_pure_calls(trial.add(script).to_vec());
        let case = &trial.case;
        let found = without_pure_calls(play_interpreted(case).remove(0));
        if let Some(report) = difference(&case.scripts[0], &expected, &found) {
            panic!("seed {seed}:\n{}{report}", case.built.diagram);
        }
        seen.extend(trial.seen);
    }
    assert_seen(&seen, "after, share of dt, raise, payload, pop, finished");
}
