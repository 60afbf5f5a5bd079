//! Code that is written once for every machine, in each way of calling.

use std::convert::Infallible;
use std::future::Future;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use mmd2rs_frozen::{lamp, review, upload};
use mmd2rs_runtime::{
    AsyncDispatch, AsyncRun, Dispatch, LocalDispatch, LocalRun, Outcome, Run, StateMachine,
};

fn describe<M: StateMachine>(machine: &M) -> String {
    let states: Vec<M::State> = machine.states().collect();
    let (timeout, finished) = (machine.next_timeout(), machine.is_finished());
    format!("{} {} {timeout:?} {finished}", M::NAME, states[0])
}

fn drive<M: Dispatch<E, A>, E, A>(events: Vec<E>, actions: &mut A) -> Result<M, M::Error> {
    let mut machine = <M as Run<A>>::start(actions)?;
    for event in events {
        machine.update(Duration::from_secs(1), actions)?;
        machine.fixed_update(Duration::ZERO, actions)?;
        machine.dispatch(event, actions)?;
    }
    Ok(machine)
}

async fn drive_async<M: AsyncDispatch<E, A>, E, A>(
    event: E,
    actions: &mut A,
) -> Result<M, M::Error> {
    let mut machine = <M as AsyncRun<A>>::start(actions).await?;
    machine.dispatch(event, actions).await?;
    machine.update(Duration::from_millis(400), actions).await?;
    machine.fixed_update(Duration::ZERO, actions).await?;
    Ok(machine)
}

async fn drive_local<M: LocalDispatch<E, A>, E, A>(
    event: E,
    actions: &mut A,
) -> Result<M, M::Error> {
    let mut machine = <M as LocalRun<A>>::start(actions).await?;
    machine.dispatch(event, actions).await?;
    machine.update(Duration::from_millis(100), actions).await?;
    machine.fixed_update(Duration::ZERO, actions).await?;
    Ok(machine)
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("no action waits"),
    }
}

fn spawn<T>(future: impl Future<Output = T> + Send) -> T {
    finish(future)
}

struct Reviewer;

impl review::Actions for Reviewer {
    fn verdict(&mut self) -> review::VerdictBranch {
        review::VerdictBranch::LooksGood
    }
}

struct Link(Result<(), u16>);

impl upload::Actions for Link {
    type Error = u16;

    async fn transmit(&mut self) -> Result<(), u16> {
        self.0
    }
}

struct Switch(Rc<()>);

impl lamp::Actions for Switch {
    async fn click(&mut self) {
        self.0 = Rc::new(());
    }
}

pub fn run() {
    let events = vec![review::Event::SubmitAgain, review::Event::ToVerdict];
    let merged: Result<review::Machine, Infallible> = drive(events, &mut Reviewer);
    assert_eq!(describe(&merged.unwrap()), "review Merged None true");
    assert_eq!(review::State::InReview.to_string(), "IN_REVIEW");

    let mut sent: upload::Machine =
        spawn(drive_async(upload::Event::Send, &mut Link(Ok(())))).unwrap();
    assert_eq!(describe(&sent), "upload Sent Some(600ms) false");
    let down = &mut Link(Err(503));
    assert_eq!(
        spawn(sent.update(Duration::from_secs(1), down)),
        Ok(Outcome::Transitioned)
    );
    assert_eq!(spawn(sent.dispatch(upload::Event::Send, down)), Err(503));

    let lit: lamp::Machine =
        finish(drive_local(lamp::Event::Flip, &mut Switch(Rc::new(())))).unwrap();
    assert_eq!(describe(&lit), "lamp On Some(900ms) false");
    assert_eq!(
        serde_json::from_str(r#""Dark""#).ok(),
        Some(lamp::State::Off)
    );
}
