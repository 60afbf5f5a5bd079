//! The examples that are not whole programs. Each test gives one the names that it takes for granted.

// An example need not use what it makes.
#![allow(dead_code, unused_mut, unused_variables)]

use std::collections::VecDeque;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;
use std::{env, fs};

use mmd2rs_runtime::include_machine;

include_machine!(mod arena);
include_machine!(mod jumper);
include_machine!(mod link);
include_machine!(mod order);
include_machine!(mod player);
include_machine!(mod roller);
include_machine!(mod sketch);
include_machine!(mod slime);
include_machine!(mod turnstile);

include!(concat!(env!("OUT_DIR"), "/every_fragment.rs"));

/// Runs the example, in which `?` fails the test.
macro_rules! fragment {
    ($name:literal) => {
        let run = async {
            let () = include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
            Ok::<(), Box<dyn Error>>(())
        };
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        runtime.unwrap().block_on(run).unwrap();
    };
}

const HOUR: Duration = Duration::from_secs(3600);

/// Build scripts are only compiled.
fn build_1() {
    fragment!("build_1");
}

fn build_2() {
    fragment!("build_2");
}

#[test]
fn coverage_1() {
    use sketch as door;

    struct Silent;
    impl door::Actions for Silent {
        fn start_chime(&mut self) {}
    }
    env::set_current_dir(env!("CARGO_TARGET_TMPDIR")).unwrap();
    _ = fs::remove_file("target/traces/door.trace");
    let actions = Silent;
    fragment!("coverage_1");
    let trace = fs::read_to_string("target/traces/door.trace").unwrap();
    assert!(trace.contains(r#""enter":"Idle""#), "{trace}");
}

#[test]
fn coverage_2() {
    env::set_current_dir(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let actions = ();
    fragment!("coverage_2");
}

#[test]
fn embedded_1() {
    use link::{Actions, Event, Machine, State};

    struct Board(Vec<u8>);
    impl Actions for Board {
        fn deliver(&mut self, payload: &[u8]) {
            self.0.extend(payload);
        }
    }
    struct Radio(VecDeque<&'static [u8]>);
    impl Radio {
        fn wait(&mut self, _: Option<Duration>) -> Option<&'static [u8]> {
            // An unwind is the only way out of the example's endless loop.
            (self.0.pop_front()).or_else(|| panic::resume_unwind(Box::new(())))
        }
    }
    struct Clock(Duration);
    impl Clock {
        fn lap(&mut self) -> Duration {
            std::mem::replace(&mut self.0, HOUR)
        }
    }

    let (mut board, mut clock) = (Board(Vec::new()), Clock(Duration::ZERO));
    let mut radio = Radio([&b"early"[..], b"late"].into());
    let mut machine = Machine::start(&mut board);
    let run = || include!(concat!(env!("OUT_DIR"), "/embedded_1.rs"));
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_err();
    assert_eq!((machine.state(), &*board.0), (State::Asleep, &b"early"[..]));
}

#[derive(Default)]
struct Input {
    duck: bool,
}

#[derive(Default)]
struct Hero {
    input: Input,
    events: VecDeque<player::Event>,
    clip: Option<player::State>,
}

impl player::Actions for Hero {
    fn next_event(&mut self) -> Option<player::Event> {
        self.events.pop_front()
    }
    fn on_animation(&mut self, state: player::State) {
        self.clip = Some(state);
    }
}

#[test]
fn games_1() {
    fragment!("games_1");
}

#[test]
fn games_2() {
    use player::{Event, Machine, State};
    let mut machine = Machine::resume(&[State::Rising]).unwrap();
    let (mut body, ended_clip) = (Hero::default(), Some(State::Rising));
    fragment!("games_2");
    assert_eq!(machine.state(), State::Standing);
}

#[test]
fn games_3() {
    use arena::{Machine, State, data};
    let (target, mut boss) = (7, ());
    fragment!("games_3");
}

#[test]
fn games_4() {
    let (setup, mut boss) = (arena::Machine::setup(), ());
    let setup = setup.data(arena::data::Chase { target: 7 });
    let mut machine = setup.start(&mut boss).unwrap();
    fragment!("games_4");
    assert!(machine.is_finished());
}

#[test]
fn games_5() {
    use jumper::{Event, Machine, State};
    let (mut machine, mut hero) = (Machine::start(&mut ()), ());
    fragment!("games_5");
}

#[test]
fn games_6() {
    use roller::{Machine, State};
    let (mut machine, mut hero) = (Machine::resume(&[State::Stunned]).unwrap(), ());
    let (mut unspent, frame_time) = (Duration::ZERO, Duration::from_millis(50));
    fragment!("games_6");
    assert_eq!(machine.next_timeout(), Some(Duration::from_millis(960)));
}

#[test]
fn games_7() {
    use player::{Behavior, Behaviors, Event, Machine, State};
    let (mut hero, dt) = (Hero::default(), Duration::ZERO);
    fragment!("games_7");
    assert_eq!(hero.clip, Some(State::Rising));
}

#[test]
fn games_8() {
    use turnstile::{Actions, Machine, typed};

    struct Gate(u32);
    impl Actions for Gate {
        fn take_coin(&mut self) {
            self.0 += 1;
        }
    }
    let mut gate = Gate(0);
    fragment!("games_8");
    assert_eq!(gate.0, 1);
}

#[test]
fn a_state_shorter_than_a_frame_gets_no_update() {
    use roller::{Actions, Machine, State};

    struct Updates(Vec<(State, Duration)>);
    impl Actions for Updates {
        fn update_rolling(&mut self, dt: Duration) {
            self.0.push((State::Rolling, dt));
        }
        fn update_walking(&mut self, dt: Duration) {
            self.0.push((State::Walking, dt));
        }
    }
    let updates = &mut Updates(Vec::new());
    let mut machine = Machine::resume(&[State::Rolling]).unwrap();
    machine.update(Duration::from_millis(16), updates);
    assert_eq!(updates.0, [(State::Walking, Duration::from_millis(6))]);
}

struct Shop;

impl order::Actions for Shop {
    type Error = std::io::Error;

    async fn charge(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

const PLACED: &str = r#"{"version": 1, "states": ["Placed"], "timers": [], "vars": {"tries": 0},
    "history": {}, "stack": [], "deferred": [], "offered": 0, "owed": [], "unsettled": false,
    "animation_waits": false}"#;

fn placed() -> order::Machine {
    serde_json::from_str(PLACED).unwrap()
}

#[test]
fn saving_1() {
    let (machine, time_since_it_was_saved) = (placed(), HOUR);
    fragment!("saving_1");
}

#[test]
fn saving_2() {
    let (bytes, mut restored) = (postcard::to_allocvec(&placed()).unwrap(), None);
    let mut run = |machine| restored = Some(machine);
    let log = |cause, misfit| panic!("{misfit}");
    let log_other = |error| panic!("{error}");
    fragment!("saving_2");
    assert_eq!(restored, Some(placed()));
}

#[test]
fn services_1() {
    use order::{Event, Machine, State, TryError};

    struct Row {
        machine: String,
        saved_at: Duration,
    }
    let row = Row {
        machine: PLACED.to_owned(),
        saved_at: Duration::ZERO,
    };
    let (now, event, mut shop, mut saved) = (24 * HOUR, Event::Pay, Shop, None);
    let mut save = |machine: &Machine, at, wake| {
        saved = Some((machine.state(), machine.vars().tries, wake));
        Ok::<(), std::io::Error>(())
    };
    let respond = |result: Result<_, _>| assert!(result.is_ok());
    fragment!("services_1");
    assert_eq!(saved, Some((State::Paid, 1, Some(48 * HOUR))));
}
