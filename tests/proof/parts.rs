//! Compiled machines with sub-machines, from `parts.md`.

use std::time::Duration;

use mmd2rs_runtime::Outcome;
use mmd2rs_tests::executor;

use crate::owners::{note, noted};
use turret::{Event, State, data};

mmd2rs_runtime::include_machine!(mod turret);
mmd2rs_runtime::include_machine!(mod twin_guns);
mmd2rs_runtime::include_machine!(mod boxer);
mmd2rs_runtime::include_machine!(mod failover);

struct Gun;

impl turret::Actions for Gun {}

fn turret_after(events: &[Event]) -> turret::Machine {
    let mut machine = turret::Machine::start(&mut Gun);
    for &event in events {
        assert_ne!(machine.dispatch(event, &mut Gun), Outcome::Ignored);
    }
    machine
}

#[test]
fn each_use_counts_to_its_own_parameter() {
    use Event::{Shoot, Steady};
    assert_eq!(
        turret_after(&[Steady, Shoot, Shoot]).state(),
        State::BurstFiring
    );
    assert_eq!(
        turret_after(&[Steady, Shoot, Shoot, Shoot]).state(),
        State::SingleAiming
    );
    let machine = turret_after(&[Steady, Shoot, Shoot, Shoot, Steady, Shoot]);
    assert_eq!(
        (machine.state(), machine.vars().burst_fired),
        (State::BurstAiming, 0)
    );
}

#[test]
fn an_entry_forgets_variables_history_and_data() {
    use Event::{Breathe, Clear, Jam, Restart, Shoot, Steady, Switch};
    assert_eq!(
        turret_after(&[Steady, Jam, Clear]).state(),
        State::BurstFiring
    );
    let machine = turret_after(&[Steady, Shoot, Restart]);
    assert_eq!(
        (machine.state(), machine.vars().burst_fired),
        (State::BurstAiming, 0)
    );

    assert_eq!(
        turret_after(&[Breathe]).data(),
        Some(&data::BurstArmed { steady: 1 })
    );
    assert_eq!(
        turret_after(&[Breathe, Restart]).data(),
        Some(&data::BurstArmed { steady: 0 })
    );
    assert_eq!(
        turret_after(&[Breathe, Switch]).data(),
        Some(&data::SingleArmed { steady: 0 })
    );
}

#[test]
fn a_return_by_pop_carries_on() {
    use Event::{Breathe, Pause, Resume, Shoot, Steady};
    let machine = turret_after(&[Steady, Shoot, Pause, Resume]);
    assert_eq!(
        (machine.state(), machine.vars().burst_fired),
        (State::BurstFiring, 1)
    );
    let machine = turret_after(&[Breathe, Pause, Resume]);
    assert_eq!(machine.data(), Some(&data::BurstArmed { steady: 1 }));
}

impl twin_guns::Actions for Gun {}

#[test]
fn uses_side_by_side_keep_their_data_apart() {
    use twin_guns::{Event, Machine, data};
    let steadiness = |events: Vec<Event>| {
        let mut machine = Machine::start(&mut Gun);
        for event in events {
            assert_ne!(machine.dispatch(event, &mut Gun), Outcome::Ignored);
        }
        let left: &data::LeftArmed = machine.data().unwrap();
        let right: &data::RightArmed = machine.data().unwrap();
        (left.steady, right.steady)
    };
    assert_eq!(steadiness(vec![Event::Draw]), (0, 0));
    assert_eq!(
        steadiness(vec![Event::Raise { steady: 4 }, Event::Blink]),
        (4, 5)
    );
}

struct Fists;

impl boxer::Actions for Fists {
    fn hit(&mut self) {
        note("hit");
    }
    fn smash(&mut self) {
        note("smash");
    }
}

/// Sends each event, and then lets so many milliseconds pass.
fn boxer_after(steps: &[(boxer::Event, u64)]) -> boxer::State {
    let mut machine = boxer::Machine::start(&mut Fists);
    for &(event, millis) in steps {
        assert_ne!(machine.dispatch(event, &mut Fists), Outcome::Ignored);
        let _ = machine.update(Duration::from_millis(millis), &mut Fists);
    }
    machine.state()
}

#[test]
fn a_sub_machine_buffers_swallows_and_resumes() {
    use boxer::Event::{Flinch, Hold, Jump, Pause, Resume, Tap};
    use boxer::State;
    let resumed = boxer_after(&[(Hold, 100), (Pause, 900), (Resume, 100)]);
    assert_eq!((resumed, resumed.armored()), (State::HeavyStriking, true));
    assert_eq!(noted(), ["smash"]);
    assert_eq!(boxer_after(&[(Hold, 100), (Jump, 200)]), State::Airborne);
    assert_eq!(boxer_after(&[(Tap, 100), (Jump, 200)]), State::Standing);
    assert_eq!(
        boxer_after(&[(Hold, 100), (Flinch, 0)]),
        State::HeavyStriking
    );
    assert_eq!(boxer_after(&[(Tap, 100), (Flinch, 0)]), State::Staggered);
}

struct Network;

impl failover::Actions for Network {}

impl failover::Activities for Network {
    async fn connect(&self, port: u16) -> Result<u32, ()> {
        note(format!("connect {port}"));
        Err(())
    }
    async fn relay(&self, port: u16) -> Result<u32, ()> {
        note(format!("relay {port}"));
        Ok(7)
    }
}

#[test]
fn data_goes_into_an_activity_of_a_sub_machine_and_comes_out_of_its_ending() {
    let (actions, inbox) = (&mut Network, &mut ());
    let mut machine = failover::Machine::start(actions);
    machine.dispatch(failover::Event::Dial { port: 80 }, actions);
    let ended = executor::finish(std::pin::pin!(machine.run(
        actions,
        &Network,
        inbox,
        &executor::StoppedClock
    )));
    ended.unwrap().unwrap();
    assert_eq!(noted(), ["connect 80", "relay 443"]);
    assert_eq!(machine.data(), Some(&failover::data::Online { socket: 7 }));
}
