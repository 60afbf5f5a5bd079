//! The step program: what each step of a machine does, as procedures over fixed storage.
//!
//! The rules of a single step end at lowering, and the runtime's schedule decides which step comes
//! next. So the emitter, which prints this program, and the interpreter, which runs it, know nothing
//! of priority or of the order of exits.

mod clones;
mod effects;
mod layout;
mod lending;
mod statement;

pub use effects::{Effects, Passing};
pub use layout::{Layout, Queued, Seat, Slot};
pub use lending::lend_changed_fields;
pub use statement::*;

use crate::model::{ArrowId, Chart, EventId, NodeId};

/// The most pairs of state and event for which a table has a cell each.
pub const MOST_CELLS: usize = 1 << 16;

/// The fewest arrows that are worth a table. Below this, a `match` is about as quick, and reads
/// better.
pub const FEWEST_ROWS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcedureId(pub usize);

#[derive(Clone, Debug)]
pub struct Program {
    pub layout: Layout,
    /// Each procedure comes after all that it calls, so there is no recursion.
    pub procedures: Vec<Procedure>,
    pub reactions: Reactions,
    /// Answers whether `try_dispatch` would accept the event in hand.
    pub can: ProcedureId,
    /// The procedure that starts the timers of the active states, for `Machine::resume`. It exists
    /// only if the machine holds nothing but its active states and their timers.
    pub resume: Option<ProcedureId>,
    /// The start in given states, which exists only `with setup`.
    pub setup: Option<Setup>,
    /// The arrows that are rows of a table, sorted by event and then by state.
    pub tabled_arrows: Vec<TabledArrow>,
    /// Holds while the machine rests in a final state of the top level.
    pub finished: Condition,
    /// Holds while work other than a timer is left over from a call that was stopped.
    pub owes: Condition,
    /// Holds if the lanes, each filled with a state that belongs there, can be active together.
    pub whole: Condition,
    /// Whether a fault can come of the diagram itself, and not only of endless events or time.
    pub can_fault: bool,
    /// Whether timers whose lengths the caller computes can fire without end in one `update`.
    pub timers_can_spin: bool,
}

/// How the machine starts in states that the caller gives.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The first step, which reads [`Subject::Target`].
    pub start: ProcedureId,
    /// The cases in which the caller must give a state's data.
    pub needs: Vec<mmd2rs_runtime::setup::Need<NodeId>>,
}

/// The procedures that the runtime's schedule calls: one for each `on_` method of its `Steps`.
#[derive(Clone, Copy, Debug)]
pub struct Reactions {
    pub start: ProcedureId,
    pub event: ProcedureId,
    pub timer: Option<ProcedureId>,
    /// Starts an `every` timer again whose step has failed. It exists only with `on error`.
    pub failed_timer: Option<ProcedureId>,
    pub completion: Option<ProcedureId>,
    pub triggerless: Option<ProcedureId>,
    pub update: ProcedureId,
    pub fixed_update: ProcedureId,
}

impl Reactions {
    pub fn all(&self) -> Vec<ProcedureId> {
        let mut all = vec![self.start, self.event];
        all.extend(
            [
                self.timer,
                self.failed_timer,
                self.completion,
                self.triggerless,
            ]
            .into_iter()
            .flatten(),
        );
        all.extend([self.update, self.fixed_update]);
        all
    }
}

/// An arrow from one simple state to a sibling, with no guard, that has no arm of its own: the machine
/// has too many such arrows, or is lean.
#[derive(Clone, Copy, Debug)]
pub struct TabledArrow {
    pub event: EventId,
    pub from: Slot,
    pub to: Slot,
    pub arrow: ArrowId,
    /// The arm of [`Subject::TabledActions`] that has its actions. Only a lean machine has such arms.
    pub actions: Option<usize>,
}

impl TabledArrow {
    pub fn notice(self, part: TabledNotice, layout: &Layout) -> Notice {
        match part {
            TabledNotice::Exit => Notice::Exit(layout.slots[self.from]),
            TabledNotice::Transition => Notice::Transition(self.arrow),
            TabledNotice::Enter => Notice::Enter(layout.slots[self.to]),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Procedure {
    /// A Rust identifier that no other procedure has.
    pub name: String,
    /// The state that the procedure enters or exits, if that is all that it does.
    pub state: Option<NodeId>,
    pub body: Block,
    /// How many integer locals the procedure has. Each starts at 0.
    pub locals: usize,
    /// What the body touches, with all that it calls.
    pub effects: Effects,
}

impl Procedure {
    /// Makes a procedure. `known` must hold every procedure that the body calls.
    pub fn new(name: String, mut body: Block, chart: &Chart, known: &[Self]) -> Self {
        drop_final_returns(&mut body);
        clones::mark(&mut body, chart, known);
        let mut locals = 0;
        walk(&body, &mut |statement| {
            if let Statement::Set(local, _) = statement {
                locals = locals.max(local + 1);
            }
        });
        let effects = Effects::of(&body, chart, known);
        Self {
            name,
            state: None,
            body,
            locals,
            effects,
        }
    }
}

/// Removes each `Return` after which the procedure would end anyway.
fn drop_final_returns(block: &mut Block) {
    match block.last_mut() {
        Some(Statement::Return) => {
            block.pop();
            drop_final_returns(block);
        }
        Some(last @ (Statement::If(..) | Statement::Switch(..))) => {
            last.blocks_mut().into_iter().for_each(drop_final_returns);
        }
        _ => {}
    }
}

impl Program {
    pub fn tabled_arrow(&self, event: EventId, from: Slot) -> Option<TabledArrow> {
        let arrows = &self.tabled_arrows;
        let place = arrows.binary_search_by_key(&(event, from), |arrow| (arrow.event, arrow.from));
        Some(arrows[place.ok()?])
    }

    /// Whether an update action changes the control state.
    pub fn updates_write(&self) -> bool {
        self[self.reactions.update].effects.writes
            || self[self.reactions.fixed_update].effects.writes
    }
}

impl std::ops::Index<ProcedureId> for Program {
    type Output = Procedure;

    fn index(&self, id: ProcedureId) -> &Procedure {
        &self.procedures[id.0]
    }
}
