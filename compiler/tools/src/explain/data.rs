//! The explanation, in the shape of its JSON.

use crate::words;
use serde::Serialize;

#[derive(Serialize)]
pub struct Machine {
    #[serde(rename = "machine")]
    pub name: String,
    /// `plain` or `uml`.
    pub reading: &'static str,
    pub initial: Arrow,
    pub events: Vec<Event>,
    pub vars: Vec<Var>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<Param>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<DataField>,
    /// The methods whose result a label uses.
    pub functions: Vec<Function>,
    pub activities: Vec<Activity>,
    pub on_error: Option<String>,
    pub never: Vec<String>,
    pub states: Vec<State>,
}

#[derive(Serialize)]
pub struct Param {
    #[serde(flatten)]
    pub field: Field,
    pub value: String,
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
pub struct Event {
    pub name: String,
    pub fields: Vec<Field>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
}

#[derive(Serialize)]
pub struct Var {
    #[serde(flatten)]
    pub field: Field,
    /// The initial value. It is text, since it may be too large for a number of JSON.
    pub initial: String,
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Field>,
    pub returns: String,
}

#[derive(Serialize)]
pub struct Activity {
    /// `activity` or `source`.
    pub kind: &'static str,
    /// The activity's method. Its `returns` is what stands after the `->` of the declaration.
    #[serde(flatten)]
    pub function: Function,
}

#[derive(Serialize)]
pub struct DataField {
    #[serde(flatten)]
    pub field: Field,
    pub default: Option<String>,
}

/// The value that a state has of a property.
#[derive(Serialize)]
pub struct PropertyValue {
    pub name: String,
    /// The value, as the diagram spells it.
    pub value: String,
    /// The state that sets the value: this one, or a composite around it. It is `None` for the
    /// default.
    pub set_by: Option<String>,
    pub line: usize,
    /// The file that has the line, if it is that of a sub-machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// A field of a state that an arrow enters, and where it gets its value.
#[derive(Serialize)]
pub struct Fill {
    pub field: String,
    pub from: String,
}

#[derive(Serialize)]
pub struct State {
    pub id: String,
    pub name: String,
    #[serde(serialize_with = "words::as_tag")]
    pub kind: &'static str,
    pub parent: Option<String>,
    pub line: usize,
    /// The file that has the line, if it is that of a sub-machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(rename = "final")]
    pub is_final: bool,
    /// The initial arrow of each region of a composite, or the default of a history.
    pub initial: Vec<Arrow>,
    pub data: Vec<DataField>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<PropertyValue>,
    /// The calls of activities and sources.
    #[serde(rename = "do")]
    pub work: Vec<String>,
    pub entry: Vec<String>,
    pub exit: Vec<String>,
    pub update: Vec<String>,
    pub fixed_update: Vec<String>,
    pub lock: Option<String>,
    pub ways_out: Vec<Arrow>,
}

/// An arrow, an internal transition or a deferral.
#[derive(Serialize, Default)]
pub struct Arrow {
    pub kind: &'static str,
    /// The event, timer, answer or share.
    pub trigger: Option<String>,
    /// The least `random` that picks a weighted branch.
    pub first_draw: Option<u64>,
    pub guard: Option<String>,
    pub actions: Vec<String>,
    /// Those of `latest only` and `for 150ms` that a `defer` line has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The states that the arrow leads to. There are none if it does not leave its state.
    pub targets: Vec<String>,
    pub fills: Vec<Fill>,
    /// The composite or `[any]` from which the state inherits the arrow.
    pub inherited_from: Option<String>,
    /// The label, as it is written.
    pub label: Option<String>,
    pub line: Option<usize>,
    /// The file that has the line, if it is that of a sub-machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}
