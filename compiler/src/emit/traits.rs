//! The runtime's traits, by which a driver is written once for every machine.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::tokens::{duration, if_so, option, result};
use crate::model::Asyncness;
use crate::names::bare;

impl Emitter<'_> {
    /// A standalone module has no crate in common with a driver, so it goes without.
    pub(super) fn runtime_traits(&self) -> TokenStream {
        if self.context.standalone {
            return quote!();
        }
        let (run, dispatch) = match self.with.asyncness {
            Asyncness::Blocking => (quote!(Run), quote!(Dispatch)),
            Asyncness::Send => (quote!(AsyncRun), quote!(AsyncDispatch)),
            Asyncness::Local => (quote!(LocalRun), quote!(LocalDispatch)),
        };
        let error = if self.with.fallible {
            quote!(A::Error)
        } else {
            quote!(::core::convert::Infallible)
        };
        let forward = |call: TokenStream| {
            let wait = self.dot_await(true);
            if self.with.fallible {
                quote!(Self::#call #wait)
            } else {
                quote!(Ok(Self::#call #wait))
            }
        };
        let calls = [
            quote!(start(actions)),
            quote!(update(self, dt, actions)),
            quote!(fixed_update(self, dt, actions)),
            quote!(dispatch(self, event, actions)),
        ];
        let [start, update, fixed_update, send] = calls.map(forward);
        let [started, outcome] =
            [quote!(Self), quote!(Outcome)].map(|value| result(value, quote!(Self::Error)));
        let (name, waits) = (
            bare(&self.chart.name),
            if_so(self.is_async(), quote!(async)),
        );
        let (duration, timeout) = (duration(), option(duration()));
        let (lifetime, event) = (
            if_so(self.variants.event_borrows, quote!('e,)),
            self.event_type(quote!('e)),
        );
        let large = if_so(self.is_async(), quote!(#[allow(clippy::large_futures)]));
        quote! {
            impl mmd2rs_runtime::StateMachine for Machine {
                type State = State;
                type EventKind = EventKind;
                const NAME: &'static str = #name;
                fn states(&self) -> impl ::core::iter::Iterator<Item = State> { Self::states(self) }
                fn next_timeout(&self) -> #timeout { Self::next_timeout(self) }
                fn is_finished(&self) -> bool { Self::is_finished(self) }
            }

            #large
            impl<A: Actions + ?Sized> mmd2rs_runtime::#run<A> for Machine {
                type Error = #error;
                #waits fn start(actions: &mut A) -> #started { #start }
                #waits fn update(&mut self, dt: #duration, actions: &mut A) -> #outcome { #update }
                #waits fn fixed_update(&mut self, dt: #duration, actions: &mut A) -> #outcome { #fixed_update }
            }

            #large
            impl<#lifetime A: Actions + ?Sized> mmd2rs_runtime::#dispatch<#event, A> for Machine {
                #waits fn dispatch(&mut self, event: #event, actions: &mut A) -> #outcome { #send }
            }
        }
    }
}
