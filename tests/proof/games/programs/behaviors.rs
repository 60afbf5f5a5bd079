//! A program of its own, which the module above compiles and runs.

use std::collections::VecDeque;
use std::time::Duration;

use door::{Actions, Behavior, Behaviors, Event, Machine, State};

mod door {
    include!("door.rs");
}

/// A payload that is neither `Clone` nor `Debug`.
pub struct Ticket(u8);

#[derive(Default)]
struct Log {
    lines: Vec<String>,
    events: VecDeque<Event<'static>>,
}

impl Log {
    fn note(&mut self, line: &str) {
        self.lines.push(line.to_owned());
    }

    fn take(&mut self) -> String {
        std::mem::take(&mut self.lines).join(", ")
    }
}

impl Actions for Log {
    fn fits(&self, code: &str) -> bool {
        code == "right"
    }
    fn clear(&self) -> bool {
        true
    }
    fn calm(&self) -> bool {
        true
    }
    fn punch(&mut self, ticket: Ticket) {
        self.note(&format!("punch {}", ticket.0));
    }
    fn chime(&mut self) {
        self.note("chime");
    }
    fn creak(&mut self) {
        self.note("creak");
    }
    fn bang(&mut self) {}
    fn latch(&mut self) {}
    fn ring(&mut self) {}
    fn enter_open(&mut self) {
        self.note("enter_open");
    }
    fn exit_open(&mut self) {
        self.note("exit_open");
    }
    fn next_event(&mut self) -> Option<Event<'static>> {
        self.events.pop_front()
    }
}

struct Named(&'static str);

impl Behavior<Log> for Named {
    fn enter(&mut self, log: &mut Log) {
        log.note(&format!("{} enters", self.0));
    }
    fn update(&mut self, dt: Duration, log: &mut Log) {
        log.note(&format!("{} has {dt:?}", self.0));
    }
    fn fixed_update(&mut self, dt: Duration, log: &mut Log) {
        log.note(&format!("{} steps {dt:?}", self.0));
    }
    fn exit(&mut self, log: &mut Log) {
        log.note(&format!("{} exits", self.0));
    }
}

fn key() -> Event<'static> {
    let (code, ticket) = ("right", Ticket(7));
    Event::Key { code, ticket }
}

#[test]
fn objects_are_called_between_the_hooks_and_the_actions() {
    let mut objects = (Behaviors::new().with_ajar(Named("ajar"))).with_open(Named("open"));
    let mut log = Log::default();
    let mut machine = Machine::start(&mut objects.with(&mut log));

    _ = machine.dispatch(key(), &mut objects.with(&mut log));
    assert_eq!(log.take(), "punch 7, enter_open, open enters, chime");
    _ = machine.update(Duration::from_secs(2), &mut objects.with(&mut log));
    assert_eq!(log.take(), "ajar enters, open has 2s, ajar has 500ms");
    _ = machine.fixed_update(Duration::from_secs(1), &mut objects.with(&mut log));
    assert_eq!(log.take(), "open steps 1s, ajar steps 1s");
    _ = machine.dispatch(Event::Slam, &mut objects.with(&mut log));
    assert_eq!(log.take(), "ajar exits, creak, open exits, exit_open");
}

/// Slams the door on its second update.
struct Impatient(u8);

impl Behavior<Log> for Impatient {
    fn update(&mut self, _: Duration, log: &mut Log) {
        self.0 += 1;
        log.events.extend((self.0 == 2).then_some(Event::Slam));
    }
}

#[test]
fn an_object_keeps_its_data_and_leaves_its_state_within_the_call() {
    let mut objects = Behaviors::new().with_wide(Impatient(0));
    let mut log = Log::default();
    let mut machine = Machine::start(&mut objects.with(&mut log));
    _ = machine.dispatch(key(), &mut objects.with(&mut log));
    let states = [(); 3].map(|()| {
        _ = machine.update(Duration::ZERO, &mut objects.with(&mut log));
        machine.state()
    });
    assert_eq!(states, [State::Wide, State::Shut, State::Shut]);
    assert_eq!(objects.wide.0, 2);
}

struct Counter(u8);

impl<C: ?Sized> Behavior<C> for Counter {
    fn enter(&mut self, _: &mut C) {
        self.0 += 1;
    }
}

/// A standalone module has a trait of its own.
#[cfg(standalone)]
impl job::Behavior<()> for Counter {
    fn enter(&mut self, context: &mut ()) {
        Behavior::enter(self, context);
    }
}

mod job {
    include!("job.rs");
}

#[test]
fn one_type_serves_two_machines_and_any_context() {
    let mut door = Behaviors::new().with_shut(Counter(0));
    let context: &mut dyn Actions = &mut Log::default();
    _ = Machine::start(&mut door.with(context));

    let mut job = job::Behaviors::new().with_queued(door.shut);
    _ = job::Machine::start(&mut job.with(&mut ()));
    assert_eq!(job.queued.0, 2);
}
