//! Macros that turn a module's tables into code that looks a state and an event up.
//!
//! These are macros because a generic `const fn` cannot cast an enum to its index.

use super::outcome::Outcome;

/// Declares `next_state`, from a list of where each event leads. A target of `_` means that the
/// event is taken and the state stays.
///
/// A `dense` table has a cell for each state and event, and can serve `look_up!`. A `sparse` one
/// searches its rows. `finished` lists the final states, which ignore events even inside a range of
/// states. `arrows` names the list of tabled arrows, which count where no row does.
#[doc(hidden)]
#[macro_export]
macro_rules! next_states {
    (
        $kind:ident $(, finished [$($final:ident),*])? $(, arrows $arrows:ident)?;
        $($event:ident: $($first:ident $(..= $last:ident)? => $to:tt),*;)*
    ) => {
        /// The event, the first and the last state of a range, and where the event leads from them.
        const NEXT_STATES: &[(EventKind, State, State, ::core::option::Option<State>)] = &[$($(
            (EventKind::$event, State::$first, $crate::next_states!(@last $first $($last)?), $crate::next_states!(@to $to)),
        )*)*];

        $crate::next_states!(@$kind [$($($final)*)?] $($arrows)?);
    };
    (@to _) => { None };
    (@to $to:ident) => { Some(State::$to) };
    (@last $first:ident) => { State::$first };
    (@last $first:ident $last:ident) => { State::$last };
    (@dense [$($final:ident)*] $($arrows:ident)?) => {
        const STATES: usize = State::ALL.len();
        const EVENTS: usize = EventKind::ALL.len();

        static TABLE: $crate::tables::Table<State, STATES, EVENTS> = {
            let mut table = $crate::tables::Table::ignoring(State::ALL);
            $(
                let mut arrows = $arrows;
                while let [(event, from, to, ..), rest @ ..] = arrows {
                    table.set(*event as usize, *from as usize, Some(*to));
                    arrows = rest;
                }
            )?
            let mut rows = NEXT_STATES;
            while let [(event, first, last, to), rest @ ..] = rows {
                let mut from = *first as usize;
                while from <= *last as usize {
                    table.set(*event as usize, from, *to);
                    from += 1;
                }
                rows = rest;
            }
            $(table.ignore_in(State::$final as usize, State::$final);)*
            table
        };

        #[inline]
        pub const fn next_state(state: State, event: EventKind) -> ::core::option::Option<State> {
            match TABLE.outcomes[event as usize][state as usize] {
                Outcome::Ignored => None,
                _ => Some(TABLE.targets[event as usize][state as usize]),
            }
        }
    };
    (@sparse [$($final:ident)*] $($arrows:ident)?) => {
        pub const fn next_state(state: State, event: EventKind) -> ::core::option::Option<State> {
            match state {
                $(State::$final => return None,)*
                _ => {}
            }
            if let Some((_, row)) = $crate::search_rows!(NEXT_STATES, event, state, 2) {
                return if row.3.is_some() { row.3 } else { Some(state) };
            }
            $(if let Some((_, row)) = $crate::search_rows!($arrows, event, state, 1) {
                return Some(row.2);
            })?
            None
        }
    };
}

