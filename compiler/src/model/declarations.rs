//! Events, types, variables and methods.

use std::time::Duration;

use crate::span::Span;

#[derive(Clone, Debug)]
pub struct Event {
    /// The name of the event's variant, in `UpperCamelCase`.
    pub name: String,
    /// The first spelling in the diagram, or `None` for an event that no label names.
    pub label: Option<String>,
    pub fields: Vec<Field>,
    pub span: Span,
}

impl Event {
    /// Returns the event as the diagram spells it, or its name if no label does.
    pub fn written(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The Rust name, which starts with `r#` if it is a keyword.
    pub name: String,
    pub ty: Type,
}

impl Field {
    /// Whether the field is known to be `Copy`, so that passing it does not use it up.
    pub fn is_copied(&self) -> bool {
        self.ty.scalar.is_some() || self.ty.shared_reference
    }
}

/// A Rust type. Both spellings parse with `syn`.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    /// The spelling for a parameter, in which every lifetime but `'static` is elided or `'_`.
    pub elided: String,
    /// The spelling for a field of `Event<'e>`, in which those lifetimes are `'e`.
    pub stored: String,
    pub scalar: Option<Scalar>,
    /// The type is a `&T`, so a value is copied where another would be borrowed.
    pub shared_reference: bool,
}

impl Type {
    /// Returns a type that has no lifetime, and that labels cannot compute with.
    pub fn owned(name: &str) -> Self {
        Self {
            elided: name.to_owned(),
            stored: name.to_owned(),
            scalar: None,
            shared_reference: false,
        }
    }

    pub fn of(scalar: Scalar) -> Self {
        Self {
            scalar: Some(scalar),
            ..Self::owned(scalar.rust())
        }
    }

    /// Whether the type is a `bool` or an integer. A save holds only these in a form of its own, and a
    /// payload must be one of them for a machine that defers it to derive `Clone` unasked.
    pub fn is_bool_or_integer(&self) -> bool {
        matches!(self.scalar, Some(Scalar::Bool | Scalar::Int(_)))
    }

    /// Whether the type has a lifetime other than `'static`.
    pub fn is_borrowed(&self) -> bool {
        self.elided != self.stored
    }
}

/// A type that the diagram can compute with.
///
/// Each value has a *stored form*, an `i128`: 0 or 1 for a `bool`, an integer itself, the bits of an
/// `f64` for a float, and the nanoseconds of a `Duration`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int(IntType),
    Float(FloatType),
    Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatType {
    F32,
    F64,
}

impl FloatType {
    /// Returns the stored form of the nearest value that this type holds.
    pub fn store(self, value: f64) -> i128 {
        let nearest = match self {
            Self::F32 => f64::from(value as f32),
            Self::F64 => value,
        };
        nearest.to_bits().into()
    }

    /// Returns the value that has this stored form.
    pub fn load(stored: i128) -> f64 {
        f64::from_bits(stored as u64)
    }
}

/// Returns the stored form of a `Duration`.
pub fn store_duration(length: Duration) -> i128 {
    i128::try_from(length.as_nanos()).unwrap_or(i128::MAX)
}

/// Returns the `Duration` that is nearest to this stored form.
pub fn load_duration(stored: i128) -> Duration {
    const NANOS_PER_SECOND: i128 = 1_000_000_000;
    let nanos = stored.clamp(0, store_duration(Duration::MAX));
    let part = |number: i128| u64::try_from(number).unwrap_or(u64::MAX);
    Duration::from_secs(part(nanos / NANOS_PER_SECOND))
        + Duration::from_nanos(part(nanos % NANOS_PER_SECOND))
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
    /// This type holds every value of the others, so operands of different types are converted to it.
    pub const WIDE: Self = int_type!(i128 as i128);
    pub const U32: Self = int_type!(u32 as u32);
    pub const U64: Self = int_type!(u64 as u64);
    pub const I32: Self = int_type!(i32 as i32);
    pub const I64: Self = int_type!(i64 as i64);

    /// `usize` and `isize` are taken to be 64 bits wide.
    pub const ALL: [Self; 11] = [
        int_type!(u8 as u8),
        int_type!(u16 as u16),
        Self::U32,
        Self::U64,
        int_type!(usize as u64),
        int_type!(i8 as i8),
        int_type!(i16 as i16),
        Self::I32,
        Self::I64,
        int_type!(isize as i64),
        Self::WIDE,
    ];
}

impl Scalar {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int(int) => int.name,
            Self::Float(FloatType::F32) => "f32",
            Self::Float(FloatType::F64) => "f64",
            Self::Duration => "Duration",
        }
    }

    /// Returns the type as generated code spells it.
    pub fn rust(self) -> &'static str {
        match self {
            Self::Duration => "::core::time::Duration",
            _ => self.name(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Var {
    /// The Rust name, which starts with `r#` if it is a keyword.
    pub name: String,
    pub ty: Scalar,
    /// The stored form of the value at the start.
    pub initial: i128,
    /// The tools cannot compute the variable, as when a method supplies its value.
    pub is_unknown: bool,
    pub span: Span,
}

/// A number of the diagram that a program may tune. It is a provided method of `Actions`.
#[derive(Clone, Debug)]
pub struct Param {
    /// The method's name, which starts with `r#` if it is a keyword.
    pub name: String,
    pub ty: Scalar,
    /// The stored form of the diagram's value, which the tools assume.
    pub value: i128,
    pub span: Span,
}

/// A required method of `Actions`.
#[derive(Clone, Debug)]
pub struct Method {
    /// The name is in `snake_case`, and starts with `r#` if it is a keyword.
    pub name: String,
    pub kind: MethodKind,
    /// No two parameters have the same name.
    pub parameters: Vec<Parameter>,
    /// The type that an action or a query returns. For the other kinds, the kind decides the type.
    pub returns: Option<Type>,
    /// The method's name as the diagram first writes it.
    pub written: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MethodKind {
    Guard,
    Action,
    /// The method returns the length of a timer.
    Length,
    /// The method takes `&self` and returns what its `fn` line says, which is not a `bool`.
    Query,
    /// This is no method of `Actions`, but the name by which the tools ask for an [`super::Expr::Assumed`].
    /// It has no parameters, and `written` holds the condition.
    Condition,
    Question {
        /// The name of the enum that the method returns.
        answer: String,
        variants: Vec<Variant>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    /// The branch's label, or the id of its target if it has no label.
    pub written: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// The type of the value, without the `&` that `borrowed` adds.
    pub ty: Type,
    /// The method takes a `&` to the value. This is never set for a value that is a `&T` itself.
    pub borrowed: bool,
    /// The borrow that `borrowed` adds is a `&mut`.
    pub mutable: bool,
}

impl Parameter {
    /// Returns the type as a signature spells it, with any `&` or `&mut`.
    pub fn whole_type(&self) -> String {
        let borrow = match (self.borrowed, self.mutable) {
            (true, true) => "&mut ",
            (true, false) => "&",
            (false, _) => "",
        };
        format!("{borrow}{}", self.ty.elided)
    }
}
