//! Where each event leads from each state, found by running the interpreter.
//!
//! An arrow from a composite or `[any]` leaves many states. It is tried once for each run of states
//! that must end alike, so that the work and the table grow with the diagram and not with the product
//! of its states and events.

use std::ops::Range;

use mmd2rs_runtime::Outcome;

use super::TooLarge;
use crate::interpret::{Host, Interpreter, Storage};
use crate::model::{Action, Arrow, Chart, EventId, State, Trigger};
use crate::order::Order;
use crate::program::{Program, Slot};

/// How many statements the interpreter may run for the whole table.
const BUDGET: usize = 1 << 25;

/// Where an event leaves a machine that is in one of some states.
#[derive(Clone, Debug)]
pub struct NextStates {
    pub event: EventId,
    /// The states. A final state among them ignores the event all the same.
    pub from: Range<Slot>,
    /// The state that the event leads to, or `None` if each state takes the event and stays.
    pub to: Option<Slot>,
}

struct Meter(usize);

impl Host for Meter {
    fn worked(&mut self, amount: usize) {
        self.0 += amount;
    }
}

/// Lists the rows by event and then by state, leaving out those that a tabled arrow already gives.
/// State and event alone must decide where the machine goes.
pub(super) fn all(chart: &Chart, program: &Program) -> Result<Vec<NextStates>, TooLarge> {
    let layout = &program.layout;
    let mut arrows_by_event = vec![Vec::new(); chart.events.len()];
    for arrow in &chart.arrows {
        if let Trigger::Event(event) = arrow.trigger {
            arrows_by_event[event.0].push(arrow);
        }
    }
    let mut raising_bounds = Vec::new();
    for (node, _) in chart.states().filter(|(_, state)| raises(&state.exit)) {
        let slots = &layout.node(node).slots;
        raising_bounds.extend([slots.start, slots.end]);
    }
    raising_bounds.order();

    let mut search = Search {
        chart,
        program,
        blank: Storage::blank(chart, layout),
        meter: Meter(0),
        rows: Vec::new(),
    };
    for (event, arrows) in chart.event_ids().zip(&arrows_by_event) {
        let bounds = search.bounds(arrows, &raising_bounds)?;
        for pair in bounds.windows(2) {
            search.try_run(event, pair[0]..pair[1])?;
        }
    }
    Ok(search.rows)
}

fn raises(actions: &[Action]) -> bool {
    actions.iter().any(|it| matches!(it, Action::Raise(_)))
}

struct Search<'a> {
    chart: &'a Chart,
    program: &'a Program,
    blank: Storage,
    meter: Meter,
    rows: Vec<NextStates>,
}

impl Search<'_> {
    /// Lists the slots at which the result of an event with these arrows can change, in order.
    fn bounds(&mut self, arrows: &[&Arrow], raising: &[Slot]) -> Result<Vec<Slot>, TooLarge> {
        let layout = &self.program.layout;
        let mut bounds = Vec::new();
        for arrow in arrows {
            let slots = layout.source(arrow.source).slots.clone();
            bounds.extend([slots.start, slots.end]);
            for &exempt in self.chart.exempt_states(arrow) {
                let slots = &layout.node(exempt).slots;
                bounds.extend([slots.start, slots.end]);
            }
            if !arrow.is_internal() {
                let first = raising.partition_point(|&bound| bound <= slots.start);
                bounds.extend(raising[first..].iter().take_while(|&&it| it < slots.end));
            } else if layout.has_triggerless || raises(&arrow.actions) {
                // Whatever follows an internal transition starts from the state itself.
                bounds.extend(slots);
            }
            if self.meter.0 + bounds.len() > BUDGET {
                return Err(TooLarge);
            }
        }
        self.meter.0 += bounds.len();
        bounds.order();
        bounds.dedup();
        Ok(bounds)
    }

    /// Tries the event in one state of the run, and adds the row for all of them.
    fn try_run(&mut self, event: EventId, from: Range<Slot>) -> Result<(), TooLarge> {
        let slots = &self.program.layout.slots;
        let is_running = |&slot: &Slot| {
            !self.chart[slots[slot]]
                .state()
                .is_some_and(State::finishes_machine)
        };
        let Some(tried) = from.clone().find(is_running) else {
            return Ok(());
        };
        let mut storage = self.blank.clone();
        storage.core.lanes[0] = tried;
        let interpreter = Interpreter::new(self.chart, self.program);
        let done = interpreter.dispatch(&mut storage, event.into(), &mut self.meter);
        if self.meter.0 > BUDGET {
            return Err(TooLarge);
        }
        let reached = storage.core.lanes[0];
        let tabled = self.program.tabled_arrow(event, tried);
        let to = match done.map(|done| done.outcome) {
            Ok(Outcome::Ignored) | Err(_) => return Ok(()),
            _ if tabled.is_some_and(|arrow| arrow.to == reached) => return Ok(()),
            Ok(Outcome::Handled) => None,
            Ok(_) => Some(reached),
        };
        self.rows.push(NextStates { event, from, to });
        Ok(())
    }
}
