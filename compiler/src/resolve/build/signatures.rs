//! Infers the signature of each method from all its calls.
//!
//! While labels are typed, each call is only recorded. Afterwards, for each method:
//!
//! 1. [`Hints`] gathers, for each position, what the calls say of its type. An argument without a type
//!    of its own, such as a literal, follows them. Only this step carries a type from one call to another.
//! 2. Each call then spells out a whole signature. They must agree, and the first written names the
//!    parameters.
//! 3. The literals in the chart are given the types of their parameters.

use std::collections::HashMap;

use super::Builder;
use super::sites::visit_sites;
use super::typing::{Value, narrowest, text_type};
use super::unpassed::Unpassed;
use crate::diagnostic::{meaning, quoted};
use crate::model::{
    Argument, Expr, FloatType, IntType, Method, MethodId, MethodKind, Parameter, Scalar, Type,
};
use crate::names::{self, Namespace};
use crate::span::Span;

/// The calls of each method.
#[derive(Default)]
pub(super) struct Calls {
    ids: HashMap<String, MethodId>,
    /// Indexed by [`MethodId`]. A question has no calls in any label, so its list is empty.
    sites: Vec<Vec<CallSite>>,
}

/// One place at which a label calls a method.
pub(super) struct CallSite {
    pub kind: MethodKind,
    /// The type that this label needs the method to return, if it uses the result.
    pub returns: Option<Type>,
    /// The method's name, as this label writes it.
    pub written: String,
    pub span: Span,
    pub passed: Vec<Passed>,
    pub unpassed: Option<Unpassed>,
}

/// One argument of a call.
pub(super) struct Passed {
    /// The name that the argument suggests for its parameter.
    pub name: String,
    pub ty: PassedType,
    pub borrowed: bool,
    pub mutable: bool,
    pub span: Span,
}

/// What one call knows of an argument's type.
pub(super) enum PassedType {
    Known(Type),
    /// The argument is this literal, which can have any integer type that holds it.
    Integer(i128),
    /// The argument is this literal, which can have either float type.
    Fraction(f64),
    /// The argument is a text, which can be a `&str` of any lifetime.
    Text,
    /// Only rustc knows the type. A path suggests one, as `Flags::Syn` does.
    Untyped(Option<Type>),
}

/// What the calls of a method say of the type at one position.
#[derive(Default)]
struct Hints {
    /// The first type that is known for certain.
    known: Option<Type>,
    /// The first integer type that is known, or that a literal too large for `i32` needs.
    int: Option<IntType>,
    /// The first type that a literal or a path suggests.
    suggested: Option<Type>,
    has_integer: bool,
}

impl Hints {
    fn note(&mut self, passed: &PassedType) {
        let suggested = match passed {
            PassedType::Known(ty) => {
                if let Some(Scalar::Int(int)) = ty.scalar {
                    self.int.get_or_insert(int);
                }
                self.known.get_or_insert_with(|| ty.clone());
                None
            }
            PassedType::Integer(number) => {
                self.has_integer = true;
                self.int = self
                    .int
                    .or(Some(narrowest(*number)).filter(|&it| it != IntType::I32));
                None
            }
            PassedType::Fraction(_) => Some(Type::of(Scalar::Float(FloatType::F32))),
            PassedType::Text => Some(text_type()),
            PassedType::Untyped(ty) => ty.clone(),
        };
        self.suggested = self.suggested.take().or(suggested);
    }

    /// Returns the type that the argument has at this position, unless nothing says.
    fn type_of(&self, passed: &PassedType) -> Option<Type> {
        let likely = self.known.as_ref().or(self.suggested.as_ref());
        let scalar = likely.and_then(|ty| ty.scalar);
        let float = scalar.filter(|it| matches!(it, Scalar::Float(_)));
        let number = match (self.int, scalar) {
            (_, Some(float @ Scalar::Float(_))) => float,
            (Some(int), _) | (None, Some(Scalar::Int(int))) => Scalar::Int(int),
            _ => Scalar::Int(IntType::I32),
        };
        match passed {
            PassedType::Known(ty) => Some(ty.clone()),
            PassedType::Integer(_) => Some(Type::of(number)),
            PassedType::Fraction(_) => {
                Some(Type::of(float.unwrap_or(Scalar::Float(FloatType::F32))))
            }
            PassedType::Text => Some(
                likely
                    .filter(|ty| ty.elided == "&str")
                    .cloned()
                    .unwrap_or_else(text_type),
            ),
            PassedType::Untyped(own) => (self.known.as_ref().or(own.as_ref()).or(likely).cloned())
                .or(self.has_integer.then(|| Type::of(number))),
        }
    }
}

/// Describes a signature for a message. Two signatures agree if their descriptions do.
fn describe(method: &Method) -> String {
    let role = match method.kind {
        MethodKind::Guard => "a guard",
        MethodKind::Length => "the length of a timer",
        _ => "an action",
    };
    let types = Vec::from_iter(method.parameters.iter().map(Parameter::whole_type));
    let returns = method.returns.as_ref();
    let returns = returns.map_or(String::new(), |ty| format!(", and returns `{}`", ty.elided));
    if types.is_empty() {
        format!("{role} with no arguments{returns}")
    } else {
        format!("{role} that takes `({})`{returns}", types.join(", "))
    }
}

