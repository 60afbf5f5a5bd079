//! `on error`, and what `run` gives back when it fails.

use std::collections::VecDeque;

use mmd2rs_running_tests::courier;
use mmd2rs_running_tests::printer::{Actions, Event, Machine, State};
use mmd2rs_runtime::{Ended, Outcome, RunError};

use crate::activities::{Van, send};
use crate::stage::{Queue, Stage, ms, run_for};

/// Actions of which each call takes the next of the `jams`, and fails with it unless it is 0.
struct Paper<'a> {
    stage: &'a Stage,
    jams: VecDeque<u8>,
}

impl Paper<'_> {
    fn call(&mut self, text: &str) -> Result<(), u8> {
        self.stage.note(text);
        self.jams
            .pop_front()
            .filter(|&code| code > 0)
            .map_or(Ok(()), Err)
    }
}

impl Actions for Paper<'_> {
    type Error = u8;

    async fn feed(&mut self) -> Result<(), u8> {
        self.call("feed")
    }

    async fn report(&mut self, code: u8) -> Result<(), u8> {
        self.call(&format!("report {code}"))
    }
}

type Ran = Result<Ended, RunError<Event, u8>>;

/// Runs a printer on these events, and gives the result, the last state and the log.
fn print(events: impl IntoIterator<Item = Event>, jams: &[u8]) -> (Ran, State, Vec<String>) {
    let stage = &Stage::default();
    let jams = jams.iter().copied().collect();
    let mut paper = Paper { stage, jams };
    let mut events = events.into_iter();
    let mut inbox = mmd2rs_runtime::inbox_fn(|_| events.next().into());
    let run = async {
        let mut machine = Machine::start(&mut paper).await.unwrap();
        let ran = machine.run(&mut paper, &(), &mut inbox, stage).await;
        (ran, machine.state(), stage.log())
    };
    run_for(stage, ms(10_000), run).unwrap()
}

#[test]
fn an_error_is_offered_in_the_state_that_its_step_began_in() {
    let (ran, state, log) = print([Event::Print], &[4]);
    assert!(matches!(ran, Ok(Ended::Idle)));
    assert_eq!(state, State::Broken);
    assert_eq!(log, ["0 feed", "0 report 4"]);
}

#[test]
fn an_error_that_no_arrow_takes_is_returned() {
    let (ran, state, _) = print([Event::Print, Event::Mend], &[4, 0, 5]);
    assert!(matches!(ran, Err(RunError::Action(5))));
    assert_eq!(state, State::Broken);

    let (ran, state, _) = print([Event::Print], &[0, 77]);
    assert!(
        matches!(ran, Err(RunError::Action(77))),
        "the guard refuses it"
    );
    assert_eq!(state, State::Printing);
}

#[test]
fn an_error_in_the_step_that_takes_an_error_is_returned() {
    let (ran, state, _) = print([Event::Print], &[4, 6]);
    assert!(matches!(ran, Err(RunError::Action(6))));
    assert_eq!(state, State::Ready);
}

#[test]
fn a_repeating_timer_goes_on_after_its_error_was_taken() {
    let (ran, _, log) = print([Event::Print], &[0, 3]);
    assert!(matches!(ran, Ok(Ended::Finished)));
    assert_eq!(
        log,
        [
            "0 feed",
            "1000 feed",
            "1000 report 3",
            "2000 feed",
            "3000 feed"
        ]
    );
}

#[test]
fn dispatch_offers_an_error_too() {
    let stage = &Stage::default();
    let jams = [4].into();
    let mut paper = Paper { stage, jams };
    let call = async {
        let mut machine = Machine::start(&mut paper).await.unwrap();
        (
            machine.dispatch(Event::Print, &mut paper).await,
            machine.state(),
        )
    };
    let taken = (Ok(Outcome::Transitioned), State::Broken);
    assert_eq!(run_for(stage, ms(0), call), Some(taken));
}

fn parcel_of(event: courier::Event) -> u32 {
    match event {
        courier::Event::Send { parcel } => parcel.into_inner(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn run_gives_back_an_event_that_finds_the_deferred_ones_full() {
    let van = Van::default();
    let mut machine = courier::Machine::start(&mut &van);
    let inbox = Queue::default();
    (1..=5).for_each(|parcel| inbox.send(send(parcel)));
    let ran = run_for(
        &van.stage,
        ms(0),
        machine.run(&mut &van, &van, &mut &inbox, &van.stage),
    );
    let error = ran.unwrap().unwrap_err();
    assert_eq!(error.to_string(), "the queue of deferred events is full");
    let RunError::DeferredFull(event) = error else {
        panic!("{error:?}");
    };
    assert_eq!((parcel_of(event), inbox.len()), (4, 1));
}

#[test]
fn the_hook_can_take_that_event_and_leave_the_activity_running() {
    struct Depot(Vec<u32>);
    impl courier::Actions for Depot {
        fn label(&mut self, _: &str) {}

        fn on_deferred_full(
            &mut self,
            event: courier::Event,
        ) -> Result<(), courier::Event<'static>> {
            self.0.push(parcel_of(event));
            Ok(())
        }
    }

    let van = Van::default();
    let mut depot = Depot(Vec::new());
    let mut machine = courier::Machine::start(&mut depot);
    let inbox = Queue::default();
    (1..=5).for_each(|parcel| inbox.send(send(parcel)));
    let ran = run_for(
        &van.stage,
        ms(9),
        machine.run(&mut depot, &van, &mut &inbox, &van.stage),
    );
    assert!(ran.is_none());
    assert_eq!(depot.0, [4, 5]);
    assert_eq!(van.stage.log(), ["0 start carry 1", "9 end carry 1"]);
}

#[test]
fn dispatch_or_return_gives_that_event_back_too() {
    let van = Van::default();
    let mut machine = courier::Machine::start(&mut &van);
    let text = &String::from("fragile");
    let labelled = machine.dispatch_or_return(courier::Event::Label { text }, &mut &van);
    assert_eq!(labelled.ok(), Some(Outcome::Handled));

    let dispatch = |parcel| {
        machine
            .dispatch_or_return(send(parcel), &mut &van)
            .map_err(parcel_of)
    };
    let deferred = Ok(Outcome::Deferred);
    assert_eq!(
        [1, 2, 3, 4].map(dispatch),
        [Ok(Outcome::Transitioned), deferred, deferred, Err(4)]
    );
}
