//! Guards and actions.

use std::fmt::Display;
use std::time::Duration;

use super::owned::payload;
use super::{Halt, Queued, Run};
use mmd2rs_random::description::*;

impl Run<'_> {
    pub(super) fn holds(&mut self, guard: &Guard) -> bool {
        match guard {
            Guard::Method(name, operands) => {
                if let [Operand::Data(..)] = operands[..] {
                    self.see("guard on a token");
                }
                let arguments: Vec<_> = operands.iter().map(|it| self.text(*it)).collect();
                self.world.guard(name, &shown(&arguments))
            }
            Guard::In(state) => {
                self.see("in()");
                self.machine.active.contains(state)
            }
            Guard::Compare(left, sign, right) => {
                let (left, right) = (self.number(*left), self.number(*right));
                match *sign {
                    "<" => left < right,
                    "<=" => left <= right,
                    "==" => left == right,
                    "!=" => left != right,
                    ">" => left > right,
                    _ => left >= right,
                }
            }
            Guard::Not(inner) => !self.holds(inner),
            Guard::And(left, right) => self.holds(left) && self.holds(right),
            Guard::Or(left, right) => self.holds(left) || self.holds(right),
        }
    }

    /// `dt` is for update actions.
    pub(super) fn act(&mut self, actions: &[Action], dt: Option<Duration>) -> Result<(), Halt> {
        for action in actions {
            match action {
                Action::Method(name, operands) => self.call_action(name, operands, dt)?,
                Action::Store(slot, value) => self.store(*slot, value)?,
                &Action::Assign(var, sign, value) => {
                    let (old, value) = (self.machine.vars[var], self.number(value));
                    let exact = match sign {
                        "+=" => old + value,
                        "-=" => old - value,
                        "*=" => old * value,
                        _ => value,
                    };
                    let (least, most) = VARS[var].2;
                    self.machine.vars[var] = exact.clamp(least, most);
                    self.see(if self.machine.vars[var] == exact {
                        "var"
                    } else {
                        "saturation"
                    });
                }
                Action::Raise(_) if self.machine.queue.len() >= self.diagram.capacity => {
                    self.report("RaisedFull");
                }
                Action::Raise(event) => self.machine.queue.push_back(Queued::Raised(*event)),
                Action::Push => self.push(),
                Action::ClearStack => self.machine.stack.clear(),
            }
        }
        self.withhold_stacked_data();
        Ok(())
    }

    pub(super) fn call_action(
        &mut self,
        name: &str,
        operands: &[Operand],
        dt: Option<Duration>,
    ) -> Result<(), Halt> {
        let mut arguments = Vec::from_iter(dt.map(|dt| format!("{dt:?}")));
        arguments.extend(operands.iter().map(|it| self.text(*it)));
        (self.world.act(name, &shown(&arguments))).map_err(|_| Halt::Failed)
    }

    pub(super) fn number(&mut self, operand: Operand) -> i64 {
        self.text(operand).parse().unwrap()
    }

    fn text(&mut self, operand: Operand) -> String {
        match operand {
            Operand::Number(number) => number.to_string(),
            Operand::Var(var) => self.machine.vars[var].to_string(),
            Operand::Param => {
                self.see("parameter");
                PARAM.1.to_string()
            }
            Operand::Field(field) | Operand::Borrowed(field) => {
                self.see("payload");
                payload(self.diagram, self.event.as_ref().unwrap())[field]
                    .0
                    .clone()
            }
            Operand::Data(slot, access) => self.pass(slot, access),
        }
    }
}

fn shown(arguments: &[String]) -> Vec<&dyn Display> {
    arguments.iter().map(|text| text as _).collect()
}
