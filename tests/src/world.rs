//! The caller's side of a machine under test.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::{self, Debug, Display};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::resume_unwind;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Format, Order, Sent, executor, token};

/// The call did not come to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Failed;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Fail,
    Panic,
    /// The action never finishes, and the call's future is dropped.
    Cancel,
    /// A hook panics. The calls that are let pass are hooks too, and not actions.
    PanicInHook,
}

/// Answers what a machine asks, and notes every call. It is `Send` and not `Sync`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    guards: BTreeMap<String, bool>,
    answer: Option<usize>,
    draw: Option<u32>,
    seed: Option<u64>,
    /// Counts the calls that may change things, so a guard that is read too late gives itself away.
    epoch: u64,
    calls: RefCell<Vec<String>>,
    inbox: VecDeque<Sent>,
    sabotage: Option<(usize, Stop)>,
    most_calls: Option<usize>,
    pub(crate) format: Option<Format>,
}

impl World {
    pub(crate) fn obey(&mut self, order: &Order) {
        match order {
            Order::Set(guard, value) => _ = self.guards.insert(guard.clone(), *value),
            Order::Answer(answer) => self.answer = Some(*answer),
            Order::Draw(draw) => self.draw = Some(*draw),
            Order::Seed(seed) => self.seed = Some(*seed),
            Order::Queue(event) => self.inbox.push_back(event.clone()),
            Order::Sabotage(passes, how) => self.sabotage = Some((*passes, *how)),
            Order::Interrupt(format) => self.format = Some(*format),
            Order::GiveUpAfter(calls) => self.most_calls = Some(*calls),
            Order::Call(_) => {}
        }
    }

    pub(crate) fn has_given_up(&self) -> bool {
        (self.most_calls).is_some_and(|most| self.calls.borrow().len() > most)
    }

    pub(crate) fn take_calls(&mut self) -> Vec<String> {
        self.epoch += 1;
        self.calls.get_mut().extend(token::take_drops());
        self.calls.take()
    }

    /// Adds a line to the trace, after those of the tokens that have been dropped by now.
    pub fn record(&self, line: String) {
        let mut calls = self.calls.borrow_mut();
        calls.extend(token::take_drops());
        calls.push(line);
    }

    /// Nothing waits for `next_event`, and nothing will be stopped.
    pub fn is_idle(&self) -> bool {
        self.inbox.is_empty() && self.sabotage.is_none()
    }

    /// This call has taken an event from `next_event`.
    pub fn has_sent(&self) -> bool {
        (self.calls.borrow().iter()).any(|call| call.starts_with("next_event "))
    }

    pub fn guard(&self, name: &str, arguments: &[&dyn Display]) -> bool {
        let chance = self.chance(self.note("guard", name, arguments));
        self.guards.get(name).copied().unwrap_or(chance % 2 == 1)
    }

    pub fn length(&self, name: &str, arguments: &[&dyn Display]) -> Duration {
        let chance = self.chance(self.note("length", name, arguments));
        Duration::from_millis(500) * (chance % 6) as u32
    }

    /// An action called `post_e1` leaves the event `E1` for `next_event`.
    pub fn act(&mut self, name: &str, arguments: &[&dyn Display]) -> Result<(), Failed> {
        self.change("do", name, arguments);
        self.stop_if_due(false)?;
        if let Some(event) = name.strip_prefix("post_") {
            self.inbox.push_back(event.to_uppercase().as_str().into());
        }
        Ok(())
    }

    pub fn ask(&mut self, name: &str, answers: usize) -> Result<usize, Failed> {
        let chance = self.change("ask", name, &[]);
        self.stop_if_due(false)?;
        Ok(self.answer.unwrap_or(chance as usize) % answers)
    }

    pub fn draw(&mut self) -> u32 {
        let chance = self.change("draw", "", &[]);
        self.draw.unwrap_or(chance as u32)
    }

    pub fn hook(&mut self, kind: &str, subject: &str, arguments: &[&dyn Display]) {
        self.change(kind, subject, arguments);
        if self.has_given_up() {
            resume_unwind(Box::new(Failed));
        }
        _ = self.stop_if_due(true);
    }

    pub fn next_event(&mut self) -> Option<Sent> {
        let event = self.inbox.pop_front()?;
        self.change("next_event", &event.0, &[]);
        Some(event)
    }

    /// Lets an async action wait once, or for ever if it is to be cancelled.
    pub async fn pause<T>(&mut self, result: Result<T, Failed>) -> Result<T, Failed> {
        if result.is_err() && matches!(self.sabotage.take(), Some((_, Stop::Cancel))) {
            std::future::pending::<()>().await;
        }
        executor::yield_once().await;
        result
    }

    fn stop_if_due(&mut self, in_hook: bool) -> Result<(), Failed> {
        let Some((passes, how)) = &mut self.sabotage else {
            return Ok(());
        };
        if in_hook != (*how == Stop::PanicInHook) {
            return Ok(());
        }
        let is_due = *passes == 0;
        *passes = passes.wrapping_sub(1);
        match how {
            _ if !is_due => Ok(()),
            Stop::Fail | Stop::Cancel => Err(Failed),
            Stop::Panic | Stop::PanicInHook => resume_unwind(Box::new(Failed)),
        }
    }

    fn change(&mut self, kind: &str, name: &str, arguments: &[&dyn Display]) -> u64 {
        self.epoch += 1;
        self.chance(self.note(kind, name, arguments))
    }

    fn note(&self, kind: &str, name: &str, arguments: &[&dyn Display]) -> String {
        let mut call = format!("{kind} {name}");
        call.extend(arguments.iter().map(|argument| format!(" {argument}")));
        self.record(call.clone());
        call
    }

    fn chance(&self, call: String) -> u64 {
        self.seed.map_or(0, |seed| {
            let mut hasher = DefaultHasher::new();
            (seed, self.epoch, call).hash(&mut hasher);
            hasher.finish()
        })
    }
}

/// A type that a scripted event can carry.
pub trait Payload {
    fn read(text: &str) -> Self;
}

macro_rules! parsed_payloads {
    ($($ty:ty),*) => {$(
        impl Payload for $ty {
            fn read(text: &str) -> Self {
                text.parse().unwrap()
            }
        }
    )*};
}

parsed_payloads!(bool, u8, i8, u16, i16, u32, i32, u64, i64, String);

impl Payload for &'static str {
    fn read(text: &str) -> Self {
        text.to_owned().leak()
    }
}

/// Displays a value's `Debug` text.
pub struct Debugged<'a>(pub &'a dyn Debug);

impl Display for Debugged<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("stopped")
    }
}
