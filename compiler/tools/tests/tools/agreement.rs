//! The verifier against brute force, on tiny random diagrams.

use super::brute_force::{self, Refusal, Truth};
use super::support::{paths_of, play, report_of, try_chart};
use fastrand::Rng;
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_random::description::Kind;
use mmd2rs_random::{generate, seeds, text};
use mmd2rs_runtime::Fault;
use mmd2rs_tools::simulator::{Model, Simulator};
use mmd2rs_tools::verify::{Finding, Report, Rules};
use std::collections::BTreeSet;

const FAULTS: [(&str, Fault); 5] = [
    ("stack-full", Fault::StackFull),
    ("stack-empty", Fault::StackEmpty),
    ("raised-full", Fault::RaisedFull),
    ("deferred-full", Fault::DeferredFull),
    ("step-limit", Fault::StepLimit),
];

fn has(report: &Report, kind: &str) -> bool {
    report.findings.iter().any(|finding| finding.kind == kind)
}

/// Replays the text of the counter-example, which must end as the finding says.
fn confirm(chart: &Chart, finding: &Finding, truth: &Truth) {
    let Some(script) = finding.witness.as_ref().map(Simulator::script) else {
        let is_missed = |span| {
            chart
                .states()
                .any(|(id, _)| chart[id].span == span && !truth.entered.contains(&id))
        };
        let is_choice = |span| {
            chart
                .nodes
                .iter()
                .any(|node| node.span == span && node.state().is_none())
        };
        let is_untaken = |span| {
            chart
                .arrow_ids()
                .any(|id| chart[id].span == span && !truth.taken.contains(&id))
        };
        return match finding.kind {
            "unreachable-state" => assert!(is_missed(finding.span) || is_choice(finding.span)),
            _ => assert!(is_untaken(finding.span)),
        };
    };
    let mut simulator = Simulator::new(chart);
    play(&mut simulator, &script);
    let (step, storage) = (simulator.last().unwrap(), simulator.storage().unwrap());
    // Brute force knows only short computed lengths.
    let is_known = !script.contains("set span");
    match finding.kind {
        "never" => {
            assert_eq!(step.broken, [0], "{script}");
            let calls = simulator.history().iter().filter(|it| it.is_call()).count();
            assert!(
                !chart.timers.is_empty() || Some(calls) == truth.broken_after,
                "{script}"
            );
        }
        "deadlock" => assert!(!is_known || truth.deadlocks.contains(storage), "{script}"),
        "cannot-finish" => assert!(!is_known || truth.traps.contains(storage), "{script}"),
        kind => assert!(
            FAULTS
                .iter()
                .any(|it| it.0 == kind && step.faults.contains(&it.1)),
            "{script}"
        ),
    }
}

/// Gives the kinds found, or `None` if the diagram was of no use.
fn compare(seed: u64, diagram: &str) -> Option<BTreeSet<&'static str>> {
    println!("seed {seed}\n{diagram}");
    let chart = try_chart(diagram).ok()?;
    let rules = Rules {
        changing_guards: seed.is_multiple_of(3),
        ..Rules::default()
    };
    let truth = match brute_force::explore(&Model::new(&chart), rules.changing_guards) {
        Ok(truth) => truth,
        Err(Refusal::TooLarge) => return None,
        Err(Refusal::Endless) => {
            assert!(has(&report_of(&chart, rules), "step-limit"));
            return Some(["step-limit"].into());
        }
    };
    let report = report_of(&chart, rules);
    assert_eq!(report.gaps, [""; 0]);
    assert_eq!(has(&report, "never"), truth.broken_after.is_some(), "never");
    assert_eq!(
        has(&report, "deadlock"),
        !truth.deadlocks.is_empty(),
        "deadlock"
    );
    assert!(
        truth.traps.is_empty() || has(&report, "cannot-finish") || has(&report, "deadlock"),
        "trap"
    );
    for (kind, fault) in FAULTS {
        assert_eq!(has(&report, kind), truth.faults.contains(&fault), "{kind}");
    }
    report
        .findings
        .iter()
        .for_each(|finding| confirm(&chart, finding, &truth));
    assert_eq!(paths_of(&chart, rules).unwrap().0, truth.taken);
    Some(report.findings.iter().map(|finding| finding.kind).collect())
}

/// Adds a `never` line to a tiny diagram, and to some an arrow that computes with a payload.
fn diagram(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut diagram = generate::tiny_diagram(rng);
    let mut text = text::write(&mut diagram);
    let states = diagram.nodes.iter().filter(|it| it.kind == Kind::State);
    let states: Vec<_> = states.map(|it| &it.id).collect();
    let [one, other] = [(); 2].map(|()| rng.choice(&states).unwrap());
    let fact = match diagram.has_vars && rng.bool() {
        true => format!("x == {}", rng.choice([0, 2, 100]).unwrap()),
        false => format!("in({other})"),
    };
    text += &format!("%% mmd2rs: never in({one}) && {fact}\n");
    if diagram.has_vars {
        let puts = [
            "[v < -100]",
            "[v > 0 && v < 3]",
            "[v > 0 && v < 3] / x = v",
            "[v == x]",
            "[v + x == 5]",
        ];
        // A deferred `Put` gets only the first two guards. One that computes with its payload would
        // multiply the search by 256.
        let is_deferred = rng.u8(..4) == 0;
        let put = rng.choice(&puts[..if is_deferred { 2 } else { puts.len() }]);
        text += &format!(
            "%% mmd2rs: event Put(v: i8)\nS0 --> S0 : Put {}\n",
            put.unwrap()
        );
        text.extend(is_deferred.then(|| format!("note left of {other} : Put / defer\n")));
    }
    text
}

#[test]
fn it_agrees_on_skipped_time_and_on_errors() {
    let seeds = seeds(1, 30);
    let count = seeds.clone().count();
    let compared = seeds.filter_map(|seed| {
        let more = match seed % 2 {
            0 => "%% mmd2rs: with run",
            _ => {
                "%% mmd2rs: with fallible\n%% mmd2rs: event Oops(error: String)\n\
                 %% mmd2rs: on error Oops\nS0 --> S0 : Oops"
            }
        };
        compare(seed, &format!("{}{more}\n", diagram(seed)))
    });
    assert!(compared.count() > count / 3);
}

#[test]
fn the_verifier_agrees_with_brute_force() {
    let seeds = seeds(0, 60);
    let count = seeds.clone().count();
    let results: Vec<_> = seeds
        .filter_map(|seed| compare(seed, &diagram(seed)))
        .collect();
    let kinds: BTreeSet<_> = results.iter().flatten().collect();
    let clean = results
        .iter()
        .filter(|kinds| kinds.iter().all(|kind| kind.starts_with("unreachable")))
        .count();
    println!(
        "compared {}, of which {clean} were safe; found {kinds:?}",
        results.len()
    );
    assert!(results.len() > count / 2 && clean > 0 && kinds.len() >= 8);
}
