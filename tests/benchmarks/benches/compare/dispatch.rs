//! The time of one `dispatch`.

use std::hint::black_box;

use mmd2rs_benchmarks::example_fsm::{Event, EventKind, Machine, State};
use mmd2rs_workloads::{Library, Shape, Work};

use crate::{chart, timing};

/// How many events a run has. They are too many for a branch predictor to learn by heart.
const EVENTS: usize = 1 << 18;

pub struct Row {
    pub machine: String,
    pub work: Work,
    pub events: &'static str,
    /// Nanoseconds for an event, by library.
    times: Vec<(Library, f64)>,
}

impl Row {
    fn time(&self, library: Library) -> Option<f64> {
        let found = self.times.iter().find(|&&(own, _)| own == library);
        found.map(|&(_, time)| time)
    }

    /// The time of the lean machine where there is one.
    pub fn ours(&self) -> f64 {
        let time = Library::OURS
            .into_iter()
            .find_map(|library| self.time(library));
        time.expect("mmd2rs runs every workload")
    }

    pub fn fastest_peer(&self) -> f64 {
        let times = Library::PEERS
            .into_iter()
            .filter_map(|library| self.time(library));
        times.fold(f64::MAX, f64::min)
    }

    fn speed_up(&self) -> f64 {
        self.fastest_peer() / self.ours()
    }
}

pub fn report() {
    let shapes = mmd2rs_workloads::shapes(cfg!(feature = "large"));
    let mut rows = Vec::new();
    for work in Work::ALL {
        for shape in &shapes {
            rows.extend(measure(shape, work, "random", &shape.random_events(EVENTS)));
        }
        for shape in &shapes {
            rows.extend(measure(
                shape,
                work,
                "repeating",
                &shape.repeating_events(EVENTS),
            ));
        }
    }
    rows.push(example_fsm());

    print_times(&rows);
    println!("\n| Work | Random events | Repeating events |\n|---|--:|--:|");
    for work in Work::ALL {
        let [random, repeating] = ["random", "repeating"].map(|events| {
            let rows = rows
                .iter()
                .filter(|row| row.work == work && row.events == events);
            let logs: Vec<_> = rows.map(|row| row.speed_up().ln()).collect();
            (logs.iter().sum::<f64>() / logs.len() as f64).exp()
        });
        println!("| {work} | {random:.2}× | {repeating:.2}× |");
    }
    println!(
        "\nThose are geometric means. ExampleFSM takes {} bytes. The chart is {}.",
        size_of::<Machine>(),
        chart::write(&rows).display()
    );
}

fn print_times(rows: &[Row]) {
    let libraries: Vec<_> = Library::OURS.into_iter().chain(Library::PEERS).collect();
    let names: Vec<_> = libraries.iter().map(|library| library.name()).collect();
    println!(
        "| Work | Events | Machine | {} | Against the fastest |",
        names.join(" | ")
    );
    println!("|---|---|---|{}--:|", "--:|".repeat(names.len()));
    for row in rows {
        let cell = |&library: &Library| row.time(library).map(|time| format!("{time:.2}"));
        let cells: Vec<_> = libraries
            .iter()
            .map(|library| cell(library).unwrap_or_default())
            .collect();
        let Row {
            work,
            events,
            machine,
            ..
        } = row;
        println!(
            "| {work} | {events} | {machine} | {} | {:.2}× |",
            cells.join(" | "),
            row.speed_up()
        );
    }
}

/// Times every library that runs the workload, once they agree on what it does.
fn measure(shape: &Shape, work: Work, events: &'static str, numbers: &[usize]) -> Option<Row> {
    let runners = mmd2rs_benchmarks::RUNNERS
        .iter()
        .chain(mmd2rs_peers::RUNNERS);
    let runners = runners.filter(|runner| runner.shape == shape.name && runner.work == work);
    let mut agreed = None;
    let times = runners.map(|runner| {
        let library = runner.library.name();
        let counts = (0..200).chain([numbers.len()]);
        let sums: Vec<_> = counts
            .map(|count| (runner.prepare)(&numbers[..count])())
            .collect();
        assert!(
            *agreed.get_or_insert(sums.clone()) == sums,
            "{library} does other work on {}, {work}",
            shape.name
        );
        let name = format!("{} {work} {events} {library}", shape.name);
        let time = timing::nanos(&name, (runner.prepare)(numbers));
        (runner.library, time / numbers.len() as f64)
    });
    let times: Vec<_> = times.collect();
    (!times.is_empty()).then(|| Row {
        times,
        machine: shape.name.clone(),
        work,
        events,
    })
}

/// mmd2rs also keeps the timer of `Idle` here, which the `match` is spared.
fn example_fsm() -> Row {
    #[inline(never)]
    fn generated(events: &[Event]) -> Machine {
        let mut machine = Machine::start(&mut ());
        for &event in events {
            machine.dispatch(event, &mut ());
        }
        machine
    }

    #[inline(never)]
    fn by_hand(events: &[Event]) -> State {
        use State::{Idle, Jump, Punch, Walking, Yawn};
        events
            .iter()
            .fold(Idle, |state, event| match (state, event) {
                (Idle | Yawn | Walking | Punch, Event::JumpEvent) => Jump,
                (Idle | Yawn | Punch, Event::MoveEvent) => Walking,
                (Idle | Yawn | Walking, Event::PunchEvent) => Punch,
                (Yawn | Jump | Punch, Event::AnimationCompleted)
                | (Walking | Punch, Event::IdleEvent) => Idle,
                _ => state,
            })
    }

    let mut random = fastrand::Rng::with_seed(1);
    let events: Vec<Event> = (0..EVENTS)
        .map(|_| EventKind::ALL[random.usize(..5)].into())
        .collect();
    assert!((0..200).all(|count| generated(&events[..count]).state() == by_hand(&events[..count])));
    let times = [
        (
            Library::Mmd2rs,
            timing::nanos("example-mmd2rs", || generated(black_box(&events))),
        ),
        (
            Library::ByHand,
            timing::nanos("example-by-hand", || by_hand(black_box(&events))),
        ),
    ];
    let times = times
        .map(|(library, time)| (library, time / EVENTS as f64))
        .to_vec();
    Row {
        machine: "ExampleFSM".to_owned(),
        work: Work::Nothing,
        events: "random",
        times,
    }
}
