//! Describes mistakes as data. The passes gather them, and the front ends draw them.

use crate::span::Span;
use std::panic::Location;

/// Declares checks as constants, with `ALL` listing them.
macro_rules! checks {
    ($($constant:ident = $severity:ident $name:literal;)*) => {
        use super::{Check, Severity};
        $(pub const $constant: Check = Check { name: $name, severity: Severity::$severity };)*
        pub const ALL: &[Check] = &[$($constant),*];
    };
}

pub mod meaning;
pub mod picture;
mod wording;

pub(crate) use wording::quoted;
pub use wording::{nearest, printable};

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The diagram compiles, but may not mean what its author meant.
    Warning,
    /// No code is generated.
    Error,
}

/// A kind of mistake, with the stable name that `allow` and the JSON output use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub name: &'static str,
    pub severity: Severity,
}

impl Check {
    pub fn all() -> impl Iterator<Item = Self> {
        picture::ALL.iter().chain(meaning::ALL).copied()
    }

    /// A diagnostic whose primary place is `span`.
    pub fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            check: self,
            message: message.into(),
            primary: Place {
                span,
                label: String::new(),
            },
            related: Vec::new(),
            help: Vec::new(),
            fix: None,
        }
    }
}

/// A place that a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub span: Span,
    pub label: String,
}

/// Replaces the text of `span`; an empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    /// A `\n` stands for the file's own line break, followed by the edited line's indentation.
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { span, text }
    }
}

/// A correction, shown as the corrected lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether the author can have meant nothing else, so that `check --fix` applies it.
    pub certain: bool,
    /// The line of the compiler that offers it. A test uses this to see that every fix is tried.
    pub origin: &'static Location<'static>,
}

/// One mistake in a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) check: Check,
    pub(crate) message: String,
    pub(crate) primary: Place,
    pub(crate) related: Vec<Place>,
    pub(crate) help: Vec<String>,
    pub(crate) fix: Option<Fix>,
}

impl Diagnostic {
    /// Whether it stops the build.
    pub fn severity(&self) -> Severity {
        self.check.severity
    }

    /// The stable name of the check, such as `unreachable-state`.
    pub fn code(&self) -> &'static str {
        self.check.name
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    #[doc(hidden)]
    pub fn primary(&self) -> &Place {
        &self.primary
    }

    #[doc(hidden)]
    pub fn related(&self) -> &[Place] {
        &self.related
    }

    #[doc(hidden)]
    pub fn hints(&self) -> &[String] {
        &self.help
    }

    #[doc(hidden)]
    pub fn correction(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }

    /// Sets the text that is shown under the primary place.
    #[doc(hidden)]
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.primary.label = label.into();
        self
    }

    /// Adds another place that is involved in the mistake.
    #[doc(hidden)]
    pub fn also(mut self, span: Span, label: impl Into<String>) -> Self {
        let label = label.into();
        self.related.push(Place { span, label });
        self
    }

    #[doc(hidden)]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Offers a likely correction.
    #[doc(hidden)]
    #[track_caller]
    pub fn suggest(self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.with_fix(title.into(), edits, false)
    }

    /// Offers the one correction that the author can have meant.
    #[track_caller]
    pub(crate) fn fix(self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.with_fix(title.into(), edits, true)
    }

    /// Makes a warning an error, for a shape that the plain reading tolerates and UML refuses.
    pub(crate) fn into_error(mut self) -> Self {
        self.check.severity = Severity::Error;
        self
    }

    #[track_caller]
    fn with_fix(mut self, title: String, edits: Vec<Edit>, certain: bool) -> Self {
        self.fix = Some(Fix {
            title,
            edits,
            certain,
            origin: Location::caller(),
        });
        self
    }
}

/// Whether one more finding is worth keeping: a huge file can hold millions, and few are shown.
pub(crate) fn has_room(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.len() < 10_000
}
