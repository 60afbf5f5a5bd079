//! Procedures, as methods of `Control`. The reactions implement the runtime's `Steps`, and each other
//! procedure takes only what its effects need.

use super::expression::{Scope, local};
use crate::emit::Emitter;
use crate::emit::rust::{self, only_if};
use crate::order::Order;
use crate::plan::OptionalItem;
use crate::program::{
    Condition, Effects, Passing, Procedure, ProcedureId, Statement, Subject, walk,
};

/// Explains the locals of a procedure that can take arrows in several regions.
const SEVERAL_REGIONS: &str = "
/// Each region may choose an arrow, and then all exits, all actions and all entries run. `taken` is
/// the end of the lanes that have chosen, and `claimed` the end of those that will be exited.
";

impl Emitter<'_> {
    pub(super) fn reactions(&self) -> String {
        let reactions = self.program.reactions;
        let planned = &self.plan.interface.event;
        let event = planned.declared();
        let reply = self.step_result("Outcome");
        let mut methods = String::new();
        for id in reactions.all() {
            let cause = match Some(id) {
                _ if id == reactions.event => format!("event: {event},"),
                _ if id == reactions.update || id == reactions.fixed_update => {
                    "dt: Duration,".to_owned()
                }
                timer if timer == reactions.timer || timer == reactions.failed_timer => {
                    "timer: Timer,".to_owned()
                }
                completion if completion == reactions.completion => {
                    "completion: Queued,".to_owned()
                }
                _ => String::new(),
            };
            let procedure = &self.program[id];
            let is_frequent = id != reactions.start
                && id != reactions.fixed_update
                && Some(id) != reactions.timer
                && Some(id) != reactions.failed_timer;
            let scope = Scope {
                fails: self.with.fallible,
                ..Scope::new(self, "self")
            };
            let body = match &self.plan.dispatch.table {
                Some(table) if id == reactions.event => scope.table_dispatch(table),
                _ => scope.body(procedure),
            };
            let inline = match id == reactions.event {
                true => "#[inline]",
                false => only_if(is_frequent, self.inline_hint()),
            };
            methods += &format!(
                "{inline} {}fn {}(&mut self, {cause} call: {}, actions: &mut A) -> {reply} {{ {body} }}",
                self.async_keyword(),
                procedure.name,
                self.call_type(),
            );
        }
        methods += &self.error_event();
        let lifetimes: String = planned
            .lifetimes
            .iter()
            .map(|it| format!("{it}, "))
            .collect();
        let hooks = &self.chart.hooks;
        if self.chart.has_run() && self.defers() {
            methods += &format!(
                "fn on_deferred_full(event: Self::Event, actions: &mut A) -> {}<(), Self::Event> {{
                    actions.{}(event)
                }}",
                rust::RESULT,
                hooks.on_deferred_full,
            );
        }
        format!(
            "/// The steps. The runtime decides which comes next, and commits each that ends well.
            impl<{lifetimes} A: Actions + ?Sized> Steps<{event}, A> for Control {{
                type Reply = {reply};
                {methods}
                mmd2rs_runtime::hooks!({event}, {}, {});
            }}",
            hooks.next_event, hooks.on_fault,
        )
    }

    pub(super) fn procedures(&self) -> String {
        let program = self.program;
        let mut printed_elsewhere = program.reactions.all();
        printed_elsewhere.extend(program.resume);
        printed_elsewhere.extend(program.setup.as_ref().map(|it| it.start));
        printed_elsewhere.push(program.can);
        let ids = (0..program.procedures.len()).rev().map(ProcedureId);
        let is_printed =
            |id: &ProcedureId| !printed_elsewhere.contains(id) && !self.plan.dispatch.merged[id.0];
        let mut printed: Vec<_> = ids.filter(is_printed).map(|id| &program[id]).collect();
        // Callers come first, so that the code reads from the top down to each state's entry and exit.
        printed.order_by_key(|procedure| procedure.state.map(|state| (state, &procedure.name)));
        let mut methods: String = printed.iter().map(|it| self.procedure(it)).collect();
        // `Machine::can` reads the table of next states where there is one.
        if !self.plan.interface.has(OptionalItem::Next) {
            let mut scope = Scope {
                late: "0",
                owned: "owned",
                ..Scope::new(self, "self")
            };
            let mut owned = only_if(self.defers(), "deferred: &DeferredEvents,");
            if self.has_data() {
                scope.deferred = "owned.deferred";
                owned = "owned: &OwnedValues,";
            }
            methods += &format!(
                "{} pub fn can<A: Actions + ?Sized>(&self, event: &{}, {owned} actions: &A) -> bool {{ {} }}",
                self.inline_hint(),
                self.plan.interface.event.with("'_"),
                scope.body(&program[program.can]),
            );
        }
        methods
    }

    /// Returns the type of the parameter `call`. An `async fn` must spell out the lifetime that the
    /// type hides.
    pub(super) fn call_type(&self) -> &'static str {
        if self.is_async() {
            "&mut Call<'_>"
        } else {
            "&mut Call"
        }
    }

    fn inline_hint(&self) -> &'static str {
        only_if(self.plan.dispatch.hints_inlining, "#[inline]")
    }

    /// Returns the inlining attribute. Inlining is forced only on 64-bit targets, since a
    /// microcontroller has no flash to spare.
    fn inlining(&self, procedure: &Procedure) -> &'static str {
        let effects = &procedure.effects;
        if self.plan.dispatch.inlines_carriers && effects.call && !self.is_async() {
            return "#[cfg_attr(target_pointer_width = \"64\", inline(always))]";
        }
        only_if(procedure.state.is_none(), self.inline_hint())
    }

    /// What a step that can reach a named action returns for this value.
    pub(super) fn step_result(&self, value: &str) -> String {
        if self.with.fallible {
            format!("Fallible<{value}, A>")
        } else {
            value.to_owned()
        }
    }

    fn procedure(&self, procedure: &Procedure) -> String {
        let effects = &procedure.effects;
        let value = if effects.replies { "Outcome" } else { "()" };
        let returns = if effects.named {
            self.step_result(value)
        } else {
            value.to_owned()
        };
        let returns = if returns == "()" {
            String::new()
        } else {
            format!("-> {returns}")
        };
        format!(
            "{} {} {} {}fn {}{}({}) {returns} {{ {} }}",
            only_if(procedure.locals > 0, SEVERAL_REGIONS),
            self.mark_declaration(effects.fields.iter().map(|(field, _)| &*field.ty.elided)),
            self.inlining(procedure),
            only_if(effects.named, self.async_keyword()),
            procedure.name,
            only_if(effects.actions, "<A: Actions + ?Sized>"),
            self.parameters(effects),
            self.body(procedure, effects.named && self.with.fallible),
        )
    }

    /// The parameters, in the order in which [`Scope::call`] passes them.
    fn parameters(&self, effects: &Effects) -> String {
        let mut text = String::from("&mut self");
        for (field, passing) in &effects.fields {
            let (mode, borrow) = match passing {
                Passing::Borrowed => ("", "&"),
                Passing::BorrowedMutably => ("", "&mut "),
                Passing::Owned => (Scope::new(self, "self").mutability(field), ""),
            };
            let ty = self.private_type(&field.ty.elided);
            text += &format!(", {mode}{}: {borrow}{ty}", rust::variable(&field.name));
        }
        for (name, ty) in self.shared_values(effects) {
            text += &format!(", {name}: {ty}");
        }
        text
    }

    /// The name and the type of each value, other than a payload, that a procedure needs from its caller.
    fn shared_values(&self, effects: &Effects) -> Vec<(&'static str, &'static str)> {
        let all = [
            (effects.before, "before", self.row_type()),
            (effects.goal, "goal", self.row_type()),
            (effects.frame, "frame", "::core::option::Option<Frame>"),
            (
                effects.earlier_timers,
                "earlier_timers",
                "&call::TimersOf<Self>",
            ),
            (effects.dt, "dt", "Duration"),
            (effects.call, "call", self.call_type()),
            (effects.actions, "actions", "&mut A"),
        ];
        let needed = all.into_iter().filter(|&(is_needed, ..)| is_needed);
        needed.map(|(_, name, ty)| (name, ty)).collect()
    }

    /// The statements of a procedure. One that `fails` returns a `Result`.
    pub(super) fn body(&self, procedure: &Procedure, fails: bool) -> String {
        Scope {
            fails,
            ..Scope::new(self, "self")
        }
        .body(procedure)
    }
}

