//! Guards, values and actions.

use std::cmp::Ordering;
use std::time::Duration;

use super::{
    Access, EventId, Field, FloatType, IntType, MethodId, NodeId, ParamId, Place, Scalar, TimerId,
    VarId,
};

/// What is passed for the [`super::Parameter`] in the same position, or what is stored in a [`Place`].
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A field of the event that set off this step.
    Field(Field),
    /// A value that a state owns.
    Data(Place, Access),
    /// A value that is computed.
    Value(Expr),
    /// The state's share of `dt`: the first argument of each `update` and `fixed update` action.
    Dt,
}

/// A guard or a value. It is well typed: the operands of an operator have the same type, as far as the
/// diagram says what their types are. rustc checks the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Bool(bool),
    Int(i128, IntType),
    /// A finite number. It has no type where rustc must infer one, as beside an [`Expr::Member`].
    Float(f64, Option<FloatType>),
    Duration(Duration),
    /// A `&'static str`.
    Text(String),
    /// A constant or a variant, spelled as in Rust: `MAX_RETRIES` or `Flags::Syn`.
    Path(String),
    Var(VarId),
    /// Generated code calls the parameter's method, and the tools take the diagram's value.
    Param(ParamId),
    /// A field of the event that set off this step. It is a scalar, unless it is compared or is the base
    /// of a member.
    Field(Field),
    /// A value that a state owns. Like a field, it is a scalar unless it is compared or is the base
    /// of a member.
    Data(Place),
    /// A field of the base, or a call without arguments on it.
    Member {
        base: Box<Expr>,
        name: String,
        is_call: bool,
    },
    /// A call of a method that takes `&self`.
    Call(MethodId, Vec<Argument>),
    /// What the [`Action::Compute`] with this number, earlier in the same list, has returned. Each is
    /// used once.
    Computed(usize),
    /// How long the stopwatch has run.
    Elapsed(TimerId),
    /// How long the stopwatch had run when the step began, for use after the step has stopped it.
    /// Only the lowering makes this.
    ElapsedBeforeStep(TimerId),
    /// A simple state or composite is active.
    In(NodeId),
    /// A condition that the tools cannot compute. They ask for it as for a guard, by a method of the kind
    /// [`super::MethodKind::Condition`], while generated code computes it.
    Assumed(MethodId, Box<Expr>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// Only `Equal` and `NotEqual` compare two `bool`s.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// The operation has this type, and saturates unless that is a float. A `Duration` is multiplied by
    /// a `u32` on its right; all other operands have the operation's type.
    Arithmetic(Operator, Scalar, Box<Expr>, Box<Expr>),
    /// The conversion gives the nearest value that the other type holds.
    Convert {
        value: Box<Expr>,
        from: IntType,
        to: IntType,
    },
}

impl Expr {
    /// Joins conditions with `&&`. A lone condition stands for itself, and none gives `None`.
    pub fn all(mut parts: Vec<Self>) -> Option<Self> {
        match parts.len() {
            0 | 1 => parts.pop(),
            _ => Some(Self::All(parts)),
        }
    }

    /// Returns the value of a condition, if it follows from the parts whose value `known` gives.
    pub fn truth_given(&self, known: &dyn Fn(&Self) -> Option<bool>) -> Option<bool> {
        if let Some(value) = known(self) {
            return Some(value);
        }
        // One false part decides an `&&`, and one true part decides an `||`.
        let (parts, decisive) = match self {
            Self::Bool(value) => return Some(*value),
            Self::Not(inner) => return inner.truth_given(known).map(|inner| !inner),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
            _ => return None,
        };
        let mut result = Some(!decisive);
        for part in parts {
            match part.truth_given(known) {
                Some(part) if part == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// Returns the expressions directly inside this one, those among a call's arguments included.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Member { base: inner, .. }
            | Self::Assumed(_, inner)
            | Self::Not(inner)
            | Self::Convert { value: inner, .. } => vec![inner],
            Self::All(parts) | Self::Any(parts) => parts.iter().collect(),
            Self::Compare(_, left, right) | Self::Arithmetic(_, _, left, right) => {
                vec![left, right]
            }
            Self::Call(_, arguments) => arguments.iter().filter_map(Argument::value).collect(),
            _ => Vec::new(),
        }
    }

    /// Visits this expression and all inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        for part in self.parts() {
            part.walk(visit);
        }
    }

    /// Lets `change` replace this expression and all inside it, outermost first.
    pub fn change_parts(&mut self, change: &mut dyn FnMut(&mut Self)) {
        change(self);
        let parts: Vec<&mut Self> = match self {
            Self::Member { base: inner, .. }
            | Self::Assumed(_, inner)
            | Self::Not(inner)
            | Self::Convert { value: inner, .. } => vec![inner],
            Self::All(parts) | Self::Any(parts) => parts.iter_mut().collect(),
            Self::Compare(_, left, right) | Self::Arithmetic(_, _, left, right) => {
                vec![left, right]
            }
            Self::Call(_, arguments) => arguments
                .iter_mut()
                .filter_map(Argument::value_mut)
                .collect(),
            _ => Vec::new(),
        };
        for part in parts {
            part.change_parts(change);
        }
    }

    /// Lets `change` replace each place that the expression reads.
    pub fn change_places(&mut self, change: &mut dyn FnMut(&mut Place)) {
        self.change_parts(&mut |part| match part {
            Self::Data(place) => change(place),
            Self::Call(_, arguments) => {
                for argument in arguments {
                    if let Argument::Data(place, _) = argument {
                        change(place);
                    }
                }
            }
            _ => {}
        });
    }
}

