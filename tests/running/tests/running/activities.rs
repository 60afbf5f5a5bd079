//! When the work of a state starts and stops.

use std::rc::Rc;
use std::sync::atomic::AtomicU32;

use mmd2rs_running_tests::dialer::{Event, Machine, State};
use mmd2rs_running_tests::{courier, dialer, local, mixer};
use mmd2rs_runtime::{Ended, Fault, RunError};

use crate::stage::{Queue, Stage, Task, ms, run_for};

/// The other end of the `dialer`. It has a queue of answers for each peer.
#[derive(Default)]
struct Network {
    stage: Stage,
    answers: [Queue<Result<u32, u8>>; 3],
    frames: Queue<u32>,
    inbox: Queue<Event>,
}

impl dialer::Actions for &Network {
    fn note(&mut self, what: &'static str, number: u32) {
        self.stage.note(&format!("{what} {number}"));
    }
}

impl dialer::Activities for Network {
    async fn connect(&self, peer: u32) -> Result<u32, u8> {
        let _span = self.stage.span(format!("connect {peer}"));
        self.answers[peer as usize].receive().await
    }

    async fn receive(&self, link: u32, seen: &mut u32) -> u32 {
        let frame = self.frames.receive().await;
        *seen += 1;
        link + frame
    }
}

impl Network {
    fn start(&self) -> Machine {
        Machine::start(&mut &*self)
    }

    /// Runs the machine until it waits.
    fn run<'a>(&'a self, machine: &'a mut Machine) -> Task<'a, Result<Ended, RunError<Event>>> {
        let run = async move {
            let mut inbox = &self.inbox;
            machine
                .run(&mut &*self, self, &mut inbox, &self.stage)
                .await
        };
        let mut task = Task::new(&self.stage, run);
        task.settle();
        task
    }

    /// Sends the event, and gives what is then logged.
    fn send<T>(&self, task: &mut Task<T>, event: Event) -> Vec<String> {
        self.inbox.send(event);
        task.settle();
        self.stage.log()
    }
}

#[test]
fn leaving_a_state_cancels_its_activity_at_once() {
    let net = Network::default();
    let mut machine = net.start();
    let mut task = net.run(&mut machine);
    assert_eq!(
        net.send(&mut task, Event::Dial { peer: 1 }),
        ["0 start connect 1"]
    );
    assert_eq!(net.send(&mut task, Event::Stop), ["0 end connect 1"]);

    net.inbox.send(Event::Dial { peer: 2 });
    task.pass(ms(5000));
    let timed_out = ["0 start connect 2", "3000 timeout 2", "3000 end connect 2"];
    assert_eq!(net.stage.log(), timed_out);
    net.send(&mut task, Event::Quit);
    assert_eq!(task.result, Some(Ok(Ended::Finished)));
}

#[test]
fn other_events_leave_an_activity_alone_and_a_new_visit_replaces_it() {
    let net = Network::default();
    let mut machine = net.start();
    let mut task = net.run(&mut machine);
    net.send(&mut task, Event::Dial { peer: 1 });
    assert_eq!(net.send(&mut task, Event::Poke), ["0 poke 1"]);
    let replaced = ["0 end connect 1", "0 start connect 2"];
    assert_eq!(net.send(&mut task, Event::Dial { peer: 2 }), replaced);

    net.answers[1].send(Ok(10));
    net.answers[2].send(Ok(20));
    task.settle();
    assert_eq!(net.stage.log(), ["0 end connect 2", "0 opened 20"]);
}

#[test]
fn a_state_that_is_passed_through_starts_nothing() {
    let net = Network::default();
    let mut machine = net.start();
    let mut task = net.run(&mut machine);
    assert_eq!(net.send(&mut task, Event::Skim { peer: 1 }), [""; 0]);
}

#[test]
fn a_source_borrows_its_states_data_between_steps() {
    let net = Network::default();
    let mut machine = net.start();
    machine.dispatch(Event::Dial { peer: 0 }, &mut &net);
    machine.dispatch(Event::Opened { link: 100 }, &mut &net);
    let mut task = net.run(&mut machine);
    net.frames.send(1);
    net.frames.send(2);
    let log = net.send(&mut task, Event::Poke);
    assert_eq!(
        log,
        ["0 opened 100", "0 frame 101", "0 poke 100", "0 frame 102"]
    );
    drop(task);
    assert_eq!(machine.data::<dialer::data::Online>().unwrap().seen, 2);
}

#[test]
fn a_second_run_starts_only_the_work_that_is_unfinished() {
    let net = Network::default();
    let mut machine = net.start();
    machine.dispatch(Event::Dial { peer: 1 }, &mut &net);
    drop(net.run(&mut machine));
    assert_eq!(net.stage.log(), ["0 start connect 1", "0 end connect 1"]);

    net.answers[1].send(Err(5));
    drop(net.run(&mut machine));
    assert_eq!(
        net.stage.log(),
        ["0 start connect 1", "0 end connect 1", "0 failed 1"]
    );
    drop(net.run(&mut machine));
    assert_eq!(net.stage.log(), [""; 0]);

    machine.dispatch(Event::Dial { peer: 2 }, &mut &net);
    let _task = net.run(&mut machine);
    assert_eq!(net.stage.log(), ["0 start connect 2"]);
}

