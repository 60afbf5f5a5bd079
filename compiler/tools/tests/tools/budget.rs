//! The budget bounds the work on every shape of diagram, and the advice names what has spent it.

use super::support::{arrows_taken, chart, uml};
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_tools::verify::{Budget, Progress, Report, Rules, paths, verify};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn regions(count: usize, inside: &str) -> String {
    let all: Vec<_> = (0..count)
        .map(|n| inside.replace('#', &n.to_string()))
        .collect();
    format!("[*] --> P\nstate P {{\n{}\n}}", all.join("\n--\n"))
}

fn guarded_regions(count: usize) -> String {
    regions(count, "[*] --> A#\nA# : Tick [g#] / a#")
}

fn choice_chain(count: usize) -> String {
    let choices = lines(count, |n| format!("state c{n} <<choice>>"));
    let arrows = lines(count, |n| {
        let next = if n + 1 < count {
            format!("c{}", n + 1)
        } else {
            "B".to_owned()
        };
        format!("c{n} --> {next} : [g{n}] / x\nc{n} --> {next} : [else] / y")
    });
    format!("{choices}[*] --> A\nA --> c0 : Go\nB --> A : Back\n{arrows}")
}

/// Arrows from `A` to many states and back, in whose labels `#` counts from 1.
fn star(count: usize, label: &str) -> String {
    let arrows = lines(count, |n| {
        let label = label.replace('#', &(n + 1).to_string());
        format!("A --> S{n} : {label}\nS{n} --> A : Back")
    });
    format!("[*] --> A\n{arrows}")
}

fn report(chart: &Chart, configurations: u32) -> Report {
    let mut ticks = 0;
    let mut note = |progress: Progress| ticks = progress.ticks;
    let report = verify(
        chart,
        Rules::default(),
        &mut Budget::new(configurations, &mut note),
    );
    assert!(ticks < 11_000_000, "{ticks}");
    report.unwrap()
}

#[track_caller]
fn assert_spent_on(body: &str, configurations: u32, cause: &str) {
    let gaps = report(&chart(&uml(body)), configurations).gaps;
    let first = gaps.first().map_or("", String::as_str);
    let rest = first.strip_prefix("the budget was spent on ");
    assert!(rest.is_some_and(|rest| rest.starts_with(cause)), "{gaps:?}");
}

#[test]
fn combinations_of_guards_are_named() {
    let cause = "the combinations of what `g0`, `g1`, ";
    assert_spent_on(&guarded_regions(30), 1, cause);
    assert_spent_on(&choice_chain(20), 100, cause);
}

#[test]
fn payloads_are_named() {
    let body = "%% mmd2rs: event Go(a: u16, b: u16)\n[*] --> A\nA --> A : Go [a * b == 77]";
    assert_spent_on(body, 100, "the payloads of `Go`");
}

#[test]
fn timers_that_can_fire_in_any_order_are_named() {
    let free = regions(40, "[*] --> A#\nA# --> B# : after(t#)");
    assert_spent_on(&free, 100, "the orders in which 40 timers can fire");
    let many = regions(400, "[*] --> A#\nA# : every 1s / a");
    assert_spent_on(&many, 100, "the orders in which 400 timers can fire");
}

#[test]
fn a_long_call_is_named() {
    let count = "%% mmd2rs: var n: u16 = 0\n[*] --> A\nA --> A : Go [g] / n = 0\nA --> A : [n < 60000] / n += 1";
    let padding = lines(300, |n| format!("%% mmd2rs: never n == {}", 61_000 + n));
    assert_spent_on(&(padding + count), 100, "calls that take over 256 steps");
}

#[test]
fn what_makes_configurations_differ_is_named() {
    let counter = "%% mmd2rs: var on: bool = false\n%% mmd2rs: var n: u32 = 0\n[*] --> A\n\
        A --> A : Up / n += 1\nA --> A : Flip / on = !on";
    assert_spent_on(counter, 100, "the values of `n`:");
    let toggles = regions(12, "[*] --> A#\nA# --> B# : E#\nB# --> A# : E#");
    assert_spent_on(&toggles, 100, "the combinations of active states");
    let queue = "[*] --> A\nA : X / defer\nA : Y / defer\nA --> B : Go\nB --> A : X, Y";
    assert_spent_on(queue, 100, "the deferred events");
    let beat = "[*] --> A\nA : every 2ms / beat\nA --> A : after 1h";
    assert_spent_on(beat, 100, "the times that timers have left");
}

#[test]
fn the_timers_of_one_state_cost_no_more_than_one() {
    let report = report(&chart(&uml(&star(300, "after #s [g]"))), 1_000);
    assert_eq!(report.gaps, [""; 0]);
    let script = report.findings[0].witness.as_ref().unwrap().script();
    assert_eq!(script, "start\nset g false\nwait 5min\nexpect A\n");
}

#[test]
fn paths_take_every_arrow_of_wide_diagrams_in_short_scripts() {
    let any = lines(100, |n| format!("any --> S{n} : E{n}"));
    let shapes = [
        guarded_regions(100),
        choice_chain(100),
        star(100, "Go [g#]"),
        star(40, "after #s [g]"),
        format!("state \"[any]\" as any\n[*] --> S0\n{any}"),
    ];
    for body in shapes {
        let chart = chart(&uml(&body));
        let found = paths(
            &chart,
            Rules::default(),
            &mut Budget::new(1_000, &mut |_| {}),
        )
        .unwrap();
        assert_eq!((found.gaps.len(), found.paths.len()), (0, 1), "{body}");
        let script = found.paths[0].simulator.script();
        assert_eq!(arrows_taken(&chart, &script).len(), chart.arrows.len());
        assert!(script.lines().count() <= 5 * chart.arrows.len(), "{script}");
    }
}

#[test]
fn paths_find_an_arrow_that_needs_a_combination_of_replies() {
    // Only the replies true, false, true, false bring `n` to 5.
    let mut body = choice_chain(4) + "B --> Z : Win [n == 5]\nA : entry / n = 0\n";
    for bit in 0..4 {
        let adding = format!("[g{bit}] / n += {}", 1 << bit);
        body = body.replace(&format!("[g{bit}] / x"), &adding);
    }
    let chart = chart(&uml(&format!("%% mmd2rs: var n: u8 = 0\n{body}")));
    let found = paths(
        &chart,
        Rules::default(),
        &mut Budget::new(1_000, &mut |_| {}),
    )
    .unwrap();
    assert_eq!((found.untaken, found.gaps), (vec![], vec![]));
}
