//! What `async` and `async_local` promise about threads, and what every mode promises about memory.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use mmd2rs_runtime::{AsyncDispatch, LocalDispatch, Outcome};
use mmd2rs_tests::executor::yield_once;

use crate::machines::everything::{self, Event, State};
use crate::machines::{courier, menus};

/// Actions that are `Send` but, because of the `Cell`, not `Sync`.
#[derive(Default)]
struct Reader(Cell<usize>);

impl everything::Actions for Reader {
    type Error = &'static str;

    fn pace(&self) -> Duration {
        Duration::from_secs(1)
    }
    async fn read(&mut self, bytes: &[u8]) -> Result<(), Self::Error> {
        yield_once().await;
        self.0.set(self.0.get() + bytes.len());
        bytes.first().map(drop).ok_or("empty")
    }
    fn random(&mut self) -> u32 {
        0
    }
}

/// Knows nothing of the machine, and lends it each event's payload.
fn spawn<M, A>(mut actions: A, packets: Vec<Vec<u8>>) -> tokio::task::JoinHandle<(Vec<M::State>, A)>
where
    M: for<'e> AsyncDispatch<Event<'e>, A> + Send + 'static,
    A: Send + 'static,
{
    tokio::spawn(async move {
        let Ok(mut machine) = M::start(&mut actions).await else {
            panic!("it does not start");
        };
        for bytes in packets {
            let wait = machine.next_timeout().unwrap_or_default();
            assert!(machine.update(wait, &mut actions).await.is_ok());
            let is_ok = machine
                .dispatch(Event::Data { bytes: &bytes }, &mut actions)
                .await
                .is_ok();
            assert_eq!(is_ok, !bytes.is_empty());
        }
        (machine.states().collect(), actions)
    })
}

#[test]
fn generic_code_spawns_an_async_machine_on_many_threads() {
    let runtime = tokio::runtime::Builder::new_multi_thread().build().unwrap();
    let _inside = runtime.enter();
    let packets = vec![vec![1, 2], vec![3], vec![]];
    let task = spawn::<everything::Machine, _>(Reader::default(), packets);
    let (states, reader) = runtime.block_on(task).unwrap();
    assert_eq!((states, reader.0.get()), (vec![State::Right, State::Up], 3));
}

/// Polls without a waker that allocates.
fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(value) = future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            return value;
        }
    }
}

struct Scales(Rc<Cell<u32>>);

impl courier::Actions for Scales {
    async fn weigh(&mut self, load: Rc<u32>) {
        yield_once().await;
        self.0.set(self.0.get() + *load);
    }
}

#[test]
fn an_async_local_machine_holds_an_rc() {
    async fn send<M: LocalDispatch<E, A>, E, A>(
        event: E,
        actions: &mut A,
    ) -> Result<Outcome, M::Error> {
        M::start(actions).await?.dispatch(event, actions).await
    }
    let (total, load) = (Rc::new(Cell::new(0)), Rc::new(21));
    let (event, mut scales) = (
        courier::Event::Carry { load: load.clone() },
        Scales(total.clone()),
    );
    let Ok(outcome) = finish(send::<courier::Machine, _, _>(event, &mut scales));
    assert_eq!(
        (outcome, total.get(), Rc::strong_count(&load)),
        (Outcome::Transitioned, 42, 1)
    );
}

#[test]
fn no_call_allocates() {
    let allocations = |work: &dyn Fn()| allocation_counter::measure(work).count_total;
    assert_eq!(allocations(&|| drop(std::hint::black_box(Box::new(1)))), 1);

    let second = Duration::from_secs(1);
    let every_feature = || {
        let reader = &mut Reader::default();
        let mut machine = finish(everything::Machine::start(reader)).unwrap();
        assert_eq!(
            finish(machine.update(second, reader)),
            Ok(Outcome::Transitioned)
        );
        assert_eq!(
            finish(machine.dispatch(Event::Data { bytes: &[] }, reader)),
            Err("empty")
        );
        for event in [
            Event::Data { bytes: &[1] },
            Event::Pause,
            Event::Rest,
            Event::Go,
            Event::Go,
        ] {
            assert!(machine.can(&event, reader));
            finish(machine.try_dispatch(event, reader)).unwrap();
        }
        finish(machine.fixed_update(second, reader)).unwrap();
        machine.skip(second);
        assert_eq!(machine.clone().next_timeout(), Some(Duration::ZERO));
        assert!(machine.states().eq([State::Left, State::Up]) && machine.vars().laps == 1);
    };
    assert_eq!(allocations(&every_feature), 0);

    let a_fault = || {
        let mut machine = menus::Machine::start(&mut ());
        let outcomes = [(); 3].map(|()| machine.dispatch(menus::Event::Deeper, &mut ()));
        assert!(matches!(outcomes[2], Outcome::Fault(_)));
    };
    assert_eq!(allocations(&a_fault), 0);
}

#[test]
fn typestate_refuses_errors_as_events() {
    let diagram = "stateDiagram-v2\n%% mmd2rs: uml\n%% mmd2rs: with fallible, typestate
        %% mmd2rs: event Failed(error: u8)\n%% mmd2rs: on error Failed
        [*] --> A\nA --> B : Go / act\nA --> C : Failed";
    let refusal =
        crate::harness::Built::try_new("both", diagram, &mmd2rs_compiler::Options::new()).err();
    assert!(
        refusal
            .unwrap()
            .contains("cannot be combined with `on error`")
    );
}
