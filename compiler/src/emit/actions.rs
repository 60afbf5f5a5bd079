//! The `Actions` trait: all that the machine asks of its caller.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::recording::ON_INTERNAL;
use super::tokens::{duration, ident, if_so, option, parsed, result};
use super::{Emitter, lints, text};
use crate::model::{Asyncness, Decision, Method, MethodKind, NodeKind, Pick};

/// A method of `Actions`.
pub(super) struct Signature {
    pub docs: String,
    pub name: Ident,
    /// It takes `&mut self`.
    pub mutates: bool,
    pub parameters: Vec<(Ident, TokenStream)>,
    /// Before `fallible` and `async` wrap it.
    pub returns: Option<TokenStream>,
    /// A named action or question, which can fail or be awaited.
    pub named: bool,
    /// The body of an optional method.
    pub default: Option<TokenStream>,
}

impl Signature {
    fn hook(name: &str, docs: String, parameter: Option<(&str, TokenStream)>) -> Self {
        Self {
            docs,
            name: ident(name),
            mutates: true,
            parameters: parameter
                .into_iter()
                .map(|(name, ty)| (ident(name), ty))
                .collect(),
            returns: None,
            named: false,
            default: Some(quote!()),
        }
    }

    fn required(method: &Method) -> Self {
        let written = text::code(&method.written);
        let (docs, returns) = match &method.kind {
            MethodKind::Guard => (format!("The guard {written}."), Some(quote!(bool))),
            MethodKind::Action => (format!("The action {written}."), None),
            MethodKind::Length => (
                format!("How long the timer {written} runs."),
                Some(duration()),
            ),
            MethodKind::Question { answer, .. } => (
                format!("Which way to go at {written}."),
                Some(parsed(answer)),
            ),
        };
        let parameters = method.parameters.iter().map(|parameter| {
            let (borrow, ty) = (
                if_so(parameter.borrowed, quote!(&)),
                parsed(&parameter.ty.elided),
            );
            (ident(&parameter.name), quote!(#borrow #ty))
        });
        let named = matches!(
            method.kind,
            MethodKind::Action | MethodKind::Question { .. }
        );
        Self {
            docs,
            name: ident(&method.name),
            mutates: named,
            parameters: parameters.collect(),
            returns,
            named,
            default: None,
        }
    }
}

impl Emitter<'_> {
    /// The diagram's own methods, then the optional hooks.
    pub(super) fn signatures(&self) -> Vec<Signature> {
        let (chart, hooks) = (self.chart, &self.chart.hooks);
        let mut all: Vec<_> = chart.methods.iter().map(Signature::required).collect();
        if self.draws() {
            let docs = "A draw for a weighted choice, with every value equally likely.".to_owned();
            let hook = Signature::hook(&hooks.random, docs, None);
            all.push(Signature {
                returns: Some(quote!(u32)),
                default: None,
                ..hook
            });
        }
        for (node, state) in chart.states() {
            let (id, own) = (text::code(&chart[node].id), &state.hooks);
            let dt = || Some(("dt", duration()));
            all.extend([
                Signature::hook(
                    &own.enter,
                    format!("{id} is entered; its entry actions follow."),
                    None,
                ),
                Signature::hook(
                    &own.exit,
                    format!("{id} is exited; its exit actions have run."),
                    None,
                ),
                Signature::hook(
                    &own.update,
                    format!("An `update` ends in {id}, which had `dt` of it."),
                    dt(),
                ),
                Signature::hook(
                    &own.fixed_update,
                    format!("A `fixed_update` finds {id} active."),
                    dt(),
                ),
            ]);
        }
        let state = || Some(("state", quote!(State)));
        let transition = || Some(("transition", quote!(Transition<EventKind>)));
        let hook = |name, docs: &str, parameter| Signature::hook(name, docs.to_owned(), parameter);
        all.push(hook(
            &hooks.on_enter,
            "A simple state is entered; its own hook follows.",
            state(),
        ));
        all.push(hook(
            &hooks.on_exit,
            "A simple state is exited; its own hook has run.",
            state(),
        ));
        all.push(hook(
            &hooks.on_transition,
            "An arrow is taken: the exits have run, and its actions follow.",
            transition(),
        ));
        if self.has_internal_transitions() {
            all.push(hook(ON_INTERNAL, "For recorders only.", transition()));
        }
        if self.program.layout.has_lock {
            all.push(hook(
                &hooks.on_animation,
                "The animation of this state starts to play.",
                state(),
            ));
        }
        all.push(hook(
            &hooks.on_fault,
            "A limit was reached.",
            Some(("fault", quote!(Fault))),
        ));
        let docs = "An event that an action wants sent. Each call of the machine asks until there is none.";
        all.push(Signature {
            returns: Some(option(self.event_type(quote!('static)))),
            default: Some(quote!(None)),
            ..hook(&hooks.next_event, docs, None)
        });
        all
    }

    /// `fn name(..) -> ..`, as the trait declares it.
    pub(super) fn declare(&self, signature: &Signature) -> TokenStream {
        let Signature { name, named, .. } = signature;
        let mutable = if_so(signature.mutates, quote!(mut));
        let parameters = signature
            .parameters
            .iter()
            .map(|(name, ty)| quote!(#name: #ty));
        let value = |returns: Option<TokenStream>| returns.unwrap_or_else(|| quote!(()));
        let mut returns = signature.returns.clone();
        if *named && self.with.fallible {
            returns = Some(result(value(returns), quote!(Self::Error)));
        }
        if *named && self.with.asyncness == Asyncness::Send {
            let output = value(returns);
            returns =
                Some(quote!(impl ::core::future::Future<Output = #output> + ::core::marker::Send));
        }
        let local = if_so(
            *named && self.with.asyncness == Asyncness::Local,
            quote!(async),
        );
        let returns = returns.map(|returns| quote!(-> #returns));
        quote!(#local fn #name(&#mutable self #(, #parameters)*) #returns)
    }

    /// `name(receiver, ..)`, by which a wrapper passes the call on.
    pub(super) fn forward(&self, signature: &Signature, receiver: &TokenStream) -> TokenStream {
        let name = &signature.name;
        let arguments = signature.parameters.iter().map(|(name, _)| name);
        let wait = self.dot_await(signature.named && self.with.asyncness == Asyncness::Local);
        quote!(#name(#receiver #(, #arguments)*) #wait)
    }

    fn draws(&self) -> bool {
        self.chart.nodes.iter().any(|node| match &node.kind {
            NodeKind::Choice(Decision::Guards(branches)) => branches
                .iter()
                .any(|branch| matches!(branch.pick, Pick::Weighted(_))),
            _ => false,
        })
    }

    /// Whether `()` implements `Actions`.
    pub(super) fn requires_nothing(&self) -> bool {
        self.chart.methods.is_empty() && !self.draws()
    }

    pub(super) fn actions_trait(&self) -> TokenStream {
        let methods = self.signatures().into_iter().map(|signature| {
            let errors = "\n\n# Errors\nAn error leaves the machine as it was before the step.";
            let errors = if signature.named && self.with.fallible {
                errors
            } else {
                ""
            };
            let (docs, declared) = (
                text::docs(&(signature.docs.clone() + errors)),
                self.declare(&signature),
            );
            let hidden = if_so(signature.name == ON_INTERNAL, quote!(#[doc(hidden)]));
            match signature.default {
                Some(body) => quote!(#docs #hidden #declared { #body }),
                None => quote!(#docs #declared;),
            }
        });
        let send = if_so(
            self.with.asyncness == Asyncness::Send,
            quote!(: ::core::marker::Send),
        );
        let local = if_so(
            self.with.asyncness == Asyncness::Local,
            quote!(#[allow(async_fn_in_trait)]),
        );
        let error = if_so(
            self.with.fallible,
            quote! {
                /// What an action or question can fail with.
                type Error #send;
            },
        );
        let has_no_hooks = |answer: bool| {
            if_so(
                self.looks_up(),
                quote!(fn __has_no_hooks(&self) -> bool { #answer }),
            )
        };
        let (hidden, no, yes) = (
            if_so(self.looks_up(), quote!(#[doc(hidden)])),
            has_no_hooks(false),
            has_no_hooks(true),
        );
        let infallible = if_so(
            self.with.fallible,
            quote!(
                type Error = ::core::convert::Infallible;
            ),
        );
        let unit = if_so(
            self.requires_nothing(),
            quote!(impl Actions for () { #infallible #yes }),
        );
        let answers = self.chart.methods.iter().map(answer_enum);
        let (named, signatures) = (lints::named(), lints::signatures());
        quote! {
            #(#answers)*

            /// What the machine asks of its caller.
            ///
            /// The methods that the diagram names are required. The hooks are optional.
            #named
            #signatures
            #local
            pub trait Actions #send {
                #error
                #(#methods)*
                #hidden
                #no
            }

            #unit
        }
    }
}

fn answer_enum(method: &Method) -> TokenStream {
    let MethodKind::Question { answer, variants } = &method.kind else {
        return quote!();
    };
    let variants = variants.iter().map(|variant| {
        let docs = text::docs(&format!("The way {}.", text::code(&variant.written)));
        let name = ident(&variant.name);
        quote!(#docs #name)
    });
    let docs = text::docs(&format!(
        "The ways to go at {}.",
        text::code(&method.written)
    ));
    let (answer, named) = (ident(answer), lints::named());
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #named
        pub enum #answer { #(#variants,)* }
    }
}
