//! A limit that is reached is reported, and the machine works afterwards.

use std::time::Duration;

use mmd2rs_runtime::{Fault, Outcome};
use mmd2rs_tests::{Call, Order};

use crate::harness::{Built, Case, play_compiled, play_interpreted};
use crate::machines::menus;
use crate::machines::runaway::{self, Event, Machine, State};

#[test]
fn a_full_stack_loses_nothing() {
    use menus::{Event::*, State::*};
    let mut machine = menus::Machine::start(&mut ());
    _ = machine.update(Duration::from_secs(3), &mut ());
    let mut send = |event| (machine.dispatch(event, &mut ()), machine.state());
    assert_eq!(send(Deeper), (Outcome::Transitioned, Paused));
    assert_eq!(send(Deeper), (Outcome::Transitioned, Options));
    assert_eq!(send(Deeper), (Outcome::Fault(Fault::StackFull), Options));
    assert_eq!(send(Back), (Outcome::Transitioned, Paused));
    assert_eq!(send(Back), (Outcome::Transitioned, Playing));
    assert_eq!(send(Back), (Outcome::Guarded, Playing));
    assert_eq!(machine.next_timeout(), Some(Duration::from_secs(7)));
}

#[test]
fn a_step_that_is_not_taken_costs_the_state_none_of_dt() {
    let diagram = "[*] --> A\nstate P {\nstate c <<choice>>\n[*] --> B\n}\nstate \"[pop]\" as back\n\
        A --> c : after 1s\nc --> B : [ready] / push\nc --> back : [else]";
    let calls = [Call::Start, Call::Update(Duration::from_secs(3))];
    let cases = [Case {
        built: Built::uml("abandoned", diagram),
        scripts: vec![calls.map(Order::Call).to_vec()],
    }];
    let traces = play_compiled("abandoned", &cases).remove(0);
    assert_eq!(traces, play_interpreted(&cases[0]));
    assert_eq!(traces[0][1].result, "Fault(StackEmpty)");
    assert_eq!(traces[0][1].calls.last().unwrap(), "update A 3s");
}

/// The driver checks that `State::next` agrees with each `dispatch`.
#[test]
fn a_move_that_ends_in_a_fault_is_still_a_move() {
    let diagram = "%% mmd2rs: capacity raised 1\n[*] --> A\nA --> B : Go / raise Back, raise Back\nB --> C : Back";
    let calls = [
        Call::Start,
        Call::Can("Go".into()),
        Call::Dispatch("Go".into()),
    ];
    let cases = [Case {
        built: Built::uml("overflow", diagram),
        scripts: vec![calls.map(Order::Call).to_vec()],
    }];
    let trace = play_compiled("overflow", &cases).remove(0).remove(0);
    assert_eq!(
        [&trace[1].result, &trace[2].result],
        ["true", "Fault(RaisedFull)"]
    );
    assert_eq!(trace[2].view.states, ["C"]);
}

#[test]
fn an_outcome_must_be_used_only_where_the_diagram_can_fault() {
    const HISTORY: &str = "state P {; [*] --> B; B --> Q : In; state Q {; [*] --> C; C --> D : In; }; state \"[H@]\" as h; }; A --> h : [g]; D --> A : [g]";
    let diagrams = [
        (false, "A --> B : Go; B --> A : after 1s".to_owned()),
        (false, "A --> B : [g]; B --> A : Go".to_owned()),
        (false, HISTORY.replace('@', "")),
        (true, HISTORY.replace('@', "*")),
        (true, "A --> B : Go / raise Go".to_owned()),
        (true, "A --> B : Go; A : A; A : Stop / defer".to_owned()),
        (
            true,
            "state \"[pop]\" as p; A --> B : Go / push; B --> p : Go".to_owned(),
        ),
        (true, "A --> B : [g]; B --> A : [g]".to_owned()),
        (
            true,
            "state c <<choice>>; A --> c : Go; c --> c : [g]; c --> A : [else]".to_owned(),
        ),
        (
            true,
            "state \"[any]\" as any; any --> B : [g]; any --> A : [g]".to_owned(),
        ),
        (
            true,
            "state P {; [*] --> B; B --> [*]; }; A --> P : Go; P --> P : [g]".to_owned(),
        ),
        (
            true,
            "state P {; [*] --> B; }; A --> B : [g]; P --> A : [g]".to_owned(),
        ),
    ];
    for (can_fault, lines) in diagrams {
        let built = Built::uml(
            "faults",
            &format!("[*] --> A\n{}", lines.replace("; ", "\n")),
        );
        let must_use = built
            .code
            .contains("#[must_use = \"this machine can fault\"]");
        assert_eq!(must_use, can_fault, "{lines}");
    }
}

