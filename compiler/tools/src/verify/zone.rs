//! Sets of values for the time that timers have left, as difference bound matrices.
//!
//! Clocks count from 1, the running ones first and then those on the stack, and clock 0 is always
//! zero. Time is in whole nanoseconds, as in the machine, so "less than" is "at least 1 less".

use std::ops::ControlFlow::{self, Continue};

pub const UNBOUNDED: i128 = i128::MAX / 4;

/// Returns how many bounds a zone of so many clocks has, which is the work of one pass over it.
pub fn bound_count(clocks: usize) -> u64 {
    (clocks as u64 + 1).pow(2)
}

/// Returns the memory that a zone of so many clocks takes.
pub fn bytes(clocks: usize) -> u64 {
    bound_count(clocks) * size_of::<i128>() as u64
}

/// A set of values for the clocks. It is never empty, and each of its bounds is as tight as the
/// others imply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Zone {
    clocks: usize,
    /// Row `a`, column `b` is the most that `a - b` can be. Empty without clocks.
    bounds: Vec<i128>,
}

/// Where a clock comes from, after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The clock was running before the call, and now runs out `later_by` after it would have.
    Kept { clock: usize, later_by: i128 },
    /// The call started the clock with this length.
    Fixed(i128),
    /// The call started the clock with a length from the user's code, after it had started this
    /// many other timers.
    Computed(usize),
}

/// The moment at which a call is made.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// The clocks as the call meets them.
    pub zone: Zone,
    /// How many clocks have run down since the last call; 0 if no time passes.
    pub running: usize,
    /// The clocks that have reached zero.
    pub due: Vec<usize>,
    /// The moment can be brought about whatever the clocks were.
    pub is_certain: bool,
}

impl Moment {
    /// Returns a moment at which no clock runs out.
    pub fn certain(zone: Zone, running: usize) -> Self {
        Self {
            zone,
            running,
            due: Vec::new(),
            is_certain: true,
        }
    }
}

fn sum(a: i128, b: i128) -> i128 {
    if a == UNBOUNDED || b == UNBOUNDED {
        UNBOUNDED
    } else {
        a + b
    }
}

impl Zone {
    pub fn from_fn(clocks: usize, mut bound: impl FnMut(usize, usize) -> i128) -> Self {
        let mut bounds = Vec::new();
        if clocks > 0 {
            bounds.reserve_exact((clocks + 1) * (clocks + 1));
            for a in 0..=clocks {
                bounds.extend((0..=clocks).map(|b| if a == b { 0 } else { bound(a, b) }));
            }
        }
        Self { clocks, bounds }
    }

    pub fn clocks(&self) -> usize {
        self.clocks
    }

    fn bound(&self, a: usize, b: usize) -> i128 {
        if a == b {
            0
        } else {
            self.bounds[a * (self.clocks + 1) + b]
        }
    }

    /// Returns each bound, in the order in which [`Self::from_fn`] asks for them.
    pub fn bounds(&self) -> impl Iterator<Item = (usize, usize, i128)> {
        let pairs = (0..=self.clocks).flat_map(|a| (0..=self.clocks).map(move |b| (a, b)));
        pairs
            .filter(|(a, b)| a != b)
            .map(|(a, b)| (a, b, self.bound(a, b)))
    }

    /// Returns the least and the most that the clock can be.
    pub fn range(&self, clock: usize) -> (i128, i128) {
        (-self.bound(0, clock), self.bound(clock, 0))
    }

    /// Returns the part where `a - b <= most`.
    fn limited(mut self, a: usize, b: usize, most: i128) -> Option<Self> {
        if most >= self.bound(a, b) {
            return Some(self);
        }
        if sum(most, self.bound(b, a)) < 0 {
            return None;
        }
        for from in 0..=self.clocks {
            let to_b = sum(self.bound(from, a), most);
            for to in 0..=self.clocks {
                let through = sum(to_b, self.bound(b, to));
                let bound = &mut self.bounds[from * (self.clocks + 1) + to];
                *bound = through.min(*bound);
            }
        }
        Some(self)
    }

    pub fn at_least(self, clock: usize, least: i128) -> Option<Self> {
        self.limited(0, clock, -least)
    }

    pub fn exactly(self, clock: usize, value: i128) -> Option<Self> {
        self.at_least(clock, value)?.limited(clock, 0, value)
    }

    pub fn within(self, other: &Self) -> Option<Self> {
        other
            .bounds()
            .try_fold(self, |zone, (a, b, most)| zone.limited(a, b, most))
    }

    /// Returns the parts that lie outside `other`.
    pub fn without(self, other: &Self) -> Vec<Self> {
        if self.clone().within(other).is_none() {
            return vec![self];
        }
        let (mut parts, mut rest) = (Vec::new(), Some(self));
        for (a, b, most) in other.bounds() {
            if let Some(zone) = rest.take_if(|zone| most < zone.bound(a, b)) {
                parts.extend(zone.clone().limited(b, a, -most - 1));
                rest = zone.limited(a, b, most);
            }
        }
        parts
    }

