//! A program of its own, which the module above compiles and runs. The `match`es name every variant, so they
//! also hold each enum to exactly these states.

use std::time::Duration;

use door::typed::{self, Ajar, Alarm, Shut, ShutKey, Wide};

mod door {
    include!("door.rs");
}
mod fallible_door {
    include!("fallible_door.rs");
}
mod job {
    include!("job.rs");
}
mod spin {
    include!("spin.rs");
}

/// A payload that is neither `Clone` nor `Debug`.
pub struct Ticket(u8);

#[derive(Default)]
struct Hall {
    punched: Vec<u8>,
    rings: u8,
    /// What `clear` and `calm` say.
    is_quiet: bool,
}

impl door::Actions for Hall {
    fn fits(&self, code: &str) -> bool {
        code == "right"
    }
    fn clear(&self) -> bool {
        self.is_quiet
    }
    fn calm(&self) -> bool {
        self.is_quiet
    }
    fn punch(&mut self, ticket: Ticket) {
        self.punched.push(ticket.0);
    }
    fn ring(&mut self) {
        self.rings += 1;
    }
    fn chime(&mut self) {}
    fn creak(&mut self) {}
    fn bang(&mut self) {}
    fn latch(&mut self) {}
    fn next_event(&mut self) -> Option<door::Event<'static>> {
        panic!("a typed move never asks")
    }
}

fn open(hall: &mut Hall) -> Wide {
    match typed::start(hall).key("right", Ticket(7), hall) {
        ShutKey::Wide(wide) => wide,
        ShutKey::Shut(_) | ShutKey::Alarm(_) => panic!(),
    }
}

#[test]
fn a_payload_is_moved_and_an_arrow_without_a_trigger_is_followed() {
    let hall = &mut Hall::default();
    let shut: Shut = open(hall).slam(hall);
    assert_eq!((&hall.punched[..], shut.vars().tries), (&[7][..], 1));
}

#[test]
fn timers_are_methods_and_a_composite_yields_the_name() {
    let hall = &mut Hall::default();
    let wide: Wide = open(hall).after_1min(hall).unwrap_err();
    let ajar: Ajar = wide.after_1500ms(hall);
    let ajar: Ajar = ajar.after_1min(hall).after_1500ms(hall);
    hall.is_quiet = true;
    let shut: Shut = ajar.open_after_1min(hall).unwrap();
    assert_eq!(door::Machine::from(shut).next_timeout(), None);
}

#[test]
fn proceed_tries_the_guard_again() {
    let hall = &mut Hall::default();
    let ShutKey::Alarm(alarm) = open(hall).slam(hall).key("wrong", Ticket(0), hall) else {
        panic!()
    };
    let alarm = match alarm.every_2s(hall) {
        typed::AlarmEvery2s::Alarm(alarm) => alarm,
        typed::AlarmEvery2s::Shut(_) => panic!(),
    };
    let alarm: Alarm = alarm.proceed(hall).unwrap_err();
    hall.is_quiet = true;
    let _: Shut = alarm.proceed(hall).unwrap();
    assert_eq!(hall.rings, 1);
}

#[test]
fn the_bridge_keeps_the_timers() {
    let mut machine = door::Machine::from(open(&mut Hall::default()));
    machine.skip(Duration::from_secs(1));
    let machine = Ajar::try_from(machine).unwrap_err();
    let machine = door::Machine::from(Wide::try_from(machine).unwrap());
    assert_eq!(machine.next_timeout(), Some(Duration::from_millis(500)));
}

#[test]
fn history_completion_and_raise_lead_where_they_can() {
    use job::typed::{Done, QueuedRun, start};
    let run = |queued: job::typed::Queued| queued.run(&mut ());
    let QueuedRun::Reading(reading) = run(start(&mut ())) else {
        panic!()
    };
    let queued = reading.next(&mut ()).r#yield(&mut ());
    let _: Done = match run(queued) {
        QueuedRun::Writing(writing) => writing.next(&mut ()),
        QueuedRun::Reading(_) | QueuedRun::Done(_) => panic!(),
    };
}

#[derive(Default)]
struct Endless(Vec<spin::Fault>);

impl spin::Actions for Endless {
    fn swings(&self) -> bool {
        true
    }
    fn on_fault(&mut self, fault: spin::Fault) {
        self.0.push(fault);
    }
}

#[test]
fn the_step_limit_leaves_a_value_of_the_right_type() {
    use spin::{Machine, typed};
    let moves: [(_, fn(typed::Still, &mut Endless) -> Machine); 2] = [
        (spin::Event::Swing, |still, it| still.swing(it).into()),
        (spin::Event::Roll, |still, it| still.roll(it).into()),
    ];
    for (event, typed_move) in moves {
        let endless = &mut Endless::default();
        let mut expected = Machine::start(endless);
        _ = expected.dispatch(event, endless);
        assert_eq!(typed_move(typed::start(endless), endless), expected);
        assert_eq!(endless.0, [spin::Fault::StepLimit; 2]);
    }
}

struct Jammed(bool);

impl fallible_door::Actions for Jammed {
    type Error = &'static str;

    fn latch(&mut self) -> Result<(), &'static str> {
        if self.0 { Err("jammed") } else { Ok(()) }
    }
    fn fits(&self, _: &str) -> bool {
        true
    }
    fn clear(&self) -> bool {
        false
    }
    fn calm(&self) -> bool {
        false
    }
    fn punch(&mut self, _: Ticket) -> Result<(), &'static str> {
        Ok(())
    }
    fn ring(&mut self) -> Result<(), &'static str> {
        Ok(())
    }
    fn chime(&mut self) -> Result<(), &'static str> {
        Ok(())
    }
    fn creak(&mut self) -> Result<(), &'static str> {
        Ok(())
    }
    fn bang(&mut self) -> Result<(), &'static str> {
        Ok(())
    }
}

#[test]
fn a_failed_move_gives_the_machine_which_owes_work() -> Result<(), Box<dyn std::error::Error>> {
    use fallible_door::{State, typed};
    let latch = &mut Jammed(true);
    let typed::ShutKey::Wide(wide) = typed::start(latch)?.key("", Ticket(0), latch)? else {
        panic!()
    };
    let wide: typed::Wide = wide.after_1min(latch)?.unwrap_err();
    let typed::Failed { error, machine } = wide.slam(latch).unwrap_err();
    assert_eq!((error, machine.state()), ("jammed", State::Latching));

    let mut machine = typed::Latching::try_from(machine).unwrap_err();
    machine.update(Duration::ZERO, &mut Jammed(false))?;
    assert!(typed::Shut::try_from(machine).is_ok());
    Ok(())
}