#[test]
fn a_machine_saved_in_mid_activity_takes_the_work_up_again() {
    let net = Network::default();
    let mut machine = net.start();
    net.inbox.send(Event::Dial { peer: 2 });
    net.run(&mut machine).pass(ms(1000));
    let saved = serde_json::to_string(&machine).unwrap();
    net.stage.log();

    let mut restored: Machine = serde_json::from_str(&saved).unwrap();
    assert_eq!(restored.next_timeout(), Some(ms(2000)));
    net.answers[2].send(Ok(20));
    drop(net.run(&mut restored));
    let log = [
        "1000 start connect 2",
        "1000 end connect 2",
        "1000 opened 20",
    ];
    assert_eq!(net.stage.log(), log);
    assert_eq!(restored.state(), State::Online);
}

#[test]
fn run_is_idle_only_when_no_timer_activity_or_source_is_left() {
    let net = Network::default();
    let mut machine = net.start();
    let run = |machine: &mut Machine| {
        run_for(
            &net.stage,
            ms(10_000),
            machine.run(&mut &net, &net, &mut (), &net.stage),
        )
    };
    assert_eq!(run(&mut machine), Some(Ok(Ended::Idle)));

    machine.dispatch(Event::Dial { peer: 1 }, &mut &net);
    assert_eq!(run(&mut machine), Some(Ok(Ended::Idle)));
    assert!(net.stage.log().contains(&"13000 timeout 1".to_owned()));

    machine.dispatch(Event::Dial { peer: 1 }, &mut &net);
    net.answers[1].send(Ok(1));
    assert_eq!(run(&mut machine), None);
}

/// Activities whose sources are always ready.
struct Desk(Stage);

impl mixer::Activities for Desk {
    async fn hear(&self, channel: u8, total: &mut u32) -> (u8, u32) {
        *total += 1;
        (channel, *total)
    }

    async fn warm(&self, name: &'static str) {
        let _span = self.0.span(name.to_owned());
        std::future::pending().await
    }
}

#[derive(Default)]
struct Counts([u32; 5]);

impl mixer::Actions for Counts {
    fn note(&mut self, channel: u8, _: u32) {
        self.0[usize::from(channel)] += 1;
    }
}

#[test]
fn busy_sources_of_several_states_starve_neither_each_other_nor_the_inbox() {
    let desk = Desk(Stage::default());
    let mut counts = Counts::default();
    let mut machine = mixer::Machine::start(&mut counts);
    let queue = Queue::default();
    let mut inbox = &queue;
    let mut task = Task::new(
        &desk.0,
        machine.run(&mut counts, &desk, &mut inbox, &desk.0),
    );
    task.poll();
    assert_eq!(desk.0.log(), ["0 start loud", "0 start steady"]);
    queue.send(mixer::Event::Turn);
    task.poll();
    assert_eq!(desk.0.log(), ["0 end loud"]);
    queue.send(mixer::Event::Quit);
    task.poll();
    assert!(matches!(task.result, Some(Ok(Ended::Finished))));
    drop(task);
    assert!(
        counts.0[1..].iter().all(|&count| count >= 50),
        "{:?}",
        counts.0
    );
}

#[derive(Default)]
pub struct Van {
    pub stage: Stage,
    pub arrivals: Queue<()>,
}

impl courier::Actions for &Van {
    fn label(&mut self, text: &str) {
        self.stage.note(text);
    }
}

impl courier::Activities for Van {
    async fn carry(&self, parcel: AtomicU32) {
        let _span = self.stage.span(format!("carry {}", parcel.into_inner()));
        self.arrivals.receive().await;
    }
}

pub fn send(parcel: u32) -> courier::Event<'static> {
    let parcel = AtomicU32::new(parcel);
    courier::Event::Send { parcel }
}

#[test]
fn an_activity_that_was_stopped_with_a_moved_field_is_lost() {
    let van = Van::default();
    let mut machine = courier::Machine::start(&mut &van);
    let run = |machine: &mut courier::Machine| {
        run_for(
            &van.stage,
            ms(0),
            machine.run(&mut &van, &van, &mut (), &van.stage),
        )
    };
    _ = machine.dispatch(send(7), &mut &van);
    assert!(run(&mut machine).is_none());
    assert_eq!(van.stage.log(), ["0 start carry 7", "0 end carry 7"]);
    assert!(matches!(
        run(&mut machine),
        Some(Err(RunError::Fault(Fault::ActivityLost)))
    ));

    _ = machine.dispatch(courier::Event::Recall, &mut &van);
    _ = machine.dispatch(send(8), &mut &van);
    van.arrivals.send(());
    assert!(matches!(run(&mut machine), Some(Ok(Ended::Idle))));
    assert_eq!(machine.state(), courier::State::Waiting);
}

#[test]
fn the_work_of_an_async_local_machine_need_not_be_send() {
    struct Shared(Rc<Queue<local::Event>>);
    impl local::Activities for Shared {
        async fn wait(&self) {
            self.0.clone().receive().await;
        }

        async fn anything(&self) -> local::Event {
            self.0.clone().receive().await
        }
    }

    let stage = Stage::default();
    let shared = Shared(Rc::default());
    shared.0.send(local::Event::Over);
    shared.0.send(local::Event::Quit);
    let run = async {
        let mut machine = local::Machine::start(&mut ()).await;
        machine.run(&mut (), &shared, &mut (), &stage).await
    };
    assert_eq!(run_for(&stage, ms(0), run), Some(Ok(Ended::Finished)));
}
