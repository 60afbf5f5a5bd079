//! Macros for the items that are alike in every module, given the names of its states and events.

/// Gives an enum without fields the constant `ALL`, `Display` and `FromStr`. Each variant is shown by
/// its own name, or by the text after its `=`.
#[doc(hidden)]
#[macro_export]
macro_rules! names {
    (@text $variant:ident) => { ::core::stringify!($variant) };
    (@text $variant:ident $text:literal) => { $text };
    (@index $value:expr,) => { match *$value {} };
    (@index $value:expr, $($variant:ident)+) => { *$value as usize };
    ($type:ident, $count:literal, $noun:literal: $($variant:ident $(= $text:literal)?),* $(,)?) => {
        impl $type {
            /// Every variant, in the order of the diagram.
            pub const ALL: [Self; $count] = [$(Self::$variant),*];

            const __NAMES: &[&str; $count] = &[$($crate::names!(@text $variant $($text)?)),*];
        }

        impl ::core::fmt::Display for $type {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let index: usize = $crate::names!(@index self, $($variant)*);
                f.pad(Self::__NAMES.get(index).copied().unwrap_or_default())
            }
        }

        impl ::core::str::FromStr for $type {
            type Err = UnknownName;

            fn from_str(text: &str) -> ::core::result::Result<Self, UnknownName> {
                $crate::support::parse(text, Self::__NAMES, &Self::ALL, $noun)
            }
        }
    };
}

/// Gives `EventKind` its names and `Event` the method `kind`. With `From`, a kind converts to its event,
/// and with `Debug`, an event prints as its kind.
#[doc(hidden)]
#[macro_export]
macro_rules! events {
    (@impl $event:ty, , $($variant:ident)*) => {};
    (@impl $event:ty, From, $($variant:ident)*) => {
        impl ::core::convert::From<EventKind> for $event {
            #[inline]
            fn from(kind: EventKind) -> Self {
                match kind {
                    $(EventKind::$variant => Self::$variant,)*
                }
            }
        }
    };
    (@impl $event:ty, Debug, $($variant:ident)*) => {
        impl ::core::fmt::Debug for $event {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.kind(), f)
            }
        }
    };
    ($event:ty, $count:literal $(, $trait:ident)?: $($variant:ident),* $(,)?) => {
        impl $event {
            /// The event without its payload.
            #[inline]
            #[must_use]
            pub const fn kind(&self) -> EventKind {
                match *self {
                    $(Self::$variant { .. } => EventKind::$variant,)*
                }
            }
        }

        $crate::events!(@impl $event, $($trait)?, $($variant)*);
        $crate::names!(EventKind, $count, "event": $($variant),*);
    };
}

/// Lets `Machine::is_in` take a `State`, and implements `Debug` for `Machine` with what these of its
/// methods return.
#[doc(hidden)]
#[macro_export]
macro_rules! inspect {
    (@value $machine:ident states) => { $crate::support::Listed(|| $machine.states()) };
    (@value $machine:ident $method:ident) => { $machine.$method() };
    ($($method:ident),*) => {
        impl ::core::fmt::Debug for Machine {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let machine = self;
                f.debug_struct("Machine")
                    $(.field(::core::stringify!($method), &$crate::inspect!(@value machine $method)))*
                    .finish_non_exhaustive()
            }
        }

        impl $crate::support::StateOf<Machine> for State {
            #[inline]
            fn is_active(self, machine: &Machine) -> bool {
                machine.states().any(|state| state == self)
            }
        }
    };
}

/// Used inside an implementation of `ControlState` or `Work`, this lends the schedule the fields of
/// these names.
#[doc(hidden)]
#[macro_export]
macro_rules! lend {
    (timers) => {
        #[inline]
        fn timers(&mut self) -> &mut $crate::call::TimersOf<Self> {
            &mut self.timers
        }
    };
    (stack) => {
        #[inline]
        fn suspended_timers(
            &mut self,
            frame: usize,
        ) -> ::core::option::Option<&mut $crate::call::TimersOf<Self>> {
            Some(&mut self.stack.get_mut(frame)?.as_mut()?.timers)
        }
    };
    (queue) => {
        #[inline]
        fn queue(&mut self) -> &mut $crate::call::QueueOf<Self> {
            &mut self.queue
        }
    };
    (unsettled) => {
        #[inline]
        fn unsettled(&mut self) -> ::core::option::Option<&mut bool> {
            Some(&mut self.unsettled)
        }
    };
    ($($field:tt),+) => {
        $($crate::lend!($field);)+
    };
}

/// Used inside an implementation of `Steps`, this passes the schedule's calls on to the hooks of
/// these names.
#[doc(hidden)]
#[macro_export]
macro_rules! hooks {
    ($event:ty, $next_event:ident, $on_fault:ident) => {
        type EventKind = EventKind;

        #[inline]
        fn kind_of(event: &$event) -> EventKind {
            event.kind()
        }

        #[inline]
        fn on_refused(event: EventKind, outcome: Outcome, actions: &mut A) {
            actions.__on_refused(event, outcome);
        }

        #[inline]
        fn next_event(actions: &mut A) -> ::core::option::Option<Self::Event> {
            actions.$next_event()
        }

        #[inline]
        fn on_fault(fault: Fault, actions: &mut A) {
            actions.$on_fault(fault);
        }
    };
}
