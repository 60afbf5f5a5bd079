//! Saving and restoring a machine, for `with serde`.
//!
//! Generated code implements [`Saved`]: it describes the diagram, and lends out the machine's
//! storage. All that concerns the format is here. `docs/saving.md` specifies it.

mod data;
mod data_draft;
mod diagram;
mod exact;
mod load;
mod misfit;
mod payload;
mod queue;
mod read;
mod save;
mod states;
mod timing;
mod value;
mod vars;

use core::fmt::Display;
use core::str::FromStr;

use serde::de::{self, MapAccess};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serializer};
pub use serde_core as serde;

pub use data::{DataField, FieldOutput, SavedData};
pub use data_draft::{FieldInput, Origin};
pub use diagram::{Clock, Diagram, Region, State, Work};
pub use exact::{Exact, ExactPayloadFloat, Native, PayloadFloat};
pub use load::{load, load_with_data};
pub use misfit::{Cause, Misfit, Restore, RestoreError};
pub use payload::Fields;
pub use save::{save, save_with_data};
pub use value::{Plain, Scalar};
pub use vars::Var;

use crate::timers::{Nanos, Timer};

/// The first version of the format, whose records lack the field [`DATA`].
const FIRST_VERSION: u32 = 1;
/// Every machine reads the versions up to this one.
const LATEST_VERSION: u32 = 2;

/// The last field of a machine and of a frame.
const DATA: &str = "data";

/// The records of the format: a name for serde, and the fields in their order.
struct Record(&'static str, &'static [&'static str]);

const MACHINE: Record = Record(
    "Machine",
    &[
        "version",
        "states",
        "timers",
        "vars",
        "history",
        "stack",
        "deferred",
        "offered",
        "owed",
        "unsettled",
        "animation_waits",
        DATA,
    ],
);
const FRAME: Record = Record("Frame", &["states", "timers", DATA]);
const TIMER: Record = Record(
    "Timer",
    &[
        "state", "name", "does", "length", "elapsed", "overdue", "spent",
    ],
);
const WORK: Record = Record("Work", &["kind", "name", "does"]);

/// The kinds of work that can be owed.
const RAISED: &str = "raised";
const COMPLETED: &str = "completed";

pub type Timers<M> = [Option<Timer<<M as Saved>::Timer, <M as Saved>::Length>>];

/// One machine's private types, and how they relate to its [`Diagram`].
pub trait Saved: Sized + 'static {
    type Core: Copy;
    type Frame: Copy;
    type State: Copy + PartialEq;
    type Slot: Copy;
    type Timer: Copy + PartialEq;
    type Length: Length;
    type Owed: Copy + PartialEq;
    type Deferred;

    /// The version of the format that is written: the earliest that can hold this machine.
    const VERSION: u32 = FIRST_VERSION;
    const DIAGRAM: &'static Diagram;
    const BLANK: Self::Core;
    const BLANK_FRAME: Self::Frame;
    /// The simple states, in the diagram's order.
    const STATES: &'static [Self::State];
    /// Each value of a lane, by its number.
    const SLOTS: &'static [Self::Slot];
    /// The machine's value for each of [`Diagram::clocks`].
    const TIMERS: &'static [Self::Timer] = &[];
    /// The machine's value for each of [`Diagram::work`].
    const OWED: &'static [Self::Owed] = &[];

    fn number(slot: Self::Slot) -> usize;

    fn lend<R>(core: &mut Self::Core, user: impl FnOnce(Parts<'_, Self>) -> R) -> R;

    #[must_use]
    fn lend_frame(_: &mut Self::Frame) -> Active<'_, Self> {
        Active {
            lanes: &mut [],
            timers: &mut [],
        }
    }

    /// This function and `place_of` are the same as those of [`crate::call::ControlState`].
    #[must_use]
    fn expiry(_place: usize) -> Option<Self::Timer> {
        None
    }

    #[must_use]
    fn place_of(_timer: Self::Timer) -> Option<usize> {
        None
    }

    /// The event's place in [`Diagram::deferred`].
    #[must_use]
    fn kind(_: &Self::Deferred) -> usize {
        0
    }

    fn write_payload<W: SerializeMap>(_: &Self::Deferred, _: &mut W) -> Result<(), W::Error> {
        Ok(())
    }

    fn read_payload<'de, A: MapAccess<'de>>(
        _kind: usize,
        _: &mut Fields<'_, A>,
    ) -> Result<Self::Deferred, A::Error> {
        Err(de::Error::custom("the diagram defers no event"))
    }
}

/// The active states and their timers, now or in a frame of the stack.
pub struct Active<'a, M: Saved> {
    pub lanes: &'a mut [M::Slot],
    pub timers: &'a mut Timers<M>,
}

/// A machine's storage. What its diagram does not use is empty, or a temporary.
pub struct Parts<'a, M: Saved> {
    pub active: Active<'a, M>,
    pub vars: &'a mut [Var<'a>],
    /// In the order of their regions.
    pub memories: &'a mut [Memory<'a, M>],
    pub stack: &'a mut [Option<M::Frame>],
    pub owed: &'a mut [Option<M::Owed>],
    pub unsettled: &'a mut bool,
    pub animation: Option<&'a mut M::State>,
    pub animation_waits: &'a mut bool,
}

