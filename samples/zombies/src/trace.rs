//! Lets every machine of the game write to one trace, for `mmd2rs view --trace`.

use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use mmd2rs_runtime::record::{Recorded, TraceFile};

static FILE: OnceLock<TraceFile> = OnceLock::new();

/// Records a trace in this file, of the machines that start after this call.
pub fn write_to(path: impl AsRef<Path>) -> io::Result<()> {
    _ = FILE.set(TraceFile::append(path)?);
    Ok(())
}

/// One machine's part of the trace, if one is written.
pub struct Trace(Option<TraceFile>);

impl Trace {
    pub fn new(name: &str) -> Self {
        static NUMBER: AtomicUsize = AtomicUsize::new(1);
        let number = NUMBER.fetch_add(1, Ordering::Relaxed);
        Self(
            FILE.get()
                .map(|file| file.instance(format!("{name} {number}"))),
        )
    }

    /// The actions, recorded for the length of one call.
    pub fn of<'a, A>(
        &'a mut self,
        actions: &'a mut A,
    ) -> Recorded<&'a mut A, &'a mut Option<TraceFile>, true> {
        Recorded::borrowing(actions, &mut self.0)
    }
}
