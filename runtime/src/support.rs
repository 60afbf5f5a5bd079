//! Small helpers for generated code.

use core::fmt;

use super::outcome::UnknownName;

/// A `State` or `Superstate` of the machine `M`.
pub trait StateOf<M>: Copy {
    /// Whether the machine is in this state.
    fn is_active(self, machine: &M) -> bool;
}

/// The value, or the nearer end of the type's range.
#[inline]
pub fn saturate<T: TryFrom<i128>>(value: i128, min: T, max: T) -> T {
    T::try_from(value).unwrap_or(if value < 0 { min } else { max })
}

/// Returns the value in `all` whose name is `text`.
///
/// # Errors
/// There is no `noun` of that name.
pub fn parse<T: Copy>(
    text: &str,
    names: &[&str],
    all: &[T],
    noun: &'static str,
) -> Result<T, UnknownName> {
    let found = names.iter().zip(all).find(|(name, _)| **name == text);
    found.map(|(_, value)| *value).ok_or(UnknownName::new(noun))
}

/// Marks a path that is seldom taken.
#[cold]
#[inline]
pub const fn cold() {}

/// Prints what the function's iterator yields, as a list.
pub struct Listed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: fmt::Debug>> fmt::Debug for Listed<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0()).finish()
    }
}
