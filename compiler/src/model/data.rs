//! Events, variables, methods, and the expressions and actions over them.

use std::cmp::Ordering;

use super::{EventId, MethodId, NodeId, VarId};
use crate::span::Span;

#[derive(Clone, Debug)]
pub struct Event {
    /// `UpperCamelCase`.
    pub name: String,
    /// The first spelling in the diagram; `None` for an event that no label names.
    pub label: Option<String>,
    pub fields: Vec<Field>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// With `r#` if it is a keyword.
    pub name: String,
    pub ty: Type,
}

impl Field {
    /// Using it leaves it whole, whatever the user's types are.
    pub fn is_copied(&self) -> bool {
        self.ty.scalar.is_some() || self.ty.shared_reference
    }
}

/// A Rust type. Both spellings parse with `syn`.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    /// As a parameter: every lifetime but `'static` is elided or `'_`.
    pub elided: String,
    /// As a field of `Event<'e>`: those lifetimes are `'e`.
    pub stored: String,
    pub scalar: Option<Scalar>,
    /// It is a `&T`, so it is copied and never borrowed again.
    pub shared_reference: bool,
}

impl Type {
    pub fn is_borrowed(&self) -> bool {
        self.elided != self.stored
    }
}

/// A type that the diagram can compute with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int(IntType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntType {
    pub name: &'static str,
    pub min: i128,
    pub max: i128,
}

macro_rules! int_type {
    ($name:ident as $like:ident) => {
        IntType {
            name: stringify!($name),
            min: $like::MIN as i128,
            max: $like::MAX as i128,
        }
    };
}

impl IntType {
    /// Holds every value of the others, so operands of different types meet in it.
    pub const WIDE: Self = int_type!(i128 as i128);

    /// `usize` and `isize` are taken to be 64 bits wide.
    pub const ALL: [Self; 11] = [
        int_type!(u8 as u8),
        int_type!(u16 as u16),
        int_type!(u32 as u32),
        int_type!(u64 as u64),
        int_type!(usize as u64),
        int_type!(i8 as i8),
        int_type!(i16 as i16),
        int_type!(i32 as i32),
        int_type!(i64 as i64),
        int_type!(isize as i64),
        Self::WIDE,
    ];
}

impl Scalar {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int(int) => int.name,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Var {
    /// With `r#` if it is a keyword.
    pub name: String,
    pub ty: Scalar,
    /// 0 or 1 for a `bool`.
    pub initial: i128,
    pub span: Span,
}

/// A required method of `Actions`.
#[derive(Clone, Debug)]
pub struct Method {
    /// `snake_case`, with `r#` if it is a keyword.
    pub name: String,
    pub kind: MethodKind,
    /// Their names differ.
    pub parameters: Vec<Parameter>,
    /// The first use, in the diagram's words.
    pub written: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MethodKind {
    Guard,
    Action,
    /// The length of a computed timer.
    Length,
    Question {
        /// The enum that it returns.
        answer: String,
        variants: Vec<Variant>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    /// The label, or the target's id where there is none.
    pub written: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// Of the value, without the `&` that `borrowed` adds.
    pub ty: Type,
    /// Never for a shared reference.
    pub borrowed: bool,
}

/// What is passed for the [`Parameter`] in the same position.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// Of the event that set off this step.
    Field(Field),
    /// Anything else that the diagram can compute.
    Value(Expr),
    /// The state's share of `dt`: the first argument of each `update` and `fixed update` action.
    Elapsed,
}

/// A guard or a value. It is well typed: the operands of an operator have the same type.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Bool(bool),
    Int(i128, IntType),
    Var(VarId),
    /// A scalar field of the event that set off this step.
    Field(Field),
    /// A guard method.
    Call(MethodId, Vec<Argument>),
    /// A simple state or composite is active.
    In(NodeId),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// Only `Equal` and `NotEqual` compare two `bool`s.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// Saturates in the operands' type.
    Arithmetic(Operator, IntType, Box<Expr>, Box<Expr>),
    /// The nearest value of another type.
    Convert {
        value: Box<Expr>,
        from: IntType,
        to: IntType,
    },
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
    /// Given how the left side compares with the right.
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
    Call(MethodId, Vec<Argument>),
    /// The value has the variable's type; `+=` and the like are spelled out.
    Assign(VarId, Expr),
    /// The event has no payload.
    Raise(EventId),
    /// Only on an arrow that has a target.
    Push,
    ClearStack,
}
