use super::support::{chart, play, report_of, short, uml};
use mmd2rs_tools::simulator::Simulator;
use mmd2rs_tools::verify::Rules;

/// Each finding as its kind and then its script on one line, or its message; and each gap.
pub fn findings(body: &str, rules: Rules) -> Vec<String> {
    let chart = short(body);
    let report = report_of(&chart, rules);
    let findings = report
        .findings
        .iter()
        .map(|finding| match &finding.witness {
            Some(witness) => {
                play(&mut Simulator::new(&chart), &witness.script());
                format!(
                    "{}: {}",
                    finding.kind,
                    witness.script().trim().replace('\n', "; ")
                )
            }
            None => finding.message.clone(),
        });
    findings
        .chain(report.gaps.iter().map(|_| "gap".to_owned()))
        .collect()
}

#[track_caller]
pub fn assert_finds(body: &str, wanted: &[&str]) {
    assert_eq!(findings(body, Rules::default()), wanted);
}

#[test]
fn dead_ends() {
    assert_finds(
        "[*] --> A; A --> B : Go",
        &["deadlock: start; send Go; expect B"],
    );
    assert_finds(
        "@var n: u8 = 0; [*] --> A; A --> A : Go [n < 1] / n += 1; A : every 1s [n == 0] / beat",
        &["deadlock: start; send Go; expect A, n == 1"],
    );
    assert_finds(
        "[*] --> A; A --> [*] : Quit; A --> B : Go; B --> C : On; C --> B : On",
        &["cannot-finish: start; send Go; expect B"],
    );
}

#[test]
fn timers_go_in_every_order_that_their_lengths_allow() {
    let race = |second| {
        format!(
            "@never in(Y) && in(B); [*] --> P; state P {{; [*] --> A; A --> B : Go [in(X)]; B --> C : after 2s; \
             C --> C : Idle; --; [*] --> W; W --> X : Arm; X --> Y : after {second}; Y --> Y : Idle; }}"
        )
    };
    let start = "never: start; send Arm";
    assert_eq!(
        findings(&race("1s"), Rules::default())[0],
        format!("{start}; send Go; wait 1s; expect B, Y")
    );
    assert_eq!(
        findings(&race("1h"), Rules::default())[0],
        format!("{start}; wait 3599s; send Go; wait 1s; expect B, Y")
    );
    assert_finds(
        "[*] --> A; A --> A : after 1s; A --> B : after 2s",
        &[
            "`B` can never be reached",
            "`A --> B : after 2s` can never be taken",
        ],
    );
    assert_finds(
        "@never in(B); [*] --> A; A --> A : after 5ms; A --> B : after(pause); B --> [*]",
        &["never: set pause 1ms; start; wait 1ms; expect B"],
    );
}

#[test]
fn a_fault_in_a_loop_of_choices_is_no_endless_loop() {
    let body = "@capacity stack 1; @var n: u8; state c <<choice>>; state \"[pop]\" as back; [*] --> A; A --> B : Go / push; \
        B --> back : Back; B --> C : On; C --> D; D --> c; c --> c : [n < 2] / n += 1; c --> B : [else] / push";
    let found = findings(body, Rules::default());
    let is_found = |start: &str| found.iter().any(|it| it.starts_with(start));
    assert!(
        is_found("stack-full: ") && !is_found("step-limit: "),
        "{found:?}"
    );
}

#[test]
fn a_heartbeat_does_not_hide_that_a_timeout_comes() {
    assert_finds(
        "[*] --> A; A : every 1s / beat; A --> A : Again; A --> [*] : after 1min",
        &[],
    );
    assert_finds(
        "@var n: u8 = 0; @never n == 100; [*] --> A; A : every 1s / n += 1",
        &["never: start; wait 100s; expect A, n == 100"],
    );
}

#[test]
fn several_timed_regions_are_proved_within_a_small_budget() {
    let region = |n| {
        format!(
            "[*] --> I{n}; I{n} --> W{n} : E{n}; W{n} --> X{n} : after {}s; X{n} --> I{n} : after {n}00ms",
            n + 1
        )
    };
    let regions = [1, 2, 3].map(region).join("; --; ");
    assert_finds(
        &format!("[*] --> P; state P {{; {regions}; }}; I1 --> [*] : Quit"),
        &[],
    );
}

#[test]
fn a_trap_may_lie_in_the_offset_of_two_timers() {
    let body = "[*] --> P; state P {; [*] --> Dark; Dark --> Lit : after 9s; Lit --> Dark : after 1s; --; \
        [*] --> Idle; Idle --> Looking : Go; Looking --> Looking : after 10s [!in(Lit)]; }; \
        Looking --> [*] : after 10s [in(Lit)]";
    // The machine can finish if it sets out at once, or while the lamp is lit. The one exception is
    // the first instant of that time.
    assert_finds(
        body,
        &[
            "cannot-finish: start; wait 9s; send Go; expect Lit, Looking",
            "cannot-finish: start; wait 1s; send Go; expect Dark, Looking",
        ],
    );
    assert_finds(
        "[*] --> A; A : every 1s / beat; A --> [*] : after(pause)",
        &[],
    );
}

