//! Events that are guarded or ignored, in a trace.

use crate::{Player, chart, diagram, read};
use mmd2rs_recording_tests::{door, game, vault};
use mmd2rs_runtime::record::{Recorded, TraceWriter, WithRefusals};
use mmd2rs_tools::simulator::{Simulator, parse_line};
use mmd2rs_tools::trace::Replay;

/// A caller who is weak, at a vault that is locked and whose door does not swing.
struct Thief {
    has_key: bool,
}

impl vault::Actions for Thief {
    type Error = ();
    fn has_key(&self) -> bool {
        self.has_key
    }
    fn locked(&self) -> bool {
        true
    }
    fn strong(&self) -> bool {
        false
    }
    fn swing(&mut self) -> Result<(), ()> {
        Err(())
    }
}

/// The trace of a vault that is sent these events.
fn trace(has_key: bool, events: &[&str]) -> String {
    let mut trace = String::new();
    let recorder = WithRefusals(TraceWriter::new(&mut trace, "one"));
    let actions = &mut Recorded::new(Thief { has_key }, recorder);
    let mut vault = vault::Machine::start(actions).unwrap();
    for event in events {
        let kind: vault::EventKind = event.parse().unwrap();
        _ = vault.dispatch(kind.into(), actions);
    }
    trace
}

fn reasons(trace: &str) -> Vec<String> {
    let chart = chart("vault", &diagram("vault"));
    let mut replay = Replay::default();
    let (records, _) = read(&chart, trace.as_bytes());
    let frames = records.iter().filter_map(|it| replay.apply(&chart, it));
    frames.flat_map(|frame| frame.reasons(&chart)).collect()
}

#[test]
fn a_refusal_has_a_line_only_if_that_is_asked_for() {
    let (mut plain, mut full) = (String::new(), String::new());
    let mut door = door::Machine::resume(&[door::State::Open]).unwrap();
    let recorder = TraceWriter::new(&mut plain, "one");
    door.dispatch(door::Event::Push, &mut Recorded::new((), recorder));
    let mut recorder = Some(WithRefusals(TraceWriter::new(&mut full, "one")));
    door.dispatch(door::Event::Push, &mut Recorded::new((), &mut recorder));
    let head = r#"{"machine":"door","diagram":"d657440f0f2b16ba","instance":"one","#;
    let line = format!("{head}{}\n", r#""refuse":"Push","outcome":"ignored"}"#);
    assert_eq!((plain, full), (String::new(), line));
}

#[test]
fn each_refusal_is_explained_as_the_simulator_does() {
    let events = ["Push", "Pull", "Pry", "Scrap", "Pull"];
    let mut simulator = Simulator::new(&chart("vault", &diagram("vault")));
    let lines = events.map(|event| format!("send {event}"));
    let mut simulated = Vec::new();
    for line in ["set locked true"]
        .into_iter()
        .chain(lines.iter().map(|it| &**it))
    {
        let line = parse_line(simulator.model(), line, 0).unwrap().unwrap();
        let step = simulator.execute(&line.command).step;
        simulated.extend(step.iter().flat_map(|step| step.refusal.clone()));
    }
    let expected = [
        "`Push` is taken only in `Open`, `Ajar`",
        "`Shut --> Open : Pull [has key || !locked] / swing` is not taken: `has_key` is false and `locked` is true",
        "`Shut --> Ajar : Pry [in(Dark) && strong]` is not taken: `Dark` is not active",
        "the machine has finished",
    ];
    assert_eq!(simulated, expected);
    assert_eq!(reasons(&trace(false, &events)), expected);
    assert!(reasons(&trace(false, &["Dim", "Pry"]))[0].ends_with(": `strong` is false"));
}

#[test]
fn a_refusal_after_a_failed_step_is_in_the_old_state() {
    let reasons = reasons(&trace(true, &["Pull", "Pry"]));
    assert!(matches!(&reasons[..], [only] if only.starts_with("`Shut --> Ajar")));
}

#[test]
fn no_guard_is_blamed_in_a_trace_that_lacks_the_start() {
    let trace = trace(false, &["Pull"]);
    assert_eq!(
        reasons(trace.lines().last().unwrap()),
        ["a guard is false, in a state whose entry the trace lacks"]
    );
}

#[test]
fn an_event_from_an_action_is_recorded_through_behaviors() {
    let mut trace = String::new();
    let player = Player {
        queued: Some(game::Event::Start),
        ..Player::default()
    };
    let context = &mut Recorded::new(player, WithRefusals(TraceWriter::new(&mut trace, "one")));
    let mut game = game::Machine::start(&mut Player::default());
    _ = game.dispatch(game::Event::Start, &mut Player::default());
    _ = game.dispatch(game::Event::Ping, &mut game::Behaviors::new().with(context));
    let refused: Vec<_> = trace.lines().map(|it| it.split('"').nth(15)).collect();
    assert_eq!(refused, [Some("Ping"), Some("Start")]);
}
