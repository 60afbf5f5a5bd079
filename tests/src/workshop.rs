//! Drives `run` on a clock that stands still, and stands in for the user's activities and sources.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard};
use std::task::Poll;

use mmd2rs_runtime::{Ended, RunError};

use crate::{Failed, Prompt, Sent, executor};

// These words say how a `run` has ended.
pub const FINISHED: &str = "finished";
pub const FAULT: &str = "fault";
pub const DROPPED: &str = "dropped";

/// Describes a `run` that waits: the work that exists, and the activities that have started since it
/// last waited.
pub fn describe(mut waiting: Vec<String>, mut started: Vec<String>) -> String {
    waiting.sort();
    started.sort();
    format!("{waiting:?} after starting {started:?}")
}

#[derive(Default)]
pub struct Workshop(Mutex<Shelves>);

#[derive(Default)]
struct Shelves {
    inbox: VecDeque<Sent>,
    /// The name of each future that has been polled and not yet dropped.
    waiting: Vec<String>,
    started: Vec<String>,
    /// The name of the future that is to return when it is next polled.
    completed: Option<String>,
}

/// Takes a name off the list of waiting work when its future is dropped.
struct Waiting<'a>(&'a Workshop, &'a str);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        let waiting = &mut self.0.shelves().waiting;
        waiting.remove(waiting.iter().position(|it| it == self.1).unwrap());
    }
}

impl Workshop {
    fn shelves(&self) -> MutexGuard<'_, Shelves> {
        self.0.lock().unwrap()
    }

    /// Does the work of every activity and source, which is to wait for a [`Prompt::Complete`]. A
    /// source starts anew after each step, so only the start of an activity is noted.
    pub async fn work(&self, name: &str, is_source: bool) {
        self.shelves().waiting.push(name.to_owned());
        let _waiting = Waiting(self, name);
        if !is_source {
            self.shelves().started.push(name.to_owned());
        }
        let is_completed = || self.shelves().completed.take_if(|it| it == name).is_some();
        poll_fn(|_| match is_completed() {
            true => Poll::Ready(()),
            false => Poll::Pending,
        })
        .await;
    }

    /// Polls an inbox that never closes.
    pub fn poll_inbox(&self) -> Poll<Sent> {
        (self.shelves().inbox.pop_front()).map_or(Poll::Pending, Poll::Ready)
    }

    /// Gives `run` one prompt each time that it waits, and reports what it was waiting for.
    pub fn serve<V, E>(
        &self,
        prompts: &[Prompt],
        mut run: Pin<&mut dyn Future<Output = Result<Ended, RunError<V, E>>>>,
    ) -> Result<String, Failed> {
        let mut report = Vec::new();
        let mut prompts = prompts.iter();
        let ending = loop {
            match executor::finish(run.as_mut()) {
                Ok(Ok(Ended::Finished)) => break FINISHED,
                Ok(Ok(ended)) => panic!("{ended:?}, with an open inbox"),
                Ok(Err(RunError::Action(_))) => return Err(Failed),
                Ok(Err(_)) => break FAULT,
                Err(_waits) => {}
            }
            let shelves = &mut *self.shelves();
            let started = std::mem::take(&mut shelves.started);
            report.push(describe(shelves.waiting.clone(), started));
            shelves.waiting.sort();
            match prompts.next() {
                None => break DROPPED,
                Some(Prompt::Send(event)) => shelves.inbox.push_back(event.clone()),
                Some(Prompt::Complete(number)) => {
                    let index = number.checked_rem(shelves.waiting.len());
                    shelves.completed = index.map(|it| shelves.waiting[it].clone());
                }
            }
        };
        report.push(ending.to_owned());
        Ok(report.join("; "))
    }
}
