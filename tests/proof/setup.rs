//! `with setup`: a machine starts in given states with given values, and Rust can set its variables.

use std::time::Duration;

use mmd2rs_compiler::{Feature, Options};
use mmd2rs_runtime::{Ended, Outcome, SetupError};
use mmd2rs_tests::executor;

use crate::harness::{Built, lint};
use crate::owners::{Token, note, noted};
use arena::{Event, Machine, State, Superstate, data};

mmd2rs_runtime::include_machine!(mod arena);
mmd2rs_runtime::include_machine!(mod dialer);

struct Boss;

impl arena::Actions for Boss {
    fn stamina(&self, hp: u8) -> Duration {
        Duration::from_millis(hp.into())
    }
    fn draw(&mut self) {
        note("draw");
    }
    fn roar(&mut self) {
        note("roar");
    }
    fn on_enter(&mut self, state: State) {
        note(format!("enter {state}"));
    }
}

fn states(machine: &Machine) -> Vec<State> {
    machine.states().collect()
}

#[test]
fn the_states_are_entered_with_the_given_values() {
    let setup = Machine::setup()
        .state(State::Reloading)
        .data(data::Chase { target: Token(7) })
        .vars(|vars| vars.hp = 30);
    let machine = setup.start(&mut Boss).unwrap();
    assert_eq!(noted(), ["roar", "enter Chase", "enter Reloading"]);
    assert_eq!(states(&machine), [State::Chase, State::Reloading]);
    assert_eq!(machine.data::<data::Chase>().unwrap().target.0, 7);
    assert_eq!(machine.next_timeout(), Some(Duration::from_millis(30)));
    drop(machine);
    assert_eq!(noted(), ["drop 7"]);
}

#[test]
fn a_region_without_a_given_state_follows_its_initial_arrow() {
    let setup = Machine::setup().state(Superstate::Fight).state(State::Rest);
    let machine = setup.start(&mut Boss).unwrap();
    assert_eq!(noted(), ["roar", "enter Rest", "draw", "enter Aiming"]);
    assert_eq!(machine.data(), Some(&data::Aiming { shots: 3 }));
    assert_eq!(machine.next_timeout(), Some(Duration::from_secs(2)));
    let untouched = Machine::setup().start(&mut Boss).unwrap();
    assert_eq!(states(&untouched), [State::Asleep]);
}

#[test]
fn what_follows_the_first_step_runs_too() {
    let setup = Machine::setup().state(State::Rest).vars(|vars| vars.hp = 0);
    assert_eq!(states(&setup.start(&mut Boss).unwrap()), [State::Dead]);
}

#[test]
fn a_wrong_setup_is_refused_before_any_action_runs() {
    let refusal = |setup: arena::Setup| setup.start(&mut Boss).unwrap_err();
    let conflict = |first, second| SetupError::Conflict { first, second };
    let both = |states: [State; 2]| refusal(Machine::setup().states(states));
    assert_eq!(both([State::Rest, State::Chase]), conflict("Rest", "Chase"));
    assert_eq!(both([State::Rest, State::Dead]), conflict("Rest", "Dead"));
    let missing = SetupError::MissingData { state: "Chase" };
    assert_eq!(both([State::Chase, State::Aiming]), missing);
    // Only the event would fill the state to which the initial arrow leads.
    assert_eq!(refusal(Machine::setup().state(Superstate::Fight)), missing);
    assert_eq!(refusal(Machine::setup().state(State::Reloading)), missing);
    assert!(noted().is_empty());

    let chasing = Machine::setup().data(data::Chase { target: Token(1) });
    let error = refusal(chasing.state(State::Asleep));
    assert_eq!(
        error.to_string(),
        "states Chase and Asleep cannot be active together"
    );
    assert_eq!(noted(), ["drop 1"]);
}

#[test]
fn the_next_update_takes_what_a_new_value_enables() {
    let setup = Machine::setup().states([State::Rest, State::Reloading]);
    let mut machine = setup.vars(|vars| vars.hp = 10).start(&mut Boss).unwrap();
    assert_eq!(machine.dispatch(Event::Heal, &mut Boss), Outcome::Deferred);
    assert_eq!(machine.next_timeout(), None);

    machine.vars_mut().hp = 0;
    assert_eq!(machine.vars().hp, 0);
    assert!(machine.is_in(State::Rest));
    assert_eq!(machine.next_timeout(), Some(Duration::ZERO));
    let outcome = machine.update(Duration::ZERO, &mut Boss);
    assert_eq!(outcome, Outcome::Transitioned);
    assert_eq!(states(&machine), [State::Dead]);
}

/// Its action fails unless it is told to work.
struct Phone(bool);

impl dialer::Actions for Phone {
    type Error = &'static str;

    async fn announce(&mut self) -> Result<(), &'static str> {
        self.0.then_some(()).ok_or("mute")
    }
}

impl dialer::Activities for Phone {
    async fn connect(&self, line: Token) {
        note(format!("connect {}", line.0));
    }
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    executor::finish(std::pin::pin!(future)).unwrap()
}

#[test]
fn an_activity_starts_with_the_given_data_and_an_action_can_fail() {
    let setup = |line| dialer::Machine::setup().data(dialer::data::Dialing::new(Token(line), 2));
    let failed = finish(setup(1).start(&mut Phone(false)));
    assert_eq!(failed.unwrap_err(), SetupError::Action("mute"));
    assert_eq!(noted(), ["drop 1"]);

    let phone = &mut Phone(true);
    let mut machine = finish(setup(2).start(phone)).unwrap();
    let ended = finish(machine.run(phone, &Phone(true), &mut (), &executor::StoppedClock));
    assert_eq!(ended.unwrap(), Ended::Finished);
    assert_eq!(noted(), ["connect 2", "drop 2"]);
}

#[test]
fn a_setup_gives_way_to_the_users_names_and_needs_no_runtime_crate() {
    let diagram = "stateDiagram-v2\n%% mmd2rs: uml\n%% mmd2rs: use core::ops::Range as Setup\n\
        %% mmd2rs: use core::cell::Cell as Node\n%% mmd2rs: var n: u8\n\
        %% mmd2rs: data Targets(range: Setup<u8> = 0..1, node: Node<u8> = Node::new(1))\n\
        [*] --> Setup\nSetup --> Targets : Go\nTargets --> Setup : [n > 0]\n";
    let options = Options::new().with(Feature::Setup);
    let machines = [
        Built::new("named", diagram, &options),
        Built::new("alone", diagram, &options.standalone(true)),
    ];
    lint::assert_clean("setup", &machines, lint::PUBLIC_2021);
}
