//! Follows each `move` through the rest of its step, which must neither need the field nor be undone.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{meaning, quoted};
use crate::graph::on_cycles;
use crate::model::{
    Access, Action, ArrowId, Chart, DataId, Decision, Leg, NodeId, NodeKind, Place, Source,
    Trigger, Usage, Ways,
};
use crate::names;
use crate::report::Report;
use crate::span::Span;

/// What gives a field away.
#[derive(Clone, Copy, PartialEq)]
enum Taker {
    /// The arrow's own action at this position.
    Action(usize),
    ExitLine,
    Activity,
}

struct Moves<'c> {
    chart: &'c Chart,
    ways: &'c Ways,
    fields_by_carrier: Vec<Vec<DataId>>,
    /// The legs from which on a step may be abandoned.
    may_be_abandoned: HashSet<usize>,
    /// The arrows among those legs that lie in one of several parallel regions.
    abandoned_in_regions: Vec<ArrowId>,
    /// The arrows that exit each node and nothing around it, by [`Chart::source_index`]. Those that
    /// exit whatever is active in a region are listed under that region.
    exits: Vec<Vec<ArrowId>>,
    /// For each field, the internal transitions that use it.
    internal_uses: Vec<Vec<ArrowId>>,
    /// For each field, whether some guard or action of a choice uses it.
    is_used_by_choice: Vec<bool>,
    /// For each carrier met so far, the legs after which a state would take its handed value.
    carrying: HashMap<usize, HashSet<usize>>,
}

pub(super) fn check(chart: &Chart, ways: &Ways, report: &mut Report) {
    let mut moves = Moves::of(chart, ways);
    for id in chart.arrow_ids() {
        for (position, action) in chart[id].actions.iter().enumerate() {
            for field in moved_by(action) {
                moves.check_step(id, field, Taker::Action(position), report);
            }
            moves.check_replaced(id, action, report);
        }
    }
    for (_, state) in chart.states() {
        for (position, action) in state.exit.iter().enumerate() {
            for field in moved_by(action) {
                if uses(&state.exit[position + 1..], field) {
                    let message = format!(
                        "an `exit` line uses {} after it is moved",
                        name(chart, field)
                    );
                    let mistake = meaning::INVALID_MOVE.at(chart[field].span, message);
                    report.add(mistake.help("move it in the last action that needs it"));
                }
                moves.check_exits(field, Taker::ExitLine, report);
            }
        }
    }
    for field in chart.data_ids().filter(|&it| chart[it].is_for_activity) {
        moves.check_exits(field, Taker::Activity, report);
    }
}

fn name(chart: &Chart, field: DataId) -> String {
    quoted(names::bare(&chart[field].name))
}

fn visit_fields(usage: Usage<'_>, visit: &mut dyn FnMut(DataId, Access)) {
    if let Usage::Data(Place::Field(field), access) = usage {
        visit(field, access);
    }
}

fn moved_by(action: &Action) -> Vec<DataId> {
    let mut moved = Vec::new();
    action.visit_usages(&mut |usage| {
        if let Usage::Data(Place::Field(field), Access::Move) = usage {
            moved.push(field);
        }
    });
    moved
}

fn uses(actions: &[Action], field: DataId) -> bool {
    let mut is_used = false;
    for action in actions {
        action.visit_usages(&mut |usage| visit_fields(usage, &mut |it, _| is_used |= it == field));
    }
    is_used
}

/// Visits the fields that the guards and branches of a choice use, each with the span of its branch.
fn visit_choice(chart: &Chart, decision: &Decision, visit: &mut dyn FnMut(DataId, Span)) {
    for (test, branch) in decision.tests() {
        let span = chart[branch].span;
        test.visit_usages(&mut |usage| visit_fields(usage, &mut |it, _| visit(it, span)));
    }
    for branch in decision.arrows() {
        let span = chart[branch].span;
        for action in &chart[branch].actions {
            action.visit_usages(&mut |usage| visit_fields(usage, &mut |it, _| visit(it, span)));
        }
    }
}

/// Whether the two sources lie in different regions of one composite.
fn are_side_by_side(chart: &Chart, one: Source, other: Source) -> bool {
    let [one, other] = [one, other].map(|source| chart.extent(source));
    let are_apart = one.end <= other.start || other.end <= one.start;
    are_apart && chart.can_coexist(one.start, other.start)
}

