//! `on_event` for a machine that looks each event up in a table, and that table.

use super::expression::Scope;
use crate::emit::rust::{self, only_if};
use crate::emit::{Emitter, Page};
use crate::plan::{Destination, EventTable, TableArm, Tabled};
use crate::program::{Effects, Lanes, Passing, Statement, Subject};

const HOW_TO_READ: &str = "\
// The table behind `on_event`. Each arm says for which event it runs, in which state, and where that
// leaves the machine: `=> _` stays, and an arm without `=>` decides for itself. Any other event is ignored.
// An arm under `hooks` calls nothing else, so it costs nothing while the hooks are empty.
";

impl Emitter<'_> {
    pub(super) fn event_table(&self, table: &EventTable, page: &mut Page) {
        let slots = Vec::from_iter(0..self.slot_count());
        let all = match self.plan.storage.has_slots {
            true => format!("[{}]", rust::list(&slots, |&slot| self.slot(slot))),
            false => "State::ALL".to_owned(),
        };
        let tabled = match table.tabled {
            Tabled::Absent => "",
            Tabled::InOneArm => "    tabled { TABLED_ARROWS => Tabled }\n",
            Tabled::Around(..) => "    tabled { TABLED_ARROWS }\n",
        };
        page.verbatim(&format!(
            "{HOW_TO_READ}mmd2rs_runtime::event_table! {{\n    {}: {all}, {}{};\n{}{}{tabled}}}",
            self.slot_type(),
            if table.is_packed { "packed" } else { "wide" },
            only_if(table.has_flags, ", flags"),
            self.table_section("work", &table.work),
            self.table_section("hooks", &table.hooks),
        ));
    }

    fn table_section(&self, heading: &str, arms: &[TableArm]) -> String {
        let names = &self.plan.storage.slots;
        let mut lines = String::new();
        for arm in arms {
            let mut cells = Vec::new();
            for (event, slots) in &arm.cells {
                let mut cell = format!("{} in {}", self.chart[*event].name, names[slots.start]);
                if slots.len() > 1 {
                    cell.extend(["..=", &names[slots.end - 1]]);
                }
                match arm.destination {
                    Some(Destination::LeadsTo(slot)) => cell.extend([" => ", &names[slot]]),
                    Some(Destination::Stays) => cell += " => _",
                    None => {}
                }
                cells.push(cell);
            }
            let cells = cells.join(",\n            ");
            let cells = only_if(!cells.is_empty(), &format!("({cells})")).to_owned();
            lines += &format!("\n        {}{cells},", arm.name);
        }
        let end = only_if(!arms.is_empty(), "\n    ");
        format!("    {heading} {{{lines}{end}}}\n")
    }
}

impl<'a> Scope<'a> {
    /// The body of `on_event`.
    pub fn table_dispatch(&self, table: &'a EventTable<'a>) -> String {
        let state = self.emitter.lane(self.control, Lanes::Active, 0);
        let mut text = format!("let kind = event.kind(); let row = find_row({state}, kind);");
        if let Tabled::Around(before, _) = table.tabled {
            text += &format!(
                "let tabled = find_arrow({state}, kind);
                if let Some((_, place)) = tabled {{ {} }}",
                self.block(before)
            );
        }
        let mut branches = Vec::new();
        if table.has_flags {
            for arm in &table.work {
                let body = self.table_arm(arm, &Self::block);
                branches.push(format!("if row.runs(Arm::{}) {{ {body} }}", arm.name));
            }
        } else if !table.work.is_empty() {
            branches.push(format!("if row.works() {{ {} }}", self.arms(&table.work)));
        }
        if !table.hooks.is_empty() {
            let mut hooks = self.arms(&table.hooks);
            if !table.exits.is_empty() {
                hooks = self.switch(&Subject::Lane(Lanes::Active, 0), &table.exits) + &hooks;
            }
            branches.push(format!("if row.calls_hooks() {{ {hooks} }}"));
        }
        text += &branches.join(" else ");
        if let Tabled::Around(_, after) = table.tabled {
            text += &format!(
                "if let Some((target, _)) = tabled {{ {} }}",
                self.block(after)
            );
        }
        text + &format!("{state} = row.target;") + &self.emitter.success("row.outcome")
    }

    fn arms(&self, arms: &'a [TableArm<'a>]) -> String {
        let mut rows = String::new();
        for arm in arms {
            let body = self.table_arm(arm, &Self::arm_body);
            rows += &format!("Arm::{} => {body},", arm.name);
        }
        format!("match row.arm {{ {rows} _ => {{}} }}")
    }

    /// Prints the body of an arm. A body that needs no payload and no tabled arrow goes through
    /// `print`, and any other becomes one `if let`.
    fn table_arm(
        &self,
        arm: &'a TableArm<'a>,
        print: &dyn Fn(&Self, &[Statement]) -> String,
    ) -> String {
        let emitter = self.emitter;
        // The table gives the outcome, so that the arm can be as empty as its hooks.
        if let [Statement::IfTabled(step)] = arm.body {
            return self.if_tabled("kind", &self.block(&step[..step.len() - 1]));
        }
        let effects = Effects::of(arm.body, emitter.chart, &emitter.program.procedures);
        match arm.event.filter(|_| !effects.fields.is_empty()) {
            Some(event) => {
                let (pattern, scope) = self.bind_payload(event, Passing::Owned, arm.body);
                format!("if let {pattern} = event {{ {} }}", scope.block(arm.body))
            }
            None => print(self, arm.body),
        }
    }
}
