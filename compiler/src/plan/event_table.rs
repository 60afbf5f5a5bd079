//! The table that says what each event does in each state.
//!
//! A `match` on state and event mispredicts a branch on most events that follow no pattern. With the
//! table, only an event that has work to do branches. An arm that just calls hooks is kept apart from
//! the work, so that the optimiser removes it, and the branch to it, when those hooks are empty.

use std::ops::Range;

use mmd2rs_runtime::Outcome;

use super::TraitMethod;
use super::course::{Course, can_work};
use crate::model::{Chart, EventId, Source, Trigger};
use crate::names::{Namespace, camel};
use crate::program::{
    Arm, FEWEST_ROWS, Lanes, MOST_CELLS, Program, Slot, Statement, Subject, walk,
};

/// The fewest arms that `share_inherited_arms` must save to be worth its separate exit.
const FEWEST_SAVED_ARMS: usize = 32;

/// The most working arms that can each have a flag in a row, which has one byte for the flags.
const MOST_FLAGS: usize = 8;

pub struct EventTable<'a> {
    /// The arms that do work. Those for the actions of tabled arrows come first, in their order.
    pub work: Vec<TableArm<'a>>,
    /// The arms that only call hooks.
    pub hooks: Vec<TableArm<'a>>,
    /// The exit of each state, if that runs before the arms of `hooks` and is no part of them.
    pub exits: Vec<Arm>,
    pub tabled: Tabled<'a>,
    /// Whether the arms of `work` are tested one by one. That is quicker than a jump where they are few,
    /// unless work is rare.
    pub has_flags: bool,
    /// Whether a state fits in four bits.
    pub is_packed: bool,
}

/// How the tabled arrows are taken.
pub enum Tabled<'a> {
    /// The machine has none.
    Absent,
    /// The last arm of `hooks` takes them all.
    InOneArm,
    /// Each runs the arm for its actions, if it has any, between these statements.
    Around(&'a [Statement], &'a [Statement]),
}

pub struct TableArm<'a> {
    pub name: String,
    /// The event whose payload the body may use, if it does not unpack that itself.
    pub event: Option<EventId>,
    pub body: &'a [Statement],
    /// Where the arm runs, apart from tabled arrows.
    pub cells: Vec<(EventId, Range<Slot>)>,
    /// Where the arm leaves the machine, or `None` if the body replies for itself.
    pub destination: Option<Destination>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Stays,
    LeadsTo(Slot),
}

impl<'a> EventTable<'a> {
    /// Plans the table, if it is quicker than a `match`.
    pub(super) fn of(chart: &Chart, program: &'a Program, methods: &[TraitMethod]) -> Option<Self> {
        let cells = program.layout.slots.len() * chart.events.len();
        if program.layout.lanes > 1 || cells > MOST_CELLS {
            return None;
        }
        let mut builder = Builder::new(chart, program);
        let mut rest = &program[program.reactions.event].body[..];
        rest = rest.strip_suffix(&[Statement::ReplyNoted]).unwrap_or(rest);
        let mut tabled_step = None;
        if let [first @ Statement::IfTabled(step), later @ ..] = rest {
            tabled_step = Some((first, step));
            rest = later;
        }
        let split = tabled_step.and_then(|(_, step)| split_at_actions(step));
        if let Some((before, lists, after)) = split {
            builder.table.tabled = Tabled::Around(before, after);
            lists.iter().for_each(|list| builder.add_actions(list));
        }
        match rest {
            [] => {}
            [Statement::Switch(Subject::Lane(Lanes::Active, 0), states)] => {
                for state in states {
                    builder.add_state(state)?;
                }
            }
            _ if tabled_step.is_some() => builder.add_others(rest),
            _ => return None,
        }
        if split.is_none() {
            let plain = builder.table.hooks.len() + program.tabled_arrows.len();
            match tabled_step {
                Some((whole, step)) => builder.add_tabled(whole, step)?,
                None => builder.share_inherited_arms(),
            }
            // A diagram that names no method leaves its work to the hooks of each state. A table then
            // gains no speed, and serves only to make the code smaller.
            let names_work =
                chart.settings.with.lean || methods.iter().any(TraitMethod::is_required);
            let serves = names_work || !builder.table.exits.is_empty();
            // Work behind a table can cost two mispredicted branches, and any event about one in a `match`.
            let working = builder.working_cells();
            if !serves || plain < FEWEST_ROWS || 3 * working > cells || working > 2 * plain {
                return None;
            }
        }
        let arms = builder.table.work.len();
        let is_often = 12 * builder.working_cells() >= cells;
        builder.table.has_flags = matches!(arms, 2..=MOST_FLAGS) && (is_often || arms <= 4);
        Some(builder.table)
    }

