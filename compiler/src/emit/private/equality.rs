//! `Copy`, `Eq` and `Hash` for what a machine is made of, where a `derive` line asks for them.
//!
//! Most of the storage has one form for each situation: a list is closed up, and a lane or a cell is
//! emptied when its state is left. `Control::canonical` clears the rest before two machines are compared.

use super::expression::Scope;
use crate::emit::rust::{self, only_if};
use crate::emit::{Emitter, page};
use crate::model::{Length, NodeId, NodeKind, RegionId, Scalar, Type};
use crate::program::{Clock, Condition, Lanes};

const HASH_HEAD: &str = "fn hash<H: ::core::hash::Hasher>(&self, hasher: &mut H)";

fn hash(value: &str) -> String {
    format!("::core::hash::Hash::hash(&{value}, hasher);")
}

fn eq_impl(ty: &str, body: &str) -> String {
    format!(
        "impl ::core::cmp::PartialEq for {ty} {{ fn eq(&self, other: &Self) -> bool {{ {body} }} }}"
    )
}

fn hash_impl(ty: &str, body: &str) -> String {
    format!("impl ::core::hash::Hash for {ty} {{ {HASH_HEAD} {{ {body} }} }}")
}

fn all(conditions: impl Iterator<Item = String>) -> String {
    conditions.collect::<Vec<_>>().join(" && ")
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar, Some(Scalar::Float(_)))
}

/// Returns the expression by which a value is compared and hashed.
fn key(value: &str, is_float: bool) -> String {
    match is_float {
        true => format!("float_key(&{value})"),
        false => value.to_owned(),
    }
}

