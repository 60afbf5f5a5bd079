//! Numbers, read exactly.

use std::fmt;
use std::time::Duration;

use nom::character::complete::{char, digit0, digit1, space0};
use nom::combinator::{opt, recognize};
use nom::{IResult, Parser, branch::alt};

/// Parses a number such as `12`, `1.5` or `.5`.
pub(super) fn decimal(input: &str) -> IResult<&str, &str> {
    alt((recognize((digit0, char('.'), digit1)), digit1)).parse(input)
}

/// Returns a decimal's digits as one number, and how many of them follow the point. Returns `None`
/// if there are too many digits.
pub(super) fn scaled(decimal: &str) -> Option<(u128, u32)> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("0{whole}{fraction}").parse().ok()?;
    Some((digits, u32::try_from(fraction.len()).ok()?))
}

/// An integer as Rust writes it, without a suffix.
pub fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    if !digits.starts_with(|c: char| c.is_ascii_digit()) || digits.contains(['+', '-']) {
        return None;
    }
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, digits),
    };
    i128::from_str_radix(&format!("{sign}{}", digits.replace('_', "")), radix).ok()
}

/// A number that is not an integer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Literal {
    Fraction(f64),
    Duration(Duration),
}

/// Reads `0.5`, `1e6` or `350ms`. The parser leaves these as names, because where a condition must
/// stand they are the names of methods.
pub(crate) fn literal(text: &str) -> Option<Literal> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    match text.replace('_', "").parse::<f64>() {
        Ok(number) if text.contains(['.', 'e', 'E']) => {
            number.is_finite().then_some(Literal::Fraction(number))
        }
        _ => super::duration::parse(text).ok().map(Literal::Duration),
    }
}

/// A percentage, in units of its last possible decimal place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Share(u128);

impl Share {
    pub const PLACES: u32 = 24;
    const PERCENT: u128 = 10u128.pow(Self::PLACES);
    pub const WHOLE: Self = Self(100 * Self::PERCENT);

    /// Reads `60%`. The share is `None` if it has too many digits.
    pub(super) fn parse(input: &str) -> IResult<&str, Option<Self>> {
        let (rest, (number, ..)) = (decimal, opt(space0), char('%')).parse(input)?;
        let share = scaled(number).and_then(|(digits, places)| {
            digits.checked_mul(10u128.pow(Self::PLACES.checked_sub(places)?))
        });
        Ok((rest, share.map(Self)))
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    /// Returns how many of the 2^32 possible draws fall within this share.
    pub fn bound(self) -> u64 {
        (self.min(Self::WHOLE).0 << 32).div_ceil(Self::WHOLE.0) as u64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, fraction) = (self.0 / Self::PERCENT, self.0 % Self::PERCENT);
        let number = format!("{whole}.{fraction:0width$}", width = Self::PLACES as usize);
        write!(f, "{}%", number.trim_end_matches('0').trim_end_matches('.'))
    }
}
