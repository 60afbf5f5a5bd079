//! Makes up guards and actions. `event` is the one whose fields they see.

use crate::description::*;
use crate::generate::{Generator, Size, Uses};

impl Generator<'_> {
    pub fn guard(&mut self, event: Option<usize>) -> Guard {
        match self.rng.u8(..12) {
            0 => Guard::Not(Box::new(self.guard(event))),
            1 => Guard::And(Box::new(self.guard(event)), Box::new(self.guard(event))),
            2 => Guard::Or(Box::new(self.guard(event)), Box::new(self.guard(event))),
            3 | 4 => Guard::In(self.pick(&self.nodes(|_, node| node.kind == Kind::State))),
            5..8 if !self.numbers(event).is_empty() => {
                let sign = self.pick(&["<", "<=", "==", "!=", ">", ">="]);
                Guard::Compare(self.pick(&self.numbers(event)), sign, self.number(event))
            }
            _ => {
                let (name, arguments) = self.method("g", event, false);
                Guard::Method(name, arguments)
            }
        }
    }

    /// Returns some actions `percent` of the time, and else none.
    pub fn actions(&mut self, event: Option<usize>, percent: u8) -> Vec<Action> {
        let count = if self.sometimes(Uses::Actions, percent) {
            self.rng
                .usize(1..if self.size == Size::Tiny { 2 } else { 4 })
        } else {
            0
        };
        let mut actions: Vec<_> = (0..count).map(|_| self.action(event)).collect();
        while self.sometimes(Uses::Raise, percent / 5) {
            let raise = Action::Raise(self.rng.usize(..PLAIN_EVENTS));
            actions.insert(self.rng.usize(..=actions.len()), raise);
        }
        actions
    }

    /// Update actions also take `dt`, so they need names of their own.
    pub fn update_actions(&mut self) -> Vec<Action> {
        let mut actions = self.actions(None, 25);
        for action in &mut actions {
            if let Action::Method(name, _) = action {
                name.insert_str(0, "tick_");
            }
        }
        actions
    }

    fn action(&mut self, event: Option<usize>) -> Action {
        if self.sometimes(Uses::Vars, 30) {
            let sign = match self.size {
                Size::Tiny => "=",
                Size::Usual | Size::Crowded => self.pick(&["=", "+=", "+=", "-=", "*="]),
            };
            return Action::Assign(self.rng.usize(..VARS.len()), sign, self.number(event));
        }
        if self.chance(4) {
            return Action::Method(
                format!("post_e{}", self.rng.usize(1..=PLAIN_EVENTS)),
                Vec::new(),
            );
        }
        let (name, arguments) = self.method("a", event, true);
        Action::Method(name, arguments)
    }

    fn numbers(&self, event: Option<usize>) -> Vec<Operand> {
        let vars = (0..VARS.len())
            .filter(|_| self.diagram.has_vars)
            .map(Operand::Var);
        let field = event
            .filter(|&it| it >= PLAIN_EVENTS)
            .map(|_| Operand::Field("n"));
        let param = self.diagram.has_tuning.then_some(Operand::Param);
        vars.chain(param).chain(field).collect()
    }

    pub fn number(&mut self, event: Option<usize>) -> Operand {
        let literals = [0, 3, 100].map(Operand::Number);
        self.pick(&[&literals[..], &self.numbers(event)].concat())
    }

    /// The name tells the arguments, so that no method has two signatures.
    fn method(
        &mut self,
        stem: &str,
        event: Option<usize>,
        may_own: bool,
    ) -> (String, Vec<Operand>) {
        let mut visible = self.numbers(None);
        for &(field, ty) in event.map_or(&[][..], |it| EVENTS[it].1) {
            visible.push(Operand::Field(field));
            visible.extend((may_own && ty == "String").then_some(Operand::Borrowed(field)));
        }
        let (mut name, mut arguments) = (format!("{stem}{}", self.rng.u8(1..4)), Vec::new());
        while !visible.is_empty() && arguments.len() < 2 && self.chance(55) {
            let argument = self.pick(&visible);
            name += &match argument {
                Operand::Var(var) => format!("_{}", VARS[var].0),
                Operand::Param => format!("_{}", PARAM.0),
                Operand::Field(field) => format!("_{field}"),
                _ => "_ref".to_owned(),
            };
            arguments.push(argument);
        }
        (name, arguments)
    }
}
