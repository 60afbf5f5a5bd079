//! Calls of the methods that the diagram requires: guards, actions and the lengths of timers.

use super::Builder;
use super::actions::Site;
use super::arguments::{Mark, Operand};
use super::scope::Visible;
use super::signatures::{CallSite, Passed, PassedType};
use super::typing::Value;
use crate::diagnostic::{meaning, quoted};
use crate::label::{self, Call};
use crate::model::{Argument, Expr, MethodId, MethodKind, Scalar, Type};
use crate::names;
use crate::span::Span;

/// What a label needs of the method that it calls.
pub(super) struct Role<'t> {
    pub kind: MethodKind,
    /// The type of the result that an action must return, if the label uses one.
    pub returns: Option<&'t Type>,
    /// The call is an update action, so the elapsed time is passed before its arguments.
    pub takes_dt: bool,
}

impl Role<'_> {
    pub fn of(kind: MethodKind) -> Self {
        Self {
            kind,
            returns: None,
            takes_dt: false,
        }
    }
}

impl Builder<'_> {
    /// Types the arguments of a call. Unless a `fn` line declares the method, the call is recorded so
    /// that the signature can be inferred once all calls are known.
    pub(super) fn call(
        &mut self,
        call: &Call,
        role: Role<'_>,
        visible: Visible<'_>,
    ) -> Option<(MethodId, Vec<Argument>)> {
        self.refuse_access(call, visible)?;
        if let Some(param) = self.declared.param(&call.name.text) {
            let message = format!(
                "the parameter {} cannot be called like this",
                quoted(&call.name.text)
            );
            self.report.add(
                (meaning::CONFLICTING_SIGNATURES.at(call.span, message))
                    .also(self.chart[param].span, "it is declared here")
                    .help("a parameter is a value, and takes no arguments; give the method another name"),
            );
            return None;
        }
        let mut written = call.arguments.as_deref().unwrap_or_default();
        // `update / tick(dt)` spells out what is passed anyway.
        let names_dt = written.first().is_some_and(|it| self.is_dt(it, visible));
        if names_dt {
            written = &written[1..];
        }
        let takes_dt = role.takes_dt || names_dt;
        if let Some(function) = self.declared.function(&call.name.text) {
            return self.declared_call(function, call, written, Role { takes_dt, ..role }, visible);
        }
        let mut arguments = Vec::new();
        let mut marks = Vec::new();
        let mut passed = Vec::new();
        if takes_dt {
            arguments.push(Argument::Dt);
            marks.push((Mark::None, call.span));
            passed.push(Passed {
                name: "dt".to_owned(),
                ty: PassedType::Known(Type::of(Scalar::Duration)),
                borrowed: false,
                mutable: false,
                span: call.span,
            });
        }
        for argument in written {
            let span = argument.value.span;
            let Some((mark, operand)) =
                self.passed(&argument.value, argument.borrowed, visible, None)
            else {
                continue;
            };
            let Some(ty) = self.passed_type(&operand, span) else {
                continue;
            };
            // A reference is passed on as it is, where another value would be borrowed.
            let is_reference = operand.ty().is_some_and(|ty| match mark {
                Mark::Mutable => ty.elided.starts_with("&mut "),
                _ => ty.shared_reference,
            });
            let is_lent =
                matches!(mark, Mark::Borrow | Mark::Mutable) || role.kind == MethodKind::Guard;
            let borrowed = is_lent && !is_reference;
            let argument = operand.into_argument(borrowed);
            passed.push(Passed {
                name: self.parameter_name(&argument, &ty),
                ty,
                borrowed,
                mutable: borrowed && mark == Mark::Mutable,
                span,
            });
            arguments.push(argument);
            marks.push((mark, span));
        }
        if arguments.len() < written.len() + usize::from(takes_dt) {
            return None;
        }
        self.check_aliases(&arguments, &marks)?;
        let site = CallSite {
            unpassed: self.unpassed_values(call, &role.kind, &arguments, visible),
            kind: role.kind,
            returns: role.returns.cloned(),
            written: call.name.text.clone(),
            span: call.span,
            passed,
        };
        Some((self.record_call(site), arguments))
    }

    fn is_dt(&self, argument: &label::Argument, visible: Visible<'_>) -> bool {
        matches!(self.list.site, Site::Update)
            && matches!(&argument.value.kind, label::TermKind::Name(it) if it.name.text == "dt")
            && !self.is_value("dt", visible)
    }

    /// Refuses the action `body.clear()`, which would be a method of `Actions` that is never given `body`.
    fn refuse_access(&mut self, call: &Call, visible: Visible<'_>) -> Option<()> {
        let dotted = call.name.text.split_once('.');
        let Some((value, member)) = dotted.filter(|(head, _)| self.is_value(head, visible)) else {
            return Some(());
        };
        let message = format!("an action cannot be a method of {}", quoted(value));
        let method = names::snake(member);
        let is_var = self.declared.var_ids.contains_key(&names::member(value));
        let borrow = if is_var { "" } else { "&mut " };
        let help = format!("pass it to a method of `Actions`, as in `{method}({borrow}{value})`");
        self.refuse(meaning::INVALID_LABEL, call.name.span, &message, &help)
    }

    fn passed_type(&mut self, operand: &Operand, span: Span) -> Option<PassedType> {
        Some(match operand {
            Operand::Value(Value::Literal(number)) => PassedType::Integer(*number),
            Operand::Value(Value::Fraction(number)) => PassedType::Fraction(*number),
            Operand::Value(Value::Opaque(Expr::Text(_), _)) => PassedType::Text,
            Operand::Value(Value::Untyped(Expr::Path(path))) => {
                PassedType::Untyped(self.type_of_path(path))
            }
            Operand::Value(Value::Untyped(Expr::Arithmetic(..))) => return self.unknown_type(span),
            _ => operand
                .ty()
                .map_or(PassedType::Untyped(None), PassedType::Known),
        })
    }

    /// Returns the type that a path such as `Flags::Syn` or `u8::MAX` most likely has.
    fn type_of_path(&self, path: &str) -> Option<Type> {
        let (parent, _) = path.rsplit_once("::")?;
        let last = names::last_segment(parent);
        match self.declared.scalar(parent) {
            Some(scalar) => Some(Type::of(scalar)),
            None => last
                .starts_with(char::is_uppercase)
                .then(|| Type::owned(parent)),
        }
    }

    /// Returns the name that an argument suggests for its parameter.
    fn parameter_name(&self, argument: &Argument, ty: &PassedType) -> String {
        match (argument, ty) {
            (Argument::Field(field), _) => field.name.clone(),
            (Argument::Data(place, _), _) => self.chart[self.chart.carrier_of(*place)].name.clone(),
            (Argument::Value(Expr::Var(var)), _) => self.chart[*var].name.clone(),
            (Argument::Value(Expr::Param(param)), _) => self.chart[*param].name.clone(),
            (Argument::Value(Expr::Member { name, .. }), _) => names::member(name),
            (_, PassedType::Untyped(Some(ty))) if ty.scalar.is_none() => {
                names::member(names::last_segment(&ty.elided))
            }
            _ => "value".to_owned(),
        }
    }
}
