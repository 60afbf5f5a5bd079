//! In a large machine, plain arrows are rows of a table. They must do what arms would.

use std::time::Duration;

use fastrand::Rng;
use mmd2rs_tests::{Call, Line, Order};

use crate::harness::{Built, Case, lint, play_compiled, play_interpreted};

const STATES: usize = 48;
const EVENTS: usize = 10;

/// Two composites with over 256 plain arrows, each of which ends in `suffix`, among other kinds.
fn diagram(suffix: &str, more: &str) -> String {
    let mut rng = Rng::with_seed(7);
    let mut text = "[*] --> P0\n".to_owned();
    for half in 0..2 {
        let states = half * STATES / 2..(half + 1) * STATES / 2;
        text += &format!("state P{half} {{\n[*] --> S{}\n", states.start);
        for from in states.clone() {
            let mut arrow = |label: String| {
                text += &format!("S{from} --> S{} : {label}\n", rng.usize(states.clone()))
            };
            arrow(format!("E{} [in(P0)]", from % EVENTS));
            (0..7).for_each(|step| arrow(format!("E{}{suffix}", (from + step) % EVENTS)));
            if from % 5 == 0 {
                arrow("after 2s".to_owned());
            }
        }
        text += "}\n";
    }
    text + "P0 --> P1 : E3\nP1 --> P0 : E4\nS1 --> S30 : E9\n" + more
}

fn case(name: &str, diagram: &str) -> Case {
    let mut rng = Rng::with_seed(8);
    let calls = (0..1_500).map(|_| {
        let event = format!("E{}", rng.usize(..EVENTS)).as_str().into();
        match rng.u8(..8) {
            0 => Call::Update(Duration::from_millis(1_500)),
            1 => Call::Can(event),
            2 => Call::TryDispatch(event),
            _ => Call::Dispatch(event),
        }
    });
    let script = [Call::Start].into_iter().chain(calls).map(Order::Call);
    Case {
        built: Built::uml(name, diagram),
        scripts: vec![script.collect()],
    }
}

/// Removes from a trace all that tells an arrow with an action from one without.
fn moves(mut trace: Vec<Line>) -> Vec<Line> {
    for line in &mut trace {
        line.calls.retain(|call| call != "do mark");
        for call in &mut line.calls {
            *call = call.replace(" / mark", "");
        }
    }
    trace
}

#[test]
fn tabled_arrows_do_what_arms_do() {
    let busy =
        "note right of S2 : entry / raise E2\nnote right of S7 : E5 / defer\nS26 --> S27 : [ready]";
    let unguarded = |suffix: &str| {
        let text = diagram(suffix, "");
        let lines = text.lines().filter(|line| !line.contains("[in("));
        lines.collect::<Vec<_>>().join("\n")
    };
    let tabled = [
        case("busy", &diagram("", busy)),
        case("table", &unguarded("")),
    ];
    let armed = [
        case("busy", &diagram(" / mark", busy)),
        case("table", &unguarded(" / mark")),
    ];
    for ((tabled, armed), mut compiled) in tabled
        .iter()
        .zip(armed)
        .zip(play_compiled("tabled", &tabled))
    {
        assert!(tabled.built.code.contains("arrow_index!(dense"));
        assert!(!armed.built.code.contains("TABLED_ARROWS"));
        assert!(compiled == play_interpreted(tabled));
        let expected = moves(play_interpreted(&armed).remove(0));
        assert!(
            expected
                .iter()
                .filter(|line| line.result == "Transitioned")
                .count()
                > 500
        );
        assert!(moves(compiled.remove(0)) == expected);
    }
    lint::assert_clean("tabled", &tabled.map(|case| case.built), lint::PUBLIC_2021);
}