/// Declares `Control::look_up`, which does what `dispatch` does for actions without hooks. It reads the
/// dense table of `next_states!`, and has no branch that could be mispredicted. With `timers`, it also
/// starts those of the state that it enters.
#[doc(hidden)]
#[macro_export]
macro_rules! look_up {
    // This rule turns a number into its state. Indexing `State::ALL` would load from memory, but
    // the optimiser reduces this `match` to the number itself. The cold arm keeps the optimiser
    // from adding a conditional move, which would slow every event.
    (@state $digit:ident, $outcome:ident: $($index:literal)*) => {
        match $digit {
            $($index if const { $index < STATES } => const { State::ALL[$index % STATES] },)*
            _ => {
                $crate::support::cold();
                return $outcome;
            }
        }
    };
    ($($timers:ident)?) => {
        impl Control {
            #[inline]
            pub fn look_up(&mut self, event: EventKind) -> Outcome {
                // With at most 16 states, the targets of one event fit in a word, four bits each. A
                // shift is quicker than a load.
                const IS_PACKED: bool = matches!(STATES, 2..=16);
                static PACKED: [u64; EVENTS] = {
                    let mut words = [0; EVENTS];
                    let mut cell = 0;
                    while IS_PACKED && cell < STATES * EVENTS {
                        let target = TABLE.targets[cell / STATES][cell % STATES];
                        words[cell / STATES] |= (target as u64) << (4 * (cell % STATES));
                        cell += 1;
                    }
                    words
                };
                let outcome = TABLE.outcomes[event as usize][self.state as usize];
                self.state = if IS_PACKED {
                    let digit = (PACKED[event as usize] >> (4 * self.state as u32)) & 0xf;
                    $crate::look_up!(@state digit, outcome: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
                } else {
                    TABLE.targets[event as usize][self.state as usize]
                };
                $(
                    static ENTERED: [Control; STATES] = {
                        let states = State::ALL;
                        let mut entered = [Control::BLANK; STATES];
                        let mut index = 0;
                        while index < STATES {
                            entered[index] = Control::resting_in(states[index]);
                            index += 1;
                        }
                        entered
                    };
                    let options = [&self.$timers, &ENTERED[self.state as usize].$timers];
                    self.$timers = *options[usize::from(matches!(outcome, Outcome::Transitioned))];
                )?
                outcome
            }
        }
    };
}

/// Declares `find_arrow`, which gives the target of the tabled arrow for a state and an event, and
/// that arrow's place in the list.
#[doc(hidden)]
#[macro_export]
macro_rules! arrow_index {
    (dense, $arrows:ident) => {
        #[inline]
        fn find_arrow(state: State, event: EventKind) -> ::core::option::Option<(State, usize)> {
            type Row = [::core::option::Option<(State, u16)>; State::ALL.len()];
            static INDEX: [Row; EventKind::ALL.len()] = {
                let mut index = [[None; State::ALL.len()]; EventKind::ALL.len()];
                let mut arrows = $arrows;
                let mut place = 0_u16;
                while let [(event, from, to, ..), rest @ ..] = arrows {
                    index[*event as usize][*from as usize] = Some((*to, place));
                    place = place.wrapping_add(1);
                    arrows = rest;
                }
                index
            };
            let (target, place) = INDEX[event as usize][state as usize]?;
            Some((target, usize::from(place)))
        }
    };
    (sparse, $arrows:ident) => {
        #[inline]
        fn find_arrow(state: State, event: EventKind) -> ::core::option::Option<(State, usize)> {
            let (place, row) = $crate::search_rows!($arrows, event, state, 1)?;
            Some((row.2, place))
        }
    };
}

/// Finds a row and its place by binary search. The rows are sorted by event, in field 0, and then by
/// a range of states from field 1 to field `$last`.
#[doc(hidden)]
#[macro_export]
macro_rules! search_rows {
    ($rows:expr, $event:expr, $state:expr, $last:tt) => {{
        let wanted = (($event as u32) << 16) | $state as u32;
        let mut rows = $rows;
        let mut skipped = 0;
        loop {
            let Some((earlier, [row, later @ ..])) = rows.split_at_checked(rows.len() / 2) else {
                break None;
            };
            let event = (row.0 as u32) << 16;
            if wanted < event | row.1 as u32 {
                rows = earlier;
            } else if wanted > event | row.$last as u32 {
                skipped = usize::wrapping_add(skipped, earlier.len().wrapping_add(1));
                rows = later;
            } else {
                break Some((usize::wrapping_add(skipped, earlier.len()), row));
            }
        }
    }};
}

/// Where each event leads from each state `S`. Both fields are indexed by event, then by state.
pub struct Table<S, const STATES: usize, const EVENTS: usize> {
    pub targets: [[S; STATES]; EVENTS],
    pub outcomes: [[Outcome; STATES]; EVENTS],
}

/// These functions run while the user's crate is compiled, so their indexing links no panic
/// machinery.
impl<S: Copy, const STATES: usize, const EVENTS: usize> Table<S, STATES, EVENTS> {
    /// A table in which every state ignores every event.
    pub const fn ignoring(states: [S; STATES]) -> Self {
        Self {
            targets: [states; EVENTS],
            outcomes: [[Outcome::Ignored; STATES]; EVENTS],
        }
    }

    /// Makes the event lead `to` a state, or be handled in the state `from`.
    pub const fn set(&mut self, event: usize, from: usize, to: Option<S>) {
        self.outcomes[event][from] = Outcome::Handled;
        if let Some(to) = to {
            self.targets[event][from] = to;
            self.outcomes[event][from] = Outcome::Transitioned;
        }
    }

    /// Makes the state with this index ignore every event.
    pub const fn ignore_in(&mut self, index: usize, state: S) {
        let mut event = 0;
        while event < EVENTS {
            self.targets[event][index] = state;
            self.outcomes[event][index] = Outcome::Ignored;
            event += 1;
        }
    }
}
