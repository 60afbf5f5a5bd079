//! The time that `run` takes for one event, beside a `select!` loop that does the same.
//!
//! The session has an inbox, a source, an activity that never ends, and a timeout that each event of the
//! source restarts.

use std::future::{self, poll_fn};
use std::pin::pin;
use std::sync::Mutex;
use std::time::Duration;

use mmd2rs_benchmarks::session::{Actions, Activities, Event, Machine};
use mmd2rs_runtime::tokio::Clock;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::{Instant, sleep};

use crate::timing;

const EVENTS: u64 = 4096;
const TIMEOUT: Duration = Duration::from_secs(60);

type Inbox = UnboundedReceiver<Event>;

struct Sum(u64);

impl Actions for Sum {
    fn count(&mut self, number: u64) {
        self.0 += number;
    }
}

struct Peer(Mutex<UnboundedReceiver<u64>>);

impl Activities for Peer {
    async fn watch(&self) {
        future::pending().await
    }

    async fn receive(&self) -> u64 {
        let received = poll_fn(|cx| self.0.lock().expect("no user panics").poll_recv(cx));
        received.await.expect("the sender outlives the session")
    }
}

async fn generated(sum: &mut Sum, peer: &Peer, inbox: &mut Inbox) {
    let mut machine = Machine::start(sum);
    let ended = machine.run(sum, peer, inbox, &Clock).await;
    ended.expect("the session cannot fault");
}

async fn by_hand(sum: &mut Sum, peer: &Peer, inbox: &mut Inbox) {
    let mut watch = pin!(peer.watch());
    let mut timeout = pin!(sleep(TIMEOUT));
    loop {
        tokio::select! {
            () = &mut watch => return,
            () = &mut timeout => return,
            number = peer.receive() => {
                sum.count(number);
                timeout.as_mut().reset(Instant::now() + TIMEOUT);
            }
            Some(event) = inbox.recv() => match event {
                Event::Send { number } => sum.count(number),
                _ => return,
            },
        }
    }
}

/// How the events arrive.
#[derive(Clone, Copy)]
struct Load {
    name: &'static str,
    /// Whether the events come from the source, and so restart the timeout.
    from_source: bool,
    /// How many are sent before the session gets a turn.
    burst: u64,
}

/// Nanoseconds for one event, sending included.
fn measure(name: &str, load: Load, session: impl AsyncFn(&mut Sum, &Peer, &mut Inbox)) -> f64 {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().build().expect("tokio starts");
    let time = timing::nanos(&format!("run-{name}-{}", load.name), || {
        let (events, mut inbox) = mpsc::unbounded_channel();
        let (numbers, received) = mpsc::unbounded_channel();
        let peer = Peer(Mutex::new(received));
        let mut sum = Sum(0);
        let send = async {
            for number in 1..=EVENTS {
                if load.from_source {
                    _ = numbers.send(number);
                } else {
                    _ = events.send(Event::Send { number });
                }
                if number % load.burst == 0 {
                    yield_once().await;
                }
            }
            _ = events.send(Event::Stop);
        };
        runtime
            .block_on(async { tokio::join!(biased; send, session(&mut sum, &peer, &mut inbox)) });
        assert_eq!(sum.0, EVENTS * (EVENTS + 1) / 2, "{name} has missed events");
    });
    time / EVENTS as f64
}

/// Unlike tokio's `yield_now`, this does not run the driver, whose cost would hide that of the loop.
async fn yield_once() {
    let mut has_yielded = false;
    let yielding = poll_fn(|cx| {
        if std::mem::replace(&mut has_yielded, true) {
            return std::task::Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        std::task::Poll::Pending
    });
    yielding.await;
}

pub fn report() {
    let loads = [
        ("inbox one at a time", false, 1),
        ("inbox in bursts of 32", false, 32),
        ("source one at a time", true, 1),
        ("source in bursts of 32", true, 32),
    ];
    println!("| Events from the | `run`, ns | `select!`, ns | `run` takes |\n|---|--:|--:|--:|");
    for (name, from_source, burst) in loads {
        let load = Load {
            name,
            from_source,
            burst,
        };
        let ours = measure("mmd2rs", load, generated);
        let theirs = measure("select", load, by_hand);
        println!(
            "| {name} | {ours:.1} | {theirs:.1} | {:.2}× |",
            ours / theirs
        );
    }
}
