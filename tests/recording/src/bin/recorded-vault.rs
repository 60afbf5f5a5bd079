//! Runs the vault on the events named on standard input, and records it in the file that the first
//! argument names. The viewer's browser tests follow that file.

use mmd2rs_recording_tests::vault::{Actions, EventKind, Machine};
use mmd2rs_runtime::record::{Recorded, TraceFile, WithRefusals};
use std::convert::Infallible;
use std::error::Error;
use std::{env, io};

/// A caller who has no key, but is strong.
struct Burglar;

impl Actions for Burglar {
    type Error = Infallible;

    fn has_key(&self) -> bool {
        false
    }

    fn locked(&self) -> bool {
        true
    }

    fn strong(&self) -> bool {
        true
    }

    fn swing(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("name a file for the trace")?;
    let actions = &mut Recorded::new(Burglar, WithRefusals(TraceFile::append(path)?));
    let mut vault = Machine::start(actions)?;
    for line in io::stdin().lines() {
        let event: EventKind = line?.parse()?;
        vault.dispatch(event.into(), actions)?;
    }
    Ok(())
}
