//! Where the states' data is stored, and what the generated code calls it.

use std::collections::HashMap;

use crate::model::{Action, Argument, Chart, NodeId, RegionId};
use crate::names::{self, Namespace, bare};

#[derive(Default)]
pub struct Data {
    /// The states whose data each cell can hold. They are never active together, and a state's cell
    /// comes after those of the states around it.
    pub cells: Vec<Vec<NodeId>>,
    pub owners: HashMap<NodeId, Owner>,
    /// The names for each carrier, by its id.
    pub carriers: Vec<CarrierNames>,
    /// The variable for each result that a list of actions keeps, by its number.
    pub computed: Vec<String>,
    /// The prefix of the variables that hold arguments which must be computed before their call.
    pub argument_prefix: String,
    /// The names of the payload fields that an action borrows mutably.
    pub changed_payloads: Vec<String>,
    /// The variant of `View` for a poisoned machine.
    pub poisoned: String,
    /// The private field of a type of `typed` that holds the control state.
    pub typed_control: String,
}

/// A state with data.
pub struct Owner {
    pub cell: usize,
    /// The variable that borrows its data.
    pub variable: String,
}

pub struct CarrierNames {
    /// Its field of `Carriers`.
    pub field: String,
    /// The variable for the value that an exited state has handed in.
    pub handed: String,
    /// The variable for the value that waits for the next state.
    pub pending: String,
}

impl Data {
    pub(super) fn of(chart: &Chart) -> Self {
        // The payload fields' names are reserved, so that no generated variable hides one.
        let mut variables = Namespace::default();
        let payloads = || chart.events.iter().flat_map(|event| &event.fields);
        for field in payloads() {
            variables.reserve(&field.name, None);
        }
        let mut data = Self::default();
        data.seat(chart, RegionId::TOP, 0, &mut variables);

        let mut fields = Namespace::default();
        for carrier in &chart.carriers {
            let name = bare(&carrier.name);
            data.carriers.push(CarrierNames {
                field: fields.generate(&carrier.name).name,
                handed: variables.generate(&format!("old_{name}")).name,
                pending: variables.generate(&format!("new_{name}")).name,
            });
        }
        data.typed_control = fields.generate("control").name;
        for action in chart.actions() {
            let parameters = action.method().map_or(&[][..], |it| &chart[it].parameters);
            for (argument, parameter) in action.arguments().iter().zip(parameters) {
                match argument {
                    Argument::Field(field)
                        if parameter.mutable && !data.changed_payloads.contains(&field.name) =>
                    {
                        data.changed_payloads.push(field.name.clone());
                    }
                    _ => {}
                }
            }
            while matches!(*action, Action::Compute(number, ..) if number >= data.computed.len()) {
                data.computed.push(variables.generate("result").name);
            }
        }
        data.argument_prefix = "argument_".to_owned();
        while payloads().any(|field| field.name.starts_with(&data.argument_prefix)) {
            data.argument_prefix.push('_');
        }
        data.poisoned = "Poisoned".to_owned();
        while chart.nodes.iter().any(|node| node.name == data.poisoned) {
            data.poisoned.push('_');
        }
        data
    }

    /// Gives cells from `first` on to the states in the region, and returns the first that stays free.
    fn seat(
        &mut self,
        chart: &Chart,
        region: RegionId,
        first: usize,
        variables: &mut Namespace,
    ) -> usize {
        let mut free = first;
        for &node in &chart[region].nodes {
            let mut next = first;
            if chart[node]
                .state()
                .is_some_and(|state| !state.data.is_empty())
            {
                let wanted = format!("{}_data", names::snake(&chart[node].name));
                let variable = variables.generate(&wanted).name;
                self.owners.insert(
                    node,
                    Owner {
                        cell: first,
                        variable,
                    },
                );
                next += 1;
                self.cells.resize(self.cells.len().max(next), Vec::new());
                self.cells[first].push(node);
            }
            for &inner in chart[node].regions() {
                next = self.seat(chart, inner, next, variables);
            }
            free = free.max(next);
        }
        free
    }
}
