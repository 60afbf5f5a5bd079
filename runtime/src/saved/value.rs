//! Integers and `bool`s, in a form that does not depend on their Rust type.
//!
//! A compact format holds them as text: it could not tell a `u8` from the `i32` that replaced it.

use core::fmt;

use serde_core::de::{self, Deserialize, Deserializer, Unexpected, Visitor};
use serde_core::{Serialize, Serializer};

use super::{Cause, Misfit};

#[derive(Clone, Copy)]
pub enum Plain {
    Bool(bool),
    Int(i128),
}

impl Plain {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let value = (text.parse().map(Self::Int)).or_else(|_| text.parse().map(Self::Bool));
        value.ok()
    }
}

pub(super) fn out_of_range(name: impl fmt::Display, value: impl fmt::Display) -> Misfit {
    let message = "the saved value does not fit its type: `{}`";
    Cause::OutOfRange.of(message, format_args!("{name} = {value}"))
}

/// A `bool` or an integer.
pub trait Scalar {
    fn get(&self) -> Plain;

    /// Sets the value if it fits the type, and says whether it did.
    fn set(&mut self, value: Plain) -> bool;
}

impl Scalar for bool {
    fn get(&self) -> Plain {
        Plain::Bool(*self)
    }

    fn set(&mut self, value: Plain) -> bool {
        let Plain::Bool(value) = value else {
            return false;
        };
        *self = value;
        true
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Scalar for $int {
            fn get(&self) -> Plain {
                Plain::Int(i128::try_from(*self).unwrap_or(i128::MAX))
            }

            fn set(&mut self, value: Plain) -> bool {
                let Plain::Int(value) = value else {
                    return false;
                };
                Self::try_from(value).map(|value| *self = value).is_ok()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize i128);

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
        }
    }
}

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            _ if !serializer.is_human_readable() => serializer.collect_str(self),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Int(value) => match (i64::try_from(value), u64::try_from(value)) {
                (Ok(value), _) => serializer.serialize_i64(value),
                (_, Ok(value)) => serializer.serialize_u64(value),
                _ => serializer.collect_str(self),
            },
        }
    }
}

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            input.deserialize_any(AnyPlain)
        } else {
            input.deserialize_str(AnyPlain)
        }
    }
}

struct AnyPlain;

impl Visitor<'_> for AnyPlain {
    type Value = Plain;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer or a boolean")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Plain, E> {
        Ok(Plain::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Plain, E> {
        Ok(Plain::Int(value.into()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Plain, E> {
        Ok(Plain::Int(value.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Plain, E> {
        Plain::parse(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}
