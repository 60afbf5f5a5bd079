//! In a random diagram, `run` starts each activity once in a visit of its state, keeps just the work of
//! the active states going, and otherwise does what `dispatch` does.

use std::time::Duration;

use fastrand::Rng;
use mmd2rs_compiler::Feature;
use mmd2rs_compiler::Feature::{Async, AsyncLocal, Fallible};
use mmd2rs_random::description::Diagram;
use mmd2rs_random::generate::{self, Uses};
use mmd2rs_tests::{Call, Order, Prompt, Script, Stop};

use super::{Trial, assert_seen, compare, trials_that_meet};
use crate::harness::{seeds, with};

fn diagram_with_work(rng: &mut Rng) -> Diagram {
    let mut made = std::iter::repeat_with(|| generate::diagram_with(rng, &[Uses::Work]));
    let has_work = |it: &Diagram| it.nodes.iter().any(|node| !node.work.is_empty());
    let mut diagram = made.find(has_work).unwrap();
    // Each deferred event gets a fixed time limit. A computed one can be 1 ns, which `run` treats
    // as expired at once, while the reference would keep it on a stopped clock.
    let deferrals = diagram.nodes.iter_mut().flat_map(|it| &mut it.deferrals);
    for limit in deferrals.flat_map(|it| &mut it.limit) {
        limit.length.get_or_insert(Duration::from_millis(500));
    }
    diagram
}

/// Returns a script in which a `run` follows every third call.
fn script(trial: &mut Trial) -> Script {
    let mut script = trial.script(12);
    for at in (2..script.len()).step_by(3).rev() {
        let prompts = (0..8).map(|number| match trial.rng.bool() {
            true => Prompt::Send(trial.event(number)),
            false => Prompt::Complete(trial.rng.usize(..60)),
        });
        script.insert(at, Order::Call(Call::Run(prompts.collect())));
    }
    script
}

#[test]
fn run_agrees_with_the_reference() {
    let modes: [&[Feature]; 4] = [&[], &[Fallible], &[Async, Fallible], &[AsyncLocal]];
    let make = |seed, stage| {
        let features = modes[seed as usize % modes.len()];
        let mut trial = Trial::made_by(seed, &with(features).stop_at(stage), diagram_with_work);
        for passes in [usize::MAX, 2, 7, 15] {
            let mut script = script(&mut trial);
            if features.contains(&Fallible) {
                script.insert(0, Order::Sabotage(passes, Stop::Fail));
            }
            trial.add(script);
        }
        trial
    };
    let features = "result of an activity, result of a source, finished activity in an active state, \
        timer in run, arrows in several regions, history, pop, deferred event taken, raise";
    let trials = trials_that_meet(features, seeds(12, 16), &make);
    assert_seen(&compare("run", trials, false), features);
}
