//! What lets the runtime's `Recorded` stand in for the caller's actions.
//!
//! It is all one macro call, so rustc checks none of it unless the runtime's feature is on.

use std::collections::HashSet;
use std::fmt::Write;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use super::tokens::{if_so, index, number};
use crate::model::{Arrow, ArrowId, Asyncness};
use crate::names::bare;
use crate::outline::words;

/// The hidden hook that is to an internal transition what `on_transition` is to an arrow.
pub(super) const ON_INTERNAL: &str = "__on_internal";

impl Emitter<'_> {
    pub(super) fn has_internal_transitions(&self) -> bool {
        self.chart.arrows.iter().any(Arrow::is_internal)
    }

    /// The `Transition` of an arrow that was drawn, or of an internal transition.
    pub(super) fn transition(&self, id: ArrowId) -> TokenStream {
        let drawn = words::as_drawn(self.chart, id);
        let event = match drawn.event.map(|event| self.kind(event)) {
            Some(kind) => quote!(Some(#kind)),
            None => quote!(None),
        };
        let (source, target, label) = (&drawn.source, &drawn.target, &drawn.label);
        let (line, number) = (number(drawn.line, ""), index(self.outline.numbers[id.0]));
        quote!(Transition::new(#source, #target, #event, #label, #line, #number))
    }

    /// A standalone module has no crate in common with a recorder, so it goes without.
    pub(super) fn recording(&self) -> syn::Result<String> {
        if self.context.standalone {
            return Ok(String::new());
        }
        let (chart, hooks) = (self.chart, &self.chart.hooks);
        let name = Literal::string(bare(&chart.name));
        let fingerprint = self.outline.fingerprint(chart);
        let bound = match self.with.asyncness {
            Asyncness::Send => ": ::core::marker::Send",
            _ => "",
        };
        let mut arrows = vec![&*hooks.on_transition];
        arrows.extend(self.has_internal_transitions().then_some(ON_INTERNAL));
        let mut text = format!(
            "\n// Empty unless mmd2rs-runtime has the feature `record`.\n\
             mmd2rs_runtime::recording! {{\n    \
                 machine {name} \"{fingerprint}\"{bound};\n    \
                 arrows {};\n    \
                 faults {};\n",
            arrows.join(" "),
            hooks.on_fault,
        );
        let mut listed: HashSet<&str> = arrows.into_iter().chain([&*hooks.on_fault]).collect();
        for (node, state) in chart.states() {
            let own = &state.hooks;
            let own = [&own.enter, &own.exit, &own.update, &own.fixed_update].map(|it| &**it);
            let id = Literal::string(&chart[node].id);
            _ = writeln!(text, "    {id}: {};", own.join(" "));
            listed.extend(own);
        }
        text.push_str("    {\n");
        let others = prettyplease::unparse(&syn::parse2(self.forward_all_but(&listed))?);
        for line in others.lines().skip(1) {
            _ = writeln!(text, "    {line}");
        }
        Ok(text + "}\n")
    }

    /// An `impl` block whose first line is of no account.
    fn forward_all_but(&self, listed: &HashSet<&str>) -> TokenStream {
        let mut signatures = self.signatures();
        signatures.retain(|signature| !listed.contains(&*signature.name.to_string()));
        let methods = signatures.iter().map(|signature| {
            let (declared, mutable) = (
                self.declare(signature),
                if_so(signature.mutates, quote!(mut)),
            );
            let call = self.forward(signature, &quote!(&#mutable **self));
            quote!(#declared { Actions::#call })
        });
        let inner = quote!(<Self as ::core::ops::Deref>::Target);
        let error = if_so(
            self.with.fallible,
            quote!(type Error = <#inner as Actions>::Error;),
        );
        quote!(impl Recorded { #error #(#methods)* })
    }
}