#[test]
fn one_long_update_is_not_two_short_ones() {
    let body = "@var seen: bool = false; @never in(C) && !seen; [*] --> A; A --> B : after 1s; B --> C : after 1s; \
        B : update / seen = true; C --> [*]";
    assert_finds(body, &["never: start; wait 2s; expect C, seen == false"]);
}

#[test]
fn payloads_are_exact_or_the_search_says_that_they_are_not() {
    let put = |ty, label| {
        format!(
            "@event Put(v: {ty}); @var n: i64 = 0; @never in(B); [*] --> A; A --> A : Idle; A --> B : Put {label}; B --> A : Idle"
        )
    };
    assert_finds(
        &put("u64", "[v == 123456789012]"),
        &["never: start; send Put(123456789012); expect B, n == 0"],
    );
    assert_finds(
        &put("i8", "[v * 3 == -111]"),
        &["never: start; send Put(-37); expect B, n == 0"],
    );
    assert_finds(
        &put("u32", "[v > 70000 && v < 70009 && v * 2 == 140008]"),
        &["never: start; send Put(70004); expect B, n == 0"],
    );
    assert_finds(&put("u32", "[v * 7 == 7000007]"), &["gap"]);
    let pair = "@event Put(a: u8, b: u8); @never in(B); [*] --> A; A --> B : Put [ok(a) && !ok(b)]; B --> [*]";
    assert_finds(
        pair,
        &["never: start; set ok true, false; send Put(0, 0); expect B"],
    );
}

#[test]
fn a_guard_keeps_its_value_within_a_call_unless_told_otherwise() {
    let body = "state c <<choice>>; [*] --> A; A --> c : Go [!ready] / prepare; c --> B : [ready]; c --> A : [else]; B --> A : Go";
    assert_finds(
        body,
        &[
            "`B` can never be reached",
            "`c --> B : [ready]` can never be taken",
        ],
    );
    assert_eq!(
        findings(
            body,
            Rules {
                changing_guards: true,
                at_rest: false
            }
        ),
        [""; 0]
    );
    let assumed = report_of(&chart(&uml(&body.replace("; ", "\n"))), Rules::default()).assumptions;
    assert!(assumed[0].contains("`ready`"));
}

#[test]
fn never_lines_are_tested_after_each_step_unless_told_otherwise() {
    let body = "@never in(B); [*] --> A; A --> B : Go; B --> A";
    assert_finds(body, &["never: start; send Go; expect A"]);
    assert_eq!(
        findings(
            body,
            Rules {
                changing_guards: false,
                at_rest: true
            }
        ),
        [""; 0]
    );
}

#[test]
fn what_a_never_line_rules_out_is_not_missed() {
    let body = "@var n: u8 = 0; [*] --> A; A --> A : Up [n < 3] / n += 1; A --> A : Reset / n = 0; \
        A --> Alarm : [n >= 5]; Alarm --> Siren : Go; Siren --> A : Reset";
    assert_eq!(findings(body, Rules::default()).len(), 3);
    assert_finds(&format!("@never n > 3; {body}"), &[]);
    assert_finds(&format!("@never in(Alarm); {body}"), &[]);
    assert_eq!(
        findings(&format!("@never n > 5; {body}"), Rules::default()).len(),
        3
    );
}

#[test]
fn a_timer_that_could_meet_the_step_limit_is_an_assumption() {
    let assumed = |line: &str| {
        let report = report_of(
            &chart(&uml(&format!("[*] --> A\n{line}"))),
            Rules::default(),
        );
        assert!(report.findings.is_empty() && report.gaps.is_empty());
        report.assumptions[1..].join("; ")
    };
    let of_period = "no length from `period` is zero, or so short that one `update` fires 65536 \
        timers and meets the step limit";
    assert_eq!(assumed("A : every(period) / beat"), of_period);
    assert_eq!(assumed("A --> A : after(period)"), of_period);
    assert_eq!(
        assumed("A : every 1ms / beat"),
        "no `update` fires 65536 timers and meets the step limit, as one of 65.536s could"
    );
    assert_eq!(assumed("A : every 1s / beat"), "");
}

#[test]
fn faults() {
    assert_finds(
        "@capacity stack 1; state \"[pop]\" as back; [*] --> A; A --> A : In / push; A --> back : Out",
        &["stack-full: start; send In; send In; expect A"],
    );
    assert_finds(
        "@capacity raised 1; [*] --> A; A --> A : Go / raise X, raise X; A --> A : X",
        &["raised-full: start; send Go; expect A"],
    );
    let found = findings(
        "state ok <<choice>>; [*] --> A; A --> Try : Go; Try --> ok; ok --> A : Yes; ok --> Try : No",
        Rules::default(),
    );
    assert_eq!(
        found,
        ["step-limit: start; answer ok No; send Go; expect Try"]
    );
}
