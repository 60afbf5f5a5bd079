//! Why a saved machine cannot be restored.

use core::error::Error;
use core::fmt::{self, Write};

use serde_core::Deserializer;

/// Restores a machine `with serde`, and says why if it cannot.
///
/// `Deserialize` does the same, but can only hand the cause to the format as a message, which
/// postcard drops.
///
/// ```ignore
/// let machine = Machine::restore(&mut postcard::Deserializer::from_bytes(&bytes))?;
/// ```
pub trait Restore: Sized {
    /// Reads what `Serialize` wrote. No action runs.
    ///
    /// # Errors
    /// The input is damaged, or does not fit the diagram.
    fn restore<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, RestoreError<D::Error>>;
}

/// Why [`Restore::restore`] did not succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError<E> {
    /// The format could not read the input, which may be cut off.
    Format(E),
    /// What was read is no valid machine of this diagram.
    Misfit(Misfit),
}

impl<E: serde_core::de::Error> RestoreError<E> {
    #[doc(hidden)]
    pub fn into_format(self) -> E {
        match self {
            Self::Format(error) => error,
            Self::Misfit(misfit) => E::custom(misfit),
        }
    }
}

impl<E: fmt::Display> fmt::Display for RestoreError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(error) => write!(f, "the saved machine cannot be read: {error}"),
            Self::Misfit(misfit) => misfit.fmt(f),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> Error for RestoreError<E> {}

/// The kinds of [`Misfit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A later release of mmd2rs wrote the save.
    NewerVersion,
    /// The save names a state or history that the diagram does not have.
    UnknownState,
    /// The save holds an event that the diagram does not defer or raise, or one with other fields.
    UnknownEvent,
    /// The save names a variable that the diagram does not have.
    UnknownVariable,
    /// The saved timers cannot be matched with the diagram's.
    UnknownTimer,
    /// A value does not fit its type.
    OutOfRange,
    /// No machine could be like this, as with two active states in one region.
    Impossible,
    /// The save holds more than a `capacity` allows.
    OverCapacity,
    /// A part of the format is missing, unknown or repeated.
    Malformed,
    /// The saved data has a field that the diagram lacks or gives another type, or lacks one that
    /// has no default.
    UnknownField,
}

impl Cause {
    /// Makes a misfit with this cause. `subject` takes the place of `{}` in the message.
    pub(super) fn of(self, message: &'static str, subject: impl fmt::Display) -> Misfit {
        let mut kept = Subject {
            bytes: [0; Subject::ROOM],
            length: 0,
            is_cut: false,
        };
        kept.is_cut = write!(kept, "{subject}").is_err();
        Misfit {
            cause: self,
            message,
            subject: kept,
        }
    }
}

/// What in a saved machine does not fit. `Display` says it in a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Misfit {
    cause: Cause,
    message: &'static str,
    subject: Subject,
}

impl Misfit {
    /// Returns the kind of misfit.
    #[must_use]
    pub const fn cause(&self) -> Cause {
        self.cause
    }

    pub(super) fn unknown_state(id: &str) -> Self {
        let message = "the diagram has no state `{}`; if it has a new id, add a `renamed` line";
        Cause::UnknownState.of(message, id)
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = self.message.split_once("{}").unwrap_or((self.message, ""));
        f.write_str(before)?;
        for character in self.subject.as_str().chars() {
            f.write_char(if character.is_control() {
                '\u{fffd}'
            } else {
                character
            })?;
        }
        f.write_str(if self.subject.is_cut { "…" } else { "" })?;
        f.write_str(after)
    }
}

impl fmt::Debug for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.cause)
    }
}

impl Error for Misfit {}

/// A copy of the start of a text from the input. It is copied because the input is gone by the time
/// the error is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Subject {
    bytes: [u8; Self::ROOM],
    length: usize,
    is_cut: bool,
}

impl Subject {
    const ROOM: usize = 64;

    fn as_str(&self) -> &str {
        let bytes = self.bytes.get(..self.length).unwrap_or_default();
        core::str::from_utf8(bytes).unwrap_or_default()
    }
}

impl Write for Subject {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            let end = self.length.saturating_add(character.len_utf8());
            character.encode_utf8(self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?);
            self.length = end;
        }
        Ok(())
    }
}
