//! `with behaviors`: an object for each state, and the `Actions` that call them.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::tokens::{ident, if_so};
use super::{Emitter, lints, text};
use crate::model::{Asyncness, StateHooks};
use crate::names::{self, GENERATED_TYPES, Namespace};

/// Each `with_` method lists every state, so together they grow with the square of this.
const MOST_SETTERS: usize = 128;

/// The place of one state's object.
struct Seat<'a> {
    /// The state's id, as inline code.
    id: String,
    hooks: &'a StateHooks,
    field: Ident,
    parameter: Ident,
}

struct Behaviors<'a> {
    emitter: &'a Emitter<'a>,
    seats: Vec<Seat<'a>>,
    /// The type parameters for the context, and for an object that replaces another.
    context: Ident,
    object: Ident,
}

impl Emitter<'_> {
    pub(super) fn behaviors(&self) -> TokenStream {
        if !self.with.behaviors {
            return quote!();
        }
        let behaviors = Behaviors::new(self);
        let (holder, adapter) = (behaviors.holder(), behaviors.adapter());
        quote! {
            #[allow(unused_imports)]
            pub use mmd2rs_runtime::behavior::Behavior;

            #holder
            #adapter
        }
    }
}

/// A type parameter of the same name would hide any of these words.
fn reserve_words(tokens: TokenStream, types: &mut Namespace) {
    for token in tokens {
        match token {
            TokenTree::Ident(word) => types.reserve(&word.to_string(), None),
            TokenTree::Group(group) => reserve_words(group.stream(), types),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

impl<'a> Behaviors<'a> {
    fn new(emitter: &'a Emitter<'a>) -> Self {
        let (chart, mut types) = (emitter.chart, Namespace::default());
        for name in GENERATED_TYPES {
            types.reserve(name, None);
        }
        for signature in emitter.signatures() {
            reserve_words(emitter.declare(&signature), &mut types);
        }
        let mut fields = Namespace::default();
        let seats = chart.states().map(|(node, state)| Seat {
            id: text::code(&chart[node].id),
            hooks: &state.hooks,
            field: ident(&fields.generate(&names::escape(&state.hooks.stem)).name),
            parameter: ident(&types.generate(&chart[node].name).name),
        });
        Self {
            emitter,
            seats: seats.collect(),
            context: ident(&types.generate("C").name),
            object: ident(&types.generate("B").name),
        }
    }

    fn parameters(&self) -> Vec<&Ident> {
        self.seats.iter().map(|seat| &seat.parameter).collect()
    }

    fn holder(&self) -> TokenStream {
        let (parameters, context) = (self.parameters(), &self.context);
        let fields: Vec<_> = self.seats.iter().map(|seat| &seat.field).collect();
        let docs = (self.seats.iter()).map(|seat| text::docs(&format!("For {}.", seat.id)));
        let has_setters = self.seats.len() <= MOST_SETTERS;
        let setters = (self.seats.iter().filter(|_| has_setters)).map(|seat| self.setter(seat));
        let (named, fields_lints, listing) = (lints::named(), lints::fields(), lints::listing());
        let signatures = lints::signatures();
        quote! {
            /// An object for each state, composites too, or `()` where it has none.
            ///
            /// Give the machine `&mut behaviors.with(&mut context)` as its actions.
            #[derive(Clone, Debug, Default)]
            #named
            #fields_lints
            pub struct Behaviors<#(#parameters = ()),*> { #(#docs pub #fields: #parameters,)* }

            #listing
            impl Behaviors {
                /// No state has an object yet.
                #[must_use]
                pub const fn new() -> Self { Self { #(#fields: (),)* } }
            }

            #named
            #signatures
            #[allow(clippy::too_many_lines, clippy::type_complexity, clippy::unused_self)]
            impl<#(#parameters),*> Behaviors<#(#parameters),*> {
                /// The actions for one call of the machine: those of `context`, and these objects.
                pub fn with<'a, #context: ?::core::marker::Sized>(
                    &'a mut self,
                    context: &'a mut #context,
                ) -> WithBehaviors<'a, Self, #context> {
                    WithBehaviors { behaviors: self, context }
                }

                #(#setters)*
            }
        }
    }

    fn setter(&self, own: &Seat) -> TokenStream {
        let object = &self.object;
        let (parameters, values): (Vec<_>, Vec<_>) = (self.seats.iter())
            .map(
                |Seat {
                     field, parameter, ..
                 }| {
                    if *field == own.field {
                        (object, quote!(#field))
                    } else {
                        (parameter, quote!(#field: self.#field))
                    }
                },
            )
            .unzip();
        let docs = text::docs(&format!("Gives {} this object.", own.id));
        let (name, field) = (format_ident!("with_{}", own.field), &own.field);
        quote! {
            #docs
            #[must_use]
            pub fn #name<#object>(self, #field: #object) -> Behaviors<#(#parameters),*> {
                Behaviors { #(#values,)* }
            }
        }
    }

    /// What goes before and after the context's own hook. The objects are innermost.
    fn object_calls(&self) -> HashMap<&str, [TokenStream; 2]> {
        let mut calls = HashMap::new();
        for Seat { hooks, field, .. } in &self.seats {
            let call = |method: &str, dt: TokenStream| {
                let method = ident(method);
                quote!(Behavior::#method(&mut self.behaviors.#field, #dt self.context);)
            };
            calls.extend([
                (&*hooks.enter, [quote!(), call("enter", quote!())]),
                (&*hooks.update, [quote!(), call("update", quote!(dt,))]),
                (
                    &*hooks.fixed_update,
                    [quote!(), call("fixed_update", quote!(dt,))],
                ),
                (&*hooks.exit, [call("exit", quote!()), quote!()]),
            ]);
        }
        calls
    }

    fn adapter(&self) -> TokenStream {
        let (emitter, context, parameters) = (self.emitter, &self.context, self.parameters());
        let (with, mut object_calls) = (emitter.with, self.object_calls());
        let methods = emitter.signatures().into_iter().map(|signature| {
            let (declared, name) = (emitter.declare(&signature), &signature.name);
            let call = emitter.forward(&signature, &quote!(self.context));
            let gives = signature.returns.is_some()
                || signature.named && (with.fallible || with.asyncness == Asyncness::Send);
            let end = if_so(!gives, quote!(;));
            let [before, after] = object_calls.remove(&*name.to_string()).unwrap_or_default();
            quote!(#declared { #before #context::#call #end #after })
        });
        let error = if_so(with.fallible, quote!(type Error = #context::Error;));
        let send = if_so(
            with.asyncness == Asyncness::Send,
            quote!(+ ::core::marker::Send),
        );
        let (named, signatures) = (lints::named(), lints::signatures());
        quote! {
            /// What [`Behaviors::with`] gives. It passes every call on to the context, and also
            /// calls each state's object: after the context's hook, but on exit before it.
            #[derive(Debug)]
            #[allow(dead_code)]
            #[must_use]
            pub struct WithBehaviors<'a, B, C: ?::core::marker::Sized> {
                behaviors: &'a mut B,
                context: &'a mut C,
            }

            #named
            #signatures
            #[allow(clippy::used_underscore_binding, clippy::used_underscore_items)]
            impl<#context, #(#parameters),*> Actions
                for WithBehaviors<'_, Behaviors<#(#parameters),*>, #context>
            where
                #context: Actions + ?::core::marker::Sized,
                #(#parameters: Behavior<#context> #send,)*
            {
                #error
                #(#methods)*
            }
        }
    }
}