impl Argument {
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn value_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Lets `change` replace each place that the argument uses.
    pub fn change_places(&mut self, change: &mut dyn FnMut(&mut Place)) {
        match self {
            Self::Data(place, _) => change(place),
            Self::Value(value) => value.change_places(change),
            Self::Field(_) | Self::Dt => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Whether the comparison holds, given how its left side compares with its right.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Calls an action, and drops what it returns.
    Call(MethodId, Vec<Argument>),
    /// Calls an action, and keeps what it returns for the [`Expr::Computed`] with this number.
    Compute(usize, MethodId, Vec<Argument>),
    /// The value has the variable's type; `+=` and the like are spelled out.
    Assign(VarId, Expr),
    /// Replaces a field, or leaves a value pending for a state that the step goes on to enter. The value
    /// has the place's type and is never borrowed. A payload that fills a field is such an action too.
    Store(Place, Argument),
    /// The event has no payload.
    Raise(EventId),
    /// This action stands only on an arrow that has a target.
    Push,
    ClearStack,
    /// Forgets what the histories inside a composite remember, and drops the values that wait in its
    /// [`super::Chart::fresh_carriers`]. This stands on the initial arrow of a sub-machine.
    StartAfresh(NodeId),
}

impl Action {
    /// Returns the method that the action itself calls, if it calls one.
    pub fn method(&self) -> Option<MethodId> {
        match self {
            Self::Call(method, _) | Self::Compute(_, method, _) => Some(*method),
            _ => None,
        }
    }

    /// Returns the arguments of its call, or the value that it stores.
    pub fn arguments(&self) -> &[Argument] {
        match self {
            Self::Call(_, arguments) | Self::Compute(_, _, arguments) => arguments,
            Self::Store(_, value) => std::slice::from_ref(value),
            _ => &[],
        }
    }

    /// Returns the outermost expressions that the action computes.
    pub fn values(&self) -> Vec<&Expr> {
        match self {
            Self::Assign(_, value) => vec![value],
            _ => self
                .arguments()
                .iter()
                .filter_map(Argument::value)
                .collect(),
        }
    }

    /// Returns the outermost expressions that the action computes, so that they can be changed.
    pub fn values_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Assign(_, value) => vec![value],
            Self::Store(_, value) => Vec::from_iter(value.value_mut()),
            Self::Call(_, arguments) | Self::Compute(_, _, arguments) => arguments
                .iter_mut()
                .filter_map(Argument::value_mut)
                .collect(),
            Self::Raise(_) | Self::Push | Self::ClearStack | Self::StartAfresh(_) => Vec::new(),
        }
    }

    /// Lets `change` replace each place that the action uses or stores in.
    pub fn change_places(&mut self, change: &mut dyn FnMut(&mut Place)) {
        match self {
            Self::Call(_, arguments) | Self::Compute(_, _, arguments) => {
                for argument in arguments {
                    argument.change_places(change);
                }
            }
            Self::Assign(_, value) => value.change_places(change),
            Self::Store(place, value) => {
                value.change_places(change);
                change(place);
            }
            Self::Raise(_) | Self::Push | Self::ClearStack | Self::StartAfresh(_) => {}
        }
    }
}
