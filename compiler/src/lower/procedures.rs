//! Builds each shared procedure once, and names it.

use std::collections::HashMap;

use super::Lowering;
use super::path::RegionGroup;
use crate::model::{CompletionId, NodeId, RegionId};
use crate::names::{Namespace, snake};
use crate::program::{Block, Procedure, ProcedureId, Statement};

/// The procedures whose names the runtime or the emitter fixes.
#[rustfmt::skip]
const FIXED_NAMES: [&str; 13] = [
    "on_start", "on_event", "on_timer", "on_completion", "on_triggerless", "on_update",
    "on_fixed_update", "on_fault", "can", "look_up", "resting_in", "on_start_in", "on_failed_timer",
];

/// What a shared procedure does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    /// Enters a state, and nothing inside it.
    Enter(NodeId),
    /// Enters a state on a return by `[pop]`, if its entry actions then differ.
    Resume(NodeId),
    /// Exits a state in which nothing is active any more.
    Exit(NodeId),
    /// Exits a state and all that is active inside it.
    Leave(NodeId),
    /// Leaves whichever child of the region is active.
    LeaveChild(RegionId),
    /// Leaves a composite from a known state or choice inside it.
    Climb(NodeId, NodeId),
    /// Exits the first composite, in which nothing is active any more, and those around it up to
    /// the second.
    Rise(NodeId, NodeId),
    /// Enters some targets and all that lies between them and the region.
    Descend(RegionId, Vec<NodeId>),
    /// Follows the region's initial arrow.
    Start(RegionId),
    /// Follows the initial arrow of each region in the group.
    StartGroup(RegionGroup),
    /// Follows a history or `[pop]`.
    Reach(NodeId),
    /// Records the region's history.
    Record(RegionId),
    /// Enters the states of the region that the goal holds, as resumed ones or not.
    Return(RegionId, bool),
    Decide(NodeId),
    /// Decides the choices that have paused. The list has those that need payload fields which the
    /// step's event carries.
    DecidePaused(Vec<NodeId>),
    /// Queues the completion if it holds.
    Complete(CompletionId),
    Animate,
    PlayAnimation,
    /// Stops the timers if the machine has finished.
    EndStep,
}

pub(super) struct Registry {
    pub procedures: Vec<Procedure>,
    built: HashMap<Purpose, Block>,
    names: Namespace,
}

impl Default for Registry {
    fn default() -> Self {
        let mut names = Namespace::default();
        for name in FIXED_NAMES {
            names.reserve(name, None);
        }
        Self {
            procedures: Vec::new(),
            built: HashMap::new(),
            names,
        }
    }
}

impl Lowering<'_> {
    /// Builds the code for a purpose once, and returns a block that runs it. That block is a call
    /// of a procedure, or the code itself if a call would be no shorter.
    pub(super) fn shared(
        &mut self,
        purpose: Purpose,
        build: &mut dyn FnMut(&mut Self) -> Block,
    ) -> Block {
        if let Some(block) = self.registry.built.get(&purpose) {
            return block.clone();
        }
        let body = build(self);
        let block = match body.as_slice() {
            [] => body,
            [Statement::Return] => Vec::new(),
            [Statement::Call(..) | Statement::Complete(_)] => body,
            [Statement::SetLane(..) | Statement::Record { .. }] => body,
            // Without hooks of its own, a state that does nothing is not worth two procedures.
            [Statement::Notify(_)] | [Statement::Notify(_), Statement::SetLane(..)]
                if self.chart.settings.with.lean =>
            {
                body
            }
            // A procedure that only makes two calls is no shorter than those calls.
            [_, _]
                if matches!(
                    purpose,
                    Purpose::Descend(..) | Purpose::Climb(..) | Purpose::Rise(..)
                ) =>
            {
                body
            }
            _ => {
                let id = self.define(&self.name(&purpose), body);
                if let Purpose::Enter(state) | Purpose::Resume(state) | Purpose::Exit(state) =
                    purpose
                {
                    self.registry.procedures[id.0].state = Some(state);
                }
                vec![Statement::call(id)]
            }
        };
        self.registry.built.insert(purpose, block.clone());
        block
    }

    /// Adds a procedure, whose name gets a number if it is taken.
    pub(super) fn define(&mut self, wanted: &str, body: Block) -> ProcedureId {
        let name = self.registry.names.generate(wanted).name;
        self.define_fixed(&name, body)
    }

    /// Adds a procedure with exactly this name.
    pub(super) fn define_fixed(&mut self, name: &str, body: Block) -> ProcedureId {
        let procedures = &mut self.registry.procedures;
        procedures.push(Procedure::new(
            name.to_owned(),
            body,
            self.chart,
            procedures,
        ));
        ProcedureId(procedures.len() - 1)
    }

    fn name(&self, purpose: &Purpose) -> String {
        let chart = self.chart;
        let node = |node: NodeId| snake(&chart[node].name);
        let region = |region: RegionId| match chart[region].owner {
            None => "top".to_owned(),
            Some(owner) if chart[owner].regions().len() == 1 => node(owner),
            Some(owner) => {
                let number = chart[owner]
                    .regions()
                    .partition_point(|&other| other <= region);
                format!("{}_region_{number}", node(owner))
            }
        };
        match *purpose {
            Purpose::Enter(state) => format!("enter_{}", node(state)),
            Purpose::Exit(state) => format!("exit_{}", node(state)),
            Purpose::Leave(state) => format!("leave_{}", node(state)),
            Purpose::LeaveChild(id) => format!("leave_child_of_{}", region(id)),
            Purpose::Climb(from, top) => format!("leave_{}_from_{}", node(top), node(from)),
            Purpose::Rise(from, top) => format!("exit_{}_up_to_{}", node(from), node(top)),
            Purpose::Descend(_, ref targets) => format!("go_to_{}", node(targets[0])),
            Purpose::Start(id) => format!("start_{}", region(id)),
            Purpose::StartGroup(group) => {
                let (first, last) = (group.first + 1, group.first + group.length);
                format!("start_{}_regions_{first}_to_{last}", node(group.owner))
            }
            Purpose::Reach(pseudo) => format!("follow_{}", node(pseudo)),
            Purpose::Record(id) => format!("remember_{}", region(id)),
            Purpose::Return(id, false) => format!("return_to_{}", region(id)),
            Purpose::Return(id, true) => format!("resume_in_{}", region(id)),
            Purpose::Resume(state) => format!("resume_{}", node(state)),
            Purpose::Decide(choice) => format!("decide_{}", node(choice)),
            Purpose::DecidePaused(_) => "decide_waiting_choices".to_owned(),
            Purpose::Complete(id) => format!("check_{}_done", node(chart[id].state)),
            Purpose::Animate => "animate".to_owned(),
            Purpose::PlayAnimation => "play_animation".to_owned(),
            Purpose::EndStep => "stop_timers_if_finished".to_owned(),
        }
    }
}
