//! `with serde`: how the fields of deferred events are written and read.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::tokens::{ident, if_so, index, result};
use crate::model::Event;
use crate::names::bare;

/// The fields go by number, so that none can hide a parameter.
fn locals(event: &Event) -> Vec<Ident> {
    let numbers = 0..event.fields.len();
    numbers
        .map(|number| format_ident!("field_{number}"))
        .collect()
}

fn variant(event: &Event, values: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (name, values) = (ident(&event.name), values.into_iter());
    let fields = event.fields.iter().map(|field| ident(&field.name));
    let fields = if_so(!event.fields.is_empty(), quote!({ #(#fields: #values),* }));
    quote!(MachineDeferred::#name #fields)
}

/// A `match` on a number in `0..arms.len()`.
fn by_number(subject: &TokenStream, arms: &[TokenStream]) -> TokenStream {
    match arms {
        [] => quote!(),
        [only] => only.clone(),
        [first @ .., last] => {
            let numbers = (0..first.len()).map(index);
            quote!(match #subject { #(#numbers => { #first })* _ => { #last } })
        }
    }
}

fn write(event: &Event) -> TokenStream {
    let locals = locals(event);
    let entries = event.fields.iter().zip(&locals).map(|(field, local)| {
        let name = bare(&field.name);
        match field.ty.scalar {
            Some(_) => quote!(fields.serialize_entry(#name, &saved::Scalar::get(#local))?;),
            None => quote!(fields.serialize_entry(#name, #local)?;),
        }
    });
    let pattern = variant(event, locals.iter().map(|local| quote!(#local)));
    quote!(#pattern => { #(#entries)* })
}

fn read(event: &Event) -> TokenStream {
    let locals = locals(event);
    let fields = || event.fields.iter().zip(&locals);
    let arms = fields().map(|(field, local)| match field.ty.scalar {
        Some(_) => quote!(fields.scalar(&mut #local)?;),
        None => quote!(fields.value(&mut #local)?;),
    });
    let fill = by_number(&quote!(field), &arms.collect::<Vec<_>>());
    let fill = match locals.len() {
        0 => quote!(fields.advance()?;),
        1 => quote!(while fields.advance()?.is_some() { #fill }),
        _ => quote!(while let Some(field) = fields.advance()? { #fill }),
    };
    let values = fields().map(|(field, local)| {
        let name = bare(&field.name);
        quote!(fields.require(#name, #local)?)
    });
    let event = variant(event, values);
    quote!(#(let mut #locals = None;)* #fill Ok(#event))
}

impl Emitter<'_> {
    pub(super) fn saved_payloads(&self) -> TokenStream {
        let deferred = &self.program.layout.deferred;
        let events = || deferred.iter().map(|&event| &self.chart[event]);
        let kinds = events().enumerate().map(|(kind, event)| {
            let (name, kind) = (ident(&event.name), index(kind));
            let rest = if_so(!event.fields.is_empty(), quote!({ .. }));
            quote!(MachineDeferred::#name #rest => #kind)
        });
        let (writes, written) = (events().map(write), result(quote!(()), quote!(W::Error)));
        let write = if_so(
            events().any(|event| !event.fields.is_empty()),
            quote! {
                fn write_payload<W: serde::ser::SerializeMap>(event: &MachineDeferred, fields: &mut W) -> #written {
                    match event { #(#writes)* }
                    Ok(())
                }
            },
        );
        let reads = by_number(&quote!(kind), &events().map(read).collect::<Vec<_>>());
        let kind = if deferred.len() > 1 {
            quote!(kind)
        } else {
            quote!(_)
        };
        let event = result(quote!(MachineDeferred), quote!(A::Error));
        if_so(
            self.defers(),
            quote! {
                fn kind(event: &MachineDeferred) -> usize { match event { #(#kinds,)* } }

                #write

                fn read_payload<'de, A: serde::de::MapAccess<'de>>(#kind: usize, fields: &mut saved::Fields<'_, A>) -> #event {
                    #reads
                }
            },
        )
    }
}
