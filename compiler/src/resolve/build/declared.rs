//! Calls of the methods whose signatures `fn`, `activity` and `source` lines declare.

use super::Builder;
use super::arguments::{Mark, Operand};
use super::calls::Role;
use super::scope::{Purpose, Visible};
use super::typing::Value;
use crate::diagnostic::{Edit, meaning, quoted};
use crate::label::{self, Call, Label, Length, Line, Trigger};
use crate::model::{Argument, Expr, Method, MethodId, MethodKind, Parameter, Scalar, Type};
use crate::names;
use crate::resolve::settings::{Function, FunctionKind};
use crate::span::Span;

/// How the labels call one declared function.
#[derive(Clone, Default)]
pub(super) struct FunctionUse {
    /// Some label names the function, rightly or not.
    pub is_called: bool,
    method: Option<MethodId>,
    /// The positions at which some call lends a value. At the others, all calls pass a reference.
    lent: Vec<usize>,
}

impl FunctionUse {
    /// Returns the parameters of the function, in the form that suits its calls.
    pub fn parameters(&self, function: &Function) -> Vec<Parameter> {
        let mut parameters = function.parameters.clone();
        for (position, parameter) in parameters.iter_mut().enumerate() {
            if parameter.borrowed && self.is_called && !self.lent.contains(&position) {
                parameter.ty = function.written_types[position].clone();
                parameter.borrowed = false;
                parameter.mutable = false;
            }
        }
        parameters
    }
}

