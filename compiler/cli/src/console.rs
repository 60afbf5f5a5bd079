//! Standard output and error, and how a command fails.

use clap::ColorChoice;
use mmd2rs_build::batch::Batch;
use mmd2rs_compiler::Diagnostic;
use mmd2rs_compiler::internals::diagnostic::{printable, render};
use mmd2rs_compiler::internals::source::Source;
use mmd2rs_tools::words::printable_json;
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command stopped. A message is printed for it, after `error: `.
#[derive(Debug)]
pub enum Failure {
    /// Exit status 1: the diagram, or the check asked for, failed.
    Failed(String),
    /// Exit status 2: wrong usage or I/O.
    Usage(String),
    /// Exit status 1, with no message: the output is the answer.
    Differs,
    /// Exit status 3: `diff` has no earlier version to compare with.
    MissingBase(String),
}

impl Failure {
    /// Reports a file that cannot be used. `verb` is `read` or `write`.
    pub fn io(verb: &str, path: &Path, error: io::Error) -> Self {
        Self::Usage(format!("cannot {verb} `{}`: {error}", path.display()))
    }

    pub fn stdin(error: io::Error) -> Self {
        Self::Usage(format!("cannot read standard input: {error}"))
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Failed(message) | Self::Usage(message) | Self::MissingBase(message) => {
                Some(message)
            }
            Self::Differs => None,
        }
    }

    pub fn status(&self) -> ExitCode {
        match self {
            Self::Failed(_) | Self::Differs => 1.into(),
            Self::Usage(_) => 2.into(),
            Self::MissingBase(_) => 3.into(),
        }
    }
}

impl From<mmd2rs_build::Error> for Failure {
    fn from(error: mmd2rs_build::Error) -> Self {
        if error.is_about_diagrams() {
            Self::Failed(error.to_string())
        } else {
            Self::Usage(error.to_string())
        }
    }
}

pub struct Console {
    /// Whether standard error takes colours.
    color: bool,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let color = match choice {
            ColorChoice::Auto => io::stderr().is_terminal() && !is_refused,
            choice => choice == ColorChoice::Always,
        };
        Self { color }
    }

    /// Writes a result to standard output, with each of its lines made [`printable`].
    pub fn print(&self, text: &str) -> Result {
        let lines: Vec<_> = text.split('\n').map(printable).collect();
        self.print_code(&lines.join("\n"))
    }

    /// Writes a program to standard output, exactly as it is.
    pub fn print_code(&self, text: &str) -> Result {
        let mut stdout = io::stdout().lock();
        let written = stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush());
        match written {
            // A closed pipe is no failure, since the exit status must not depend on how much of the
            // output is read.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let message = format!("cannot write to standard output: {error}");
                Err(Failure::Usage(message))
            }
            _ => Ok(()),
        }
    }

    /// Writes one line of JSON, in which all that could steer a terminal is escaped.
    pub fn print_json(&self, value: &impl Serialize) -> Result {
        let json =
            serde_json::to_string(value).map_err(|error| Failure::Usage(error.to_string()))?;
        self.print_code(&(printable_json(&json) + "\n"))
    }

    /// Writes a line about the run to standard error.
    pub fn status(&self, text: &str) {
        self.to_stderr(&(printable(text) + "\n"));
    }

    pub fn failure(&self, failure: &Failure) {
        if let Some(message) = failure.message() {
            let error = if self.color {
                "\x1b[1;91merror\x1b[0m"
            } else {
                "error"
            };
            self.to_stderr(&format!("{error}: {}\n", printable(message)));
        }
    }

    /// Draws up to `cap` diagnostics, and fails if there is an error or a denied warning.
    pub fn report(&self, batch: &Batch, cap: usize, deny_warnings: bool) -> Result {
        for (file, diagnostic) in batch.shown(cap) {
            self.to_stderr(&file.render(diagnostic, self.color));
        }
        verdict(batch, cap, deny_warnings)?;
        let summary = batch.summary(cap);
        if !summary.is_empty() {
            self.status(&format!("found {summary}"));
        }
        Ok(())
    }

    /// Draws a diagnostic that is not the compiler's.
    pub fn diagnostic(&self, source: &Source, diagnostic: &Diagnostic) {
        self.to_stderr(&render(source, diagnostic, self.color));
    }

    pub fn to_stderr(&self, text: &str) {
        // An error in writing is dropped: if standard error is closed, the exit status still
        // reports a failure.
        let _ = if self.color {
            // A console of Windows shows escape codes as text, unless it is asked not to.
            anstream::AutoStream::always(io::stderr()).write_all(text.as_bytes())
        } else {
            io::stderr().write_all(text.as_bytes())
        };
    }
}

pub fn verdict(batch: &Batch, cap: usize, deny_warnings: bool) -> Result {
    if !batch.fails(deny_warnings) {
        return Ok(());
    }
    let denied = if batch.fails(false) {
        ""
    } else {
        ", and warnings are denied"
    };
    Err(Failure::Failed(format!(
        "found {}{denied}",
        batch.summary(cap)
    )))
}
