//! The verifier on state data, values, activities, errors and `run`.

use super::support::{CLIENT, chart, paths_of, report_of, short, uml};
use super::verify::assert_finds;
use mmd2rs_tools::verify::Rules;

#[test]
fn a_client_is_proved_with_its_assumptions_and_its_paths_take_every_arrow() {
    let chart = chart(&uml(CLIENT));
    let report = report_of(&chart, Rules::default());
    assert_eq!((report.findings.len(), report.gaps.len()), (0, 0));
    let assumptions = report.assumptions.join("\n");
    for part in [
        "`[frame.is_hello]`",
        "`[sent < LIMIT]`",
        "does not send `Opened`",
        "no arrow takes",
    ] {
        assert!(assumptions.contains(part), "{assumptions}");
    }
    assert!(!assumptions.contains("skip"));
    assert_eq!(
        paths_of(&chart, Rules::default()).unwrap().0.len(),
        chart.arrows.len()
    );
}

#[test]
fn only_the_fields_that_decide_something_are_tracked() {
    let body = "@event Go(id: u64); @data B(id: u64, sent: u32 = 0, tries: u8 = 0); [*] --> A; A --> B : Go; \
                B : B; B : Try [tries < 2] / tries += 1, sent += 1, log(id)";
    assert_finds(
        body,
        &[
            "deadlock: start; send Go(0); send Try; send Try; expect B, id == 0, sent == 2, tries == 2",
        ],
    );
    let counting = short(&format!("{body}; B : Send / sent += 1"));
    assert_eq!(report_of(&counting, Rules::default()).configurations, 4);
}

#[test]
fn a_stored_payload_is_tried_with_each_value_even_if_it_was_deferred() {
    assert_finds(
        "@capacity deferred 1; @event Put(n: u8); @data C(n: u8); @never in(D); [*] --> A; A : A; A : Put / defer; \
         A --> B : Go; B --> C : Put; C --> D : [n == 9]; C --> A : Go; D --> A : Go",
        &[
            "never: start; send Put(9); send Go; expect D",
            "deferred-full: start; send Put(0); send Put(0); expect A",
        ],
    );
}

#[test]
fn a_condition_that_cannot_be_computed_goes_either_way() {
    assert_finds(
        "@event Tick(x: f32); @never in(B); [*] --> A; A --> B : Tick [x > 0.5]; B --> A : Go",
        &["never: start; set [x > 0.5] true; send Tick(?); expect B"],
    );
    // An assumed condition keeps its value while nothing changes, and a stopwatch that has just
    // started reads zero.
    assert_finds(
        "@fn heat() -> f32; [*] --> A; A --> B : [heat() > 1]; B --> A : [!(heat() > 1)]",
        &[],
    );
    assert_finds(
        "[*] --> A; A --> B : [elapsed() > 1s]; B --> A : [elapsed() > 1s]",
        &[],
    );
    assert_finds(
        "@var n: u8 = 0; @never n > 3; [*] --> A; A : A; A : Go / n = read()",
        &["gap"],
    );
}

#[test]
fn a_timer_takes_its_length_from_a_value() {
    let race = |length| {
        format!(
            "@event Go(t: Duration); @data B(t: Duration = 1s); @never in(D); [*] --> A; A --> B : {length}; \
             B --> A : after(t); B --> D : after 2s; D --> A : Back"
        )
    };
    assert_finds(&race("Start"), &[]);
    assert_finds(
        &race("Go"),
        &["never: start; set [t] 3s; send Go(0s); wait 2s; expect D"],
    );
}

#[test]
fn an_activity_gives_one_result_a_visit_and_a_source_many() {
    let body = |word| {
        format!(
            "@{word} fetch() -> Done; @var n: u8 = 0; @never n == 2; [*] --> A; A : A; A : do / fetch; \
             A : Done [n < 2] / n += 1; A --> A : Again / n = 0"
        )
    };
    assert_finds(&body("activity"), &[]);
    assert_finds(
        &body("source"),
        &["never: start; send Done; send Done; expect A, n == 2"],
    );
    assert_finds(
        "@activity fetch() -> Result<Done, Lost>; [*] --> A; A : A; A : do / fetch; A --> A : Done",
        &["deadlock: start; send Lost; expect A"],
    );
}

#[test]
fn any_action_can_fail_if_an_arrow_takes_the_error() {
    let body = |action| {
        format!(
            "@with fallible; @event Oops(error: String); @on error Oops; @never in(C); [*] --> A; \
             A --> B : Go{action}; B --> A : Go / close; A --> C : Oops; C --> A : Go"
        )
    };
    assert_finds(&body(""), &[]);
    assert_finds(
        &body(" / open"),
        &["never: start; fail open; send Go; expect C"],
    );
}

#[test]
fn under_run_an_event_can_come_before_a_timer_that_is_overdue() {
    let body = "@never in(Late) && in(X); [*] --> P; state P {; [*] --> A; A --> B : after 1s; B --> Late : after 1s; \
                Late --> Late : Idle; --; [*] --> X; X --> Y : after 1500ms; }";
    assert_finds(body, &[]);
    assert_finds(&format!("@with run; {body}"), &[]);
    let early = body.replace("in(Late) && in(X)", "in(B) && in(Z)").replace(
        "X --> Y : after 1500ms",
        "X --> Y : after 1500ms; Y --> Z : after 600ms",
    );
    assert_finds(&early, &[]);
    let found = super::verify::findings(&format!("@with run; {early}"), Rules::default());
    assert!(found[0].starts_with("never: start; skip 1s; "), "{found:?}");
}