impl<'c> Moves<'c> {
    fn of(chart: &'c Chart, ways: &'c Ways) -> Self {
        let mut moves = Self {
            chart,
            ways,
            fields_by_carrier: chart.fields_by_carrier(),
            may_be_abandoned: ways.up_to(&abandoning_legs(chart, ways)),
            abandoned_in_regions: Vec::new(),
            exits: vec![Vec::new(); chart.source_count()],
            internal_uses: vec![Vec::new(); chart.data.len()],
            is_used_by_choice: vec![false; chart.data.len()],
            carrying: HashMap::new(),
        };
        for id in chart.arrow_ids() {
            let arrow = &chart[id];
            let Some(domain) = chart.domain(arrow) else {
                for action in &arrow.actions {
                    action.visit_usages(&mut |usage| {
                        visit_fields(usage, &mut |field, _| moves.internal_uses[field.0].push(id));
                    });
                }
                continue;
            };
            let exited = chart.exited_by(arrow, domain);
            let source = match chart[exited.start].end == exited.end {
                true => Source::Node(exited.start),
                false => Source::Any(domain),
            };
            moves.exits[chart.source_index(source)].push(id);
            let mut around = chart
                .regions_around(domain)
                .filter_map(|it| chart[it].owner);
            if moves.may_be_abandoned.contains(&id.0)
                && around.any(|it| chart[it].regions().len() > 1)
            {
                moves.abandoned_in_regions.push(id);
            }
        }
        for node in &chart.nodes {
            if let NodeKind::Choice(decision) = &node.kind {
                visit_choice(chart, decision, &mut |field, _| {
                    moves.is_used_by_choice[field.0] = true
                });
            }
        }
        moves
    }

    /// Checks every arrow that can exit the state of a field which is gone once that state is exited.
    fn check_exits(&mut self, field: DataId, taker: Taker, report: &mut Report) {
        let chart = self.chart;
        let state = chart[field].state;
        for source in chart.sources_tried(state) {
            for arrow in self.exits[chart.source_index(source)].clone() {
                if chart.can_be_active_at(chart[arrow].source, state) {
                    self.check_step(arrow, field, taker, report);
                }
            }
        }
    }

    /// Checks the step from the arrow on, given that the field is gone by then.
    fn check_step(&mut self, id: ArrowId, field: DataId, taker: Taker, report: &mut Report) {
        let chart = self.chart;
        let arrow = &chart[id];
        let name = name(chart, field);
        let bare = names::bare(&chart[field].name);
        let (subject, later) = match taker {
            Taker::Action(position) => (
                format!("this arrow moves {name}"),
                &arrow.actions[position + 1..],
            ),
            Taker::ExitLine => (format!("an `exit` line moves {name}"), &arrow.actions[..]),
            Taker::Activity => (format!("an activity takes {name}"), &[][..]),
        };
        let lend = match taker {
            Taker::Activity => "remove `move`, so that the activity gets a clone".to_owned(),
            _ => format!("lend it with `&{bare}` or `&mut {bare}` in place of `move`"),
        };
        let mistake = |problem: &str| {
            let mistake = meaning::INVALID_MOVE.at(arrow.span, format!("{subject}, {problem}"));
            mistake.also(chart[field].span, "the field")
        };
        let is_in_step = taker != Taker::Activity;
        let mistake = if arrow.actions.contains(&Action::Push) {
            mistake("but `push` must keep it for `[pop]`").help(lend)
        } else if is_in_step && self.may_be_undone(id) {
            mistake("but the step may have to be undone")
                .label("a choice that leads to `[pop]`, or round in a cycle, can end in a fault")
                .help(lend)
        } else if uses(later, field) {
            mistake("and a later action uses it").help("move it in the last action that needs it")
        } else if let Some(span) = self.later_use(id, field, taker).filter(|_| is_in_step) {
            mistake("and the step uses it afterwards")
                .also(span, "this comes later")
                .help(lend)
        } else if self.carries(id, field) {
            mistake("but the state that is entered next would take it over").help(format!(
                "assign a new value on this arrow, as in `{bare} = new_{bare}()`, or {lend}"
            ))
        } else {
            return;
        };
        report.add(mistake);
    }

