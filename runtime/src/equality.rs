//! What a machine needs for `Eq` and `Hash`: one form for each situation, whatever led to it.

use super::list;
use super::timers::Timer;

/// What a float is compared and hashed by. Both zeros have one key, and so have all NaNs.
#[inline]
#[must_use]
pub fn float_key<F: Copy + Into<f64>>(value: &F) -> u64 {
    let value: f64 = (*value).into();
    if value.is_nan() {
        u64::MAX
    } else if value == 0.0 {
        0
    } else {
        value.to_bits()
    }
}

/// Clears the length that each timer was started with, as only the time that is left has an effect.
pub fn forget_lengths<I: Copy, L: Copy + Default>(timers: &mut [Option<Timer<I, L>>]) {
    for timer in timers.iter_mut().flatten() {
        timer.length = L::default();
    }
}

/// Moves these stopwatches to the end, in this order. A stopwatch never fires, so the order in
/// which they were started has no effect.
pub fn order_stopwatches<I: Copy + PartialEq, L: Copy>(
    timers: &mut [Option<Timer<I, L>>],
    stopwatches: &[I],
) {
    for &id in stopwatches {
        let index = (timers.iter()).position(|slot| slot.is_some_and(|timer| { timer.id } == id));
        if let Some(stopwatch) = index.and_then(|index| list::remove(timers, index)) {
            list::push(timers, usize::MAX, stopwatch);
        }
    }
}
