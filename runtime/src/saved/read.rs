//! Reads records, lists, maps and text from any format, straight into fixed storage.

use core::cell::Cell;
use core::fmt;

use serde_core::de::{
    self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

use super::{Cause, DATA, FIRST_VERSION, LATEST_VERSION, Misfit, Record, RestoreError};

/// Where the parts of a record, list or map go.
pub(super) trait Sink {
    /// Reads one part. `index` is that of a record's field or a list's item, or what [`Keyed::key`]
    /// gave.
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        index: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error>;
}

pub(super) trait Keyed: Sink {
    fn key(&mut self, key: &str) -> Result<usize, Misfit>;
}

#[derive(Default)]
pub(super) struct Reader {
    /// The misfit that stopped the reading, which a format's own error may not keep.
    misfit: Cell<Option<Misfit>>,
    /// The save's version, once it is read. A compact format gives the version first. One with
    /// named fields may give it last.
    version: Cell<u32>,
    some_record_has_data: Cell<bool>,
    some_record_lacks_data: Cell<bool>,
}

impl Reader {
    pub fn set_version(&self, version: u32) -> Result<(), Misfit> {
        self.version.set(version);
        match version {
            FIRST_VERSION..=LATEST_VERSION => Ok(()),
            0 => Err(Cause::Malformed.of("there is no format version {}", version)),
            _ => {
                let message =
                    "the machine was saved in format version {}, which needs a newer mmd2rs";
                Err(Cause::NewerVersion.of(message, version))
            }
        }
    }

    fn expects_data(&self) -> bool {
        self.version.get() > FIRST_VERSION
    }

    /// Checks, once all is read, that the records had the fields of the save's version.
    pub fn check_records(&self) -> Result<(), Misfit> {
        match self.expects_data() {
            true if self.some_record_lacks_data.get() => Err(missing(DATA)),
            false if self.some_record_has_data.get() => Err(unknown_field(DATA)),
            _ => Ok(()),
        }
    }

    pub fn refuse<E: de::Error>(&self, misfit: Misfit) -> E {
        self.misfit.set(Some(misfit));
        E::custom(misfit)
    }

    pub fn check<T, E: de::Error>(&self, result: Result<T, Misfit>) -> Result<T, E> {
        result.map_err(|misfit| self.refuse(misfit))
    }

    pub fn explain<E>(&self, error: E) -> RestoreError<E> {
        (self.misfit.get()).map_or(RestoreError::Format(error), RestoreError::Misfit)
    }

    /// Reads a text. The format only lends it, so `parse` turns it into something that lasts.
    pub fn text<'de, T, D: Deserializer<'de>>(
        &self,
        input: D,
        parse: impl FnOnce(&str) -> Result<T, Misfit>,
    ) -> Result<T, D::Error> {
        Text(self, parse).deserialize(input)
    }

    pub fn record<'de, D: Deserializer<'de>>(
        &self,
        input: D,
        record: &Record,
        sink: &mut impl Sink,
    ) -> Result<(), D::Error> {
        input.deserialize_struct(record.0, record.1, Fields(self, record.1, sink))
    }

    pub fn list<'de, D: Deserializer<'de>>(
        &self,
        input: D,
        sink: &mut impl Sink,
    ) -> Result<(), D::Error> {
        input.deserialize_seq(Items(self, sink))
    }

    pub fn map<'de, D: Deserializer<'de>>(
        &self,
        input: D,
        sink: &mut impl Keyed,
    ) -> Result<(), D::Error> {
        input.deserialize_map(Entries(self, sink))
    }

    /// A list of state ids or other names.
    pub fn names<'de, D: Deserializer<'de>>(
        &self,
        input: D,
        each: impl FnMut(&str) -> Result<(), Misfit>,
    ) -> Result<(), D::Error> {
        self.list(input, &mut Names(each))
    }
}

struct Names<F>(F);

impl<F: FnMut(&str) -> Result<(), Misfit>> Sink for Names<F> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        _: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        reader.text(input, &mut self.0)
    }
}