impl Builder<'_> {
    /// Returns the method that the site calls. Its parameters are left to [`Self::infer_signatures`].
    pub(super) fn record_call(&mut self, site: CallSite) -> MethodId {
        let name = names::member(&site.written);
        let next = MethodId(self.chart.methods.len());
        let id = *self.calls.ids.entry(name.clone()).or_insert(next);
        if id == next {
            self.chart.methods.push(Method {
                returns: None,
                name,
                kind: site.kind.clone(),
                parameters: Vec::new(),
                written: site.written.clone(),
                span: site.span,
            });
            self.calls.sites.resize_with(id.0 + 1, Vec::new);
        }
        self.calls.sites[id.0].push(site);
        id
    }

    pub(super) fn infer_signatures(&mut self) {
        let all = std::mem::take(&mut self.calls.sites);
        for (index, sites) in all.iter().enumerate() {
            self.infer_signature(MethodId(index), sites);
            self.warn_of_unpassed(MethodId(index), sites);
        }
        self.type_literals();
    }

    fn infer_signature(&mut self, id: MethodId, sites: &[CallSite]) {
        let mut hints = Vec::new();
        for site in sites {
            hints.resize_with(hints.len().max(site.passed.len()), Hints::default);
            for (hints, passed) in hints.iter_mut().zip(&site.passed) {
                hints.note(&passed.ty);
            }
        }
        // A call that drops the result agrees with any that uses it.
        let returns = sites.iter().find_map(|site| site.returns.as_ref());
        let mut inferred = None;
        for site in sites {
            let Some(mut method) = self.signature_at(id, site, &hints) else {
                continue;
            };
            if method.kind == MethodKind::Action && method.returns.is_none() {
                method.returns = returns.cloned();
            }
            inferred = Some(match inferred {
                Some(known) => self.reconcile(known, method),
                None => method,
            });
        }
        if let Some(method) = inferred {
            self.chart[id] = method;
        }
    }

    /// Returns the method as one call would have it, or `None` if an argument finds no type that fits.
    fn signature_at(&mut self, id: MethodId, site: &CallSite, hints: &[Hints]) -> Option<Method> {
        let mut namespace = Namespace::default();
        let mut parameters = Vec::new();
        for (passed, hints) in site.passed.iter().zip(hints) {
            let Some(ty) = hints.type_of(&passed.ty) else {
                let name = names::bare(&self.chart[id].name);
                let help = format!(
                    "declare the method with its types, as in `%% mmd2rs: fn {name}({}: u32)`",
                    names::bare(&passed.name)
                );
                return self.mismatch(
                    passed.span,
                    "nothing says which type this argument has",
                    &help,
                );
            };
            let literal = match passed.ty {
                PassedType::Integer(number) => Some(Value::Literal(number)),
                PassedType::Fraction(number) => Some(Value::Fraction(number)),
                _ => None,
            };
            if let (Some(literal), Some(scalar)) = (literal, ty.scalar) {
                if self.cast(literal, scalar, passed.span).is_none() {
                    continue;
                }
            }
            parameters.push(Parameter {
                name: namespace.generate(&passed.name).name,
                borrowed: passed.borrowed && (passed.mutable || !ty.shared_reference),
                mutable: passed.mutable,
                ty,
            });
        }
        (parameters.len() == site.passed.len()).then(|| Method {
            name: self.chart[id].name.clone(),
            kind: site.kind.clone(),
            parameters,
            returns: site.returns.clone(),
            written: site.written.clone(),
            span: site.span,
        })
    }

    /// Returns whichever signature is written first. If they disagree, it reports that and keeps `known`.
    fn reconcile(&mut self, known: Method, other: Method) -> Method {
        let is_other_first = other.span < known.span;
        let (earlier, later) = if is_other_first {
            (&other, &known)
        } else {
            (&known, &other)
        };
        // `&T` is described alike whether it is a borrowed `T` or a field that is a reference.
        let mut pairs = earlier.parameters.iter().zip(&later.parameters);
        let borrow_alike = pairs.all(|(one, other)| one.borrowed == other.borrowed);
        if borrow_alike && describe(earlier) == describe(later) {
            return if is_other_first { other } else { known };
        }
        let message = format!("the method {} is used in two ways", quoted(&later.name));
        self.report.add(
            (meaning::CONFLICTING_SIGNATURES.at(later.span, message))
                .label(format!("here it is {}", describe(later)))
                .also(earlier.span, format!("here it is {}", describe(earlier)))
                .help("a method has one signature: rename one of them, or pass the same types"),
        );
        known
    }

    /// Gives each literal argument in the chart the type of its parameter.
    fn type_literals(&mut self) {
        visit_sites(&mut self.chart, &mut |chart, site, _| {
            site.change_calls(&mut |method, arguments| {
                for (argument, parameter) in arguments.iter_mut().zip(&chart[method].parameters) {
                    let (Argument::Value(value), Some(scalar)) = (argument, parameter.ty.scalar)
                    else {
                        continue;
                    };
                    *value = match (&*value, scalar) {
                        (&Expr::Int(number, _), Scalar::Int(int)) => Expr::Int(number, int),
                        (&Expr::Int(number, _), Scalar::Float(float)) => {
                            Expr::Float(number as f64, Some(float))
                        }
                        (&Expr::Float(number, _), Scalar::Float(float)) => {
                            Expr::Float(number, Some(float))
                        }
                        _ => continue,
                    };
                }
            });
        });
    }
}