/// What a region with a history remembers: all its lanes if `deep`, else the first slot of a child.
pub struct Memory<'a, M: Saved> {
    pub region: usize,
    pub deep: bool,
    pub lanes: &'a mut [M::Slot],
}

/// What a running timer keeps of its full length.
pub trait Length: Copy {
    fn keep(nanos: Nanos) -> Self;
    fn kept(self) -> Option<Nanos>;
}

impl Length for () {
    fn keep(_: Nanos) {}

    fn kept(self) -> Option<Nanos> {
        None
    }
}

impl Length for Nanos {
    fn keep(nanos: Nanos) -> Self {
        nanos
    }

    fn kept(self) -> Option<Nanos> {
        Some(self)
    }
}

pub fn save_name<S: Serializer>(name: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(name)
}

/// Reads a `State` or `Superstate`, by its id or a former one.
pub fn load_state<'de, T: FromStr, D: Deserializer<'de>>(
    diagram: &Diagram,
    deserializer: D,
) -> Result<T, D::Error> {
    read::Reader::default().text(deserializer, |id| {
        let state = diagram.current_id(id).parse();
        state.map_err(|_| Misfit::unknown_state(id))
    })
}

pub fn load_event<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    read::Reader::default().text(deserializer, |name| {
        let event = name.parse();
        event.map_err(|_| Cause::UnknownEvent.of("the diagram has no event `{}`", name))
    })
}

/// Implements serde's traits for a module's `Machine` and for its enums of names. `$saved` implements
/// [`Saved`], and has a function `save` for the machine.
#[doc(hidden)]
#[macro_export]
macro_rules! serde_traits {
    ($saved:ident; $($states:ident),*) => {
        $crate::serde_traits!(
            @impl Machine,
            $saved::save,
            |input| $crate::saved::Restore::restore(input).map_err($crate::saved::RestoreError::into_format)
        );
        $crate::serde_traits!(@impl EventKind, $crate::saved::save_name, $crate::saved::load_event);
        $($crate::serde_traits!(
            @impl $states,
            $crate::saved::save_name,
            |input| $crate::saved::load_state(<$saved as $crate::saved::Saved>::DIAGRAM, input)
        );)*
    };
    (@impl $type:ident, $save:expr, $load:expr) => {
        impl $crate::saved::serde::Serialize for $type {
            fn serialize<S: $crate::saved::serde::Serializer>(&self, output: S) -> ::core::result::Result<S::Ok, S::Error> {
                $save(self, output)
            }
        }

        impl<'de> $crate::saved::serde::Deserialize<'de> for $type {
            fn deserialize<D: $crate::saved::serde::Deserializer<'de>>(input: D) -> ::core::result::Result<Self, D::Error> {
                $load(input)
            }
        }
    };
}
