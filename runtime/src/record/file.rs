//! A trace in a file.

extern crate std;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::string::{String, ToString};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{format, process, thread};

use super::line::write_line;
use super::{Record, Recorder};

/// Appends the records of one machine to a file.
///
/// Each line goes out at once and in one piece. So threads and processes can share the file, a
/// reader can follow it, and a crash loses nothing.
#[derive(Debug)]
pub struct TraceFile {
    file: Arc<File>,
    instance: String,
    line: String,
    error: Option<io::Error>,
}

impl TraceFile {
    /// Opens the file, creating it and its folders if need be.
    ///
    /// The instance is named after the thread, which in a test is the test, and gets a number.
    ///
    /// # Errors
    /// The file cannot be opened for writing.
    pub fn append(path: impl AsRef<Path>) -> io::Result<Self> {
        static OPENED: AtomicUsize = AtomicUsize::new(1);
        let path = path.as_ref();
        let file = (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| File::options().create(true).append(true).open(path))
            .map_err(|error| {
                let message = format!("cannot open the trace `{}`: {error}", path.display());
                io::Error::new(error.kind(), message)
            })?;
        let instance = format!(
            "{} {}.{}",
            thread::current().name().unwrap_or("thread"),
            process::id(),
            OPENED.fetch_add(1, Ordering::Relaxed)
        );
        Ok(Self::of(Arc::new(file), instance))
    }

    /// A recorder for the machine of this name, which shares the open file.
    #[must_use]
    pub fn instance(&self, name: impl Display) -> Self {
        Self::of(self.file.clone(), name.to_string())
    }

    /// Takes the error with which the latest lost line could not be written. A lost line does not
    /// stop the machine.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.error.take()
    }

    const fn of(file: Arc<File>, instance: String) -> Self {
        Self {
            file,
            instance,
            line: String::new(),
            error: None,
        }
    }
}

impl Recorder for TraceFile {
    fn record(&mut self, record: &Record<'_>) {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok();
        let micros = now.and_then(|now| now.as_micros().try_into().ok());
        self.line.clear();
        _ = write_line(&mut self.line, record, &self.instance, micros);
        if let Err(error) = (&*self.file).write_all(self.line.as_bytes()) {
            self.error = Some(error);
        }
    }
}
