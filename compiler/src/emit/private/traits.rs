//! The implementations of standard traits and of the runtime's. They are printed in the private
//! module, to keep the public items together at the top.

use super::expression::Scope;
use crate::emit::public::Forward;
use crate::emit::rust::{self, SEND, only_if};
use crate::emit::{Emitter, Page};
use crate::model::{Asyncness, NodeId};
use crate::names::bare;
use crate::plan::{
    Hook, ON_ENTER_COMPOSITE, ON_EXIT_COMPOSITE, ON_INTERNAL, OptionalItem, Purpose,
};
use crate::program::Lanes;

impl Emitter<'_> {
    pub(super) fn trait_impls(&self, page: &mut Page) {
        page.items(&self.composite_membership());
        if let Some(typed) = &self.plan.typed {
            page.items(&self.typed_conversions(typed));
        }
        let mut calls =
            String::from("// The methods and traits that are alike in every machine.\n");
        calls += &self.state_names("State", "state", &self.simple_states());
        calls += &self.state_names("Superstate", "composite state", &self.composites());
        calls += &self.event_names();
        calls += &self.inspection();
        calls += &self.marking();
        // A standalone module has its own copy of the runtime, whose traits no driver or recorder
        // could use. So it implements none of them.
        if self.plan.standalone {
            page.verbatim(&calls);
        } else {
            page.verbatim(&(calls + &self.driver_traits()));
            self.recording(page);
        }
    }

    /// What `is_in` does for a composite.
    fn composite_membership(&self) -> String {
        let composites = self.composites();
        if composites.is_empty() {
            return String::new();
        }
        let scope = Scope::new(self, "machine.control");
        let arms = rust::list(&composites, |&node| {
            let is_active = scope.condition(&self.layout.node(node).is_in(Lanes::Active));
            format!("Self::{} => {is_active}", self.chart[node].name)
        });
        format!(
            "impl mmd2rs_runtime::support::StateOf<Machine> for Superstate {{
                #[inline] fn is_active(self, machine: &Machine) -> bool {{ match self {{ {arms} }} }}
            }}"
        )
    }

    fn state_names(&self, ty: &str, noun: &str, states: &[NodeId]) -> String {
        if states.is_empty() {
            return String::new();
        }
        let variant = |&node: &NodeId| match &self.chart[node] {
            node if node.id == node.name => node.name.clone(),
            node => format!("{} = {:?}", node.name, node.id),
        };
        let head = format!("{ty}, {}, {noun:?}", states.len());
        listing_macro("names", &head, states.iter().map(variant).collect())
    }

    fn event_names(&self) -> String {
        let interface = &self.plan.interface;
        let implemented = if interface.has(OptionalItem::PlainEvent) {
            ", From"
        } else {
            only_if(!interface.event.has_derive("Debug"), ", Debug")
        };
        let events = &self.chart.events;
        let head = format!(
            "{}, {}{implemented}",
            interface.event.with("'_"),
            events.len()
        );
        listing_macro(
            "events",
            &head,
            events.iter().map(|event| event.name.clone()).collect(),
        )
    }

    /// What `Debug` shows of the machine.
    fn inspection(&self) -> String {
        let states = if self.layout.lanes == 1 {
            "state"
        } else {
            "states"
        };
        let vars = only_if(!self.chart.vars.is_empty(), ", vars");
        let timeout = only_if(self.layout.timer_capacity > 0, ", next_timeout");
        format!("mmd2rs_runtime::inspect!({states}{vars}{timeout});\n")
    }

    fn marking(&self) -> String {
        let Some(module) = self.plan.markers else {
            return String::new();
        };
        let states = self
            .chart
            .states()
            .map(|(node, _)| match &self.chart[node] {
                state if state.is_simple() => format!("State::{}", state.name),
                composite => format!("Superstate::{}", composite.name),
            });
        listing_macro("marks", module, states.collect())
    }

    fn driver_traits(&self) -> String {
        let calling = match self.with.asyncness {
            Asyncness::Blocking => "blocking",
            Asyncness::Send => "async",
            Asyncness::Local => "async_local",
        };
        format!(
            "mmd2rs_runtime::driver_traits!({:?}, {}, {calling}{});",
            bare(&self.chart.name),
            self.plan.interface.event.declared(),
            only_if(self.with.fallible, ", fallible")
        )
    }

    /// Lets the runtime's `Recorded` stand in for the caller's actions. It is all one macro call, so
    /// rustc checks none of it unless the runtime's feature is on.
    fn recording(&self, page: &mut Page) {
        let chart = self.chart;
        let hooks = &chart.hooks;
        let interface = &self.plan.interface;
        let mut arrow_hooks = hooks.on_transition.clone();
        let mut others = String::new();
        if self.with.fallible {
            others += "type Error = <<Self as ::core::ops::Deref>::Target as Actions>::Error;";
        }
        let forward = Forward {
            place: "**self",
            spell: &|ty| self.private_type(ty),
            before: "",
            after: "",
        };
        for method in &interface.methods {
            match method.purpose {
                Purpose::OfMachine(Hook::OnInternal) => arrow_hooks.extend([" ", ON_INTERNAL]),
                Purpose::Named(_)
                | Purpose::Param(_)
                | Purpose::Random
                | Purpose::OfMachine(Hook::OnAnimation | Hook::OnDeferredFull) => {
                    others += &self.forward_method(method, &forward);
                }
                Purpose::OfState(..) | Purpose::OfMachine(_) => {}
            }
        }

        let bound = format!(": {SEND}");
        let mut lines = format!(
            "machine {:?} {:?}{};\nhooks {} {} {} {} -> {};\narrows {arrow_hooks};\n",
            bare(&chart.name),
            self.plan.fingerprint,
            only_if(self.with.asyncness == Asyncness::Send, &bound),
            hooks.on_enter,
            hooks.on_exit,
            hooks.on_fault,
            hooks.next_event,
            interface.event.with("'static"),
        );
        if self.with.lean {
            let composites = format!(" {ON_ENTER_COMPOSITE} {ON_EXIT_COMPOSITE}");
            let has_composites = !self.composites().is_empty();
            lines += &format!("lean{};\n", only_if(has_composites, &composites));
        }
        for (node, state) in chart.states().filter(|_| !self.with.lean) {
            let own = &state.hooks;
            lines += &format!(
                "{:?}: {} {} {} {};\n",
                chart[node].id, own.enter, own.exit, own.update, own.fixed_update
            );
        }
        page.open("// This is empty unless mmd2rs-runtime has the feature `record`.\nmmd2rs_runtime::recording! {");
        page.verbatim(&lines);
        if !others.is_empty() {
            page.items(&format!("impl Recorded {{ {others} }}"));
        }
        page.close("}");
    }
}

/// A call of one of the runtime's macros. Its items get lines of their own if they do not fit on one.
fn listing_macro(name: &str, head: &str, items: Vec<String>) -> String {
    const WIDTH: usize = 92;
    let start = format!("mmd2rs_runtime::{name}!({head}:");
    let joined = items.join(", ");
    if start.len() + joined.len() < WIDTH {
        return format!("{start} {joined});\n");
    }
    let mut text = start;
    let mut room = 0;
    for item in items {
        if item.len() + 2 > room {
            text += "\n   ";
            room = WIDTH;
        }
        text.extend([" ", &item, ","]);
        room = room.saturating_sub(item.len() + 2);
    }
    text + "\n);\n"
}
