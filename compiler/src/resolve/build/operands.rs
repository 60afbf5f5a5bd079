//! Types the names in a value: fields, variables, literals, paths, members and calls.

use super::Builder;
use super::calls::Role;
use super::scope::{Named, Purpose, Visible};
use super::typing::Value;
use crate::diagnostic::{Edit, meaning, picture, quoted};
use crate::label::{self, Call, Literal};
use crate::model::{Action, Expr, Length, MethodKind, Scalar, Timer, TimerId, Type};
use crate::resolve::settings::FunctionKind;
use crate::span::Span;
use crate::{limits, names};

fn member_depth(expr: &Expr) -> usize {
    match expr {
        Expr::Member { base, .. } => 1 + member_depth(base),
        _ => 0,
    }
}

impl Builder<'_> {
    pub(super) fn operand(
        &mut self,
        call: &Call,
        visible: Visible<'_>,
        expected: Option<&Type>,
    ) -> Option<Value> {
        let written = call.name.text.as_str();
        let is_bare = self.is_bare(call);
        if let Some(named) = self.named(&call.name, visible).filter(|_| is_bare) {
            self.warn_of_hidden_import(call, &named);
            self.refuse_param_in_work(&named, call, visible)?;
            let (expr, ty) = self.read(named);
            return Some(Value::of(expr, ty));
        }
        if is_bare && written.starts_with(|c: char| c.is_ascii_digit()) {
            return self.literal(call);
        }
        let (head, rest) = call.name.split_at_dot().unwrap_or((call.name.clone(), ""));
        let starts_path = self.declared.starts_path(&head.text);
        // In `mode == Mode.Passive`, both words have the name `mode` in snake case.
        let is_exact = names::snake(&head.text) == head.text;
        if !rest.is_empty() && (is_exact || !starts_path) {
            if let Some(named) = self.named(&head, visible) {
                let is_slip = !is_exact && rest.starts_with(char::is_uppercase);
                if !is_slip {
                    self.refuse_param_in_work(&named, call, visible)?;
                    let (expr, ty) = self.read(named);
                    return self.members(Value::of(expr, ty), rest, call);
                }
            }
        }
        if self.declared.function(written).is_some() {
            return self.returned(call, visible, expected);
        }
        if starts_path && (is_bare || !rest.is_empty()) {
            return self.path(call);
        }
        if is_bare || !rest.is_empty() && self.is_value(&head.text, visible) {
            self.unknown_value(&head, visible);
            return None;
        }
        if written == "elapsed" && call.arguments.as_ref().is_some_and(Vec::is_empty) {
            return self.elapsed(call, visible);
        }
        self.returned(call, visible, expected)
    }

    /// Work is started outside any step, where `Actions` cannot be asked for a parameter.
    fn refuse_param_in_work(
        &mut self,
        named: &Named,
        call: &Call,
        visible: Visible<'_>,
    ) -> Option<()> {
        if visible.purpose != Purpose::Work || !matches!(named, Named::Param(_)) {
            return Some(());
        }
        let message = "a parameter cannot be read in the arguments of an activity";
        let help = "assign it to a field of the state in an `entry` line, and pass that field";
        self.refuse(meaning::MISPLACED, call.span, message, help)
    }

    /// Warns that `LIMIT` is read as a variable or payload field `limit`, although it is imported.
    fn warn_of_hidden_import(&mut self, call: &Call, named: &Named) {
        let written = &call.name.text;
        let name = names::snake(written);
        if *written != name && self.declared.imports.contains_key(written) {
            let what = match named {
                Named::Var(_) => "variable",
                Named::Param(_) => "parameter",
                _ => "field",
            };
            let message = format!("this is read as the {what} {}", quoted(&name));
            let help = "to use the imported value, import it under another name with `as`";
            self.report
                .add(meaning::DOUBTFUL_READING.at(call.span, message).help(help));
        }
    }

    fn literal(&mut self, call: &Call) -> Option<Value> {
        match label::literal(&call.name.text) {
            Some(Literal::Fraction(number)) => Some(Value::Fraction(number)),
            Some(Literal::Duration(length)) => {
                Some(Value::Typed(Expr::Duration(length), Scalar::Duration))
            }
            None => self.mismatch(
                call.span,
                &format!("{} is not a number that a label can hold", quoted(&call.name.text)),
                "write an integer of up to 128 bits, a fraction such as `0.5`, or a length of time such as `350ms`",
            ),
        }
    }

    /// Types a path whose first word is imported. After a constant, the dots are members again.
    fn path(&mut self, call: &Call) -> Option<Value> {
        let mut segments = Vec::new();
        let mut rest = call.name.text.as_str();
        while !rest.is_empty() {
            let (segment, after) = rest.split_once('.').unwrap_or((rest, ""));
            if !names::is_identifier(segment) || after.is_empty() && call.arguments.is_some() {
                let message = format!(
                    "{} is not the path of a constant or a variant",
                    quoted(&call.name.text)
                );
                let mistake = meaning::INVALID_LABEL.at(call.span, message);
                self.report.add(
                    mistake.help("to build a value, call a method of `Actions` that returns it"),
                );
                return None;
            }
            segments.push(match segment {
                "crate" if segments.is_empty() => segment.to_owned(),
                "Duration" if segments.is_empty() && self.declared.scalar(segment).is_some() => {
                    Scalar::Duration.rust().to_owned()
                }
                _ => names::escape(segment),
            });
            rest = after;
            let is_constant = segment.len() > 1 && !segment.contains(char::is_lowercase);
            if is_constant && !rest.starts_with(char::is_uppercase) {
                break;
            }
        }
        let path = Value::Untyped(Expr::Path(segments.join("::")));
        match rest {
            "" => Some(path),
            _ => self.members(path, rest, call),
        }
    }

    /// Types the dotted `names` that follow a value. They end the name of `call`, whose parentheses
    /// belong to the last of them.
    pub(super) fn members(&mut self, base: Value, names: &str, call: &Call) -> Option<Value> {
        let mut is_scalar = matches!(base, Value::Typed(..));
        let mut expr = base.into_expr();
        let mut names = names.split('.').peekable();
        while let Some(name) = names.next() {
            let is_call = names.peek().is_none() && call.arguments.is_some();
            let is_index = name.parse::<u8>().is_ok_and(|it| it.to_string() == name);
            let problem = if member_depth(&expr) >= limits::NESTING {
                let message = format!(
                    "this nests deeper than the limit of {} levels",
                    limits::NESTING
                );
                Some(picture::LIMIT_EXCEEDED.at(call.span, message))
            } else if is_call && call.arguments.as_ref().is_some_and(|it| !it.is_empty()) {
                Some(
                    meaning::INVALID_LABEL.at(call.span, "a call on a field cannot have arguments"),
                )
            } else if !names::is_identifier(name) && (!is_index || is_call) {
                let message = format!("{} is not the name of a field or a method", quoted(name));
                Some(meaning::INVALID_LABEL.at(call.span, message))
            } else if is_scalar && !is_call {
                let message = format!("a number or a `bool` has no field {}", quoted(name));
                Some(meaning::TYPE_MISMATCH.at(call.span, message))
            } else {
                None
            };
            if let Some(mistake) = problem {
                self.report
                    .add(mistake.help("pass the value to a method, and work on it there"));
                return None;
            }
            is_scalar = false;
            expr = Expr::Member {
                base: Box::new(expr),
                name: names::escape(name),
                is_call,
            };
        }
        Some(Value::Untyped(expr))
    }

    /// Types `elapsed()`, and gives the state a stopwatch if it has none yet.
    fn elapsed(&mut self, call: &Call, visible: Visible<'_>) -> Option<Value> {
        let Some(state) = visible.timed else {
            let mistake = meaning::MISPLACED.at(call.span, "`elapsed()` has no state to time here");
            self.report.add(mistake.help(
                "it belongs in the guards and actions of a state's own arrows, and in its `exit` and `update` lines",
            ));
            return None;
        };
        let next = TimerId(self.chart.timers.len());
        let id = *self.stopwatches.entry(state).or_insert(next);
        if id == next {
            self.chart.timers.push(Timer {
                state,
                length: Length::Stopwatch,
                repeats: false,
                limits_deferral: false,
                span: call.span,
            });
            self.state(state).timers.push(id);
        }
        Some(Value::Typed(Expr::Elapsed(id), Scalar::Duration))
    }

    /// Types what a method returns. A call that needs `&mut self` becomes an action of its own, ahead
    /// of the one that uses its result.
    fn returned(
        &mut self,
        call: &Call,
        visible: Visible<'_>,
        expected: Option<&Type>,
    ) -> Option<Value> {
        let written = quoted(&call.name.text);
        if matches!(visible.purpose, Purpose::Never | Purpose::Work) {
            let (place, help) = match visible.purpose {
                Purpose::Never => ("`never`", "it can test only states and variables"),
                _ => (
                    "the arguments of an activity",
                    "store the result in a field of the state, and pass that",
                ),
            };
            let message = format!("the method {written} cannot be called in {place}");
            self.report
                .add(meaning::MISPLACED.at(call.span, message).help(help));
            return None;
        }
        let function = self.declared.function(&call.name.text);
        let ty = match function.map(|index| &self.declared.functions[index].kind) {
            Some(FunctionKind::Method(Some(ty))) => ty,
            Some(FunctionKind::Method(None)) => {
                let message = format!("the method {written} returns nothing");
                return self.mismatch(call.span, &message, "add `->` and a type to its `fn` line");
            }
            Some(FunctionKind::Activity { .. }) => return self.misplaced_activity(call),
            None => match expected.filter(|_| visible.purpose == Purpose::Action) {
                Some(ty) => ty,
                None => return self.undeclared_result(call, expected),
            },
        };
        let name = names::member(&call.name.text);
        let is_bool = ty.scalar == Some(Scalar::Bool);
        if self.asked.contains_key(&name) && (function.is_some() || is_bool) {
            let kind = if is_bool {
                MethodKind::Guard
            } else {
                MethodKind::Query
            };
            let (method, arguments) = self.call(call, Role::of(kind), visible)?;
            return Some(Value::of(Expr::Call(method, arguments), ty.clone()));
        }
        if visible.is_conditional {
            let message = format!("the action {written} cannot stand under `&&` or `||`");
            let help = "it would run even where the operator skips it; assign its result first";
            self.report
                .add(meaning::MISPLACED.at(call.span, message).help(help));
            return None;
        }
        let role = Role {
            returns: Some(ty),
            ..Role::of(MethodKind::Action)
        };
        let (method, arguments) = self.call(call, role, visible)?;
        let number = self.list.computed;
        self.list.computed += 1;
        self.list
            .actions
            .push(Action::Compute(number, method, arguments));
        Some(Value::of(Expr::Computed(number), ty.clone()))
    }

    /// Reports a method in a value whose result has no known type.
    fn undeclared_result(&mut self, call: &Call, expected: Option<&Type>) -> Option<Value> {
        if self.declared.is_incomplete {
            return None;
        }
        let written = quoted(&call.name.text);
        let message = format!("nothing says which type the method {written} returns");
        let mistake = meaning::UNKNOWN_NAME.at(call.span, message);
        let integer = expected.filter(|ty| matches!(ty.scalar, Some(Scalar::Int(_))));
        let ty = integer.map_or("f32", |ty| &ty.elided);
        let name = names::snake(&call.name.text);
        let line = |parameters| format!("%% mmd2rs: fn {name}({parameters}) -> {ty}");
        let end = self.sketch.drawing.header.end;
        self.report.add(match call.arguments.as_deref() {
            None | Some([]) => {
                let edit = Edit::new(Span::new(end, end), format!("\n  {}", line("")));
                mistake.suggest("declare it, with the type that it has", vec![edit])
            }
            Some(_) => mistake.help(format!(
                "declare it with its parameters and its type, as in `{}`",
                line("name: Type")
            )),
        });
        None
    }
}
