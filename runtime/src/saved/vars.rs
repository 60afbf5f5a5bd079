//! Writes and reads the variables.

use serde_core::{Deserializer, Serialize, Serializer};

use super::exact::{Exact, Setter, Written};
use super::read::{Keyed, Reader, Sink, repeated};
use super::{Cause, Misfit, Plain, Scalar};

pub struct Var<'a> {
    pub(super) name: &'static str,
    pub(super) value: Value<'a>,
    is_read: bool,
}

pub(super) enum Value<'a> {
    Scalar(&'a mut dyn Scalar),
    Exact(&'a mut dyn Exact),
}

impl<'a> Var<'a> {
    /// Lends a `bool` or an integer.
    pub fn new(name: &'static str, value: &'a mut dyn Scalar) -> Self {
        Self::unread(name, Value::Scalar(value))
    }

    /// Lends a float or a `Duration`.
    pub fn exact(name: &'static str, value: &'a mut dyn Exact) -> Self {
        Self::unread(name, Value::Exact(value))
    }

    fn unread(name: &'static str, value: Value<'a>) -> Self {
        Self {
            name,
            value,
            is_read: false,
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(value) => value.get().serialize(output),
            Self::Exact(value) => Written(&**value).serialize(output),
        }
    }
}

pub(super) struct Vars<'a, 'b>(pub &'a mut [Var<'b>]);

impl Keyed for Vars<'_, '_> {
    fn key(&mut self, key: &str) -> Result<usize, Misfit> {
        match self.0.iter().enumerate().find(|(_, var)| var.name == key) {
            Some((_, var)) if var.is_read => Err(repeated(key)),
            Some((index, _)) => Ok(index),
            None => Err(Cause::UnknownVariable.of("the diagram has no variable `{}`", key)),
        }
    }
}

impl Sink for Vars<'_, '_> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        index: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let Some(var) = self.0.get_mut(index) else {
            return Ok(());
        };
        var.is_read = true;
        let name = &var.name;
        match &mut var.value {
            Value::Exact(place) => Setter {
                reader,
                name,
                place: *place,
            }
            .read(input),
            Value::Scalar(scalar) => Setter {
                reader,
                name,
                place: &mut Lent(*scalar),
            }
            .read(input),
        }
    }
}

/// Wraps a `dyn Scalar` in a sized type, which can then be passed as a `dyn Exact`.
struct Lent<'a>(&'a mut dyn Scalar);

impl Scalar for Lent<'_> {
    fn get(&self) -> Plain {
        self.0.get()
    }

    fn set(&mut self, value: Plain) -> bool {
        self.0.set(value)
    }
}
