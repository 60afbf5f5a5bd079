//! Types comparisons and arithmetic, and converts a value to the type that its place needs.

use super::Builder;
use super::scope::Visible;
use super::typing::{Value, fits};
use crate::diagnostic::quoted;
use crate::label::Term;
use crate::model::{Comparison, Expr, FloatType, IntType, Operator, Scalar, Type};
use crate::outline::words;
use crate::span::Span;

const WIDE: IntType = IntType::WIDE;

/// A `Duration` is multiplied by a number of this type.
const COUNT: IntType = IntType::U32;

fn convert(value: Expr, from: IntType, to: IntType) -> Expr {
    match value {
        _ if from == to => value,
        Expr::Int(number, _) if to == WIDE => Expr::Int(number, to),
        // A result that is converted must not saturate in its operands' type first, so it is
        // computed in the widest type.
        Expr::Arithmetic(operator, _, left, right) if from != WIDE => {
            let [left, right] = [left, right].map(|it| Box::new(convert(*it, from, WIDE)));
            let wide = Expr::Arithmetic(operator, Scalar::Int(WIDE), left, right);
            convert(wide, WIDE, to)
        }
        _ => Expr::Convert {
            value: Box::new(value),
            from,
            to,
        },
    }
}

/// Returns the type in which two operands meet, or `None` if neither has a type yet.
fn common_type(values: &[Value; 2]) -> Option<Scalar> {
    let types = values.each_ref().map(|value| match value {
        Value::Typed(_, scalar) => Some(*scalar),
        _ => None,
    });
    Some(match types {
        [None, None] => return None,
        [Some(Scalar::Duration), _] | [_, Some(Scalar::Duration)] => Scalar::Duration,
        [Some(float @ Scalar::Float(_)), _] | [_, Some(float @ Scalar::Float(_))] => float,
        [Some(Scalar::Int(left)), Some(Scalar::Int(right))] if left != right => Scalar::Int(WIDE),
        [Some(int @ Scalar::Int(_)), _] | [_, Some(int @ Scalar::Int(_))] => int,
        _ => Scalar::Bool,
    })
}

/// Undoes [`Value::into_expr`] for an operand of arithmetic that has no type yet.
fn untyped(expr: Expr) -> Value {
    match expr {
        Expr::Int(number, _) => Value::Literal(number),
        Expr::Float(number, _) => Value::Fraction(number),
        _ => Value::Untyped(expr),
    }
}

fn is_typed_by_rustc(expr: &Expr) -> bool {
    matches!(expr, Expr::Path(_) | Expr::Member { .. })
}

/// Returns the result of arithmetic on two literals.
fn folded(operator: Operator, values: &[Value; 2]) -> Option<Value> {
    if let [Value::Literal(left), Value::Literal(right)] = *values {
        return Some(Value::Literal(match operator {
            Operator::Add => left.saturating_add(right),
            Operator::Subtract => left.saturating_sub(right),
            Operator::Multiply => left.saturating_mul(right),
        }));
    }
    let number = |value: &Value| match *value {
        Value::Literal(number) => Some(number as f64),
        Value::Fraction(number) => Some(number),
        _ => None,
    };
    let left = number(&values[0])?;
    let right = number(&values[1])?;
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
    };
    Some(Value::Fraction(result.clamp(f64::MIN, f64::MAX)))
}