    /// Refuses a branch that reads a field of a state that was left, if the arrow into its choice has
    /// given the field of that name a new value. A scalar is no problem, since both fields get it.
    fn check_replaced(&self, id: ArrowId, action: &Action, report: &mut Report) {
        let chart = self.chart;
        let (Action::Store(Place::Pending(carrier), _), Source::Node(source)) =
            (action, chart[id].source)
        else {
            return;
        };
        if chart[*carrier].ty.scalar.is_some()
            || chart[id]
                .targets
                .iter()
                .all(|&it| chart[it].state().is_some())
        {
            return;
        }
        for field in chart.visible_data(source) {
            let is_left = |&choice: &NodeId| !chart.covers(chart[field].state, choice);
            if chart[field].name != chart[*carrier].name || !chart[id].targets.iter().any(is_left) {
                continue;
            }
            if let Some(span) = self.use_by_choice(id, field) {
                let message = format!(
                    "this branch would see the old value of {}",
                    name(chart, field)
                );
                report.add(
                    (meaning::UNSUPPORTED_DATA.at(span, message))
                        .also(chart[id].span, "this gives the next state a new one")
                        .help("assign it on the branches instead"),
                );
            }
        }
    }

    /// Whether the step can be abandoned after the arrow, in its own region or in one beside it.
    fn may_be_undone(&self, id: ArrowId) -> bool {
        let chart = self.chart;
        let arrow = &chart[id];
        self.may_be_abandoned.contains(&id.0)
            || self.abandoned_in_regions.iter().any(|&other| {
                let other = &chart[other];
                (other.trigger == arrow.trigger || chart.is_branch(arrow))
                    && are_side_by_side(chart, arrow.source, other.source)
            })
    }

    /// Returns an internal transition or a branch that uses the field later in the arrow's step.
    fn later_use(&self, id: ArrowId, field: DataId, taker: Taker) -> Option<Span> {
        let chart = self.chart;
        let arrow = &chart[id];
        // All exits run before any actions, and those run in the order of their regions.
        let internal = self.internal_uses[field.0]
            .iter()
            .map(|&it| &chart[it])
            .find(|other| {
                let is_later = chart.extent(other.source).start > chart.extent(arrow.source).start;
                other.trigger == arrow.trigger
                    && matches!(arrow.trigger, Trigger::Event(_))
                    && (taker == Taker::ExitLine || is_later)
                    && are_side_by_side(chart, arrow.source, other.source)
            });
        internal
            .map(|it| it.span)
            .or_else(|| self.use_by_choice(id, field))
    }

    /// Returns a branch after the arrow that uses the field before its state is entered again.
    fn use_by_choice(&self, id: ArrowId, field: DataId) -> Option<Span> {
        let chart = self.chart;
        let mut seen = HashSet::new();
        let mut waiting = Vec::from_iter(self.is_used_by_choice[field.0].then_some(id.0));
        let mut found = None;
        while let (None, Some(leg)) = (found, waiting.pop()) {
            if !seen.insert(leg) || self.ways.enters[leg].contains(&chart[field].state) {
                continue;
            }
            if let Leg::Junction(node) = chart.leg(leg) {
                if let NodeKind::Choice(decision) = &chart[node].kind {
                    visit_choice(chart, decision, &mut |used, span| {
                        found = found.or((used == field).then_some(span));
                    });
                }
            }
            waiting.extend_from_slice(&self.ways.next[leg]);
        }
        found
    }

    /// Whether the step can go on from the arrow to a state that takes the field's value over.
    fn carries(&mut self, id: ArrowId, field: DataId) -> bool {
        let chart = self.chart;
        let carrier = chart[field].carrier;
        let legs = self.carrying.entry(carrier.0).or_insert_with(|| {
            let fields = &self.fields_by_carrier[carrier.0];
            let mut legs = HashSet::new();
            for (leg, _) in self
                .ways
                .leading_to(chart, fields, &|leg| chart.leg_fills(leg, carrier))
            {
                legs.insert(leg);
            }
            legs
        });
        legs.contains(&id.0)
    }
}

/// Returns the legs at which a step may be abandoned: those on a cycle, and those that may find the
/// stack empty. An arrow from a state into `[pop]` is not enabled then, unless an exit clears the stack.
fn abandoning_legs(chart: &Chart, ways: &Ways) -> Vec<usize> {
    let exits_clear = chart
        .states()
        .any(|(_, state)| state.exit.contains(&Action::ClearStack));
    let mut legs = Vec::new();
    for (leg, is_on_cycle) in on_cycles(&ways.next).into_iter().enumerate() {
        let may_find_empty = match chart.leg(leg) {
            Leg::Arrow(id) => {
                chart.pops(&chart[id]) && (exits_clear || chart.is_branch(&chart[id]))
            }
            _ => false,
        };
        if is_on_cycle || may_find_empty {
            legs.push(leg);
        }
    }
    legs
}