    /// Whether each row says where its event leaves the machine.
    pub(super) fn has_all_targets(&self) -> bool {
        let mut arms = self.work.iter();
        arms.all(|arm| arm.destination.is_some() || arm.cells.is_empty())
    }
}

/// Splits the step of a lean machine's tabled arrows into the statements before the actions, the
/// lists of actions, and the statements after. The last two statements are dropped, since the table
/// holds the target and the outcome.
fn split_at_actions(step: &[Statement]) -> Option<(&[Statement], &[Arm], &[Statement])> {
    let [step @ .., Statement::FollowTabled, Statement::Reply(_)] = step else {
        return None;
    };
    step.iter().enumerate().find_map(|(at, it)| match it {
        Statement::Switch(Subject::TabledActions, lists) => {
            Some((&step[..at], &lists[..], &step[at + 1..]))
        }
        _ => None,
    })
}

struct Builder<'a, 'c> {
    chart: &'c Chart,
    program: &'a Program,
    names: Namespace,
    table: EventTable<'a>,
}

impl<'a, 'c> Builder<'a, 'c> {
    fn new(chart: &'c Chart, program: &'a Program) -> Self {
        let mut names = Namespace::default();
        for name in ["Nothing", "Tabled", "Others"] {
            names.reserve(name, None);
        }
        let table = EventTable {
            work: Vec::new(),
            hooks: Vec::new(),
            exits: Vec::new(),
            tabled: Tabled::Absent,
            has_flags: false,
            is_packed: program.layout.is_plain(chart)
                && matches!(program.layout.slots.len(), 2..=16),
        };
        Self {
            chart,
            program,
            names,
            table,
        }
    }

    /// How many pairs of state and event have work to do.
    fn working_cells(&self) -> usize {
        let cells = self.table.work.iter().flat_map(|arm| &arm.cells);
        let tabled = self.program.tabled_arrows.iter();
        cells.map(|(_, states)| states.len()).sum::<usize>()
            + tabled.filter(|arrow| arrow.actions.is_some()).count()
    }

    /// Lets the states of a composite share one arm for each inherited arrow. Their arms differ
    /// only in the state that they exit first, so that exit moves to `exits`.
    fn share_inherited_arms(&mut self) {
        let mut exits = Vec::new();
        let mut shared: Vec<TableArm> = Vec::new();
        for arm in &self.table.hooks {
            let (event, slots) = arm.cells[0].clone();
            let state = self.program.layout.slots[slots.start];
            let [exit @ Statement::Call(callee, _), body @ ..] = arm.body else {
                return;
            };
            if self.program[*callee].state != Some(state) {
                return;
            }
            exits.push(Arm::range(slots.clone(), vec![exit.clone()]));
            let is_alike =
                |it: &&mut TableArm| it.body == body && it.destination == arm.destination;
            let Some(alike) = shared.iter_mut().find(is_alike) else {
                let cells = arm.cells.clone();
                let name = arm.name.clone();
                shared.push(TableArm {
                    name,
                    body,
                    cells,
                    ..*arm
                });
                continue;
            };
            match alike.cells.last_mut() {
                Some((last, run)) if *last == event && run.end == slots.start => {
                    run.end = slots.end
                }
                _ => alike.cells.push((event, slots)),
            }
        }
        if shared.len() + FEWEST_SAVED_ARMS > self.table.hooks.len() {
            return;
        }
        for arm in &mut shared {
            let (event, slots) = &arm.cells[0];
            if slots.len() > 1 || arm.cells.len() > 1 {
                let parent = self.chart.parent(self.program.layout.slots[slots.start]);
                let states = parent.map_or("Any", |it| &self.chart[it].name);
                let wanted = format!("{states}On{}", self.chart[*event].name);
                arm.name = self.names.generate(&wanted).name;
            }
        }
        exits.dedup();
        self.table.exits = exits;
        self.table.hooks = shared;
    }