impl<'a> Scope<'a> {
    fn body(self, procedure: &'a Procedure) -> String {
        let fields = procedure.effects.fields.iter();
        let mut scope = Scope {
            fields: fields
                .map(|(field, passing)| (field.name.clone(), *passing))
                .collect(),
            ..self
        };
        walk(&procedure.body, &mut |statement| match statement {
            Statement::If(condition, ..) => locals_in(condition, &mut scope.locals),
            Statement::Switch(Subject::Local(local), _) => scope.locals.push(*local),
            Statement::Note(_) => scope.notes = true,
            _ => {}
        });
        scope.locals.order();
        scope.locals.dedup();
        let mut text = only_if(scope.notes, "let mut outcome = Outcome::Ignored;").to_owned();
        for &which in &scope.locals {
            text += &format!("let mut {} = 0;", local(which));
        }
        text += &scope.tail(&procedure.body);
        text + only_if(scope.fails && !procedure.effects.replies, "Ok(())")
    }

    /// The call of a procedure, awaited if need be, with any error still in it.
    pub fn call(&self, id: ProcedureId, cloned: &[String]) -> String {
        let emitter = self.emitter;
        let Procedure { name, effects, .. } = &emitter.program[id];
        let mut arguments = Vec::new();
        for (field, passing) in &effects.fields {
            arguments.push(self.field(field, *passing, cloned));
        }
        for (name, _) in emitter.shared_values(effects) {
            arguments.push(name.to_owned());
        }
        let wait = only_if(effects.named, emitter.dot_await());
        format!("{}.{name}({}){wait}", self.control, arguments.join(", "))
    }
}

/// Adds the locals that the condition reads.
fn locals_in(condition: &Condition, read: &mut Vec<usize>) {
    match condition {
        Condition::AtMost(local, _) => read.push(*local),
        Condition::Not(inner) => locals_in(inner, read),
        Condition::All(parts) | Condition::Any(parts) => {
            for part in parts {
                locals_in(part, read);
            }
        }
        _ => {}
    }
}
