//! Machines in states that between them fill every part of the format.

use std::time::Duration;

use mmd2rs_saving_tests::studio::{Event, Machine};
use mmd2rs_saving_tests::{fighter, studio, studio_later};

use crate::ms;

#[derive(Default)]
pub struct Crew {
    pub calls: Vec<String>,
    pub on_strike: bool,
}

impl Crew {
    fn work(&mut self, call: impl Into<String>) -> Result<(), ()> {
        if self.on_strike {
            return Err(());
        }
        self.calls.push(call.into());
        Ok(())
    }
}

macro_rules! crew {
    ($module:ident, $takes:ty, $track:ty) => {
        impl $module::Actions for Crew {
            type Error = ();

            fn reel(&self, takes: $takes) -> Duration {
                ms(3000 + 1000 * u64::from(i32::from(takes).unsigned_abs()))
            }
            fn blink(&mut self) -> Result<(), ()> {
                self.work("blink")
            }
            fn greet(&mut self) -> Result<(), ()> {
                self.work("greet")
            }
            fn bounce(&mut self) -> Result<(), ()> {
                self.work("bounce")
            }
            fn store(&mut self) -> Result<(), ()> {
                self.work("store")
            }
            fn label(&mut self, text: String, track: $track) -> Result<(), ()> {
                self.work(format!("label {text} {track}"))
            }
        }
    };
}

crew!(studio, u8, u8);
crew!(studio_later, i32, i64);

pub fn send(machine: &mut Machine, crew: &mut Crew, events: impl IntoIterator<Item = Event>) {
    for event in events {
        machine.try_dispatch(event, crew).unwrap();
    }
}

/// Returns a machine 1.5 s into a session, with two regions, a spent timer, a computed one, and
/// deferred events.
pub fn recording() -> Machine {
    let crew = &mut Crew::default();
    let mut machine = Machine::start(crew).unwrap();
    send(
        &mut machine,
        crew,
        [Event::Next, Event::Next, Event::Record],
    );
    machine.update(ms(1500), crew).unwrap();
    let (text, track) = ("Größe \"9\"".to_owned(), 200);
    let deferred = [
        Event::Title { text, track },
        Event::Flag,
        Event::Rate { stars: 4 },
    ];
    send(
        &mut machine,
        crew,
        [Event::Next].into_iter().chain(deferred),
    );
    machine
}

/// Returns a machine that has the session of [`recording`] on its stack, and in its deep history.
pub fn paused() -> Machine {
    let (mut machine, crew) = (recording(), &mut Crew::default());
    send(&mut machine, crew, [Event::Pause]);
    machine.update(ms(60_000), crew).unwrap();
    machine
}

/// Failed actions have left a completion owed and a timer overdue.
pub fn owing() -> Machine {
    let (mut machine, crew) = (recording(), &mut Crew::default());
    machine.update(ms(1500), crew).unwrap();
    crew.on_strike = true;
    machine.dispatch(Event::Stop, crew).unwrap_err();
    machine.update(ms(1250), crew).unwrap_err();
    machine
}

/// The first raised event failed, so the second is owed, and the deferred ones have yet to be offered.
pub fn raising() -> Machine {
    let (mut machine, crew) = (owing(), &mut Crew::default());
    machine.update(ms(0), crew).unwrap();
    crew.on_strike = true;
    machine.dispatch(Event::Shelve, crew).unwrap_err();
    machine
}

/// Returns a machine in `Kick`, while the lock of `Punch` has 500 ms to run.
pub fn locked() -> fighter::Machine {
    let mut machine = fighter::Machine::start(&mut ());
    _ = machine.dispatch(fighter::Event::Hit, &mut ());
    _ = machine.update(ms(250), &mut ());
    _ = machine.dispatch(fighter::Event::Hit, &mut ());
    machine
}
