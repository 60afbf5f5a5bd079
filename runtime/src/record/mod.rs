//! Records what a machine does, for `mmd2rs cover`, `mmd2rs view --trace` or a log.
//!
//! Wrap the actions in a [`Recorded`], and drive the machine as before:
//!
//! ```ignore
//! let mut actions = Recorded::new(actions, TraceFile::append("target/door.trace")?);
//! let mut door = door::Machine::start(&mut actions);
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `record` | this module, with [`TraceWriter`]; still `no_std`, and without an allocator |
//! | `std` | `TraceFile` |
//! | `tracing` | `Tracing` |

#[cfg(feature = "tracing")]
mod events;
#[cfg(feature = "std")]
mod file;
mod forward;
mod line;

#[cfg(feature = "tracing")]
pub use events::Tracing;
#[cfg(feature = "std")]
pub use file::TraceFile;
pub use line::TraceWriter;

use core::fmt;
use core::ops::{Deref, DerefMut};

use crate::{Fault, Outcome, Transition};

/// Where records go.
pub trait Recorder {
    /// Takes note of one thing that a machine did.
    fn record(&mut self, record: &Record<'_>);

    /// Whether the recorder is also given the events that the machine refuses. The default is no,
    /// and [`WithRefusals`] changes that.
    fn wants_refusals(&self) -> bool {
        false
    }
}

impl<R: Recorder + ?Sized> Recorder for &mut R {
    fn record(&mut self, record: &Record<'_>) {
        R::record(self, record);
    }

    fn wants_refusals(&self) -> bool {
        R::wants_refusals(self)
    }
}

/// `None` records nothing.
impl<R: Recorder> Recorder for Option<R> {
    fn record(&mut self, record: &Record<'_>) {
        if let Some(recorder) = self {
            recorder.record(record);
        }
    }

    fn wants_refusals(&self) -> bool {
        self.as_ref().is_some_and(R::wants_refusals)
    }
}

/// Makes a recorder also take note of each event that is guarded or ignored.
///
/// ```ignore
/// let mut actions = Recorded::new(actions, WithRefusals(TraceFile::append("target/door.trace")?));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct WithRefusals<R>(pub R);

impl<R: Recorder> Recorder for WithRefusals<R> {
    fn record(&mut self, record: &Record<'_>) {
        self.0.record(record);
    }

    fn wants_refusals(&self) -> bool {
        true
    }
}

/// One thing that a machine did. It displays as `enter Open`, `take Shut --> Open : Push` or
/// `refuse Pull: ignored`.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    diagram: Diagram,
    occurrence: Occurrence<'a>,
}

/// A machine's name and fingerprint.
type Diagram = (&'static str, &'static str);

#[derive(Clone, Copy)]
enum Occurrence<'a> {
    Enter(&'static str),
    Exit(&'static str),
    Take(Transition<&'a dyn fmt::Display>),
    Fault(Fault),
    Refuse {
        event: &'a dyn fmt::Display,
        /// `guarded` or `ignored`.
        outcome: &'static str,
    },
}

impl Record<'_> {
    /// The name of the machine.
    #[must_use]
    pub const fn machine(&self) -> &'static str {
        self.diagram.0
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.occurrence {
            Occurrence::Enter(state) => write!(f, "enter {state}"),
            Occurrence::Exit(state) => write!(f, "exit {state}"),
            Occurrence::Take(arrow) => write!(f, "take {arrow}"),
            Occurrence::Fault(fault) => write!(f, "fault: {fault}"),
            Occurrence::Refuse { event, outcome } => write!(f, "refuse {event}: {outcome}"),
        }
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.machine())
    }
}

/// Actions with a recorder attached.
///
/// It implements the `Actions` of every machine that `A` does, passes each call on, and
/// dereferences to the actions. Like `Box`, it has no methods that could hide theirs.
#[derive(Clone, Debug)]
pub struct Recorded<A, R, const BORROWED: bool = false> {
    actions: A,
    recorder: R,
}

impl<A, R: Recorder> Recorded<A, R> {
    /// Attaches the recorder for as long as the actions live.
    pub const fn new(actions: A, recorder: R) -> Self {
        Self { actions, recorder }
    }

    /// Takes it apart into the actions and the recorder.
    pub fn into_parts(this: Self) -> (A, R) {
        (this.actions, this.recorder)
    }
}

impl<'a, A: ?Sized, R: Recorder> Recorded<&'a mut A, R, true> {
    /// Attaches the recorder to actions that are borrowed, or made afresh for each call.
    pub const fn borrowing(actions: &'a mut A, recorder: R) -> Self {
        Self { actions, recorder }
    }
}

impl<A, R> Deref for Recorded<A, R> {
    type Target = A;
    fn deref(&self) -> &A {
        &self.actions
    }
}

impl<A, R> DerefMut for Recorded<A, R> {
    fn deref_mut(&mut self) -> &mut A {
        &mut self.actions
    }
}

impl<A: ?Sized, R> Deref for Recorded<&mut A, R, true> {
    type Target = A;
    fn deref(&self) -> &A {
        self.actions
    }
}

impl<A: ?Sized, R> DerefMut for Recorded<&mut A, R, true> {
    fn deref_mut(&mut self) -> &mut A {
        self.actions
    }
}

/// Generated code calls these functions.
#[doc(hidden)]
impl<A, R: Recorder, const BORROWED: bool> Recorded<A, R, BORROWED> {
    fn note(this: &mut Self, diagram: Diagram, occurrence: Occurrence<'_>) {
        this.recorder.record(&Record {
            diagram,
            occurrence,
        });
    }

    pub fn __enter(this: &mut Self, diagram: Diagram, state: &'static str) {
        Self::note(this, diagram, Occurrence::Enter(state));
    }

    pub fn __exit(this: &mut Self, diagram: Diagram, state: &'static str) {
        Self::note(this, diagram, Occurrence::Exit(state));
    }

    pub fn __take<K: fmt::Display>(this: &mut Self, diagram: Diagram, arrow: &Transition<K>) {
        let event = arrow.event.as_ref().map(|kind| kind as &dyn fmt::Display);
        let (source, target, label) = (arrow.source, arrow.target, arrow.label);
        let arrow = Transition::new(source, target, event, label, arrow.line, arrow.number);
        Self::note(this, diagram, Occurrence::Take(arrow));
    }

    pub fn __fault(this: &mut Self, diagram: Diagram, fault: Fault) {
        Self::note(this, diagram, Occurrence::Fault(fault));
    }

    pub fn __refuse(this: &mut Self, diagram: Diagram, event: &dyn fmt::Display, outcome: Outcome) {
        if this.recorder.wants_refusals() {
            let outcome = match outcome {
                Outcome::Guarded => "guarded",
                _ => "ignored",
            };
            Self::note(this, diagram, Occurrence::Refuse { event, outcome });
        }
    }
}
