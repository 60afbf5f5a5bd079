//! The calls of the user's methods, and the assignments of the diagram.

use super::expression::Scope;
use crate::emit::rust::{self, only_if};
use crate::model::{Access, Argument, Expr, Field, MethodId, Place, Type};
use crate::program::{DataChange, Passing};

impl Scope<'_> {
    /// Spells a payload field as the argument for a parameter that takes it in the `wanted` way.
    pub fn field(&self, field: &Field, wanted: Passing, cloned: &[String]) -> String {
        let name = rust::variable(&field.name);
        // A `&mut` is reborrowed by the call.
        let is_reference = field.ty.elided.starts_with('&');
        let is_lent = self.borrows(field) && !is_reference;
        let clones = cloned.contains(&field.name) && !is_reference && !field.is_copied();
        match wanted {
            Passing::Borrowed if !self.borrows(field) => format!("&{name}"),
            Passing::BorrowedMutably if !self.borrows(field) => format!("&mut {name}"),
            Passing::Owned if is_lent && field.is_copied() => format!("*{name}"),
            Passing::Owned if clones || is_lent => format!("{name}.clone()"),
            _ => name,
        }
    }

    /// Returns `mut ` if some action borrows this payload field mutably, for the variable that owns
    /// it.
    pub fn mutability(&self, field: &Field) -> &'static str {
        only_if(
            self.emitter
                .plan
                .data
                .changed_payloads
                .contains(&field.name),
            "mut ",
        )
    }

    /// Whether the field's variable holds a reference to it.
    pub fn borrows(&self, field: &Field) -> bool {
        let mut fields = self.fields.iter();
        fields.any(|(name, held)| *name == field.name && *held != Passing::Owned)
    }

    /// An argument for a parameter of the type `ty`, or of a reference to that type.
    pub fn argument(
        &self,
        argument: &Argument,
        ty: &Type,
        passing: Passing,
        cloned: &[String],
    ) -> String {
        match argument {
            Argument::Field(field) => self.field(field, passing, cloned),
            Argument::Data(place, access) => self.take(*place, *access),
            Argument::Value(value) if passing != Passing::Owned => self.expr(value).borrowed(),
            // A member cannot be moved out of its value, so it is borrowed, copied or cloned.
            Argument::Value(value @ Expr::Member { is_call, .. }) => match self.expr(value) {
                member if ty.shared_reference => member.borrowed(),
                member if *is_call || ty.scalar.is_some() => member.to_string(),
                member => format!("{member}.clone()"),
            },
            Argument::Value(value) => self.expr(value).to_string(),
            Argument::Dt => "dt".to_owned(),
        }
    }

    pub fn method_call(
        &self,
        method: MethodId,
        arguments: &[Argument],
        cloned: &[String],
    ) -> String {
        self.call_with(method, &self.arguments(method, arguments, cloned))
    }

    /// Gives the statements that must come before the call of an action, and the call.
    pub fn action_call(
        &self,
        method: MethodId,
        arguments: &[Argument],
        cloned: &[String],
    ) -> (String, String) {
        let emitter = self.emitter;
        let mut passed = self.arguments(method, arguments, cloned);
        let mut before = String::new();
        let mut later = Vec::new();
        let conflicts = Self::conflicts(arguments);
        for (index, argument) in arguments.iter().enumerate() {
            // An argument that reads a value is computed first, before another argument borrows
            // that value mutably or moves it.
            if conflicts
                && matches!(
                    argument,
                    Argument::Value(_) | Argument::Data(_, Access::Copy)
                )
            {
                let variable = format!("{}{}", emitter.plan.data.argument_prefix, index + 1);
                before += &self.borrow_carried([argument]);
                before += &format!("let {variable} = {};", passed[index]);
                passed[index] = variable;
            } else {
                later.push(argument);
            }
        }
        before += &self.borrow_carried(later);
        let call = self.call_with(method, &passed) + emitter.dot_await() + emitter.question_mark();
        (before, call)
    }

    pub fn store(&self, place: Place, value: &Argument, cloned: &[String]) -> String {
        let chart = self.emitter.chart;
        let carrier = chart.carrier_of(place);
        let mut before = self.borrow_carried([value]);
        let is_long = value.value().is_some_and(|it| !it.parts().is_empty());
        let mut value = self.argument(value, &chart[carrier].ty, Passing::Owned, cloned);
        // The value may borrow from the carrier that is about to take it, so it is computed in a
        // statement of its own.
        if (is_long || !before.is_empty()) && !matches!(place, Place::Pending(_)) {
            let variable = &self.emitter.plan.data.carriers[carrier.0].pending;
            before += &format!("let {variable} = {value};");
            value.clone_from(variable);
        }
        let carrier = self.carrier(place);
        before
            + &match place {
                Place::Field(_) => {
                    format!("{carrier}.assign({value}, &mut {});", self.place(place))
                }
                Place::Handed(_) => format!("{carrier}.assign_handed({value});"),
                Place::Pending(_) => format!("{carrier}.pending = Some({value});"),
            }
    }

    pub fn change_data(&self, change: DataChange) -> String {
        let chart = self.emitter.chart;
        match change {
            DataChange::Fill(state) => format!("call.enter::<data::{}>();", chart[state].name),
            DataChange::Release(state) => format!("call.exit::<data::{}>();", chart[state].name),
            DataChange::Discard(carrier) => {
                format!("{}.discard();", self.carrier(Place::Handed(carrier)))
            }
            DataChange::Push => "if frame.is_some() { call.push_data(); }".to_owned(),
            DataChange::Pop => "call.pop_data();".to_owned(),
            DataChange::ClearStack => "call.clear_stacked_data();".to_owned(),
        }
    }

    fn arguments(
        &self,
        method: MethodId,
        arguments: &[Argument],
        cloned: &[String],
    ) -> Vec<String> {
        let each = arguments.iter().zip(&self.emitter.chart[method].parameters);
        each.map(|(argument, parameter)| {
            self.argument(argument, &parameter.ty, Passing::of(parameter), cloned)
        })
        .collect()
    }

    fn call_with(&self, method: MethodId, passed: &[String]) -> String {
        call_of(&self.emitter.chart[method].name, passed)
    }
}

/// A call of the method of `Actions` that has this name.
pub(super) fn call_of(name: &str, passed: &[String]) -> String {
    let passed = passed.join(", ");
    // Method syntax would find the prelude's `into` or `try_into` first, since those take `actions`
    // by value.
    if name == "into" || name == "try_into" {
        return format!(
            "A::{name}(actions{}{passed})",
            only_if(!passed.is_empty(), ", ")
        );
    }
    format!("actions.{name}({passed})")
}
