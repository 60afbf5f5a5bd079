//! Lengths of time, as labels and scripts write them.
//!
//! A label that reads as a length is a timer and not an event. So the grammar is our own, and no
//! update of a crate can change what a diagram means.

use std::fmt;
use std::time::Duration;

use nom::bytes::complete::take_while1;
use nom::combinator::{all_consuming, map_opt};
use nom::multi::many1;
use nom::{IResult, Parser, bytes::complete::take_while};

use super::number::{decimal, scaled};

const SECOND: u128 = 1_000_000_000;

/// Each unit's nanoseconds, its spellings that take no plural, and its spellings that do.
const UNITS: [(u128, &[&str], &[&str]); 7] = [
    (86_400 * SECOND, &["d"], &["day"]),
    (3_600 * SECOND, &["h"], &["hr", "hour"]),
    (60 * SECOND, &["min", "m"], &["min", "minute"]),
    (SECOND, &["s"], &["sec", "second"]),
    (1_000_000, &["ms"], &["msec", "milli", "millisecond"]),
    (
        1_000,
        &["us", "µs", "μs"],
        &["usec", "micro", "microsecond"],
    ),
    (1, &["ns"], &["nsec", "nano", "nanosecond"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Malformed,
    /// The length is more than `i64::MAX` nanoseconds.
    TooLong,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => {
                "expected a number and a unit (ns, us, ms, s, min, h or d), as in `1.5s`"
            }
            Self::TooLong => "the length is above the limit of 292 years",
        })
    }
}

impl std::error::Error for Error {}

/// Reads `10s`, `1.5 minutes` or `1h 30min`, rounded up to whole nanoseconds. It may be zero.
pub fn parse(text: &str) -> Result<Duration, Error> {
    let (_, parts) =
        (all_consuming(many1(part)).parse(text.trim())).map_err(|_| Error::Malformed)?;
    let total = parts.into_iter().try_fold(0u128, |total, (number, unit)| {
        let (digits, places) = scaled(number)?;
        total.checked_add(
            digits
                .checked_mul(unit)?
                .div_ceil(10u128.checked_pow(places)?),
        )
    });
    match total.map(i64::try_from) {
        Some(Ok(nanos)) => Ok(Duration::from_nanos(nanos.unsigned_abs())),
        _ => Err(Error::TooLong),
    }
}

/// Writes the exact length, as [`parse`] reads it: `750ms`, `1.5s`, `2h`.
pub fn format(duration: Duration) -> String {
    let nanos = duration.as_nanos();
    let fits = |unit: u128| nanos >= unit && (unit <= SECOND || nanos % unit == 0);
    let Some(&(unit, short, _)) = UNITS.iter().find(|(unit, ..)| fits(*unit)) else {
        return "0s".to_owned();
    };
    let width = unit.ilog10() as usize;
    let number = format!("{}.{:0width$}", nanos / unit, nanos % unit);
    let number = number.trim_end_matches('0').trim_end_matches('.');
    format!("{number}{}", short[0])
}

fn part(input: &str) -> IResult<&str, (&str, u128)> {
    let space = || take_while(char::is_whitespace);
    let unit = map_opt(take_while1(char::is_alphabetic), unit);
    let (rest, (number, _, unit, _)) = (decimal, space(), unit, space()).parse(input)?;
    Ok((rest, (number, unit)))
}

fn unit(word: &str) -> Option<u128> {
    let word = word.to_lowercase();
    let singular = word.strip_suffix('s').unwrap_or(&word);
    let mut units = UNITS.iter();
    let found =
        units.find(|(_, short, long)| short.contains(&word.as_str()) || long.contains(&singular));
    found.map(|&(nanos, ..)| nanos)
}
