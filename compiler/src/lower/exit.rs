//! Exiting states: the exact reverse of entering them.

use super::procedures::Purpose;
use super::{Lowering, only_if, path};
use crate::model::{Arrow, NodeId, RegionId, Source};
use crate::program::{Block, DataChange, Lanes, Notice, Statement};

impl Lowering<'_> {
    /// Exits whatever is active in the arrow's domain.
    pub(super) fn exits(&mut self, arrow: &Arrow) -> Block {
        let Some(domain) = self.chart.domain(arrow) else {
            return Vec::new();
        };
        let from = match arrow.source {
            _ if self.known_state.is_some() && !self.chart.is_branch(arrow) => self.known_state,
            Source::Node(node) => Some(node),
            Source::Any(region) => self.chart[region].owner.filter(|_| region != domain),
        };
        match from {
            Some(from) => self.climb(from, path::child_toward(self.chart, domain, from)),
            None => self.leave_child(domain),
        }
    }

    /// Leaves `top`, given that `from` is active in it.
    fn climb(&mut self, from: NodeId, top: NodeId) -> Block {
        let chart = self.chart;
        let around = chart.lineage(from).skip(1);
        let around: Vec<_> = around.take_while(|&outer| outer >= top).collect();
        if around.iter().any(|&outer| chart[outer].regions().len() > 1) {
            return self.leave(top);
        }
        // An inherited arrow exits its simple state inline, so that all states of one composite can
        // share a procedure for the remaining exits.
        if self.known_state == Some(from) && self.layout.memories.is_empty() {
            let mut block = self.leave(from);
            if let Some(&parent) = around.first() {
                block.extend(self.shared(Purpose::Rise(parent, top), &mut |this| {
                    around.iter().flat_map(|&outer| this.exit(outer)).collect()
                }));
            }
            return block;
        }
        // Every state on the way out is known here, so the lanes are not read. They would not show
        // a choice that has not paused.
        self.shared(Purpose::Climb(from, top), &mut |this| {
            let regions = around.iter().flat_map(|&outer| chart[outer].regions());
            let mut block: Block = regions.flat_map(|&region| this.record(region)).collect();
            block.extend(this.leave(from));
            block.extend(around.iter().flat_map(|&outer| this.exit(outer)));
            block
        })
    }

    /// Exits the node and all that is active inside it.
    fn leave(&mut self, node: NodeId) -> Block {
        self.shared(Purpose::Leave(node), &mut |this| {
            let mut block = Vec::new();
            for &region in this.chart[node].regions().iter().rev() {
                block.extend(this.record(region));
                block.extend(this.leave_child(region));
            }
            block.extend(this.exit(node));
            block
        })
    }

    fn leave_child(&mut self, region: RegionId) -> Block {
        self.shared(Purpose::LeaveChild(region), &mut |this| {
            this.on_children(Lanes::Active, region, &mut Self::leave)
        })
    }

    /// Exits the node, in which nothing is active any more.
    pub(super) fn exit(&mut self, node: NodeId) -> Block {
        self.shared(Purpose::Exit(node), &mut |this| {
            let mut block = Vec::new();
            if let Some(state) = this.chart[node].state() {
                // The fields leave first, so that an exit action can give one away.
                let release = Statement::Data(DataChange::Release(node));
                block.extend(only_if(!state.data.is_empty(), release));
                block.extend(this.actions(&state.exit, this.chart.parent(node)));
                block.push(Statement::Notify(Notice::Exit(node)));
                if !state.timers.is_empty() && this.has_the_only_timers(node) {
                    block.push(Statement::StopTimers);
                } else {
                    block.extend(state.timers.iter().map(|&id| Statement::StopTimer(id)));
                }
                block.extend(
                    this.layout
                        .activity_slots(node)
                        .map(Statement::StopActivity),
                );
            }
            // A single lane is filled again by the entries that follow.
            let seat = this.layout.node(node);
            let has_slot = this.chart[node].regions().is_empty() && !seat.slots.is_empty();
            let vacate = Statement::SetLane(Lanes::Active, seat.lanes.start, this.layout.vacant());
            block.extend(only_if(has_slot && this.layout.lanes > 1, vacate));
            block
        })
    }

    /// Whether no other timer can run while the state is active, so that all can be stopped at once.
    fn has_the_only_timers(&self, node: NodeId) -> bool {
        let mut around = self.chart.lineage(node).skip(1);
        self.layout.lanes == 1
            && !self.layout.has_expiries
            && around.all(|outer| self.start_timers(outer).is_empty())
    }
}
