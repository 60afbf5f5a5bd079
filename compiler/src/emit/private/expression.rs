//! Conditions and values.

use std::fmt;

use super::calls::call_of;
use crate::emit::Emitter;
use crate::emit::rust::{self, only_if};
use crate::model::{Expr, Field, IntType, Operator, Scalar, TimerId};
use crate::order::Order;
use crate::outline::words;
use crate::program::{CLAIMED, Clock, Condition, Lanes, Passing, TAKEN};

/// What names mean at one place in the generated code.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub emitter: &'a Emitter<'a>,
    /// The control state.
    pub control: &'a str,
    /// The deferred events, outside a step.
    pub deferred: &'a str,
    /// The owned values of a machine with data.
    pub owned: &'a str,
    /// The expression for the time from the present step to the end of the `update`.
    pub late: &'a str,
    /// How each payload field is held.
    pub fields: Vec<(String, Passing)>,
    /// Whether the procedure returns a `Result`.
    pub fails: bool,
    /// Whether the procedure has the variable `outcome`.
    pub notes: bool,
    /// The locals that are ever read, in order.
    pub locals: Vec<usize>,
}

/// How loosely an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Tight,
    Prefix,
    Product,
    Sum,
    Cast,
    Comparison,
    And,
    Or,
}

/// An expression, with what decides whether it needs parentheses.
pub(super) struct Code(String, Binding);

impl Code {
    pub fn tight(text: String) -> Self {
        Self(text, Binding::Tight)
    }

    /// The value behind the reference in this variable.
    pub fn behind(variable: &str) -> Self {
        Self(format!("*{variable}"), Binding::Prefix)
    }

    /// The expression as it stands before a `.`, which looks behind references by itself.
    pub fn receiver(self) -> String {
        match self.0.strip_prefix('*') {
            Some(variable) if self.1 == Binding::Prefix => {
                variable.trim_start_matches('*').to_owned()
            }
            _ => self.within(Binding::Tight),
        }
    }

    pub fn borrowed(self) -> String {
        format!("&{}", self.within(Binding::Prefix))
    }

    /// The expression as an operand that may bind this loosely.
    fn within(self, loosest: Binding) -> String {
        if self.1 <= loosest {
            self.0
        } else {
            format!("({})", self.0)
        }
    }

    pub fn not(self) -> Self {
        Self(format!("!{}", self.within(Binding::Prefix)), Binding::Tight)
    }

