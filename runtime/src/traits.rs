//! What every generated machine implements, so that a driver is written once.
//!
//! The calls return a `Result` whether or not the machine is `fallible`. Where it is not, the error
//! is [`Infallible`](core::convert::Infallible), and `let Ok(outcome) = ..` takes the value.

use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::time::Duration;

use crate::Outcome;

/// What can be asked of any machine, whatever its actions.
pub trait StateMachine: Sized {
    /// The machine's simple states.
    type State: Copy + Ord + Hash + Debug + Display + Send + Sync + 'static;
    /// The machine's events, without their payloads.
    type EventKind: Copy + Ord + Hash + Debug + Display + Send + Sync + 'static;

    /// The machine's name.
    const NAME: &'static str;

    /// The active simple states, in written order.
    fn states(&self) -> impl Iterator<Item = Self::State>;

    /// How long until `update` has something to do.
    fn next_timeout(&self) -> Option<Duration>;

    /// Whether the machine rests in a final state of the top level.
    fn is_finished(&self) -> bool;
}

/// Declares the pair of traits for one way of calling. `$returns` wraps each result.
macro_rules! drivers {
    ($(#[$run_doc:meta])* $run:ident, $(#[$dispatch_doc:meta])* $dispatch:ident, $returns:ident) => {
        $(#[$run_doc])*
        pub trait $run<A: ?Sized>: StateMachine {
            /// What an action can fail with.
            type Error;

            /// Enters the initial states.
            ///
            /// # Errors
            /// An action or question failed.
            fn start(actions: &mut A) -> $returns!(Result<Self, Self::Error>);

            /// Lets `dt` pass: fires the timers that fall due, then runs the update actions.
            ///
            /// # Errors
            /// An action or question failed.
            fn update(&mut self, dt: Duration, actions: &mut A)
                -> $returns!(Result<Outcome, Self::Error>);

            /// Runs the fixed update actions. No time passes.
            ///
            /// # Errors
            /// An action or question failed.
            fn fixed_update(&mut self, dt: Duration, actions: &mut A)
                -> $returns!(Result<Outcome, Self::Error>);
        }

        $(#[$dispatch_doc])*
        pub trait $dispatch<E, A: ?Sized>: $run<A> {
            /// Offers the event to the active states, and runs all that follows from it.
            ///
            /// # Errors
            /// An action or question failed.
            fn dispatch(&mut self, event: E, actions: &mut A)
                -> $returns!(Result<Outcome, Self::Error>);
        }
    };
}

macro_rules! now {
    ($value:ty) => {
        $value
    };
}
macro_rules! send_future { ($value:ty) => { impl Future<Output = $value> + Send }; }
macro_rules! local_future { ($value:ty) => { impl Future<Output = $value> }; }

drivers! {
    /// Starts a machine and lets time pass, with the actions `A`.
    Run,
    /// Sends a machine the events `E`.
    Dispatch,
    now
}

drivers! {
    /// [`Run`] for a machine `with async`. Its futures are `Send`, so generic code can spawn them.
    AsyncRun,
    /// [`Dispatch`] for a machine `with async`.
    AsyncDispatch,
    send_future
}

drivers! {
    /// [`Run`] for a machine `with async_local`.
    LocalRun,
    /// [`Dispatch`] for a machine `with async_local`.
    LocalDispatch,
    local_future
}

/// Implements these traits for a module's `Machine`, by passing each call on to the method of the
/// same name.
#[doc(hidden)]
#[macro_export]
macro_rules! driver_traits {
    (@error) => { ::core::convert::Infallible };
    (@error fallible) => { A::Error };
    (@result $value:expr;) => { Ok($value) };
    (@result $value:expr; fallible) => { $value };
    ($name:literal, Event $(<$($lifetime:lifetime),*>)?, blocking $(, $fallible:ident)?) => {
        $crate::driver_traits!(@impl $name, [$($($lifetime)*)?], [$($fallible)?], Run, Dispatch,;);
    };
    ($name:literal, Event $(<$($lifetime:lifetime),*>)?, async $(, $fallible:ident)?) => {
        $crate::driver_traits!(@impl $name, [$($($lifetime)*)?], [$($fallible)?], AsyncRun, AsyncDispatch, async; .await);
    };
    ($name:literal, Event $(<$($lifetime:lifetime),*>)?, async_local $(, $fallible:ident)?) => {
        $crate::driver_traits!(@impl $name, [$($($lifetime)*)?], [$($fallible)?], LocalRun, LocalDispatch, async; .await);
    };
    (
        @impl $name:literal, [$($lifetime:lifetime)*], [$($fallible:ident)?], $run:ident, $dispatch:ident,
        $($async:ident)?; $($await:tt)*
    ) => {
        impl $crate::StateMachine for Machine {
            type State = State;
            type EventKind = EventKind;

            const NAME: &'static str = $name;

            fn states(&self) -> impl ::core::iter::Iterator<Item = State> {
                Self::states(self)
            }

            fn next_timeout(&self) -> ::core::option::Option<::core::time::Duration> {
                Self::next_timeout(self)
            }

            fn is_finished(&self) -> bool {
                Self::is_finished(self)
            }
        }

        impl<A: Actions + ?::core::marker::Sized> $crate::$run<A> for Machine {
            type Error = $crate::driver_traits!(@error $($fallible)?);

            $($async)? fn start(actions: &mut A) -> ::core::result::Result<Self, Self::Error> {
                $crate::driver_traits!(@result Self::start(actions)$($await)*; $($fallible)?)
            }

            $($async)? fn update(&mut self, dt: ::core::time::Duration, actions: &mut A) -> ::core::result::Result<Outcome, Self::Error> {
                $crate::driver_traits!(@result Self::update(self, dt, actions)$($await)*; $($fallible)?)
            }

            $($async)? fn fixed_update(&mut self, dt: ::core::time::Duration, actions: &mut A) -> ::core::result::Result<Outcome, Self::Error> {
                $crate::driver_traits!(@result Self::fixed_update(self, dt, actions)$($await)*; $($fallible)?)
            }
        }

        impl<$($lifetime,)* A: Actions + ?::core::marker::Sized> $crate::$dispatch<Event<$($lifetime),*>, A> for Machine {
            $($async)? fn dispatch(&mut self, event: Event<$($lifetime),*>, actions: &mut A) -> ::core::result::Result<Outcome, Self::Error> {
                $crate::driver_traits!(@result Self::dispatch(self, event, actions)$($await)*; $($fallible)?)
            }
        }
    };
}
