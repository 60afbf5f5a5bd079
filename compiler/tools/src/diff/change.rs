//! One difference, and whom it harms.

use crate::words;
use mmd2rs_compiler::internals::source::Span;
use serde::Serialize;
use std::fmt::{self, Display};

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(rename = "change")]
    pub kind: Kind,
    #[serde(serialize_with = "words::as_tag")]
    pub subject: Subject,
    pub name: String,
    pub details: Vec<Detail>,
    pub breaks: Vec<Breakage>,
    /// Where the changed thing is written in the old diagram, and in the new one.
    #[serde(skip)]
    pub spans: [Option<Span>; 2],
    /// The state on which a picture shows the change, unless the change is to an arrow that is
    /// drawn.
    #[serde(skip)]
    pub state: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Added,
    Removed,
    Changed,
}

/// `state`, `arrow`, `event` and so on.
pub type Subject = &'static str;

/// One aspect of something that both versions have. A side is empty if it has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Detail {
    #[serde(serialize_with = "words::as_tag")]
    pub aspect: &'static str,
    #[serde(serialize_with = "words::as_null_if_empty")]
    pub old: String,
    #[serde(serialize_with = "words::as_null_if_empty")]
    pub new: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Breakage {
    pub what: Victim,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Victim {
    /// Code that uses the thing no longer compiles.
    Callers,
    /// Only a `match` or pattern that lists everything no longer compiles.
    Matches,
    /// Some saved machines no longer open.
    Saves,
}

impl Change {
    /// Starts the change of a thing that the old version `had`, that the new version `has`, or
    /// both.
    pub(super) fn new(subject: Subject, name: impl Into<String>, had: bool, has: bool) -> Self {
        Self {
            kind: match (had, has) {
                (false, true) => Kind::Added,
                (true, false) => Kind::Removed,
                _ => Kind::Changed,
            },
            subject,
            name: name.into(),
            details: Vec::new(),
            breaks: Vec::new(),
            spans: [None; 2],
            state: None,
        }
    }

    /// Notes the aspect if it differs, and says whether it does.
    pub(super) fn compare(&mut self, aspect: &'static str, [old, new]: [impl Display; 2]) -> bool {
        let (old, new) = (old.to_string(), new.to_string());
        let differs = old != new;
        self.details
            .extend(differs.then_some(Detail { aspect, old, new }));
        differs
    }

    pub(super) fn harm(&mut self, what: Victim, why: impl Into<String>) {
        let why = why.into();
        self.breaks.push(Breakage { what, why });
    }

    /// Returns `None` if both versions have the thing and no aspect of it differs.
    pub(super) fn if_any(self) -> Option<Self> {
        (self.kind != Kind::Changed || !self.details.is_empty()).then_some(self)
    }

    pub fn harms(&self, victim: Victim) -> bool {
        self.breaks.iter().any(|it| it.what == victim)
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.kind {
            Kind::Added => '+',
            Kind::Removed => '-',
            Kind::Changed => '~',
        };
        write!(f, "{sign} {} {}", self.subject, self.name)
    }
}

impl Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = [&self.old, &self.new].map(|it| if it.is_empty() { "(none)" } else { it });
        write!(f, "{}: {old} → {new}", self.aspect)
    }
}

impl Display for Victim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Callers => "callers",
            Self::Matches => "exhaustive matches",
            Self::Saves => "saved machines",
        })
    }
}