impl Builder<'_> {
    /// Converts the value to the type `to`, or reports why it cannot have that type.
    pub(super) fn cast(&mut self, value: Value, to: Scalar, span: Span) -> Option<Expr> {
        match (value, to) {
            (Value::Typed(expr, from), _) if from == to => Some(expr),
            (Value::Typed(expr, Scalar::Int(from)), Scalar::Int(to)) => {
                Some(convert(expr, from, to))
            }
            (Value::Literal(number), Scalar::Int(to)) if fits(number, to) => {
                Some(Expr::Int(number, to))
            }
            (Value::Literal(number), Scalar::Int(to)) => {
                let message = format!("{number} does not fit in `{}`", to.name);
                let help = format!("`{}` holds {} to {}", to.name, to.min, to.max);
                self.mismatch(span, &message, &help)
            }
            (Value::Literal(number), Scalar::Float(_)) => {
                self.cast(Value::Fraction(number as f64), to, span)
            }
            (Value::Fraction(number), Scalar::Float(float)) => {
                if FloatType::load(float.store(number)).is_infinite() {
                    let message = format!("this number does not fit in `{}`", to.name());
                    return self.mismatch(span, &message, "use an `f64`");
                }
                Some(Expr::Float(number, Some(float)))
            }
            (Value::Untyped(Expr::Arithmetic(operator, _, left, right)), _)
                if to != Scalar::Bool =>
            {
                self.operate(operator, [untyped(*left), untyped(*right)], to, [span; 2])
            }
            (Value::Untyped(expr), _) if is_typed_by_rustc(&expr) => Some(expr),
            // In `BASE * n`, the constant's type was unknown and so was taken for an integer. The
            // product must be a `Duration`, so it is typed again.
            (
                Value::Typed(Expr::Arithmetic(Operator::Multiply, int, left, right), _),
                Scalar::Duration,
            ) if is_typed_by_rustc(&left) != is_typed_by_rustc(&right) => {
                let values = [*left, *right].map(|expr| match is_typed_by_rustc(&expr) {
                    true => Value::Untyped(expr),
                    false => Value::Typed(expr, int),
                });
                self.operate(Operator::Multiply, values, to, [span; 2])
            }
            (value, _) => self.wrong_type(&value, to, span),
        }
    }

    fn wrong_type(&mut self, value: &Value, to: Scalar, span: Span) -> Option<Expr> {
        let found = match value {
            Value::Opaque(expr, ty) => return self.cannot_compute(expr, ty, span),
            Value::Typed(_, Scalar::Int(_)) | Value::Literal(_) | Value::Untyped(_)
                if to == Scalar::Bool =>
            {
                "a number".to_owned()
            }
            Value::Typed(_, Scalar::Int(_)) | Value::Literal(_) => "an integer".to_owned(),
            Value::Typed(_, Scalar::Float(float)) => {
                format!("an `{}`", Scalar::Float(*float).name())
            }
            Value::Typed(_, scalar) => format!("a `{}`", scalar.name()),
            Value::Fraction(_) | Value::Untyped(_) => "a fraction".to_owned(),
        };
        let (expected, help) = match (to, value) {
            (Scalar::Bool, _) => ("a `bool`", "write `true`, `false` or a comparison"),
            (Scalar::Duration, _) => (
                "a `Duration`",
                "write a length of time with its unit, such as `200ms`",
            ),
            (_, Value::Typed(_, Scalar::Bool)) => {
                ("a number", "a `bool` combines with `&&`, `||` and `!`")
            }
            (Scalar::Int(_), _) => (
                "an integer",
                "a label converts only between integers; do this in a method",
            ),
            (Scalar::Float(FloatType::F32), _) => (
                "an `f32`",
                "a label converts only between integers; do this in a method",
            ),
            (Scalar::Float(FloatType::F64), _) => (
                "an `f64`",
                "a label converts only between integers; do this in a method",
            ),
        };
        self.mismatch(span, &format!("expected {expected}, found {found}"), help)
    }

    fn cannot_compute(&mut self, expr: &Expr, ty: &Type, span: Span) -> Option<Expr> {
        let written = words::expr(&self.chart, expr);
        let message = format!(
            "a label cannot compute with {}, of type {}",
            quoted(&written),
            quoted(&ty.elided)
        );
        let help = format!("pass it to a guard method, as in `[is_valid({written})]`");
        self.mismatch(span, &message, &help)
    }

    /// Reports arithmetic in which nothing has a known type.
    pub(super) fn unknown_type<T>(&mut self, span: Span) -> Option<T> {
        self.mismatch(
            span,
            "the type of this arithmetic is not known",
            "combine it with a variable or a field, or pass it to a method that a `fn` line declares",
        )
    }

    fn operands(
        &mut self,
        terms: [&Term; 2],
        visible: Visible<'_>,
        expected: Option<&Type>,
    ) -> Option<[Value; 2]> {
        let left = self.value(terms[0], visible, expected);
        let right = self.value(terms[1], visible, expected);
        Some([left?, right?])
    }

    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        terms: [&Term; 2],
        visible: Visible<'_>,
    ) -> Option<Expr> {
        let values = self.operands(terms, visible, None)?;
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let is_number = |value: &Value| matches!(value, Value::Literal(_) | Value::Fraction(_));
        let ty = match (common_type(&values), &values) {
            (_, [Value::Typed(_, Scalar::Bool), _]) if is_equality => Some(Scalar::Bool),
            (Some(Scalar::Bool), [Value::Untyped(_), _]) if is_equality => Some(Scalar::Bool),
            (Some(Scalar::Bool), _) | (None, [Value::Literal(_), Value::Literal(_)]) => {
                Some(Scalar::Int(WIDE))
            }
            (Some(ty), _) => Some(ty),
            (None, [Value::Untyped(_), _] | [_, Value::Untyped(_)]) => None,
            (None, _) if values.iter().any(is_number) => Some(Scalar::Float(FloatType::F64)),
            (None, _) => None,
        };
        let mut sides = Vec::new();
        for (value, term) in values.into_iter().zip(terms) {
            sides.push(Box::new(match (ty, value) {
                (Some(ty), value) => self.cast(value, ty, term.span)?,
                (None, Value::Untyped(Expr::Arithmetic(..))) => self.unknown_type(term.span)?,
                // rustc checks that these can be compared.
                (None, value) => value.into_expr(),
            }));
        }
        let right = sides.pop()?;
        Some(Expr::Compare(comparison, sides.pop()?, right))
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        terms: [&Term; 2],
        visible: Visible<'_>,
        expected: Option<&Type>,
    ) -> Option<Value> {
        // Either factor of a `Duration` could be the count, so neither has an expected type.
        let expected = expected.filter(|ty| match ty.scalar {
            Some(Scalar::Duration) => operator != Operator::Multiply,
            scalar => scalar.is_some_and(|scalar| scalar != Scalar::Bool),
        });
        let values = self.operands(terms, visible, expected)?;
        if let Some(result) = folded(operator, &values) {
            return Some(result);
        }
        let is_opaque = values.iter().any(|it| matches!(it, Value::Opaque(..)));
        let ty = match (common_type(&values), &values) {
            (None, _) if !is_opaque => {
                let [left, right] = values.map(|value| Box::new(value.into_expr()));
                let expr = Expr::Arithmetic(operator, Scalar::Int(WIDE), left, right);
                return Some(Value::Untyped(expr));
            }
            (None | Some(Scalar::Bool), _) => Scalar::Int(WIDE),
            (Some(Scalar::Int(int)), [Value::Literal(number), _] | [_, Value::Literal(number)])
                if !fits(*number, int) =>
            {
                Scalar::Int(WIDE)
            }
            (Some(ty), _) => ty,
        };
        let expr = self.operate(operator, values, ty, terms.map(|term| term.span))?;
        Some(Value::Typed(expr, ty))
    }

    /// Returns the operation of type `ty` on these operands.
    fn operate(
        &mut self,
        operator: Operator,
        mut values: [Value; 2],
        ty: Scalar,
        mut spans: [Span; 2],
    ) -> Option<Expr> {
        let mut right_type = ty;
        if (operator, ty) == (Operator::Multiply, Scalar::Duration) {
            right_type = Scalar::Int(COUNT);
            if let [Value::Literal(_) | Value::Typed(_, Scalar::Int(_)), _]
            | [_, Value::Typed(_, Scalar::Duration)] = values
            {
                values.reverse();
                spans.reverse();
            }
        }
        let [left, right] = values;
        let left = self.cast(left, ty, spans[0])?;
        let right = self.cast(right, right_type, spans[1])?;
        Some(Expr::Arithmetic(operator, ty, left.into(), right.into()))
    }
}
