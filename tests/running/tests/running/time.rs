//! How `run` lets time pass: stalls, floods, slow actions and idleness.

use std::sync::Mutex;
use std::time::Duration;

use mmd2rs_running_tests::heartbeat::{Actions, Activities, Event, Machine};
use mmd2rs_running_tests::{doorman, pausable, watch};
use mmd2rs_runtime::{Clock, Ended, RunError};

use crate::stage::{Queue, Stage, Task, ms, run_for};

#[derive(Default)]
struct Server {
    stage: Stage,
    pongs: Queue<()>,
    inbox: Queue<Event>,
    /// How long the action `dawdle` blocks.
    delay: Mutex<Duration>,
}

impl Actions for &Server {
    async fn note(&mut self, text: &'static str) {
        self.stage.note(text);
    }

    async fn dawdle(&mut self) {
        self.stage.jump(*self.delay.lock().unwrap());
    }
}

impl Activities for Server {
    async fn pongs(&self) {
        self.pongs.receive().await;
    }
}

impl Server {
    fn start(&self) -> Machine {
        run_for(&self.stage, ms(0), Machine::start(&mut &*self)).unwrap()
    }

    fn run<'a>(&'a self, machine: &'a mut Machine) -> Task<'a, Result<Ended, RunError<Event>>> {
        let run = async move {
            let mut inbox = &self.inbox;
            machine
                .run(&mut &*self, self, &mut inbox, &self.stage)
                .await
        };
        Task::new(&self.stage, run)
    }

    /// Sends an event whose action takes this long.
    fn send_slow(&self, event: Event, delay: Duration) {
        *self.delay.lock().unwrap() = delay;
        self.inbox.send(event);
    }
}

#[test]
fn after_a_stall_what_is_ready_goes_before_an_overdue_timer() {
    let server = Server::default();
    let mut machine = server.start();
    let mut task = server.run(&mut machine);
    task.pass(ms(1000));
    server.pongs.send(());
    server.stage.jump(ms(2000));
    task.pass(ms(1000));
    assert_eq!(server.stage.log(), ["1000 ping", "3000 pong", "4000 ping"]);
}

#[test]
fn after_a_stall_the_executor_gets_a_moment_to_notice_what_has_arrived() {
    let server = Server::default();
    let mut machine = server.start();
    let mut task = server.run(&mut machine);
    task.pass(ms(1000));
    server.send_slow(Event::Noise, ms(2000));
    task.settle();
    task.pass(ms(10));
    server.pongs.send(());
    task.settle();
    assert_eq!(server.stage.log(), ["1000 ping", "3010 pong"]);
}

#[test]
fn missed_time_is_not_replayed() {
    let server = Server::default();
    let mut machine = server.start();
    let mut task = server.run(&mut machine);
    task.pass(ms(1700));
    assert_eq!(
        server.stage.log(),
        ["1000 ping", "1500 dropped", "1700 retry"]
    );
    server.stage.jump(ms(60_000));
    task.pass(ms(300));
    assert_eq!(server.stage.log(), ["61750 retry", "61950 retry"]);
}

#[test]
fn a_flood_starves_neither_a_timer_nor_a_source_nor_the_executor() {
    for (delay, latest) in [(Duration::from_micros(20), 1010), (ms(20), 1100)] {
        let server = Server::default();
        let mut machine = server.start();
        let mut task = server.run(&mut machine);
        task.pass(ms(900));
        (0..20_000).for_each(|_| server.send_slow(Event::Noise, delay));
        let mut log = Vec::new();
        while log.is_empty() {
            let waiting = server.inbox.len();
            task.poll();
            assert!(waiting - server.inbox.len() <= 256);
            log = server.stage.log();
        }
        let (time, text) = log[0].split_once(' ').unwrap();
        assert!(
            text == "ping" && (1000..=latest).contains(&time.parse().unwrap()),
            "{log:?}"
        );
        if log.len() == 1 {
            server.pongs.send(());
            task.poll();
            assert!(server.stage.log()[0].ends_with("pong"));
        }
        assert!(server.inbox.len() > 0);
    }
}

