//! The machine that a diagram means, free of syntax.
//!
//! Both readings end here. Forks, joins, `[else]`, implicit events and odd shapes are already
//! resolved, and every name is a valid Rust identifier that is unique where it must be.

mod arrow;
mod declarations;
mod entering;
mod expr;
mod owned;
mod priority;
mod properties;
mod settings;
mod tree;
mod usage;
mod ways;
mod weights;

pub use arrow::*;
pub use declarations::*;
pub use expr::*;
pub use owned::*;
pub use properties::*;
pub use settings::*;
pub use tree::*;
pub use usage::*;
pub use ways::*;
pub use weights::*;

/// Declares an index type for each list of the chart, so that `chart[id]` finds the right one.
macro_rules! ids {
    ($($id:ident => $list:ident: $item:ty, $all:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl std::ops::Index<$id> for Chart {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl std::ops::IndexMut<$id> for Chart {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0]
            }
        }

        impl Chart {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + use<> {
                (0..self.$list.len()).map($id)
            }
        }
    )*};
}

ids! {
    NodeId => nodes: Node, node_ids;
    RegionId => regions: Region, region_ids;
    ArrowId => arrows: Arrow, arrow_ids;
    EventId => events: Event, event_ids;
    TimerId => timers: Timer, timer_ids;
    CompletionId => completions: Completion, completion_ids;
    MethodId => methods: Method, method_ids;
    VarId => vars: Var, var_ids;
    ParamId => params: Param, param_ids;
    DataId => data: DataField, data_ids;
    CarrierId => carriers: Carrier, carrier_ids;
    ActivityId => activities: Activity, activity_ids;
    PropertyId => properties: Property, property_ids;
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The module's name, in `snake_case`, with `r#` if it is a keyword.
    pub name: String,
    pub settings: Settings,
    /// The nodes are in preorder: a composite comes first, then each of its regions in turn.
    /// Siblings are in written order.
    pub nodes: Vec<Node>,
    /// The regions are in preorder, starting with [`RegionId::TOP`].
    pub regions: Vec<Region>,
    pub arrows: Vec<Arrow>,
    /// This list is in written order.
    pub events: Vec<Event>,
    /// The timers of arrows are in written order.
    pub timers: Vec<Timer>,
    pub completions: Vec<Completion>,
    /// The methods that the diagram requires of `Actions`. The hook `random` is not among them.
    pub methods: Vec<Method>,
    pub vars: Vec<Var>,
    pub params: Vec<Param>,
    /// The fields of all `data` lines.
    pub data: Vec<DataField>,
    pub carriers: Vec<Carrier>,
    pub activities: Vec<Activity>,
    pub properties: Vec<Property>,
    /// The event that is offered when an action fails. Its one field has the error's type.
    pub on_error: Option<EventId>,
    pub hooks: MachineHooks,
}

/// The names of the generated methods of `Actions` that concern the whole machine. Each is the name of
/// its field here, with a trailing `_` if the diagram uses that name.
#[derive(Clone, Debug, Default)]
pub struct MachineHooks {
    pub on_enter: String,
    pub on_exit: String,
    pub on_transition: String,
    pub on_animation: String,
    pub on_fault: String,
    pub on_deferred_full: String,
    pub next_event: String,
    pub random: String,
}
