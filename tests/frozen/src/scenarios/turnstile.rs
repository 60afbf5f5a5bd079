//! What every machine has.

use std::time::Duration;

use mmd2rs_runtime::record::{Recorded, TraceWriter};

use super::machines::turnstile::{
    Actions, Event, EventKind, InvalidStates, Machine, Outcome, State, Transition, TryError,
    UnknownName,
};

const SECOND: Duration = Duration::from_secs(1);
const RESUMED: Result<Machine, InvalidStates> = Machine::resume(&[State::Unlocked]);
const NEXT: Option<State> = State::Locked.next(Event::Coin.kind());

#[derive(Default)]
struct Hooks(Vec<String>);

impl Actions for Hooks {
    fn enter_unlocked(&mut self) {
        self.0.push("enter_unlocked".into());
    }
    fn exit_locked(&mut self) {
        self.0.push("exit_locked".into());
    }
    fn update_unlocked(&mut self, dt: Duration) {
        self.0.push(format!("update {dt:?}"));
    }
    fn fixed_update_unlocked(&mut self, dt: Duration) {
        self.0.push(format!("fixed {dt:?}"));
    }
    fn on_enter(&mut self, state: State) {
        self.0.push(format!("enter {state}"));
    }
    fn on_exit(&mut self, state: State) {
        self.0.push(format!("exit {state}"));
    }
    fn on_transition(&mut self, arrow: Transition<EventKind>) {
        assert_eq!((arrow.source, arrow.target), ("Locked", "Unlocked"));
        assert_eq!((arrow.event, arrow.label), (Some(EventKind::Coin), "Coin"));
        self.0.push(format!("{arrow} at {}", arrow.line));
    }
}

pub fn run() {
    names();
    without_hooks();
    with_hooks();
}

fn names() {
    assert_eq!(State::ALL, [State::Locked, State::Unlocked]);
    assert_eq!(EventKind::ALL, [EventKind::Coin, EventKind::Push]);
    assert_eq!("Unlocked".parse(), Ok(State::Unlocked));
    assert_eq!(
        "Push".parse::<EventKind>().map(Event::from),
        Ok(Event::Push)
    );
    let unknown: Result<State, UnknownName> = "Open".parse();
    assert!(unknown.is_err());
    assert_eq!(NEXT, Some(State::Unlocked));
    assert_eq!(State::Locked.next(EventKind::Push), None);
}

fn without_hooks() {
    let mut machine = Machine::start(&mut ());
    assert!(machine.can(&Event::Coin, &()) && !machine.can(&Event::Push, &()));
    assert_eq!(machine.dispatch(Event::Push, &mut ()), Outcome::Ignored);
    let (state, event) = (State::Locked, EventKind::Push);
    let refused = machine.try_dispatch(Event::Push, &mut ());
    assert_eq!(refused, Err(TryError::Ignored { state, event }));

    assert_eq!(
        machine.dispatch(Event::Coin, &mut ()),
        Outcome::Transitioned
    );
    assert_eq!(RESUMED, Ok(machine.clone()));
    assert!(Machine::resume(&State::ALL).is_err());
    assert_eq!(machine.next_timeout(), Some(10 * SECOND));
    machine.skip(60 * SECOND);
    assert!(machine.is_in(State::Unlocked) && !machine.is_finished());
    assert_eq!(
        machine.update(Duration::ZERO, &mut ()),
        Outcome::Transitioned
    );
    assert!(machine.states().eq([machine.state()]) && machine.state() == State::Locked);
}

fn with_hooks() {
    let (mut hooks, mut trace) = (Hooks::default(), String::new());
    let erased: &mut dyn Actions = &mut hooks;
    let mut machine = Machine::start(erased);
    let recorded = &mut Recorded::borrowing(erased, TraceWriter::new(&mut trace, "north"));
    machine.dispatch(Event::Coin, recorded);
    machine.update(SECOND, recorded);
    machine.fixed_update(2 * SECOND, recorded);
    let calls = "enter Locked; exit_locked; exit Locked; Locked --> Unlocked : Coin at 3; \
                 enter Unlocked; enter_unlocked; update 1s; fixed 2s";
    assert_eq!(hooks.0.join("; "), calls);

    let take: serde_json::Value = serde_json::from_str(trace.lines().nth(1).unwrap()).unwrap();
    assert_eq!(take["machine"], "turnstile");
    assert_eq!(take["diagram"], "9dee856631ba48d9");
    assert_eq!(take["instance"], "north");
    assert_eq!(take["take"], 0);
    assert_eq!(take["arrow"], "Locked --> Unlocked : Coin");
    assert_eq!(take["event"], "Coin");
}
