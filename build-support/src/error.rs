//! The error that a build script returns.

use mmd2rs_compiler::internals::diagnostic::printable;
use std::path::Path;
use std::{fmt, io};

/// The result of a build script's `main`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why no code was generated.
///
/// `Debug` prints the same text as `Display`, so returning it from `main` shows the diagnostics.
pub struct Error {
    text: String,
    is_about_diagrams: bool,
}

impl Error {
    /// Makes the error for faulty diagrams. `text` must already be safe to print.
    pub(crate) fn diagrams(text: String) -> Self {
        Self {
            text,
            is_about_diagrams: true,
        }
    }

    pub(crate) fn usage(text: &str) -> Self {
        Self {
            text: printable(text),
            is_about_diagrams: false,
        }
    }

    pub(crate) fn io(verb: &str, path: &Path, error: io::Error) -> Self {
        Self::usage(&format!("cannot {verb} `{}`: {error}", path.display()))
    }

    /// Whether the error is about the diagrams. Otherwise it is about I/O or the options.
    #[doc(hidden)]
    pub fn is_about_diagrams(&self) -> bool {
        self.is_about_diagrams
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
