//! Prints how guards and actions reach the states' data. Each first borrows what it uses into
//! variables.
//!
//! The checks have proved that the data is there. Where Rust still asks for an `else`, the code poisons
//! the machine, so that it needs no means to panic.

use super::expression::{Code, Scope};
use crate::model::{Access, Argument, Expr, Length, NodeId, Place};
use crate::program::Statement;

const OR_LOSE: &str = "else { return call.lose_data() };";

/// Lists the places that an argument uses, each once.
fn add_places(argument: &Argument, places: &mut Vec<Place>) {
    argument.clone().change_places(&mut |place| {
        if !places.contains(place) {
            places.push(*place);
        }
    });
}

fn places_in(value: &Expr) -> Vec<Place> {
    let mut places = Vec::new();
    add_places(&Argument::Value(value.clone()), &mut places);
    places
}

impl Scope<'_> {
    /// The value in a place, once that is borrowed.
    pub fn place(&self, place: Place) -> Code {
        let carriers = &self.emitter.plan.data.carriers;
        match place {
            Place::Field(field) => Code::tight(self.emitter.bound_field(field)),
            Place::Handed(carrier) => Code::behind(&carriers[carrier.0].handed),
            Place::Pending(carrier) => Code::behind(&carriers[carrier.0].pending),
        }
    }

    /// An argument that takes the value in a place.
    pub fn take(&self, place: Place, access: Access) -> String {
        let chart = self.emitter.chart;
        let ty = &chart[chart.carrier_of(place)].ty;
        let value = self.place(place);
        match (access, place) {
            (Access::Borrow, _) if ty.shared_reference => value.to_string(),
            (Access::Borrow, Place::Field(_)) => format!("&{value}"),
            (Access::BorrowMutably, Place::Field(_)) => format!("&mut {value}"),
            (Access::Copy, _) if ty.scalar.is_some() || ty.shared_reference => value.to_string(),
            (Access::Copy, _) => format!("{}.clone()", value.receiver()),
            (Access::Borrow | Access::BorrowMutably | Access::Move, _) => value.receiver(),
        }
    }

    /// A guard, inside a test for each state or carrier that it reads.
    pub fn guard(&self, guard: &Expr) -> Code {
        let emitter = self.emitter;
        let mut code = self.expr(guard);
        if !emitter.has_data() {
            return code;
        }
        let places = places_in(guard);
        for &place in places.iter().filter(|it| !matches!(it, Place::Field(_))) {
            let (holder, variable) = (self.holder(place), self.place(place).receiver());
            code = Code::tight(format!(
                "{holder}.as_ref().is_some_and(|{variable}| {code})"
            ));
        }
        for state in self.owners_of(&places).into_iter().rev() {
            code = Code::tight(format!(
                "data_passes({}, |{}: &data::{}| {code})",
                self.owned, emitter.plan.data.owners[&state].variable, emitter.chart[state].name
            ));
        }
        code
    }

    /// The `Option` of a state's data.
    pub fn data_of(&self, state: NodeId) -> String {
        format!(
            "{}.get::<data::{}>()",
            self.owned, self.emitter.chart[state].name
        )
    }

    /// Borrows the data that the statement uses. It skips the states in `borrowed`, and adds the
    /// others to that list.
    pub fn borrow_states(&self, statement: &Statement, borrowed: &mut Vec<NodeId>) -> String {
        let emitter = self.emitter;
        let mut places = Vec::new();
        for argument in self.inputs(statement) {
            add_places(&argument, &mut places);
        }
        if let Statement::Store(place, ..) = *statement {
            places.push(place);
        }
        let mut text = String::new();
        for state in self.owners_of(&places) {
            if !borrowed.contains(&state) {
                borrowed.push(state);
                let owner = &emitter.plan.data.owners[&state];
                let pattern = emitter.in_cell(state, &owner.variable);
                text += &format!(
                    "let {pattern} = &mut call.owned.data.cell_{} {OR_LOSE}",
                    owner.cell
                );
            }
        }
        text
    }

    /// Borrows or takes what these arguments need from the carriers.
    pub fn borrow_carried<'v>(&self, arguments: impl IntoIterator<Item = &'v Argument>) -> String {
        let mut places = Vec::new();
        let mut moved = Vec::new();
        for argument in arguments {
            add_places(argument, &mut places);
            if let Argument::Data(place, Access::Move) = *argument {
                moved.push(place);
            }
        }
        let mut text = String::new();
        for place in places {
            let value = match place {
                Place::Field(_) => continue,
                Place::Handed(_) if moved.contains(&place) => {
                    format!("{}.move_out()", self.carrier(place))
                }
                _ if moved.contains(&place) => format!("{}.take()", self.holder(place)),
                _ => format!("&mut {}", self.holder(place)),
            };
            text += &format!(
                "let Some({}) = {value} {OR_LOSE}",
                self.place(place).receiver()
            );
        }
        text
    }

    /// Whether one argument borrows mutably or moves a value that another reads.
    pub fn conflicts(arguments: &[Argument]) -> bool {
        let uses = |place: &Place| {
            let using = arguments.iter().filter(|argument| {
                let mut places = Vec::new();
                add_places(argument, &mut places);
                places.contains(place)
            });
            using.count()
        };
        arguments.iter().any(|argument| {
            matches!(argument, Argument::Data(place, Access::BorrowMutably | Access::Move) if uses(place) > 1)
        })
    }

    /// The carrier of the value in a place.
    pub fn carrier(&self, place: Place) -> String {
        let carrier = self.emitter.chart.carrier_of(place);
        format!(
            "call.carriers.{}",
            self.emitter.plan.data.carriers[carrier.0].field
        )
    }

    /// What a statement computes or passes on.
    pub fn inputs(&self, statement: &Statement) -> Vec<Argument> {
        match statement {
            Statement::Do(_, arguments, _) | Statement::Compute(_, _, arguments, _) => {
                arguments.clone()
            }
            Statement::Store(_, value, _) => vec![value.clone()],
            Statement::Assign(_, value) | Statement::Weigh { weight: value, .. } => {
                vec![Argument::Value(value.clone())]
            }
            Statement::StartTimer(timer) => match &self.emitter.chart[*timer].length {
                Length::Computed(_, arguments) => arguments.clone(),
                Length::Value(length) => vec![Argument::Value(length.clone())],
                Length::Fixed(_) | Length::Stopwatch => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// The `Option` in which a carrier holds the value.
    fn holder(&self, place: Place) -> String {
        let part = if matches!(place, Place::Pending(_)) {
            "pending"
        } else {
            "handed"
        };
        format!("{}.{part}", self.carrier(place))
    }

    /// The active states whose fields are among the places, each once.
    fn owners_of(&self, places: &[Place]) -> Vec<NodeId> {
        let mut owners = Vec::new();
        for place in places {
            if let Place::Field(field) = *place {
                let state = self.emitter.chart[field].state;
                if !owners.contains(&state) {
                    owners.push(state);
                }
            }
        }
        owners
    }
}
