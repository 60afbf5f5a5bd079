//! The states' data as the user sees it: the module `data`, `View`, and the methods that give them.

use crate::emit::Emitter;
use crate::emit::docs::{self, code};
use crate::emit::rust::{self, GENERATED, OPTION, only_if};
use crate::model::{DataId, NodeId};
use crate::names::bare;
use crate::plan::OptionalItem;

/// The types of the prelude, which a state's type of the same name would hide.
const PRELUDE: [(&str, &str); 5] = [
    ("Box", "::std::boxed::Box"),
    ("Option", OPTION),
    ("Result", rust::RESULT),
    ("String", "::std::string::String"),
    ("Vec", "::std::vec::Vec"),
];

impl Emitter<'_> {
    pub(super) fn data_types(&self) -> String {
        if !self.has_data() {
            return String::new();
        }
        let is_sibling = |name: &str| self.data_owners().any(|node| self.chart[node].name == name);
        let mut structs = String::new();
        for node in self.data_owners() {
            let state = &self.chart[node];
            let about = format!("What {} owns while it is active.", code(&state.id));
            let fields = rust::list(self.own_data(node), |&field| {
                self.data_field(field, &is_sibling)
            });
            structs += &format!(
                "{} pub struct {} {{ {fields} }}",
                docs::comment(&about),
                state.name
            );
            structs += &self.data_constructor(node, &|ty| self.inner_type(ty, &is_sibling));
        }
        format!(
            "/// A struct for each state that owns data, which [`Machine::data`] gives.
            ///
            /// Each is `Clone`, `Debug` and `PartialEq` as far as its fields are.
            {GENERATED} pub mod data {{ use super::*; {structs} }}
            {}",
            self.view_enum()
        )
    }

    /// Declares the field in a struct of a module inside the machine's. That module declares the names
    /// for which `is_sibling` holds.
    pub(super) fn data_field(&self, id: DataId, is_sibling: &dyn Fn(&str) -> bool) -> String {
        let field = &self.chart[id];
        let ty = self.inner_type(&field.ty.elided, is_sibling);
        let mark = self.mark_declaration([&*field.ty.elided]);
        if field.is_for_activity {
            return format!(
                "{mark} pub(super) {}: {}",
                field.name,
                self.stored_type(id, &ty)
            );
        }
        format!("{} {mark} pub {}: {ty}", self.field_docs(id), field.name)
    }

    /// Spells a type of the user's for a module inside the machine's, which declares the names for
    /// which `is_sibling` holds.
    pub(super) fn inner_type(&self, ty: &str, is_sibling: &dyn Fn(&str) -> bool) -> String {
        rust::with_roots(ty, &|root| match root {
            "self" => Some("super".to_owned()),
            "super" => Some("super::super".to_owned()),
            _ if !is_sibling(root) => None,
            _ => Some(match PRELUDE.iter().find(|(name, _)| *name == root) {
                Some(&(_, path)) if !self.imports_name(root) => path.to_owned(),
                _ => format!("super::{root}"),
            }),
        })
    }

    fn field_docs(&self, id: DataId) -> String {
        let field = &self.chart[id];
        let owner = code(&self.chart[field.state].id);
        let default = field.default.as_ref();
        let default = default.map_or(String::new(), |it| {
            format!(" Its default is {}.", code(&it.rust))
        });
        docs::comment(&format!(
            "The field {} of {owner}.{default}",
            code(bare(&field.name))
        ))
    }

    fn view_enum(&self) -> String {
        if !self.plan.interface.has(OptionalItem::View) {
            return String::new();
        }
        let variants = rust::list(&self.simple_states(), |&node| {
            let fields = rust::list(&self.shown_data(node), |&id| {
                let field = &self.chart[id];
                format!(
                    "{} {}: &'a {}",
                    self.field_docs(id),
                    field.name,
                    field.ty.elided
                )
            });
            let about = docs::comment(&format!("{} is active.", code(&self.chart[node].id)));
            format!("{about} {}{}", self.chart[node].name, rust::braces(&fields))
        });
        format!(
            "/// The active simple state, with its own data and that of the states around it.
            #[derive(Clone, Copy)]
            {GENERATED} pub enum {} {{
                {variants},
                /// The machine has lost its data: see [`Machine::is_poisoned`].
                {},
            }}",
            self.view_type("'a"),
            self.plan.data.poisoned,
        )
    }

    /// The fields that the user can read while the state is active.
    pub(in crate::emit) fn shown_data(&self, node: NodeId) -> Vec<DataId> {
        let mut fields = self.chart.visible_data(node);
        fields.retain(|&field| !self.chart[field].is_for_activity);
        fields
    }

    /// `View`, with this lifetime unless it has nothing to borrow.
    pub(in crate::emit) fn view_type(&self, lifetime: &str) -> String {
        let borrows = self.chart.data.iter().any(|field| !field.is_for_activity);
        format!("View{}", only_if(borrows, &format!("<{lifetime}>")))
    }

    pub(super) fn data_queries(&self) -> String {
        if !self.has_data() {
            return String::new();
        }
        let view = format!(
            "/// The active simple state with its data, to `match` on.
            #[inline] #[must_use]
            pub fn view(&self) -> {} {{ self.owned.data.view({}) }}",
            self.view_type("'_"),
            self.first_state("self.control"),
        );
        format!(
            "/// The data of a state, if that state is active. `T` is a struct of the module [`data`].
            #[inline] #[must_use]
            pub fn data<T: mmd2rs_runtime::data::DataOf<Self>>(&self) -> {OPTION}<&T> {{ T::of(self) }}

            /// The data of an active state, for changing it. No arrow is tried until the next call.
            #[inline] #[must_use]
            pub fn data_mut<T: mmd2rs_runtime::data::DataOf<Self>>(&mut self) -> {OPTION}<&mut T> {{ T::of_mut(self) }}

            {}

            /// Whether the machine has lost its data, as it does if an action panics after a `move`.
            /// Every call then reports [`Fault::Poisoned`], and runs nothing.
            #[inline] #[must_use]
            pub fn is_poisoned(&self) -> bool {{ mmd2rs_runtime::data::Cells::is_poisoned(&self.owned.data) }}",
            only_if(self.plan.interface.has(OptionalItem::View), &view),
        )
    }
}
