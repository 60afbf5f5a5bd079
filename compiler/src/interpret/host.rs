//! The caller's side of an interpreted machine: what `Actions` is to generated code.

use std::time::Duration;

use mmd2rs_runtime::Fault;

use super::{Checkpoint, Storage, TimerTag, Value};
use crate::model::{ArrowId, DataId, EventId, Expr, MethodId, NodeId, RegionId, TimerId};
use crate::program::{Clock, Notice, Slot};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub id: EventId,
    /// A value for each of its fields, in order.
    pub payload: Vec<Value>,
}

impl From<EventId> for Event {
    fn from(id: EventId) -> Self {
        Self {
            id,
            payload: Vec::new(),
        }
    }
}

/// The host has stopped the call, as a failing action does. The host itself keeps the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// A use of a payload. Each field is given by its index in the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRead {
    /// The field was stored or computed with, so its exact value matters.
    Exact(usize),
    /// The field was only compared with this number.
    Against(usize, i128),
    /// The two fields were only compared with each other.
    Between(usize, usize),
}

/// What the interpreter asks of its caller. By default guards are false, questions take their first
/// answer, what only the user's code can compute is unknown, and nothing is recorded.
pub trait Host {
    fn guard(&mut self, _method: MethodId, _arguments: &[Value]) -> bool {
        false
    }

    /// Decides an [`Expr::Assumed`], or a call of a guard with an unknown argument. `written` is that
    /// expression, and `computed` is its value if all that it reads is known.
    fn assume(
        &mut self,
        method: MethodId,
        _written: &Expr,
        arguments: &[Value],
        computed: Option<bool>,
    ) -> bool {
        computed.unwrap_or_else(|| self.guard(method, arguments))
    }

    /// Returns the result of a method of the kind `Query`.
    fn query(&mut self, _method: MethodId, _arguments: &[Value]) -> Value {
        Value::Unknown
    }

    /// Returns the value of a constant or a variant, which is spelled as in Rust.
    fn path(&mut self, path: &str) -> Value {
        Value::Opaque(path.replace("::", "."))
    }

    /// Returns a field of a value, or the result of a call on it.
    fn member(&mut self, _base: &Value, _name: &str, _is_call: bool) -> Value {
        Value::Unknown
    }

    /// Says whether two values are equal, if the host knows. They are not both known scalars.
    fn equals(&mut self, _left: &Value, _right: &Value) -> Option<bool> {
        None
    }

    /// Returns the default of a field, where that is not a literal.
    fn default_of(&mut self, _field: DataId) -> Value {
        Value::Unknown
    }

    /// Whether the variables and fields that are marked `is_unknown` keep the values that they are given.
    /// If not, they hold [`Value::Unknown`], and neither they nor an [`Expr::Assumed`] read the payload.
    fn follows_unknowns(&self) -> bool {
        true
    }

    /// Tells that an expression may have another value from here on, even if it was unknown and stays so.
    fn values_change(&mut self) {}

    /// Lets a host decide a whole guard, which is then not computed. `lanes` are the active ones.
    fn overrule_guard(&mut self, _guard: &Expr, _lanes: &[Slot]) -> Option<bool> {
        None
    }

    /// Lets a host decide what a region remembers, just before its history is followed.
    fn consult_history(&mut self, _region: RegionId, _remembered: &mut [Slot]) {}

    fn length(&mut self, _method: MethodId, _arguments: &[Value]) -> Duration {
        Duration::from_secs(1)
    }

    /// Returns the length of a timer that takes it from a value, which is `computed` if that is known.
    fn held_length(&mut self, _timer: TimerId, computed: Option<Duration>) -> Duration {
        computed.unwrap_or(Duration::from_secs(1))
    }

    /// Returns the length and the tag of a timer that starts. A host that keeps track of time
    /// itself, as the verifier does, returns a stand-in for the length.
    fn start_timer(&mut self, _clock: Clock, length: Duration) -> (Duration, TimerTag) {
        (length, TimerTag::Untagged)
    }

    fn act(&mut self, _method: MethodId, _arguments: &[Value]) -> Result<(), Failed> {
        Ok(())
    }

    /// Calls an action whose result is used.
    fn compute(&mut self, method: MethodId, arguments: &[Value]) -> Result<Value, Failed> {
        self.act(method, arguments).map(|()| Value::Unknown)
    }

    /// Returns what the action that was just called has made of its `&mut` argument in this position.
    /// The change stays even if the step fails.
    fn after_mutable_borrow(
        &mut self,
        _method: MethodId,
        _position: usize,
        before: Value,
    ) -> Value {
        match before {
            Value::Opaque(_) => before,
            _ => Value::Unknown,
        }
    }

    /// Tells that a value is about to be given away with `move`. The interpreter can undo even that, so
    /// it never poisons a machine.
    fn moved(&mut self, _value: &Value) {}

    /// Returns the error with which the host has just stopped a step, for the event of `on error`. It is
    /// `None` if the host had another reason, such as a panic.
    fn error(&mut self) -> Option<Value> {
        None
    }

    /// Asks a question, and returns the index of the answer's variant.
    fn ask(&mut self, _question: MethodId) -> Result<usize, Failed> {
        Ok(0)
    }

    /// Returns the weight of a branch where that is no literal. It is `computed` if all that it reads is
    /// known, and it cannot be below `least`.
    fn weight(&mut self, _branch: ArrowId, computed: Option<u64>, least: u64) -> u64 {
        computed.unwrap_or(least.max(1))
    }

    /// Draws a random number. `firsts` holds the least draw that leads to each branch.
    fn draw(&mut self, _firsts: &[u32]) -> u32 {
        0
    }

    /// Tells that a hook is called. In an update, `dt` is the state's share of the time.
    fn notice(&mut self, _notice: Notice, _dt: Duration) {}

    fn animation(&mut self, _state: NodeId) {}

    fn fault(&mut self, _fault: Fault) {}

    fn next_event(&mut self) -> Option<Event> {
        None
    }

    /// Whether the machine is still wanted after this host has stopped a call. If not, no copy is
    /// kept to undo a step with.
    fn needs_undo(&self) -> bool {
        true
    }

    /// Lets a tool look at the machine within a call, and stop it there. No step is half done at that
    /// moment, unless a lane holds a choice that waits.
    fn checkpoint(&mut self, _moment: Checkpoint, _storage: &Storage) -> Result<(), Failed> {
        Ok(())
    }

    /// Tells how the diagram has used the payload of the event in hand.
    fn reads(&mut self, _event: EventId, _read: FieldRead) {}

    /// Tells that the interpreter has run this many more statements or parts of expressions, so
    /// that a search can measure its work in a way that is the same on every computer.
    fn worked(&mut self, _amount: usize) {}
}

pub(super) struct Silent;

impl Host for Silent {}
