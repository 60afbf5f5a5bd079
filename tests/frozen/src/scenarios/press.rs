//! A full statechart that can fail, fault and be saved.

use std::time::Duration;

use mmd2rs_runtime::record::{Recorded, TraceWriter};
use mmd2rs_runtime::{Cause, Restore, RestoreError};

use super::machines::press::{
    Actions, Event, EventKind, Fault, Machine, Outcome, State, Superstate, TryError, Vars,
};

const SECOND: Duration = Duration::from_secs(1);

/// What the release wrote for [`print_and_pause`].
const SAVED: &str = r#"{
  "version": 1, "states": ["Paused"],
  "timers": [{"state": "Paused", "name": "every", "does": "/ ring",
              "length": 1000000000, "elapsed": 0, "overdue": 0, "spent": false}],
  "vars": {"printed": 200}, "history": {"On": ["Feeding", "Drying"]},
  "stack": [{"states": ["Feeding", "Drying"], "timers": [
    {"state": "Feeding", "name": "after feed_time", "does": "BusyEnd",
     "length": 3000000000, "elapsed": 1000000000, "overdue": 0, "spent": false}]}],
  "deferred": [], "offered": 0, "owed": [], "unsettled": false, "animation_waits": false
}"#;

#[derive(Default)]
struct Shop {
    calls: Vec<String>,
    faults: Vec<Fault>,
}

impl Actions for Shop {
    type Error = &'static str;

    fn print(&mut self, title: String) -> Result<(), Self::Error> {
        if title.is_empty() {
            return Err("no title");
        }
        self.calls.push(title);
        Ok(())
    }
    fn ring(&mut self) -> Result<(), Self::Error> {
        self.calls.push("ring".into());
        Ok(())
    }
    fn feed_time(&self) -> Duration {
        3 * SECOND
    }
    fn on_fault(&mut self, fault: Fault) {
        self.faults.push(fault);
    }
}

fn job(title: &str, pages: u16) -> Event {
    let title = title.to_owned();
    Event::Job { title, pages }
}

pub fn run() {
    let paused = print_and_pause();
    assert_eq!(serde_json::from_str::<Machine>(SAVED).unwrap(), paused);
    let saved = serde_json::to_string(&paused).unwrap();
    go_on(serde_json::from_str(&saved).unwrap());
    names_and_misfits();

    let mut trace = String::new();
    Machine::start(&mut Recorded::new(
        Shop::default(),
        TraceWriter::new(&mut trace, 1),
    ))
    .unwrap();
    assert!(
        trace.contains("af4448108be9a37b"),
        "traces know their diagram by this"
    );
}

fn print_and_pause() -> Machine {
    let shop = &mut Shop::default();
    let mut machine = Machine::start(shop).unwrap();
    let failed = machine.try_dispatch(job("", 1), shop);
    assert_eq!(failed, Err(TryError::Action("no title")));
    assert_eq!(machine.vars(), Vars { printed: 0 });

    assert_eq!(
        machine.dispatch(job("atlas", 200), shop),
        Ok(Outcome::Transitioned)
    );
    machine.update(SECOND, shop).unwrap();
    assert!(machine.is_in(Superstate::Busy) && machine.is_in(Superstate::On));
    assert!(format!("{machine:?}").contains("Drying"));
    machine.dispatch(Event::Pause, shop).unwrap();
    let full = machine.dispatch(Event::Pause, shop);
    assert_eq!(full, Ok(Outcome::Fault(Fault::StackFull)));
    assert_eq!(shop.faults, [Fault::StackFull]);
    machine
}

fn go_on(mut machine: Machine) {
    let shop = &mut Shop::default();
    machine.update(2 * SECOND, shop).unwrap();
    machine.dispatch(Event::Resume, shop).unwrap();
    assert_eq!(machine.next_timeout(), Some(2 * SECOND));
    machine.dispatch(Event::Dry, shop).unwrap();
    machine.dispatch(Event::Power, shop).unwrap();
    machine.dispatch(Event::Power, shop).unwrap();
    assert!(machine.states().eq([State::Feeding, State::BusyEnd2]));

    assert_eq!(
        machine.dispatch(job("bible", 900), shop),
        Ok(Outcome::Deferred)
    );
    machine.update(3 * SECOND, shop).unwrap();
    assert_eq!(shop.calls, ["ring", "ring", "ring", "bible"]);
    assert_eq!(machine.vars().printed, u8::MAX);
}

fn names_and_misfits() {
    let names = (State::Ready, Superstate::Busy, EventKind::Job);
    assert_eq!(
        serde_json::to_string(&names).unwrap(),
        r#"["Ready","Busy","Job"]"#
    );
    assert_eq!(
        serde_json::from_str(r#"["Standby","Busy","Job"]"#).ok(),
        Some(names)
    );
    assert!(job("a", 1).clone() != job("a", 2));

    let restore = |text: &str| Machine::restore(&mut serde_json::Deserializer::from_str(text));
    match restore(&SAVED.replace("printed", "bound")) {
        Err(RestoreError::Misfit(misfit)) => assert_eq!(misfit.cause(), Cause::UnknownVariable),
        other => panic!("{other:?}"),
    }
    assert!(matches!(
        restore(&SAVED[..20]),
        Err(RestoreError::Format(_))
    ));
}
