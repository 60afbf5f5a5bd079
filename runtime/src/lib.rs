//! What the state machines that mmd2rs generates share.
//!
//! The crate is `no_std`, never allocates and has no required dependency. Use
//! [`include_machine!`] to bring in a machine that `mmd2rs-build` compiled, and the traits
//! [`StateMachine`], [`Run`] and [`Dispatch`] to write a driver once for every machine.
//!
//! A machine `with serde` needs the feature `serde`, which adds the trait `Restore` and its errors.
//!
//! `Machine::run` takes an [`Inbox`] and a [`Clock`]. The feature `tokio` supplies both.

#![no_std]
#![warn(missing_docs, clippy::pedantic)]

mod calls;
mod data_items;
mod driving;
mod event_rows;
mod items;
mod marking;
mod outcome;
mod pacing;
#[cfg(feature = "record")]
pub mod record;
mod running;
mod settling;
mod stepping;
mod steps;
#[cfg(feature = "tokio")]
pub mod tokio;
mod traits;
mod transition;

// Generated code calls into these, and may be checked in. So they can grow, but never change.
#[doc(hidden)]
pub mod behavior;
#[doc(hidden)]
pub mod buffer;
#[doc(hidden)]
pub mod call;
#[doc(hidden)]
pub mod carrier;
#[doc(hidden)]
pub mod data;
#[doc(hidden)]
pub mod deferred;
#[doc(hidden)]
pub mod equality;
#[doc(hidden)]
pub mod list;
#[doc(hidden)]
pub mod owned;
#[doc(hidden)]
pub mod progress;
#[doc(hidden)]
pub mod recognition;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod saved;
#[doc(hidden)]
pub mod schedule;
#[doc(hidden)]
pub mod setup;
#[doc(hidden)]
pub mod support;
#[doc(hidden)]
pub mod tables;
#[doc(hidden)]
pub mod timers;
#[doc(hidden)]
pub mod weights;
#[doc(hidden)]
pub mod work;

pub use behavior::Behavior;
pub use data::DataOf;
pub use driving::{Clock, Ended, Inbox, RunError, inbox_fn};
pub use marking::{Mark, Markable};
pub use outcome::{Fault, InvalidStates, Outcome, TryError, UnknownName};
#[cfg(feature = "serde")]
pub use saved::{Cause, Misfit, Restore, RestoreError};
pub use setup::SetupError;
pub use traits::{AsyncDispatch, AsyncRun, Dispatch, LocalDispatch, LocalRun, Run, StateMachine};
pub use transition::Transition;

/// The text of the modules that `--standalone` copies, by name. In that copy the exported macros
/// stand beside the modules, so no module may have the name of such a macro.
#[doc(hidden)]
pub const SOURCES: &[(&str, &str)] = &[
    ("behavior", include_str!("behavior.rs")),
    ("buffer", include_str!("buffer.rs")),
    ("call", include_str!("call.rs")),
    ("calls", include_str!("calls.rs")),
    ("carrier", include_str!("carrier.rs")),
    ("data", include_str!("data.rs")),
    ("data_items", include_str!("data_items.rs")),
    ("deferred", include_str!("deferred.rs")),
    ("driving", include_str!("driving.rs")),
    ("equality", include_str!("equality.rs")),
    ("event_rows", include_str!("event_rows.rs")),
    ("items", include_str!("items.rs")),
    ("list", include_str!("list.rs")),
    ("marking", include_str!("marking.rs")),
    ("outcome", include_str!("outcome.rs")),
    ("owned", include_str!("owned.rs")),
    ("pacing", include_str!("pacing.rs")),
    ("progress", include_str!("progress.rs")),
    ("running", include_str!("running.rs")),
    ("schedule", include_str!("schedule.rs")),
    ("settling", include_str!("settling.rs")),
    ("setup", include_str!("setup.rs")),
    ("stepping", include_str!("stepping.rs")),
    ("steps", include_str!("steps.rs")),
    ("support", include_str!("support.rs")),
    ("tables", include_str!("tables.rs")),
    ("timers", include_str!("timers.rs")),
    ("transition", include_str!("transition.rs")),
    ("weights", include_str!("weights.rs")),
    ("work", include_str!("work.rs")),
];

/// Without the feature `record`, the recording part of a generated module expands to nothing.
#[cfg(not(feature = "record"))]
#[doc(hidden)]
#[macro_export]
macro_rules! recording {
    ($($unused:tt)*) => {};
}

/// Declares the module that `mmd2rs-build` generated for the machine of the same name.
///
/// ```ignore
/// mmd2rs_runtime::include_machine!(pub mod player);
/// ```
#[macro_export]
macro_rules! include_machine {
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident $(;)?) => {
        $(#[$attribute])*
        #[doc = ""]
        #[doc = ::core::concat!("The state machine `", ::core::stringify!($name), "`.")]
        $visibility mod $name {
            ::core::include!(::core::concat!(
                ::core::env!(
                    "OUT_DIR",
                    "include_machine! needs a build.rs that calls mmd2rs_build::compile"
                ),
                "/mmd2rs/",
                ::core::stringify!($name),
                ".rs"
            ));
        }
    };
}

/// Stops a machine `with serde` from compiling without the feature.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! require_serde {
    () => {
        ::core::compile_error!(
            "this machine is `with serde`: in Cargo.toml, give mmd2rs-runtime `features = [\"serde\"]`"
        );
    };
}

/// Without the feature `serde`, this expands to nothing. `require_serde!` has already named the
/// cause, and a further error would hide it.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! serde_traits {
    ($($unused:tt)*) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! require_serde {
    () => {};
}