impl Builder<'_> {
    /// Collects the names in all guards, weights and timers. A method that is called in one of
    /// those takes `&self` wherever it is called.
    pub(super) fn find_asked(&mut self) {
        let sketch = self.sketch;
        for arrow in sketch.arrows.iter().filter(|_| sketch.uml) {
            self.note_asked(&arrow.label, arrow.trigger);
        }
        for (line, _) in sketch.vertices.iter().flat_map(|vertex| &vertex.lines) {
            if let Line::Defer(label) = line {
                self.note_asked(label, 0);
            }
        }
    }

    fn note_asked(&mut self, label: &Label, trigger: usize) {
        let mut note = |call: &Call| {
            self.asked
                .entry(names::member(&call.name.text))
                .or_default();
        };
        for term in label.condition().into_iter().chain(&label.relative_weight) {
            term.visit_names(&mut note);
        }
        let timer = match label.triggers.get(trigger) {
            Some(Trigger::Timer(timer)) => Some(timer),
            _ => label.buffer.limit.as_ref(),
        };
        if let Some(timer) = timer {
            match &timer.length {
                Length::Fixed(_) => {}
                Length::Value(term) => term.visit_names(&mut note),
                Length::Computed(call) => {
                    call.visit_names(&mut note);
                    self.asked.insert(names::member(&call.name.text), true);
                }
            }
        }
    }

    /// Types a call of the function with this index. `written` is its arguments without a leading `dt`.
    pub(super) fn declared_call(
        &mut self,
        index: usize,
        call: &Call,
        written: &[label::Argument],
        role: Role<'_>,
        visible: Visible<'_>,
    ) -> Option<(MethodId, Vec<Argument>)> {
        let function = &self.declared.functions[index];
        self.function_uses[index].is_called = true;
        let FunctionKind::Method(returns) = &function.kind else {
            return self.misplaced_activity(call);
        };
        let scalar = returns.as_ref().and_then(|ty| ty.scalar);
        let kind = match (self.asked.get(&function.name), scalar) {
            (None, _) => MethodKind::Action,
            (Some(_), Some(Scalar::Bool)) => MethodKind::Guard,
            (Some(true), Some(Scalar::Duration)) => MethodKind::Length,
            (Some(_), _) => MethodKind::Query,
        };
        let name = quoted(names::bare(&function.name));
        let problem = match role.kind {
            MethodKind::Guard if kind != role.kind => Some(format!(
                "{name} stands for a condition, but does not return `bool`"
            )),
            MethodKind::Length if kind != role.kind => Some(format!(
                "{name} gives a timer's length, but does not return `Duration`"
            )),
            MethodKind::Action if kind != role.kind => Some(format!(
                "{name} is called as an action, and also in a guard, a weight or a timer"
            )),
            MethodKind::Action if returns.as_ref().is_some_and(Type::is_borrowed) => Some(format!(
                "{name} is called as an action, so it cannot return a borrow"
            )),
            _ => None,
        };
        if let Some(message) = problem {
            let mistake = meaning::CONFLICTING_SIGNATURES.at(call.span, message);
            self.report
                .add(mistake.also(function.span, "it is declared here"));
            return None;
        }
        let only_looks = kind != MethodKind::Action;
        let arguments =
            self.declared_arguments(index, call, written, role.takes_dt, only_looks, visible)?;
        let next = MethodId(self.chart.methods.len());
        let id = *self.function_uses[index].method.get_or_insert(next);
        if id == next {
            let says_result = matches!(kind, MethodKind::Guard | MethodKind::Length);
            self.chart.methods.push(Method {
                name: function.name.clone(),
                kind,
                parameters: function.parameters.clone(),
                returns: returns.clone().filter(|_| !says_result),
                written: call.name.text.clone(),
                span: function.span,
            });
        }
        Some((id, arguments))
    }

    pub(super) fn misplaced_activity<T>(&mut self, call: &Call) -> Option<T> {
        let message = format!(
            "{} can be started only by a `do` line",
            quoted(&call.name.text)
        );
        let help =
            "put `do / ..` on the state in which it should run; its result arrives as an event";
        self.refuse(meaning::MISPLACED, call.span, &message, help)
    }

    /// Types arguments by the declared parameters. A method that `only_looks` takes `&self`.
    pub(super) fn declared_arguments(
        &mut self,
        index: usize,
        call: &Call,
        written: &[label::Argument],
        takes_dt: bool,
        only_looks: bool,
        visible: Visible<'_>,
    ) -> Option<Vec<Argument>> {
        let function = &self.declared.functions[index];
        let name = quoted(names::bare(&function.name));
        let first = usize::from(takes_dt);
        let first_type = function.written_types.first().and_then(|ty| ty.scalar);
        let problem = if takes_dt && first_type != Some(Scalar::Duration) {
            Some(format!(
                "{name} is an update action, so its first parameter must be `dt: Duration`"
            ))
        } else if function.parameters.len() != first + written.len() {
            let count = function.parameters.len() - first;
            let noun = if count == 1 { "argument" } else { "arguments" };
            Some(format!(
                "{name} takes {count} {noun}, but is given {}",
                written.len()
            ))
        } else {
            None
        };
        if let Some(message) = problem {
            let mistake = meaning::CONFLICTING_SIGNATURES.at(call.span, message);
            self.report
                .add(mistake.also(function.span, "it is declared here"));
            return None;
        }
        let mut arguments = vec![Argument::Dt; first];
        let mut marks = vec![(Mark::None, call.span); first];
        for (position, argument) in (first..).zip(written) {
            if let Some((mark, typed)) =
                self.declared_argument(index, position, argument, only_looks, visible)
            {
                marks.push((mark, argument.value.span));
                arguments.push(typed);
            }
        }
        if arguments.len() < function.parameters.len() {
            return None;
        }
        self.check_aliases(&arguments, &marks)?;
        Some(arguments)
    }

    fn declared_argument(
        &mut self,
        index: usize,
        position: usize,
        argument: &label::Argument,
        only_looks: bool,
        visible: Visible<'_>,
    ) -> Option<(Mark, Argument)> {
        let function = &self.declared.functions[index];
        let parameter = &function.parameters[position];
        let whole = &function.written_types[position];
        let span = argument.value.span;
        let expected = Some(&parameter.ty).filter(|ty| !parameter.borrowed || ty.scalar.is_some());
        let (mark, operand) = self.passed(&argument.value, argument.borrowed, visible, expected)?;
        let found = operand.ty();
        let is_reference = found.as_ref().is_some_and(|found| {
            let is_shared = found.shared_reference && whole.shared_reference;
            parameter.borrowed && (is_shared || found.elided == whole.elided)
        });
        if is_reference && mark != Mark::Move && (parameter.mutable || mark != Mark::Mutable) {
            let mark = if parameter.mutable {
                Mark::Mutable
            } else {
                mark
            };
            return Some((mark, operand.into_argument(false)));
        }
        let message = format!(
            "the parameter {} is a {}",
            quoted(&parameter.name),
            quoted(&whole.elided)
        );
        let mistake = meaning::TYPE_MISMATCH.at(span, message);
        let mistake = mistake.also(function.span, "it is declared here");
        let is_whole = !matches!(operand, Operand::Value(_));
        let is_exact = parameter.ty.scalar.is_none() || found.as_ref() == Some(&parameter.ty);
        let mistake = match (mark, parameter.borrowed, parameter.mutable) {
            (Mark::None | Mark::Borrow, _, true) if is_whole && is_exact => {
                let words = if mark == Mark::None { "&mut " } else { "mut " };
                let edit = Edit::new(Span::new(span.start, span.start), words);
                mistake.suggest("lend the field mutably", vec![edit])
            }
            (Mark::Mutable, _, true) if is_exact => {
                return self.accept(index, position, mark, operand, span, visible);
            }
            (_, _, true) => mistake.help("pass a field of that type, with `&mut`"),
            (Mark::Mutable | Mark::Move, true, _) => mistake.help("pass the value with `&`"),
            (Mark::Borrow | Mark::Mutable, false, _) if !whole.shared_reference => {
                mistake.help("pass the value without `&`, or declare the parameter as a reference")
            }
            (_, false, _)
                if only_looks && matches!(&operand, Operand::Payload(it) if !it.is_copied()) =>
            {
                mistake.help("a guard can only borrow a payload: declare the parameter with `&`")
            }
            _ => return self.accept(index, position, mark, operand, span, visible),
        };
        self.report.add(mistake);
        None
    }

    /// Converts an operand whose mark suits its parameter.
    fn accept(
        &mut self,
        index: usize,
        position: usize,
        mark: Mark,
        operand: Operand,
        span: Span,
        visible: Visible<'_>,
    ) -> Option<(Mark, Argument)> {
        let parameter = &self.declared.functions[index].parameters[position];
        let is_constant = matches!(operand, Operand::Value(Value::Untyped(Expr::Path(_))));
        // A constant for a `&str` or a slice is a reference itself, and either form accepts a reference.
        let is_unsized = parameter.ty.elided == "str"
            || parameter.ty.elided.starts_with('[') && !parameter.ty.elided.contains(';');
        let lent = &mut self.function_uses[index].lent;
        if parameter.borrowed && !(is_constant && is_unsized) && !lent.contains(&position) {
            lent.push(position);
        }
        let argument = self.fit(operand, &parameter.ty, parameter.borrowed, span)?;
        let is_temporary =
            matches!(&argument, Argument::Value(value) if !matches!(value, Expr::Path(_)));
        if visible.purpose == Purpose::Work && parameter.borrowed && is_temporary {
            let message = "a source can borrow only a whole field of a state";
            let help = "declare the parameter without `&`, or pass the field";
            return self.refuse(meaning::INVALID_BORROW, span, message, help);
        }
        Some((mark, argument))
    }

    /// Settles the parameters of the declared methods, and warns of each function that nothing calls.
    pub(super) fn finish_functions(&mut self) {
        for (function, usage) in self.declared.functions.iter().zip(&self.function_uses) {
            if let Some(method) = usage.method {
                self.chart[method].parameters = usage.parameters(function);
            }
            if usage.is_called || self.report.failed {
                continue;
            }
            let name = names::bare(&function.name);
            let (message, help) = match function.kind {
                FunctionKind::Method(_) => (
                    format!("no label calls the method `{name}`"),
                    "call it or remove this line; `Actions` has only the methods that are called"
                        .to_owned(),
                ),
                FunctionKind::Activity { .. } => (
                    format!("no state starts `{name}`"),
                    format!("give a state the line `do / {name}`, or remove this line"),
                ),
            };
            self.report
                .add(meaning::UNUSED_METHOD.at(function.span, message).help(help));
        }
    }
}
