//! The macro for the table by which a machine finds what an event does.

/// Declares the enum `Arm`, and `find_row`, which gives the arm, the target and the outcome for a state
/// and an event without a branch.
///
/// The first line has the type of a state, a list of them all, and how the table is stored: see
/// `@cell`. With `flags`, a row also has the method `runs`. `tabled` names the list of tabled arrows,
/// which come before any other row. Each has its arm in its last field, unless one follows `=>`.
#[doc(hidden)]
#[macro_export]
macro_rules! event_table {
    (
        $lane:ident: $all:expr, $storage:ident $(, $flags:ident)?;
        work { $($work:ident $(($($work_cells:tt)*))?,)* }
        hooks { $($hooks:ident $(($($hook_cells:tt)*))?,)* }
        $(tabled { $arrows:ident $(=> $shared_arm:ident)? })?
    ) => {
        /// The arms of `on_event`. Those before `Nothing` do work, and those after it call hooks.
        #[derive(Clone, Copy)]
        enum Arm {
            $($work,)*
            Nothing,
            $($hooks,)*
        }

        $crate::event_table!(@rows $lane: $($work ($($($work_cells)*)?))* $($hooks ($($($hook_cells)*)?))*);

        type Column<T> = [[T; $all.len()]; EventKind::ALL.len()];

        const COLUMNS: (Column<Arm>, Column<$lane>, Column<Outcome>) = {
            let mut arms: Column<Arm> = [[Arm::Nothing; $all.len()]; EventKind::ALL.len()];
            let mut targets: Column<$lane> = [$all; EventKind::ALL.len()];
            let mut outcomes: Column<Outcome> = [[Outcome::Ignored; $all.len()]; EventKind::ALL.len()];
            let mut rows = ROWS;
            while let [(arm, event, first, last, outcome, to), rest @ ..] = rows {
                let (event, mut from) = (*event as usize, *first as usize);
                while from <= *last as usize {
                    arms[event][from] = *arm;
                    outcomes[event][from] = *outcome;
                    if let Some(to) = to {
                        targets[event][from] = *to;
                    }
                    from += 1;
                }
                rows = rest;
            }
            $(
                let mut arrows = $arrows;
                while let [arrow, rest @ ..] = arrows {
                    let (event, from) = (arrow.0 as usize, arrow.1 as usize);
                    arms[event][from] = $crate::event_table!(@arm arrow $($shared_arm)?);
                    targets[event][from] = arrow.2;
                    outcomes[event][from] = Outcome::Transitioned;
                    arrows = rest;
                }
            )?
            (arms, targets, outcomes)
        };

        #[derive(Clone, Copy)]
        struct Row {
            arm: Arm,
            target: $lane,
            outcome: Outcome,
            $($flags: u8,)?
        }

        impl Row {
            #[inline]
            fn works(self) -> bool {
                (self.arm as usize) < Arm::Nothing as usize
            }

            #[inline]
            fn calls_hooks(self) -> bool {
                self.arm as usize > Arm::Nothing as usize
            }

            $(
                /// Whether this row runs the arm. On a 64-bit target it tests a bit, since the
                /// optimiser would turn a chain of comparisons into an indirect jump. An event with
                /// work then costs one mispredicted branch, and not two.
                #[inline]
                fn runs(self, arm: Arm) -> bool {
                    if usize::BITS < 64 {
                        return self.arm as usize == arm as usize;
                    }
                    self.$flags & 1 << arm as u32 != 0
                }
            )?
        }

        // Each column is a static of its own, so that one which is never read takes no room.
        #[inline]
        const fn find_row(state: $lane, event: EventKind) -> Row {
            static ARMS: Column<Arm> = COLUMNS.0;
            static TARGETS: Column<$lane> = COLUMNS.1;
            static OUTCOMES: Column<Outcome> = COLUMNS.2;
            let (event, from) = (event as usize, state as usize);
            let wide = (ARMS[event][from], TARGETS[event][from]);
            let (arm, target) = $crate::event_table!(@cell $storage, state, event, $all, [$(Arm::$work,)* Arm::Nothing, $(Arm::$hooks,)*], wide);
            Row {
                arm,
                target,
                outcome: OUTCOMES[event][from],
                $($flags: {
                    static FLAGS: Column<u8> = $crate::event_table!(@column $all, |arm, target| match arm < Arm::Nothing as u8 {
                        true => 1 << arm,
                        false => 0,
                    });
                    FLAGS[event][from]
                },)?
            }
        }
    };

    (@rows $lane:ident: $($arm:ident ($($event:ident in $first:ident $(..= $last:ident)? $(=> $to:tt)?),*))*) => {
        /// An arm, its event, the first and the last of its states, its outcome, and where it leads.
        const ROWS: &[(Arm, EventKind, $lane, $lane, Outcome, ::core::option::Option<$lane>)] = &[$($((
            Arm::$arm,
            EventKind::$event,
            $lane::$first,
            $crate::event_table!(@last $lane $first $($last)?),
            $crate::event_table!(@outcome $($to)?),
            $crate::event_table!(@to $lane $($to)?),
        ),)*)*];
    };
    (@arm $arrow:ident) => { $arrow.6 };
    (@arm $arrow:ident $shared_arm:ident) => { Arm::$shared_arm };
    (@last $lane:ident $first:ident) => { $lane::$first };
    (@last $lane:ident $first:ident $last:ident) => { $lane::$last };
    (@outcome) => { Outcome::Ignored };
    (@outcome _) => { Outcome::Handled };
    (@outcome $to:ident) => { Outcome::Transitioned };
    (@to $lane:ident $(_)?) => { None };
    (@to $lane:ident $to:ident) => { Some($lane::$to) };

    // The `@cell` rules give the arm and the target. A `wide` table has a column for each.
    (@cell wide, $state:ident, $event:ident, $all:expr, $arms:expr, $wide:ident) => { $wide };
    // A `packed` table has at most 16 states. On a large processor their targets share a word, as a shift
    // is quicker than a load. On a small one a target shares a byte with its arm, to save flash.
    (@cell packed, $state:ident, $event:ident, $all:expr, $arms:expr, $wide:ident) => {
        if usize::BITS >= 64 {
            static WORDS: [u64; EventKind::ALL.len()] = {
                let mut words = [0; EventKind::ALL.len()];
                let mut cell = 0;
                while cell < $all.len() * words.len() {
                    let (event, from) = (cell / $all.len(), cell % $all.len());
                    words[event] |= (COLUMNS.1[event][from] as u64) << (4 * from);
                    cell += 1;
                }
                words
            };
            let digit = (WORDS[$event] >> (4 * $state as u32)) & 0xf;
            ($wide.0, $crate::event_table!(@unpack digit, $all, {
                $crate::support::cold();
                $state
            }))
        } else if const { $arms.len() <= 16 } {
            static BYTES: Column<u8> = $crate::event_table!(@column $all, |arm, target| arm << 4 | target);
            let byte = BYTES[$event][$state as usize];
            let (arm, target) = (byte >> 4, byte & 0xf);
            ($crate::event_table!(@unpack arm, $arms, Arm::Nothing), $crate::event_table!(@unpack target, $all, $state))
        } else {
            $wide
        }
    };
    // Makes a column from the numbers of each cell's arm and target. A number that is too large for a
    // byte is never asked for.
    (@column $all:expr, |$arm:ident, $target:ident| $value:expr) => {{
        let mut column = [[0; $all.len()]; EventKind::ALL.len()];
        let mut cell = 0;
        while cell < $all.len() * column.len() {
            let (event, from) = (cell / $all.len(), cell % $all.len());
            let $arm = match COLUMNS.0[event][from] as usize {
                number @ ..256 => number as u8,
                _ => u8::MAX,
            };
            let $target = COLUMNS.1[event][from] as u8;
            column[event][from] = $value;
            cell += 1;
        }
        column
    }};
    // This rule turns a number into the item of the list. Indexing would load from memory, but the
    // optimiser reduces this `match` to the number itself.
    (@unpack $digit:ident, $list:expr, $otherwise:expr) => {
        $crate::event_table!(@unpack $digit, $list, $otherwise, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@unpack $digit:ident, $list:expr, $otherwise:expr, $($index:literal)*) => {{
        let list = $list;
        match $digit {
            $($index if $index < list.len() => list[$index % list.len()],)*
            _ => $otherwise,
        }
    }};
}

/// Declares `next_state` for a machine whose event table says where each event leaves it.
#[doc(hidden)]
#[macro_export]
macro_rules! next_states_from_rows {
    () => {
        #[inline]
        pub const fn next_state(state: State, event: EventKind) -> ::core::option::Option<State> {
            let row = find_row(state, event);
            match row.outcome {
                Outcome::Ignored => None,
                _ => Some(row.target),
            }
        }
    };
}