    /// Returns the zone after any time in which no running clock falls below `floor`.
    ///
    /// The stack's clocks stand still. That is exact, because a `push` saves all timers and a pop
    /// replaces all, so nothing relates a running clock to a saved one.
    pub fn later(&self, running: usize, floor: i128) -> Option<Self> {
        let runs = |clock| (1..=running).contains(&clock);
        let bound = |a, b| {
            if runs(b) && !runs(a) {
                UNBOUNDED
            } else {
                self.bound(a, b)
            }
        };
        // The floors are all bounds on `0 - clock`, so no chain of bounds gains by using two of them.
        let from_zero: Vec<_> = (0..=self.clocks)
            .map(|b| {
                let floored = (1..=running).map(|clock| sum(-floor, bound(clock, b)));
                floored.fold(bound(0, b), i128::min)
            })
            .collect();
        let tightest = |a, b: usize| bound(a, b).min(sum(bound(a, 0), from_zero[b]));
        (from_zero[0] >= 0).then(|| Self::from_fn(self.clocks, tightest))
    }

    /// Returns the zone from which the passing of time can lead here.
    pub fn earlier(&self, running: usize) -> Self {
        let runs = |clock| (1..=running).contains(&clock);
        let bound = |a, b| {
            if runs(a) && !runs(b) {
                UNBOUNDED
            } else {
                self.bound(a, b)
            }
        };
        Self::from_fn(self.clocks, bound)
    }

    /// Returns the zone with nothing known of those clocks.
    pub fn forgetting(&self, clocks: &[usize]) -> Self {
        let is_forgotten = |a, b| clocks.contains(&a) || clocks.contains(&b);
        Self::from_fn(self.clocks, |a, b| {
            if is_forgotten(a, b) {
                UNBOUNDED
            } else {
                self.bound(a, b)
            }
        })
    }

    /// Returns the zone after a call that has stopped and started timers.
    pub fn after(&self, origins: &[Origin]) -> Self {
        let origin = |clock| origin(origins, clock);
        let range = |clock| match origin(clock) {
            Origin::Kept { clock, later_by } => {
                let (least, most) = self.range(clock);
                (least + later_by, sum(most, later_by))
            }
            Origin::Fixed(length) => (length, length),
            Origin::Computed(_) => (1, UNBOUNDED),
        };
        Self::from_fn(origins.len(), |a, b| match kept(origins, a, b) {
            Some((a, b, shift)) => sum(self.bound(a, b), shift),
            None => sum(range(a).1, -range(b).0),
        })
    }

    /// Returns the part from which such a call can end in `goal`.
    pub fn leading_to(&self, origins: &[Origin], goal: &Self) -> Option<Self> {
        let reached = self.after(origins).within(goal)?;
        let mut bounds = reached.bounds();
        bounds.try_fold(self.clone(), |zone, (a, b, most)| {
            match kept(origins, a, b) {
                Some((a, b, shift)) => zone.limited(a, b, sum(most, -shift)),
                None => Some(zone),
            }
        })
    }

    /// Returns a moment for each set of running clocks that can be the next to reach zero together.
    ///
    /// There can be exponentially many. So `spend` is called before each zone is computed, with the
    /// number that are held, and may break off.
    pub fn firings(
        &self,
        running: usize,
        mut spend: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<(), Vec<Moment>> {
        spend(0)?;
        let mut cases = Vec::from_iter(self.later(running, 0).map(|zone| (Vec::new(), zone)));
        for clock in 1..=running {
            let earlier = std::mem::take(&mut cases);
            let earlier_count = earlier.len();
            for (mut due, zone) in earlier {
                match zone.range(clock) {
                    (1.., _) => cases.push((due, zone)),
                    (_, 0) => {
                        due.push(clock);
                        cases.push((due, zone));
                    }
                    _ => {
                        spend(earlier_count + cases.len())?;
                        let fires = zone.clone().exactly(clock, 0);
                        cases.extend(fires.map(|zone| ([&due[..], &[clock]].concat(), zone)));
                        spend(earlier_count + cases.len())?;
                        cases.extend(zone.at_least(clock, 1).map(|zone| (due, zone)));
                    }
                }
            }
        }
        cases.retain(|(due, _)| !due.is_empty());
        // Ties go last, since they make for the least likely counter-examples.
        cases.sort_by_key(|(due, _)| due.len());
        let is_certain = cases.len() == 1;
        let moments = cases.into_iter().map(|(due, zone)| Moment {
            zone,
            running,
            due,
            is_certain,
        });
        Continue(moments.collect())
    }
}

fn origin(origins: &[Origin], clock: usize) -> Origin {
    match clock.checked_sub(1) {
        Some(index) => origins[index],
        None => Origin::Kept { clock, later_by: 0 },
    }
}

/// If a call has kept both clocks, returns the clocks that they were, and what `a - b` has gained.
fn kept(origins: &[Origin], a: usize, b: usize) -> Option<(usize, usize, i128)> {
    let earlier = |clock| match origin(origins, clock) {
        Origin::Kept { clock, later_by } => Some((clock, later_by)),
        Origin::Fixed(_) | Origin::Computed(_) => None,
    };
    let (a, a_later_by) = earlier(a)?;
    let (b, b_later_by) = earlier(b)?;
    Some((a, b, a_later_by - b_later_by))
}