#[derive(Default)]
struct Tally {
    count: u32,
    faults: Vec<Fault>,
    pesters: bool,
}

impl runaway::Actions for Tally {
    fn forever(&self) -> bool {
        true
    }
    fn count(&mut self) {
        self.count += 1;
    }
    fn on_fault(&mut self, fault: Fault) {
        self.faults.push(fault);
    }
    fn next_event(&mut self) -> Option<Event> {
        self.pesters.then_some(Event::Stop)
    }
}

/// Gives how often `count` was called.
#[track_caller]
fn survives(
    fault: Fault,
    rests_in: State,
    cause: impl Fn(&mut Machine, &mut Tally) -> Outcome,
) -> u32 {
    let tally = &mut Tally::default();
    let mut machine = Machine::start(tally);
    assert_eq!(cause(&mut machine, tally), Outcome::Fault(fault));
    assert_eq!(
        (machine.state(), &tally.faults[..]),
        (rests_in, &[fault][..])
    );
    tally.pesters = false;
    _ = machine.dispatch(Event::Stop, tally);
    assert_eq!(machine.dispatch(Event::Open, tally), Outcome::Transitioned);
    assert_eq!((machine.state(), tally.faults.len()), (State::Counting, 1));
    tally.count
}

#[test]
fn an_endless_loop_is_a_fault() {
    let loops = [
        (Event::Spin, State::Spinning),
        (Event::Echo, State::Echoing),
        (Event::Choose, State::Calm),
    ];
    for (event, state) in loops {
        survives(Fault::StepLimit, state, |machine, tally| {
            machine.dispatch(event, tally)
        });
    }
}

#[test]
fn endless_events_from_the_caller_are_a_fault() {
    survives(Fault::StepLimit, State::Calm, |machine, tally| {
        tally.pesters = true;
        machine.dispatch(Event::Stop, tally)
    });
}

#[test]
fn too_many_timers_in_one_call_are_a_fault() {
    let count = survives(Fault::StepLimit, State::Ticking, |machine, tally| {
        _ = machine.dispatch(Event::Tick, tally);
        assert_eq!(
            machine.update(Duration::from_nanos(65_536), tally),
            Outcome::Handled
        );
        machine.update(Duration::MAX, tally)
    });
    assert_eq!(count, 65_536 + 65_537);
}

#[test]
fn a_full_queue_of_raised_events_drops_only_the_last() {
    let flood = |machine: &mut Machine, tally: &mut Tally| machine.dispatch(Event::Flood, tally);
    assert_eq!(survives(Fault::RaisedFull, State::Counting, flood), 2);
}

#[test]
fn a_full_queue_of_deferred_events_drops_only_the_last() {
    let count = survives(Fault::DeferredFull, State::Calm, |machine, tally| {
        [(); 3].map(|()| machine.dispatch(Event::Count, tally))[2]
    });
    assert_eq!(count, 2);
}

#[test]
fn the_outcome_of_update_must_be_used_where_a_computed_timer_can_spin() {
    for (can_spin, lines) in [
        (true, "A : every(period) / tick"),
        (true, "A --> B : after(period)\nB --> A : [ready]"),
        (false, "A --> B : after(period)\nB --> A : Go"),
        (false, "A : every 1s / tick"),
        (
            false,
            "%% mmd2rs: param period: Duration = 1s\nA --> A : after(period)",
        ),
        (
            true,
            "%% mmd2rs: param period: Duration = 0s\nA --> A : after(period)",
        ),
        (
            true,
            "%% mmd2rs: var period: Duration = 1s\nA --> A : after(period)",
        ),
    ] {
        let code = Built::uml("spin", &format!("[*] --> A\n{lines}")).code;
        let marked = code.matches("this machine can fault").count();
        assert_eq!(marked, usize::from(can_spin), "{lines}");
    }
}
