//! Procedures, as methods of `MachineCore`. Each takes only what its effects need.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::expression::{Scope, local, variable};
use super::tokens::{beside_actions, duration, ident, if_so, result};
use super::{Emitter, lints};
use crate::program::{
    Condition, Effects, Passing, Procedure, ProcedureId, Program, Statement, Subject, walk,
};

/// In a larger machine, inlining costs more build time than it saves run time.
const MOST_INLINED_ARROWS: usize = 400;

impl Emitter<'_> {
    /// `.await`, for a call that reaches a `named` method.
    pub(super) fn dot_await(&self, named: bool) -> TokenStream {
        if_so(named && self.is_async(), quote!(.await))
    }

    pub(super) fn question_mark(&self, named: bool) -> TokenStream {
        if_so(named && self.with.fallible, quote!(?))
    }

    pub(super) fn procedures(&self) -> TokenStream {
        let calls = self.program.calls;
        let is_needed = |id: ProcedureId| {
            // `can` reads the table where there is one.
            let is_replaced = id == calls.can && self.moves.is_some();
            !(is_replaced || self.inlined[id.0] || self.program[id].body.is_empty())
        };
        // Callers first, so that the code reads from the top down.
        let ids = (0..self.program.procedures.len()).rev().map(ProcedureId);
        let methods = ids.filter(|&id| is_needed(id)).map(|id| self.procedure(id));
        let (lints, signatures, set_timer) =
            (lints::procedures(), lints::signatures(), self.set_timer());
        quote!(#lints #signatures impl MachineCore { #(#methods)* #set_timer })
    }

    fn set_timer(&self) -> TokenStream {
        let length = if self.keeps_lengths() {
            quote!(nanos)
        } else {
            quote!(())
        };
        if_so(
            self.program.layout.timer_capacity > 0,
            quote! {
                #[inline]
                const fn set_timer(&mut self, id: MachineTimer, nanos: i64, late: i64) {
                    let timer = mmd2rs_runtime::timers::Timer::new(id, nanos, late, #length);
                    mmd2rs_runtime::timers::start(&mut self.timers, timer);
                }
            },
        )
    }

    fn procedure(&self, id: ProcedureId) -> TokenStream {
        let procedure @ Procedure { effects, .. } = &self.program[id];
        let fails = effects.named && self.with.fallible;
        let scope = Scope {
            fields: effects
                .fields
                .iter()
                .map(|(name, (_, passing))| (name.clone(), *passing))
                .collect(),
            event: effects.event.unwrap_or(Passing::Owned),
            fails,
            locals: read_locals(procedure),
            ..Scope::new(self, quote!(self))
        };
        let (body, returns) = match procedure.body.split_last() {
            Some((Statement::Answer(answer), rest)) => {
                let rest = scope.block(rest);
                (quote!(#rest #answer), quote!(-> bool))
            }
            _ if fails => {
                let (body, returns) = (
                    scope.block(&procedure.body),
                    result(quote!(()), quote!(A::Error)),
                );
                (quote!(#body Ok(())), quote!(-> #returns))
            }
            _ => (scope.block(&procedure.body), quote!()),
        };
        let locals = scope.locals.iter().map(|&which| local(which));
        let inline = if_so(
            self.chart.arrows.len() <= MOST_INLINED_ARROWS,
            quote!(#[inline]),
        );
        let inline = if procedure.is_rare {
            quote!(#[cold] #[inline(never)])
        } else {
            inline
        };
        let constant = if_so(Some(id) == self.program.calls.resume, quote!(const));
        let waits = if_so(effects.named && self.is_async(), quote!(async));
        let generics = if_so(effects.asks || effects.acts, quote!(<A: Actions + ?Sized>));
        let (name, parameters) = (ident(&procedure.name), self.parameters(effects));
        quote! {
            #inline
            #constant #waits fn #name #generics(#(#parameters),*) #returns {
                #(let mut #locals = 0;)*
                #body
            }
        }
    }

    /// In the order in which [`Scope::call`] passes them.
    fn parameters(&self, effects: &Effects) -> Vec<TokenStream> {
        let mutable = |wanted| if_so(wanted, quote!(mut));
        let borrow = |passing| if_so(passing == Passing::Borrowed, quote!(&));
        let mut parameters = Vec::new();
        if effects.reads || effects.writes {
            let mutable = mutable(effects.writes);
            parameters.push(quote!(&#mutable self));
        }
        if let Some(passing) = effects.event {
            let (borrow, event) = (borrow(passing), self.event_type(quote!('_)));
            parameters.push(quote!(event: #borrow #event));
        }
        for (field, passing) in effects.fields.values() {
            let (name, borrow, ty) = (
                variable(&field.name),
                borrow(*passing),
                beside_actions(&field.ty.elided),
            );
            parameters.push(quote!(#name: #borrow #ty));
        }
        if effects.dt {
            let duration = duration();
            parameters.push(quote!(dt: #duration));
        }
        if effects.deferred {
            let (mutable, deferred) = (mutable(!effects.answers), self.deferred_type());
            parameters.push(quote!(deferred: &#mutable #deferred));
        }
        if !effects.registers.is_empty() {
            let mutable = mutable(effects.writes_registers);
            parameters.push(quote!(call: &#mutable MachineCall));
        }
        if effects.asks || effects.acts {
            let mutable = mutable(effects.acts);
            parameters.push(quote!(actions: &#mutable A));
        }
        parameters
    }
}

impl Scope<'_> {
    /// The call, awaited if need be, but with any error still in it. Empty if it would do nothing.
    pub fn call(&self, id: ProcedureId, cloned: &[String]) -> TokenStream {
        let Procedure {
            name,
            effects,
            body,
            ..
        } = &self.emitter.program[id];
        if body.is_empty() {
            return quote!();
        }
        let event = |wanted| {
            if wanted < self.event {
                quote!(&event)
            } else {
                quote!(event)
            }
        };
        let mut arguments = Vec::from_iter(effects.event.map(event));
        arguments.extend(
            effects
                .fields
                .values()
                .map(|(field, passing)| self.field(field, *passing, cloned)),
        );
        let shared = [
            (effects.dt, quote!(dt)),
            (effects.deferred, quote!(deferred)),
            (!effects.registers.is_empty(), quote!(call)),
            (effects.asks || effects.acts, quote!(actions)),
        ];
        arguments.extend(
            shared
                .into_iter()
                .filter_map(|(needed, name)| needed.then_some(name)),
        );
        let (core, name, wait) = (
            &self.core,
            ident(name),
            self.emitter.dot_await(effects.named),
        );
        if effects.reads || effects.writes {
            quote!(#core.#name(#(#arguments),*) #wait)
        } else {
            quote!(MachineCore::#name(#(#arguments),*) #wait)
        }
    }
}

/// Which procedures are printed where they are called: a few plain statements, called once.
pub(super) fn inlined(program: &Program) -> Vec<bool> {
    let mut callers = vec![0_usize; program.procedures.len()];
    for procedure in &program.procedures {
        walk(&procedure.body, &mut |statement| {
            if let Statement::Call(callee, _) = statement {
                callers[callee.0] += 1;
            }
        });
    }
    let is_plain = |statement: &Statement| {
        statement.blocks().is_empty()
            && !matches!(statement, Statement::Return | Statement::Answer(_))
    };
    let is_short = |procedure: &Procedure| {
        procedure.body.len() <= 4
            && procedure.body.iter().all(is_plain)
            && procedure.effects.fields.is_empty()
    };
    let calls = program.calls;
    let is_public = |id| [calls.handle, calls.settle].contains(&ProcedureId(id));
    let each = program.procedures.iter().enumerate();
    each.map(|(id, procedure)| callers[id] == 1 && is_short(procedure) && !is_public(id))
        .collect()
}

fn read_locals(procedure: &Procedure) -> Vec<usize> {
    fn in_condition(condition: &Condition, read: &mut BTreeSet<usize>) {
        match condition {
            Condition::AtMost(local, _) => _ = read.insert(*local),
            Condition::Not(inner) => in_condition(inner, read),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|part| in_condition(part, read))
            }
            _ => {}
        }
    }
    let mut read = BTreeSet::new();
    if procedure.locals > 0 {
        walk(&procedure.body, &mut |statement| match statement {
            Statement::If(condition, ..) => in_condition(condition, &mut read),
            Statement::Switch(Subject::Local(local), _) => _ = read.insert(*local),
            _ => {}
        });
    }
    read.into_iter().collect()
}
