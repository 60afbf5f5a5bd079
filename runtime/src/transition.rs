//! What `on_transition` is told.

use core::fmt;

/// An arrow that is being taken, as the diagram shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Transition<K> {
    /// The diagram's id of the state, composite or choice that the arrow leaves.
    pub source: &'static str,
    /// The diagram's id of the state, composite or choice that the arrow leads to.
    pub target: &'static str,
    /// The event that its label names; `None` for a timer or an arrow without a trigger.
    pub event: Option<K>,
    /// The label as written; empty if there is none.
    pub label: &'static str,
    /// The line of the file on which it is written, from 1.
    pub line: u32,
    /// The number by which a trace knows the arrow.
    pub(super) number: u32,
}

impl<K> Transition<K> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(
        source: &'static str,
        target: &'static str,
        event: Option<K>,
        label: &'static str,
        line: u32,
        number: u32,
    ) -> Self {
        Self {
            source,
            target,
            event,
            label,
            line,
            number,
        }
    }
}

/// Writes the arrow in Mermaid's syntax: `Idle --> Jump : JumpEvent`.
impl<K> fmt::Display for Transition<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.source)?;
        // A recorder is also told of internal transitions, which lead nowhere.
        if !self.target.is_empty() {
            write!(f, " --> {}", self.target)?;
        }
        if self.label.is_empty() {
            Ok(())
        } else {
            write!(f, " : {}", self.label)
        }
    }
}
