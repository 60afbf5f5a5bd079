//! Behaviors, borrowed payloads, weights and locks.

use std::time::Duration;

use mmd2rs_runtime::record::{Recorded, TraceWriter};

use super::machines::fighter::{Actions, Behavior, Behaviors, Event, Machine, Outcome, State};

const FRAME: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Body {
    draw: u32,
    queued: Option<Event<'static>>,
    calls: Vec<String>,
}

impl Actions for Body {
    fn is_polite(&self, words: &str) -> bool {
        words.ends_with("please")
    }
    fn speak(&mut self, words: &str) {
        self.calls.push(words.into());
    }
    fn breathe(&mut self, dt: Duration) {
        self.calls.push(format!("breathe {dt:?}"));
    }
    fn settle(&mut self, dt: Duration) {
        self.calls.push(format!("settle {dt:?}"));
    }
    fn random(&mut self) -> u32 {
        self.draw
    }
    fn on_animation(&mut self, state: State) {
        self.calls.push(format!("play {state}"));
    }
    fn next_event(&mut self) -> Option<Event<'static>> {
        self.queued.take()
    }
}

#[derive(Default)]
struct Punch {
    calls: Vec<&'static str>,
}

impl Behavior<Body> for Punch {
    fn enter(&mut self, _: &mut Body) {
        self.calls.push("enter");
    }
    fn fixed_update(&mut self, _: Duration, _: &mut Body) {
        self.calls.push("fixed");
    }
    fn update(&mut self, _: Duration, body: &mut Body) {
        body.queued = Some(Event::Rest);
    }
    fn exit(&mut self, _: &mut Body) {
        self.calls.push("exit");
    }
}

pub fn run() {
    let mut trace = String::new();
    Machine::start(&mut Recorded::new(
        Body::default(),
        TraceWriter::new(&mut trace, 1),
    ));
    assert!(
        trace.contains("ee1dcce229fd7e1b"),
        "traces know their diagram by this"
    );

    let mut states: Behaviors<(), Punch> = Behaviors::new().with_punch(Punch::default());
    let body = &mut Body::default();
    let mut machine = Machine::start(&mut states.with(body));

    let words = String::from("yield, please");
    let said = machine.dispatch(Event::Say { words: &words }, body);
    assert_eq!(said, Outcome::Handled);
    let said = machine.dispatch(Event::Say { words: &words[..5] }, body);
    assert_eq!(said, Outcome::Guarded);

    body.draw = 1 << 30;
    machine.dispatch(Event::Attack, &mut states.with(body));
    assert_eq!(machine.state(), State::Idle);
    body.draw -= 1;
    machine.dispatch(Event::Attack, &mut states.with(body));
    machine.fixed_update(FRAME, &mut states.with(body));
    machine.update(FRAME, &mut states.with(body));
    assert_eq!(
        (machine.state(), machine.animation()),
        (State::Idle, State::Punch)
    );
    machine.update(2 * FRAME, &mut states.with(body));
    machine.fixed_update(FRAME, &mut states.with(body));

    let Behaviors { idle: (), punch } = states;
    assert_eq!(punch.calls, ["enter", "fixed", "exit"]);
    let calls =
        "play Idle; yield, please; play Idle; play Punch; play Idle; breathe 500ms; settle 250ms";
    assert_eq!(body.calls.join("; "), calls);
}