#[test]
fn an_event_restarts_the_timers_of_the_state_that_it_enters_and_no_others() {
    let server = Server::default();
    let mut machine = server.start();
    let mut task = server.run(&mut machine);
    for _ in 0..12 {
        task.pass(ms(900));
        server.inbox.send(Event::Reset);
    }
    task.pass(ms(1000));
    assert_eq!(server.stage.log(), ["10000 old", "11800 ping"]);
}

#[test]
fn a_slow_action_does_not_count_against_the_timers_that_its_step_starts() {
    let server = Server::default();
    let mut machine = server.start();
    server.send_slow(Event::Reset, ms(9500));
    let mut task = server.run(&mut machine);
    task.settle();
    task.pass(ms(1000));
    assert_eq!(server.stage.log(), ["10000 old", "10500 ping"]);
}

#[test]
fn a_dropped_run_has_charged_the_time_that_passed() {
    let server = Server::default();
    let mut machine = server.start();
    server.inbox.send(Event::Noise);
    server.run(&mut machine).pass(ms(300));
    assert_eq!(machine.next_timeout(), Some(ms(700)));

    server.stage.jump(ms(5000));
    server.run(&mut machine).pass(ms(700));
    assert_eq!(
        server.stage.log(),
        ["6000 ping"],
        "time between two runs is not counted"
    );
}

#[test]
fn an_idle_machine_is_not_polled() {
    let server = Server::default();
    let mut machine = server.start();
    let mut task = server.run(&mut machine);
    task.pass(ms(999));
    assert_eq!(task.polls, 1);

    let stage = Stage::default();
    let inbox = Queue::default();
    let mut held = watch::Machine::start(&mut ());
    let mut task = Task::new(&stage, async {
        held.run(&mut (), &(), &mut &inbox, &stage).await
    });
    task.pass(Duration::from_secs(1 << 40));
    assert_eq!((task.polls, task.result), (1, None));
}

#[test]
fn a_stopwatch_is_exact_and_does_not_keep_run_going() {
    use watch::State::{Long, Short};

    for (held_for, end) in [(ms(200), Short), (ms(200) + Duration::from_nanos(1), Long)] {
        let stage = Stage::default();
        let inbox = Queue::default();
        let mut machine = watch::Machine::start(&mut ());
        let ended = run_for(&stage, ms(0), machine.run(&mut (), &(), &mut (), &stage));
        assert_eq!((ended, stage.now()), (Some(Ok(Ended::Idle)), ms(0)));

        let run = async { machine.run(&mut (), &(), &mut &inbox, &stage).await };
        let mut task = Task::new(&stage, run);
        task.pass(held_for);
        inbox.send(watch::Event::Release);
        task.settle();
        drop(task);
        assert_eq!(machine.state(), end);
    }
}

impl doorman::Actions for &Server {
    fn note(&mut self, text: &'static str) {
        self.stage.note(text);
    }
}

#[test]
fn a_buffered_event_waits_for_its_time_on_the_clock() {
    let (server, inbox) = (Server::default(), Queue::default());
    let mut machine = doorman::Machine::start(&mut &server);
    let run = async { (machine.run(&mut &server, &(), &mut &inbox, &server.stage)).await };
    let mut task = Task::new(&server.stage, run);
    // The knock at 190 expires at 290, and the ring at 210 then moves up to its place.
    for (wait, event) in [
        (190, doorman::Event::Knock),
        (20, doorman::Event::Ring),
        (280, doorman::Event::Knock),
        (50, doorman::Event::Knock),
    ] {
        task.pass(ms(wait));
        inbox.send(event);
        task.settle();
    }
    task.pass(ms(1000));
    assert_eq!(
        server.stage.log(),
        ["300 free", "300 ring", "600 free", "600 knock", "900 free"]
    );
}

#[test]
fn a_timer_comes_back_from_the_stack_with_exactly_the_time_that_it_had() {
    let (stage, inbox) = (Stage::default(), Queue::default());
    let mut machine = pausable::Machine::start(&mut ());
    let run = async { machine.run(&mut (), &(), &mut &inbox, &stage).await };
    let mut task = Task::new(&stage, run);
    for (wait, event) in [
        (100, pausable::Event::Pause),
        (900, pausable::Event::Resume),
    ] {
        task.pass(ms(wait));
        inbox.send(event);
        task.settle();
    }
    drop(task);
    assert_eq!(machine.next_timeout(), Some(ms(200)));
}
