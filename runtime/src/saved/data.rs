//! What saving needs to know of the states' data, and how that data is written.

use serde_core::ser::{self, Serialize, Serializer};
use serde_core::{Deserializer, de};

use super::Saved;
use super::data_draft::{FieldInput, Origin};
use super::exact::{Exact, Written};
use super::save::Map;
use super::states::Row;
use crate::data::{Cells, InCell};

/// Stands between a field's name and its type, in the key that a compact format gets.
pub(super) const BEFORE_TYPE: &str = ": ";

/// A field of a `data` line.
pub struct DataField {
    /// The index of the field's state in [`super::Diagram::states`].
    pub state: usize,
    pub name: &'static str,
    /// The type without its paths, or `None` for one that is [`Exact`].
    pub ty: Option<&'static str>,
    pub carrier: usize,
    pub has_default: bool,
}

/// The cells of one machine. A machine without data has `()` in their place.
pub trait SavedData: Sized {
    type Carriers: Default;
    /// An array with a place for each carrier.
    type Origins: AsMut<[Option<Origin>]>;

    /// The fields of one state stand together. The methods take an index into this list.
    const FIELDS: &'static [DataField];
    const NO_ORIGINS: Self::Origins;
    const NO_DATA: Self;

    fn write<S: Serializer>(
        output: FieldOutput<'_, Self, S>,
        field: usize,
    ) -> Result<S::Ok, S::Error>;

    /// Reads the field's value into its carrier.
    fn read<'de, D: Deserializer<'de>>(
        input: FieldInput<'_, D>,
        field: usize,
        carriers: &mut Self::Carriers,
    ) -> Result<(), D::Error>;

    /// Builds the data of the state from the carriers and the defaults, and says whether that was all of it.
    fn build(&mut self, state: usize, carriers: &mut Self::Carriers) -> bool;
}

const NO_DATA_LINE: &str = "the diagram has no `data` line";

impl SavedData for () {
    type Carriers = ();
    type Origins = [Option<Origin>; 0];

    const FIELDS: &'static [DataField] = &[];
    const NO_ORIGINS: Self::Origins = [];
    const NO_DATA: Self = ();

    fn write<S: Serializer>(_: FieldOutput<'_, (), S>, _: usize) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(NO_DATA_LINE))
    }

    fn read<'de, D: Deserializer<'de>>(
        _: FieldInput<'_, D>,
        _: usize,
        (): &mut (),
    ) -> Result<(), D::Error> {
        Err(de::Error::custom(NO_DATA_LINE))
    }

    fn build(&mut self, _: usize, (): &mut ()) -> bool {
        true
    }
}

pub(super) fn poisoned<E: ser::Error>() -> E {
    E::custom("the machine is poisoned, so it has no data to save")
}

/// Writes one field. Each method is given the way from the state's struct to the field.
pub struct FieldOutput<'a, C, S> {
    cells: &'a C,
    output: S,
}

impl<C: Cells, S: Serializer> FieldOutput<'_, C, S> {
    pub fn exact<O: InCell<C>, T: Exact>(self, field: fn(&O) -> &T) -> Result<S::Ok, S::Error> {
        let owner = O::find(self.cells).ok_or_else(poisoned)?;
        Written(field(owner)).serialize(self.output)
    }

    pub fn value<O: InCell<C>, T: Serialize>(self, field: fn(&O) -> &T) -> Result<S::Ok, S::Error> {
        let owner = O::find(self.cells).ok_or_else(poisoned)?;
        field(owner).serialize(self.output)
    }
}

/// Returns the map from each state in the lanes that has data to the map of its fields.
pub(super) fn by_state<'a, M: Saved, C: SavedData>(
    lanes: &'a [M::Slot],
    cells: &'a C,
) -> impl Serialize {
    let owners = owners::<C>().filter(|&state| Row::<M>::top(lanes).is_in(state));
    Map(owners.map(move |state| {
        let id = M::DIAGRAM.state(state).id;
        let own = (C::FIELDS.iter().enumerate()).filter(move |(_, field)| field.state == state);
        let entries = own.map(move |(index, field)| (Key(field), Value { cells, index }));
        (id, Map(entries))
    }))
}

/// Returns the states that have data.
pub(super) fn owners<C: SavedData>() -> impl Iterator<Item = usize> + Clone {
    let mut previous = None;
    let states = C::FIELDS.iter().map(|field| field.state);
    states.filter(move |&state| previous.replace(state) != Some(state))
}

/// The key of a saved field. A compact format would read the bytes of one type as another, so there
/// the key names the type too.
struct Key(&'static DataField);

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self.0.ty.filter(|_| !output.is_human_readable()) {
            Some(ty) => output.collect_str(&format_args!("{}{BEFORE_TYPE}{ty}", self.0.name)),
            None => output.serialize_str(self.0.name),
        }
    }
}

struct Value<'a, C> {
    cells: &'a C,
    index: usize,
}

impl<C: SavedData> Serialize for Value<'_, C> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let Self { cells, index } = *self;
        C::write(FieldOutput { cells, output }, index)
    }
}