    /// Adds the arm for one list of actions, named after the first method in it.
    fn add_actions(&mut self, list: &'a Arm) {
        let mut first = None;
        walk(&list.body, &mut |statement| {
            if let Statement::Do(method, ..) = statement {
                first.get_or_insert(*method);
            }
        });
        let wanted = first.map_or("Actions".to_owned(), |it| camel(&self.chart[it].name));
        let name = self.names.generate(&format!("Do{wanted}")).name;
        self.table.work.push(TableArm::new(name, &list.body));
    }

    /// Adds an arm for each event to which the state responds.
    fn add_state(&mut self, state: &'a Arm) -> Option<()> {
        let ([Statement::Switch(Subject::Event, events)], 1) =
            (&state.body[..], state.indices().len())
        else {
            return None;
        };
        let slot = state.indices().start;
        for arm in events {
            let event = EventId(arm.indices().start);
            if self.program.tabled_arrow(event, slot).is_some() {
                continue;
            }
            let state = &self.chart[self.program.layout.slots[slot]].name;
            let wanted = format!("{state}On{}", self.chart[event].name);
            let mut planned = TableArm::new(self.names.generate(&wanted).name, &arm.body);
            planned.event = Some(event);
            planned.cells.push((event, slot..slot + 1));

            let mut run = Course {
                program: self.program,
                slot,
                works: false,
            };
            if let [body @ .., Statement::Reply(outcome)] = &arm.body[..] {
                planned.destination = run.follow(body).and(match outcome {
                    Outcome::Transitioned => Some(Destination::LeadsTo(run.slot)),
                    Outcome::Handled => Some(Destination::Stays),
                    _ => None,
                });
                if planned.destination.is_some() {
                    planned.body = body;
                }
            }
            match run.works || planned.destination.is_none() {
                true => self.table.work.push(planned),
                false => self.table.hooks.push(planned),
            }
        }
        Some(())
    }

    /// Adds one arm for all arrows that are not tabled, where they are too many to have one each.
    fn add_others(&mut self, body: &'a [Statement]) {
        let (chart, program) = (self.chart, self.program);
        let mut arm = TableArm::new("Others".to_owned(), body);
        let mut is_tabled = vec![false; chart.arrows.len()];
        for tabled in &program.tabled_arrows {
            is_tabled[tabled.arrow.0] = true;
        }
        let slots = |source| program.layout.source(source).slots.clone();
        for (arrow, is_tabled) in chart.arrows.iter().zip(is_tabled) {
            if let (Trigger::Event(event), false) = (arrow.trigger, is_tabled) {
                arm.cells.push((event, slots(arrow.source)));
            }
        }
        for (node, state) in chart.states() {
            for deferral in &state.deferrals {
                arm.cells.push((deferral.event, slots(Source::Node(node))));
            }
        }
        arm.cells.retain(|(_, slots)| !slots.is_empty());
        arm.cells.dedup();
        self.table.work.push(arm);
    }

    /// Adds the arm for the tabled arrows of a large machine, if none of them does any work.
    fn add_tabled(&mut self, whole: &'a Statement, step: &[Statement]) -> Option<()> {
        let [step @ .., Statement::Reply(_)] = step else {
            return None;
        };
        let arm = TableArm::new("Tabled".to_owned(), std::slice::from_ref(whole));
        self.table.hooks.push(arm);
        self.table.tabled = Tabled::InOneArm;
        (!can_work(self.program, step)).then_some(())
    }
}

impl<'a> TableArm<'a> {
    fn new(name: String, body: &'a [Statement]) -> Self {
        Self {
            name,
            event: None,
            body,
            cells: Vec::new(),
            destination: None,
        }
    }
}