impl Emitter<'_> {
    fn machine_has(&self, name: &str) -> bool {
        self.chart.settings.derive("Machine", name).is_some()
    }

    fn compares_exactly(&self) -> bool {
        self.chart.settings.compares_exactly("Machine")
    }

    /// Whether a value of this type that the machine holds is compared by its `float_key`.
    pub(super) fn has_float_key(&self, ty: &Type) -> bool {
        is_float(ty) && self.compares_exactly()
    }

    pub(in crate::emit) fn vars_have_float_keys(&self) -> bool {
        let mut vars = self.chart.vars.iter();
        self.chart.settings.compares_exactly("Vars") && vars.any(|var| is_float(&Type::of(var.ty)))
    }

    fn deferred_have_float_keys(&self) -> bool {
        let mut fields = (self.layout.deferred.iter()).flat_map(|&it| &self.chart[it].fields);
        fields.any(|field| self.has_float_key(&field.ty))
    }

    pub(super) fn has_float_keys(&self) -> bool {
        self.vars_have_float_keys()
            || self.deferred_have_float_keys()
            || (self.chart.data.iter()).any(|field| self.has_float_key(&field.ty))
    }

    /// What follows `Clone, Copy` in the derives of a part of the control state.
    pub(super) fn comparing_derives(&self) -> &'static str {
        match self.compares_exactly() {
            true => ", PartialEq, Eq, Hash",
            false => ", PartialEq",
        }
    }

    pub(super) fn deferred_derives(&self) -> String {
        let mut derives = self.plan.interface.machine_derives.clone();
        derives.retain(|it| !self.deferred_have_float_keys() || ["Clone", "Copy"].contains(it));
        rust::derive(&derives)
    }

    /// The implementations that cannot be derived.
    pub(super) fn copy_and_equality(&self) -> String {
        self.control_equality()
            + &self.vars_traits()
            + &self.deferred_equality()
            + &self.data_traits()
    }

    /// The statements that clear whatever no later step can depend on.
    pub(super) fn canonical_form(&self) -> String {
        if !self.compares_exactly() {
            return String::new();
        }
        let mut text = self.canonical_timers("self");
        if !text.is_empty() && self.layout.stack_capacity > 0 {
            let timers = self.canonical_timers("frame");
            text += &format!("for frame in self.stack.iter_mut().flatten() {{ {timers} }}");
        }
        if self.layout.has_expiries {
            text += "buffer::order_expiries::<Self>(&mut self.timers);";
        }
        let scope = Scope::new(self, "self");
        let recalled = self.recalled_from_inside();
        for (&region, memory) in &self.layout.memories {
            let mut useless = Vec::new();
            if !recalled.contains(&region) {
                useless.push(self.layout.region(region).is_in(Lanes::Active));
            }
            if let Some(default) = self.plain_default(region) {
                useless.push(self.layout.node(default).is_in(Lanes::History(region)));
            }
            if !useless.is_empty() {
                text += &format!(
                    "if {} {{ self.{} = {}; }}",
                    scope.condition(&Condition::Any(useless)),
                    self.plan.storage.histories[&region],
                    self.vacant_row(memory.lanes.len())
                );
            }
        }
        text
    }

    /// Returns the simple state that the region's histories lead to by default, with no action on
    /// the way. A history that remembers this state behaves as one that remembers nothing.
    fn plain_default(&self, region: RegionId) -> Option<NodeId> {
        let chart = self.chart;
        let histories = (chart[region].nodes.iter())
            .filter(|&&node| matches!(chart[node].kind, NodeKind::History { .. }));
        let mut defaults = histories.map(|&history| chart.default_of(history));
        let target = *defaults.clone().next()?.targets.first()?;
        let is_plain = chart[target].is_simple() && chart[target].region == region;
        (is_plain && defaults.all(|it| it.targets == [target] && it.actions.is_empty()))
            .then_some(target)
    }

    /// The regions whose history an arrow can follow without leaving them. Any other active region
    /// records its history again before that is next read.
    fn recalled_from_inside(&self) -> Vec<RegionId> {
        let chart = self.chart;
        let mut regions = Vec::new();
        for arrow in &chart.arrows {
            for target in arrow.targets.iter().map(|&target| &chart[target]) {
                if matches!(target.kind, NodeKind::History { .. })
                    && chart.domain(arrow) == Some(target.region)
                {
                    regions.push(target.region);
                }
            }
        }
        regions
    }

    fn canonical_timers(&self, holder: &str) -> String {
        let mut stopwatches: Vec<_> = self.chart.timer_ids().collect();
        stopwatches.retain(|&timer| self.chart[timer].length == Length::Stopwatch);
        let mut text = String::new();
        if self.plan.storage.keeps_lengths {
            text += &format!("mmd2rs_runtime::equality::forget_lengths(&mut {holder}.timers);");
        }
        if stopwatches.len() > 1 && self.layout.lanes > 1 {
            let ids = rust::list(&stopwatches, |&it| self.timer_variant(Clock::Timer(it)));
            text += &format!(
                "mmd2rs_runtime::equality::order_stopwatches(&mut {holder}.timers, &[{ids}]);"
            );
        }
        text
    }

    fn control_equality(&self) -> String {
        let clearing = self.canonical_form();
        if clearing.is_empty() {
            return String::new();
        }
        let fields = self.control_fields();
        let equal = all(fields.iter().map(|it| format!("own.{it} == other.{it}")));
        let hashed: String = fields.iter().map(|it| hash(&format!("own.{it}"))).collect();
        format!(
            "impl Control {{
                /// Clears what only tells how the machine got here, so that it is not compared or hashed.
                fn canonical(mut self) -> Self {{ {clearing} self }}
            }}
            {} impl ::core::cmp::Eq for Control {{}} {}",
            eq_impl("Control", &format!("let (own, other) = (self.canonical(), other.canonical()); {equal}")),
            hash_impl("Control", &format!("let own = self.canonical(); {hashed}")),
        )
    }

    fn vars_traits(&self) -> String {
        let mut text = String::new();
        if self.vars_have_float_keys() {
            let vars = &self.chart.vars;
            let keys = |owner: &'static str| {
                (vars.iter()).map(move |var| {
                    key(
                        &format!("{owner}.{}", var.name),
                        is_float(&Type::of(var.ty)),
                    )
                })
            };
            let equal = all(keys("self")
                .zip(keys("other"))
                .map(|(own, other)| format!("{own} == {other}")));
            text += &eq_impl("Vars", &equal);
            text += "impl ::core::cmp::Eq for Vars {}";
            text += &hash_impl(
                "Vars",
                &keys("self").map(|it| hash(&it)).collect::<String>(),
            );
        }
        if self.chart.settings.derive("Vars", "Default").is_some() {
            text += "impl ::core::default::Default for Vars { fn default() -> Self { Control::BLANK.vars } }";
        }
        text
    }

    fn deferred_equality(&self) -> String {
        if !self.deferred_have_float_keys() {
            return String::new();
        }
        let (mut compared, mut hashed) = (String::new(), String::new());
        for event in self.layout.deferred.iter().map(|&it| &self.chart[it]) {
            let fields = || event.fields.iter().enumerate();
            let pattern = |side: &str| {
                let bound: Vec<_> = fields()
                    .map(|(at, it)| format!("{}: {side}_{at}", it.name))
                    .collect();
                format!("Self::{} {{ {} }}", event.name, bound.join(", "))
            };
            let keys = |side: &'static str| {
                fields().map(move |(at, it)| match is_float(&it.ty) {
                    true => format!("float_key({side}_{at})"),
                    false => format!("{side}_{at}"),
                })
            };
            if !event.fields.is_empty() {
                let equal = all(keys("own")
                    .zip(keys("other"))
                    .map(|(own, other)| format!("{own} == {other}")));
                let hashes: String = keys("own").map(|it| hash(&it)).collect();
                compared += &format!("({}, {}) => {equal},", pattern("own"), pattern("other"));
                hashed += &match self.layout.deferred.len() {
                    1 => format!("let {} = self; {hashes}", pattern("own")),
                    _ => format!("if let {} = self {{ {hashes} }}", pattern("own")),
                };
            }
        }
        let variant = "::core::mem::discriminant";
        let equal = format!(
            "match (self, other) {{ {compared} _ => {variant}(self) == {variant}(other) }}"
        );
        let hashed = hash(&format!("{variant}(self)")) + &hashed;
        eq_impl("Deferred", &equal)
            + only_if(
                self.machine_has("Eq"),
                "impl ::core::cmp::Eq for Deferred {}",
            )
            + only_if(self.machine_has("Hash"), &hash_impl("Deferred", &hashed))
    }

    /// Implements `Copy`, `Eq` and `Hash` for the data's types. The runtime's `state_data!` has
    /// already given them `Clone` and `PartialEq`.
    fn data_traits(&self) -> String {
        if !self.has_data() {
            return String::new();
        }
        let mut text = String::new();
        let mut implement = |mark: &str, ty: &str, hashed: &str, eq_bounds: &str| {
            if self.machine_has("Copy") {
                text += &format!("{mark} impl ::core::marker::Copy for {ty} {{}}");
            }
            if self.machine_has("Eq") {
                text += &format!("{mark} impl ::core::cmp::Eq for {ty} {eq_bounds} {{}}");
            }
            if self.machine_has("Hash") {
                text += &format!("{mark} {}", hash_impl(ty, hashed));
            }
        };
        for state in self.data_owners() {
            let (mut hashed, mut bounds) = (String::new(), Vec::new());
            let fields = self.own_data(state);
            for field in fields.iter().map(|&it| &self.chart[it]) {
                hashed += &hash(&key(&format!("self.{}", field.name), is_float(&field.ty)));
                if field.ty.scalar.is_none() {
                    bounds.push(format!(
                        "{}: ::core::cmp::Eq",
                        self.private_type(&field.ty.elided)
                    ));
                }
            }
            let bounds = only_if(!bounds.is_empty(), "where ").to_owned() + &bounds.join(", ");
            let mark = page::mark_item(self.chart[fields[0]].span);
            implement(
                &mark,
                &format!("data::{}", self.chart[state].name),
                &hashed,
                &bounds,
            );
        }
        let mut cells = String::new();
        for (cell, states) in self.plan.data.cells.iter().enumerate() {
            let mut hashed = hash("::core::mem::discriminant(self)");
            for &state in states {
                hashed += &format!(
                    "if let {} = self {{ {} }}",
                    self.in_cell(state, "data"),
                    hash("data")
                );
            }
            implement("", &format!("Cell{cell}"), &hashed, "");
            cells += &hash(&format!("self.cell_{cell}"));
        }
        implement("", "Data", &cells, "");
        implement(
            "",
            "Machine",
            &(hash("self.control") + &hash("self.owned")),
            "",
        );
        text
    }
}
