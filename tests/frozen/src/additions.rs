//! What users add to generated types. A new derive, method or name in a module could collide.

use std::fmt;

use self::own::*;
use self::turnstile::*;

mmd2rs_runtime::include_machine!(mod turnstile);

/// Names that a glob import of a generated module must not make ambiguous.
mod own {
    pub struct Context;
    pub struct Error;
    pub struct Timer;
    pub struct Duration;
}

impl Default for Machine {
    fn default() -> Self {
        Self::start(&mut ())
    }
}

impl Eq for Machine {}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

impl State {
    fn name(self) -> &'static str {
        match self {
            Self::Locked => "locked",
            Self::Unlocked => "unlocked",
        }
    }
}

impl Machine {
    fn send(&mut self, event: Event) -> String {
        self.dispatch(event, &mut ());
        format!("{event}: {}", self.state().name())
    }
}

fn shareable<T: Send + Sync + Unpin + 'static>(value: T) -> T {
    value
}

pub fn run() {
    let _ = (Context, Error, Timer, Duration);
    let mut machine = shareable(Machine::default());
    assert_eq!(machine.send(Event::Coin), "Coin: unlocked");
}