pub(super) struct Text<'a, F>(pub &'a Reader, pub F);

impl<'de, T, F: FnOnce(&str) -> Result<T, Misfit>> DeserializeSeed<'de> for Text<'_, F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        input.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, Misfit>> Visitor<'_> for Text<'_, F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0.check(self.1(text))
    }
}

/// The name of a record's field, which some formats spell unlike other text.
struct Identifier<T>(T);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Identifier<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<V::Value, D::Error> {
        input.deserialize_identifier(self.0)
    }
}

struct Part<'a, S>(&'a Reader, usize, &'a mut S);

impl<'de, S: Sink> DeserializeSeed<'de> for Part<'_, S> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        self.2.take(self.1, self.0, input)
    }
}

struct Fields<'a, S>(&'a Reader, &'static [&'static str], &'a mut S);

fn missing(field: &str) -> Misfit {
    Cause::Malformed.of("the saved machine lacks the field `{}`", field)
}

fn unknown_field(field: &str) -> Misfit {
    Cause::Malformed.of("the saved machine has the unknown field `{}`", field)
}

impl<'de, S: Sink> Visitor<'de> for Fields<'_, S> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved machine's record of {:?}", self.1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let Self(reader, fields, sink) = self;
        for (index, field) in fields.iter().enumerate() {
            if *field == DATA && !reader.expects_data() {
                break;
            }
            let value = values.next_element_seed(Part(reader, index, sink))?;
            value.ok_or_else(|| reader.refuse(missing(field)))?;
        }
        Ok(())
    }

    /// Reads the fields in any order, since databases reorder keys. An unknown field is refused
    /// last, so that a save from a newer release is reported by its version.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self(reader, fields, sink) = self;
        let (mut seen, mut unknown) = ([false; super::MACHINE.1.len()], None);
        loop {
            let find = |key: &str| {
                let mut known = fields.iter().zip(&mut seen).enumerate();
                let Some((index, (_, seen))) = known.find(|(_, (field, _))| **field == key) else {
                    unknown = unknown.or(Some(unknown_field(key)));
                    return Ok(None);
                };
                if core::mem::replace(seen, true) {
                    return Err(repeated(key));
                }
                Ok(Some(index))
            };
            match entries.next_key_seed(Identifier(Text(reader, find)))? {
                Some(Some(index)) => entries.next_value_seed(Part(reader, index, sink))?,
                Some(None) => _ = entries.next_value::<IgnoredAny>()?,
                None => break,
            }
        }
        for (&field, is_seen) in fields.iter().zip(seen) {
            match (field, is_seen) {
                (DATA, true) => reader.some_record_has_data.set(true),
                (DATA, false) => reader.some_record_lacks_data.set(true),
                (_, true) => {}
                (_, false) => return Err(reader.refuse(missing(field))),
            }
        }
        unknown.map_or(Ok(()), |misfit| Err(reader.refuse(misfit)))
    }
}

pub(super) fn repeated(name: &str) -> Misfit {
    Cause::Malformed.of("the saved machine has `{}` twice", name)
}

struct Items<'a, S>(&'a Reader, &'a mut S);

impl<'de, S: Sink> Visitor<'de> for Items<'_, S> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut index = 0;
        while items
            .next_element_seed(Part(self.0, index, self.1))?
            .is_some()
        {
            index = index.saturating_add(1);
        }
        Ok(())
    }
}

struct Entries<'a, S>(&'a Reader, &'a mut S);

impl<'de, S: Keyed> Visitor<'de> for Entries<'_, S> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self(reader, sink) = self;
        while let Some(index) = entries.next_key_seed(Text(reader, |key: &str| sink.key(key)))? {
            entries.next_value_seed(Part(reader, index, sink))?;
        }
        Ok(())
    }
}
