//! `State`, `Superstate` and `EventKind`: plain enums with names.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::tokens::{ident, if_so, index, result};
use super::{Emitter, lints, text};
use crate::model::{Node, NodeId, RegionId};
use crate::names::snake;

pub(super) struct Listed<'a> {
    pub name: Ident,
    /// For `Display` and `FromStr`.
    pub text: &'a str,
    pub docs: String,
}

impl Emitter<'_> {
    pub(super) fn state(&self, node: NodeId) -> TokenStream {
        let name = ident(&self.chart[node].name);
        quote!(State::#name)
    }

    pub(super) fn simple_states(&self) -> impl Iterator<Item = NodeId> {
        self.chart
            .node_ids()
            .filter(|&node| self.chart[node].is_simple())
    }

    pub(super) fn composites(&self) -> impl Iterator<Item = NodeId> {
        self.chart
            .node_ids()
            .filter(|&node| !self.chart[node].regions().is_empty())
    }

    pub(super) fn state_enums(&self) -> TokenStream {
        let listed = |node: NodeId| Listed {
            name: ident(&self.chart[node].name),
            text: &self.chart[node].id,
            docs: self.describe(&self.chart[node]),
        };
        let simple: Vec<_> = self.simple_states().map(listed).collect();
        let composites: Vec<_> = self.composites().map(listed).collect();
        let about = |what: &str| format!("{what} `Display` and `FromStr` use the diagram's ids.");
        let states = plain_enum(
            "State",
            &about("The simple states."),
            "state",
            &simple,
            &self.next_state(),
        );
        let about = about("The states that hold others.");
        let superstates = plain_enum(
            "Superstate",
            &about,
            "composite state",
            &composites,
            &quote!(),
        );
        [states, if_so(!composites.is_empty(), superstates)]
            .into_iter()
            .collect()
    }

    pub(super) fn describe(&self, node: &Node) -> String {
        let is_final = node.state().and_then(|state| state.final_for);
        let role = match is_final.map(|region| (region, self.chart[region].owner)) {
            Some((RegionId::TOP, _)) => ", in which the machine has finished".to_owned(),
            Some((_, Some(owner))) => {
                format!(", a final state of {}", text::code(&self.chart[owner].id))
            }
            _ => match self.chart[node.region].owner {
                Some(owner) => format!(", in {}", text::code(&self.chart[owner].id)),
                None => String::new(),
            },
        };
        let written = node
            .docs
            .iter()
            .map(|line| text::prose(line))
            .filter(|line| !line.is_empty());
        let lines: Vec<_> = [format!("{}{role}.", text::code(&node.id))]
            .into_iter()
            .chain(written)
            .collect();
        lines.join("\n\n")
    }
}

/// `noun` is what `FromStr` says that it did not find; `more` goes in the enum's `impl`.
pub(super) fn plain_enum(
    name: &str,
    about: &str,
    noun: &str,
    variants: &[Listed],
    more: &TokenStream,
) -> TokenStream {
    let (name, about, count) = (ident(name), text::docs(about), index(variants.len()));
    let names: Vec<_> = variants.iter().map(|variant| &variant.name).collect();
    let texts: Vec<_> = variants.iter().map(|variant| variant.text).collect();
    let docs = variants.iter().map(|variant| text::docs(&variant.docs));
    let (named, listing) = (lints::named(), lints::listing());
    let parsed = result(quote!(Self), quote!(UnknownName));

    let table = ident(&format!(
        "MACHINE_{}_NAMES",
        snake(&name.to_string()).to_uppercase()
    ));
    let show = if variants.is_empty() {
        quote!(_ = f; Ok(()))
    } else {
        quote!(f.pad(#table[*self as usize]))
    };
    quote! {
        #about
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #named
        pub enum #name { #(#docs #names,)* }

        #listing
        impl #name {
            /// Every one, in written order.
            pub const ALL: [Self; #count] = [#(Self::#names),*];
            #more
        }

        static #table: [&str; #count] = [#(#texts),*];

        impl ::core::fmt::Display for #name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #show }
        }

        impl ::core::str::FromStr for #name {
            type Err = UnknownName;
            fn from_str(text: &str) -> #parsed {
                mmd2rs_runtime::support::parse(text, &#table, &Self::ALL, #noun)
            }
        }
    }
}
