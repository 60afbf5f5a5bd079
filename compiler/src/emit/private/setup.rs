//! `with setup`: the tree of states by which the runtime checks a setup, and the step that enters it.

use mmd2rs_runtime::setup::Need;

use crate::emit::Emitter;
use crate::emit::rust::{self, only_if};
use crate::model::NodeId;

impl Emitter<'_> {
    pub(super) fn setup_items(&self) -> String {
        let Some(setup) = &self.program.setup else {
            return String::new();
        };
        let positions = self.layout.position_count;
        let needs = rust::list(&setup.needs, |need| match *need {
            Need::Own(state) => format!("setup::Need::Own({})", self.node(state)),
            Need::Initial { sibling, state } => format!(
                "setup::Need::Initial {{ sibling: {}, state: {} }}",
                self.node(sibling),
                self.node(state)
            ),
        });
        format!(
            "impl<A: Actions + ?Sized> {}::StartsIn<Targets, A> for Control {{
                {}fn on_start_in(&mut self, targets: &Targets, call: {}, actions: &mut A) -> {} {{ {} }}
            }}

            /// The states that a setup leads to, by position.
            pub type Targets = setup::Targets<Node, [{}<setup::Target<Node>>; {positions}]>;

            pub const NO_TARGETS: Targets = Targets::new([None; {positions}]);

            /// The cases in which a setup must give a state's data.
            pub const NEEDS: &[setup::Need<Node>] = &[{needs}];

            {} {}",
            self.schedule(),
            self.async_keyword(),
            self.call_type(),
            self.step_result("Outcome"),
            self.body(&self.program[setup.start], self.with.fallible),
            rust::OPTION,
            self.node_enum(),
            self.state_data_trait(),
        )
    }

    /// A simple state or a composite, as a value or a pattern.
    pub(super) fn node(&self, state: NodeId) -> String {
        let node = &self.chart[state];
        let ty = if node.is_simple() {
            "State"
        } else {
            "Superstate"
        };
        format!("Node::{ty}({ty}::{})", node.name)
    }

    fn node_enum(&self) -> String {
        let types = &["State", "Superstate"][..1 + usize::from(!self.composites().is_empty())];
        let variants = rust::list(types, |ty| format!("{ty}({ty})"));
        let ids = rust::list(types, |ty| {
            format!("Self::{ty}(state) => {ty}::__NAMES.get(state as usize)")
        });
        let states: Vec<_> = self.chart.states().map(|(node, _)| node).collect();
        let seats = rust::list(&states, |&state| {
            let parent = rust::option(self.chart.parent(state).map(|it| self.node(it)));
            let position = self.layout.position(state);
            format!("{} => ({position}, {parent})", self.node(state))
        });
        let mut text = format!(
            "/// A simple state or a composite.
            #[derive(Clone, Copy, PartialEq)] pub enum Node {{ {variants} }}

            impl Node {{
                /// The state's position, which no state that can be active beside it has, and its composite.
                pub fn seat(self) -> setup::Seat<Self> {{ match self {{ {seats} }} }}

                pub fn id(self) -> &'static str {{ let id = match self {{ {ids} }}; id.copied().unwrap_or_default() }}
            }}"
        );
        for ty in types {
            text += &format!(
                "impl ::core::convert::From<{ty}> for Node {{ fn from(state: {ty}) -> Self {{ Self::{ty}(state) }} }}"
            );
        }
        text
    }

    fn state_data_trait(&self) -> String {
        let mut text = only_if(
            self.has_data(),
            "/// A struct of the module `data`.
            pub trait StateData {
                /// Fills the cell of its state, and returns that state.
                fn put_in(self, cells: &mut Data) -> Node;
            }",
        )
        .to_owned();
        for state in self.data_owners() {
            text += &format!(
                "impl StateData for super::data::{} {{
                    fn put_in(self, cells: &mut Data) -> Node {{ cells.cell_{} = {}; {} }}
                }}",
                self.chart[state].name,
                self.plan.data.owners[&state].cell,
                self.in_cell(state, "self"),
                self.node(state),
            );
        }
        text
    }
}
