//! Entering states.

use mmd2rs_runtime::Fault;

use super::path::{self, Arrival};
use super::procedures::Purpose;
use super::{Lowering, only_if, sequence, step, when};
use crate::model::{CompletionId, Entry, NodeId, NodeKind, RegionId};
use crate::program::{Block, Condition, DataChange, Lanes, Notice, Statement};

impl Lowering<'_> {
    /// Enters the targets, and all that lies between them and the region, which is empty.
    pub(super) fn descend(&mut self, region: RegionId, targets: &[NodeId]) -> Block {
        self.shared(Purpose::Descend(region, targets.to_vec()), &mut |this| {
            this.arrive(path::arrivals(this.chart, region, targets))
        })
    }

    fn arrive(&mut self, arrivals: Vec<Arrival>) -> Block {
        let mut block = Vec::new();
        for arrival in arrivals {
            block.append(&mut match arrival {
                Arrival::Enter(state) => self.enter(state),
                Arrival::Start(region) => self.start_region(region),
                Arrival::StartGroup(group) => self
                    .shared(Purpose::StartGroup(group), &mut |this| {
                        this.arrive(group.parts(this.chart))
                    }),
                Arrival::Reach(node) => self.reach(node),
            });
        }
        block
    }

    pub(super) fn start_region(&mut self, region: RegionId) -> Block {
        self.shared(Purpose::Start(region), &mut |this| {
            this.follow(region, &this.chart[region].initial)
        })
    }

    pub(super) fn follow(&mut self, region: RegionId, entry: &Entry) -> Block {
        sequence([
            self.actions(&entry.actions, self.chart[region].owner),
            self.descend(region, &entry.targets),
        ])
    }

    /// Enters the state, and nothing inside it.
    pub(super) fn enter(&mut self, node: NodeId) -> Block {
        self.enter_as(node, false)
    }

    /// Enters the state, and nothing inside it. `is_resumed` says whether `[pop]` returns to it.
    pub(super) fn enter_as(&mut self, node: NodeId, is_resumed: bool) -> Block {
        let chart = self.chart;
        let Some(state) = chart[node].state() else {
            return Vec::new();
        };
        let differs = is_resumed && !state.entry_guards.is_empty();
        let purpose = if differs {
            Purpose::Resume(node)
        } else {
            Purpose::Enter(node)
        };
        self.shared(purpose, &mut |this| {
            let mut block = only_if(
                !state.data.is_empty(),
                Statement::Data(DataChange::Fill(node)),
            );
            block.push(Statement::Notify(Notice::Enter(node)));
            for (resumed, actions) in state.entry_parts() {
                if resumed.is_none_or(|it| it == is_resumed) {
                    block.extend(this.actions(actions, Some(node)));
                }
            }
            block.extend(this.start_timers(node));
            block.extend(only_if(
                this.layout.timer_capacity > 0,
                Statement::MarkEntered(node),
            ));
            if chart[node].is_simple() {
                let seat = this.layout.node(node);
                block.push(Statement::SetLane(
                    Lanes::Active,
                    seat.lanes.start,
                    seat.slots.start,
                ));
                block.extend(this.animate());
            }
            for completion in this.completes.get(&node).cloned().unwrap_or_default() {
                block.extend(this.check_completion(completion));
            }
            block
        })
    }

    pub(super) fn start_timers(&self, node: NodeId) -> Block {
        let timers = self.chart[node]
            .state()
            .map_or(&[][..], |state| &state.timers);
        timers.iter().map(|&id| Statement::StartTimer(id)).collect()
    }

    /// Queues the completion if the final state just entered was the last that it waited for.
    fn check_completion(&mut self, completion: CompletionId) -> Block {
        self.shared(Purpose::Complete(completion), &mut |this| {
            let queue = vec![Statement::Complete(completion)];
            let waits_for_others = this.chart[completion].finals.len() > 1;
            when(
                waits_for_others.then(|| this.is_complete(completion)),
                queue,
            )
        })
    }

    pub(super) fn is_complete(&self, completion: CompletionId) -> Condition {
        let one_of = |finals: &Vec<NodeId>| {
            Condition::Any(finals.iter().map(|&state| self.is_active(state)).collect())
        };
        Condition::All(self.chart[completion].finals.iter().map(one_of).collect())
    }

    fn reach(&mut self, node: NodeId) -> Block {
        match &self.chart[node].kind {
            NodeKind::State(_) => self.enter(node),
            NodeKind::Choice(_) if self.pauses.contains(&node) => vec![Statement::Pause(node)],
            NodeKind::Choice(_) => self.decide(node),
            NodeKind::History { deep, default } => self.shared(Purpose::Reach(node), &mut |this| {
                this.recall(this.chart[node].region, *deep, default.as_ref())
            }),
            NodeKind::Pop => self.shared(Purpose::Reach(node), &mut Self::pop),
        }
    }

    fn pop(&mut self) -> Block {
        let resume = only_if(!self.chart.timers.is_empty(), Statement::ResumeTimers);
        // If no state has a `[resumed]` line, a return is like any other entry, so `[pop]` shares
        // its procedures with deep histories.
        let tells_apart = self
            .chart
            .states()
            .any(|(_, it)| !it.entry_guards.is_empty());
        let restore = self.change_stacked_data(true, DataChange::Pop);
        let popped = sequence([
            restore,
            self.return_to_goal(RegionId::TOP, tells_apart),
            resume,
        ]);
        vec![Statement::Pop(popped, step::abandon(Fault::StackEmpty))]
    }
}