    /// The parts, joined by `&&` or `||`.
    fn joined(mut parts: Vec<Self>, binding: Binding) -> Self {
        let is_and = binding == Binding::And;
        if parts.len() < 2 {
            return parts
                .pop()
                .unwrap_or(Self(is_and.to_string(), Binding::Tight));
        }
        // An `&&` within `||` gets parentheses that Rust does not need, because it is easier to
        // read so.
        let parts: Vec<_> = parts
            .into_iter()
            .map(|part| part.within(Binding::Comparison))
            .collect();
        Self(parts.join(if is_and { " && " } else { " || " }), binding)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn local(index: usize) -> String {
    match index {
        TAKEN => "taken".to_owned(),
        CLAIMED => "claimed".to_owned(),
        _ => format!("chosen_{}", index - CLAIMED),
    }
}

impl<'a> Scope<'a> {
    pub fn new(emitter: &'a Emitter<'a>, control: &'a str) -> Self {
        Self {
            emitter,
            control,
            deferred: "deferred",
            owned: "call.owned",
            late: "call.late",
            fields: Vec::new(),
            fails: false,
            notes: false,
            locals: Vec::new(),
        }
    }

    pub fn condition(&self, condition: &Condition) -> Code {
        let Self {
            emitter,
            control,
            deferred,
            ..
        } = self;
        let compare = |index, sign, bound| {
            Code(
                format!("{} {sign} {bound}", local(index)),
                Binding::Comparison,
            )
        };
        let text = match condition {
            Condition::Holds(guard) => return self.guard(guard),
            Condition::HasData(state) => format!("{}.is_some()", self.data_of(*state)),
            Condition::At(lanes, lane, slots) => {
                emitter.lane_holds(control, *lanes, *lane, std::slice::from_ref(slots))
            }
            Condition::AtMost(index, 0) => return compare(*index, "==", 0),
            Condition::AtMost(index, bound) => return compare(*index, "<=", *bound),
            Condition::Unsettled => format!("{control}.unsettled"),
            Condition::AnimationWaits => format!("{control}.animation_waits"),
            Condition::Abandoned => "call.is_abandoned()".to_owned(),
            Condition::Exhausted => "call.progress.is_exhausted()".to_owned(),
            Condition::Running(clock) => {
                format!(
                    "timers::is_running(&{control}.timers, {})",
                    emitter.timer_variant(*clock)
                )
            }
            Condition::StackEmpty => format!("list::is_empty(&{control}.stack)"),
            Condition::StackFull => format!("list::is_full(&{control}.stack)"),
            Condition::HasQueued => format!("{control}.queue[0].is_some()"),
            Condition::HasDeferredToOffer => format!("{deferred}.has_offer()"),
            Condition::DeferredFull => format!("list::is_full(&{deferred}.events)"),
            Condition::BufferFull(event, keep) => {
                let (kind, keep) = (emitter.kind(*event), super::buffers::keep(*keep));
                return Code::tight(format!("ROOM.admits(&{deferred}.events, {kind}, {keep})"))
                    .not();
            }
            Condition::Not(inner) => match **inner {
                Condition::AtMost(index, bound) => return compare(index, ">", bound),
                _ => return self.condition(inner).not(),
            },
            Condition::All(parts) => {
                return Code::joined(
                    parts.iter().map(|part| self.condition(part)).collect(),
                    Binding::And,
                );
            }
            Condition::Any(parts) => return self.any(parts),
        };
        Code(text, Binding::Tight)
    }

    /// Prints the parts with `||`, but makes one pattern of each run of tests of the same lane.
    fn any(&self, parts: &[Condition]) -> Code {
        let lane_of = |part: &Condition| match *part {
            Condition::At(Lanes::Active, lane, _) => Some(lane),
            _ => None,
        };
        let mut codes = Vec::new();
        for run in parts.chunk_by(|a, b| lane_of(a).is_some() && lane_of(a) == lane_of(b)) {
            let Some(lane) = lane_of(&run[0]) else {
                codes.push(self.condition(&run[0]));
                continue;
            };
            let mut bounds = Vec::new();
            for part in run {
                if let Condition::At(_, _, slots) = part {
                    bounds.push(slots.clone());
                }
            }
            bounds.order_by_key(|slots| (slots.start, usize::MAX - slots.end));
            bounds.dedup_by(|inner, outer| inner.end <= outer.end);
            codes.push(Code(
                self.emitter
                    .lane_holds(self.control, Lanes::Active, lane, &bounds),
                Binding::Tight,
            ));
        }
        Code::joined(codes, Binding::Or)
    }

    pub fn expr(&self, expr: &Expr) -> Code {
        let emitter = self.emitter;
        let each = |parts: &[Expr]| parts.iter().map(|part| self.expr(part)).collect();
        let text = match expr {
            Expr::Bool(value) => value.to_string(),
            // A literal that does not fit in `i32` gets a suffix, since Rust would take it for an
            // `i32` where nothing else gives it a type.
            Expr::Int(value, _) if i32::try_from(*value).is_ok() => rust::number(*value),
            Expr::Int(value, ty) => format!("{}_{}", rust::number(*value), ty.name),
            Expr::Var(var) => format!("{}.vars.{}", self.control, emitter.chart[*var].name),
            Expr::Param(param) => call_of(&emitter.chart[*param].name, &[]),
            Expr::Float(value, ty) => return Code(rust::float(*value, *ty), Binding::Prefix),
            Expr::Duration(length) => rust::duration(*length),
            Expr::Text(text) => format!("{text:?}"),
            Expr::Path(path) => emitter.private_type(path),
            Expr::Field(field) => return self.field_value(field),
            Expr::Data(place) => return self.place(*place),
            Expr::Member {
                base,
                name,
                is_call,
            } => {
                format!(
                    "{}.{name}{}",
                    self.expr(base).receiver(),
                    only_if(*is_call, "()")
                )
            }
            Expr::Computed(number) => emitter.plan.data.computed[*number].clone(),
            Expr::Elapsed(timer) => self.elapsed(&format!("&{}.timers", self.control), *timer),
            Expr::ElapsedBeforeStep(timer) => self.elapsed("earlier_timers", *timer),
            Expr::Assumed(_, inner) => return self.expr(inner),
            Expr::Call(method, arguments) => self.method_call(*method, arguments, &[]),
            Expr::In(state) => {
                return self.condition(&emitter.layout.node(*state).is_in(Lanes::Active));
            }
            Expr::Not(inner) => return self.expr(inner).not(),
            Expr::All(parts) => return Code::joined(each(parts), Binding::And),
            Expr::Any(parts) => return Code::joined(each(parts), Binding::Or),
            Expr::Compare(comparison, left, right) => {
                let sign = words::sign(*comparison);
                let (left, right) = (self.compared(left, right), self.compared(right, left));
                return Code(format!("{left} {sign} {right}"), Binding::Comparison);
            }
            Expr::Arithmetic(operator, ty, left, right) => {
                return self.arithmetic(*operator, *ty, left, right);
            }
            Expr::Convert { value, from, to } => return self.convert(value, *from, *to),
        };
        Code(text, Binding::Tight)
    }

    fn convert(&self, value: &Expr, from: IntType, to: IntType) -> Code {
        let code = self.expr(value);
        let wide = match (value, from.name) {
            (&Expr::Int(literal, _), _) => {
                Code(format!("{}_i128", rust::number(literal)), Binding::Tight)
            }
            (_, "i128") => code,
            (_, "usize" | "isize") => Code(format!("{code} as i128"), Binding::Cast),
            _ => Code(format!("i128::from({code})"), Binding::Tight),
        };
        if to == IntType::WIDE {
            return wide;
        }
        let to = to.name;
        Code(
            format!("mmd2rs_runtime::support::saturate({wide}, {to}::MIN, {to}::MAX)"),
            Binding::Tight,
        )
    }

    /// One side of a comparison. A literal takes the type of the other side, if only rustc knows that.
    fn compared(&self, side: &Expr, other: &Expr) -> String {
        match (side, other) {
            (
                Expr::Int(value, _),
                Expr::Member { .. } | Expr::Path(_) | Expr::Field(_) | Expr::Data(_),
            ) => rust::number(*value),
            _ => self.expr(side).within(Binding::Sum),
        }
    }

    fn elapsed(&self, timers: &str, stopwatch: TimerId) -> String {
        let stopwatch = self.emitter.timer_variant(Clock::Timer(stopwatch));
        format!("timers::elapsed({timers}, {stopwatch}, {})", self.late)
    }

    /// The value of a payload field, and not a reference to it, so that it compares with a constant.
    fn field_value(&self, field: &Field) -> Code {
        let ty = &field.ty.elided;
        let is_text = ty.rsplit(['&', ' ']).next() == Some("str");
        let references =
            usize::from(self.borrows(field)) + usize::from(ty.starts_with('&') && !is_text);
        let name = rust::variable(&field.name);
        match references {
            0 => Code::tight(name),
            _ => Code("*".repeat(references) + &name, Binding::Prefix),
        }
    }

    fn arithmetic(&self, operator: Operator, ty: Scalar, left: &Expr, right: &Expr) -> Code {
        let (method, sign, binding) = match operator {
            Operator::Add => ("saturating_add", '+', Binding::Sum),
            Operator::Subtract => ("saturating_sub", '-', Binding::Sum),
            Operator::Multiply => ("saturating_mul", '*', Binding::Product),
        };
        let (first, second) = (self.expr(left), self.expr(right));
        if let Scalar::Float(_) = ty {
            let tighter = if binding == Binding::Sum {
                Binding::Product
            } else {
                Binding::Prefix
            };
            return Code(
                format!(
                    "{} {sign} {}",
                    first.within(binding),
                    second.within(tighter)
                ),
                binding,
            );
        }
        // Naming the type gives one to a literal, and has rustc check that of a constant or a member.
        Code::tight(match left {
            Expr::Int(..) | Expr::Path(_) | Expr::Member { .. } => {
                format!("{}::{method}({first}, {second})", ty.name())
            }
            _ => format!("{}.{method}({second})", first.receiver()),
        })
    }
}
