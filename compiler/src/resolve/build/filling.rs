//! Adds the actions by which a payload fills a state's field, and by which a value changes carriers.
//!
//! A value that stays in its carrier, and a default, need no action. `check` proves afterwards that
//! every way into a state finds a value for each field.

use std::collections::{HashMap, HashSet};

use super::Builder;
use crate::diagnostic::{meaning, quoted};
use crate::model::{
    Access, Action, Argument, ArrowId, CarrierId, Chart, DataField, DataId, Leg, NodeId, NodeKind,
    Place, Source, Trigger, Usage, Ways,
};
use crate::names;

/// Among the fields of one name that an arrow may exit, no more than this many are compared.
const MOST_COMPARED: usize = 64;

/// Returns, for each name, the choices whose own guards or branches read a payload field of that name.
fn payload_readers(chart: &Chart) -> HashMap<String, Vec<usize>> {
    let mut readers = HashMap::<_, Vec<_>>::new();
    for choice in chart.node_ids() {
        let NodeKind::Choice(decision) = &chart[choice].kind else {
            continue;
        };
        let mut note = |usage: Usage<'_>| {
            if let Usage::Payload(field) = usage {
                let leg = chart.leg_index(Leg::Junction(choice));
                readers.entry(field.name.clone()).or_default().push(leg);
            }
        };
        for (test, _) in decision.tests() {
            test.visit_usages(&mut note);
        }
        for branch in decision.arrows() {
            for action in &chart[branch].actions {
                action.visit_usages(&mut note);
            }
        }
    }
    readers
}

/// Finds the arrows on which a payload is stored for one carrier.
struct Placement {
    carrier: CarrierId,
    /// The legs after which the carrier needs a value that no assignment gives it.
    needs: HashSet<usize>,
    /// The legs at or after which a choice reads the payload. The store waits for the branches of
    /// these, so that the payload need not be cloned.
    reads: HashSet<usize>,
    /// The choices whose branches have been dealt with.
    passed: HashSet<usize>,
}

impl Placement {
    /// Returns the arrows that store the payload for the step that starts with `first`.
    fn arrows(&mut self, chart: &Chart, ways: &Ways, first: ArrowId) -> Vec<ArrowId> {
        let has_carrier = |&state: &NodeId| {
            let mut fields = chart[state].state().into_iter().flat_map(|it| &it.data);
            fields.any(|&field| chart[field].carrier == self.carrier)
        };
        let is_reading_choice = |leg: &usize| {
            let Leg::Junction(node) = chart.leg(*leg) else {
                return false;
            };
            matches!(chart[node].kind, NodeKind::Choice(_)) && self.reads.contains(leg)
        };
        let needing = |leg: usize| ways.next[leg].iter().filter(|it| self.needs.contains(it));
        let mut arrows = Vec::new();
        let mut waiting = vec![first.0];
        while let Some(leg) = waiting.pop() {
            if ways.enters[leg].iter().any(has_carrier) || !needing(leg).all(is_reading_choice) {
                arrows.push(ArrowId(leg));
                continue;
            }
            for &choice in needing(leg) {
                if self.passed.insert(choice) {
                    waiting.extend(needing(choice));
                }
            }
        }
        arrows
    }
}

impl Builder<'_> {
    pub(super) fn fill_data(&mut self) {
        if self.chart.data.is_empty() {
            return;
        }
        let readers = payload_readers(&self.chart);
        let mut payload_names = HashSet::new();
        for field in self.chart.events.iter().flat_map(|event| &event.fields) {
            payload_names.insert(field.name.clone());
        }
        let assigned_before_choice = self.assigned_before_choice();
        for (index, fields) in self.chart.fields_by_carrier().into_iter().enumerate() {
            let carrier = CarrierId(index);
            let chart = &self.chart;
            let name = &chart[carrier].name;
            if !payload_names.contains(name) && self.fields.named(name).len() == fields.len() {
                continue;
            }
            let needs =
                (self.ways).leading_to(chart, &fields, &|leg| chart.leg_fills(leg, carrier));
            // A store on a branch would replace what an earlier arrow has assigned.
            let ty = &chart[carrier].ty;
            let is_copied = ty.scalar.is_some() || ty.shared_reference;
            let is_lasting_copy = is_copied && !self.changed_payloads.contains(name);
            let can_wait = !is_lasting_copy && !assigned_before_choice[index];
            let reading = readers.get(name).filter(|_| can_wait);
            let mut placement = Placement {
                carrier,
                needs: HashSet::new(),
                reads: self.ways.up_to(reading.map_or(&[], |legs| legs)),
                passed: HashSet::new(),
            };
            for &(leg, _) in &needs {
                placement.needs.insert(leg);
            }
            for (leg, field) in needs {
                match self.chart.leg(leg) {
                    Leg::Arrow(arrow) if !self.chart.is_branch(&self.chart[arrow]) => {
                        self.fill(arrow, field, &mut placement);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Returns, for each carrier, whether an arrow into a choice leaves a value pending in it.
    fn assigned_before_choice(&self) -> Vec<bool> {
        let chart = &self.chart;
        let mut is_assigned = vec![false; chart.carriers.len()];
        for arrow in &chart.arrows {
            let goes_on = arrow.targets.iter().any(|&it| chart[it].state().is_none());
            for action in arrow.actions.iter().filter(|_| goes_on) {
                if let Action::Store(Place::Pending(carrier), _) = action {
                    is_assigned[carrier.0] = true;
                }
            }
        }
        is_assigned
    }

    /// Supplies a field that the step which starts with this arrow can enter.
    fn fill(&mut self, arrow: ArrowId, field: DataId, placement: &mut Placement) {
        let DataField { name, ty, span, .. } = &self.chart[field];
        let Trigger::Event(event) = self.chart[arrow].trigger else {
            return self.change_carrier(arrow, field);
        };
        let Some(payload) = self.chart[event].fields.iter().find(|it| it.name == *name) else {
            return self.change_carrier(arrow, field);
        };
        if payload.ty.elided != ty.elided {
            let message = format!(
                "{} carries {} as a {}, which cannot fill the field of that name",
                quoted(self.chart[event].written()),
                quoted(names::bare(name)),
                quoted(&payload.ty.elided)
            );
            return self.report.add(
                (meaning::TYPE_MISMATCH.at(self.chart[arrow].span, message))
                    .also(*span, format!("this is a {}", quoted(&ty.elided)))
                    .help("spell both types alike, rename one of the fields, or assign to the field on this arrow"),
            );
        }
        let value = Argument::Field(payload.clone());
        let store = Action::Store(Place::Pending(placement.carrier), value);
        for arrow in placement.arrows(&self.chart, &self.ways, arrow) {
            self.chart[arrow].actions.push(store.clone());
        }
    }

    /// Handles an arrow that exits a field of the same name as `field`, but in another carrier. It
    /// copies a scalar across, and reports anything else.
    fn change_carrier(&mut self, arrow: ArrowId, field: DataId) {
        if self.chart.starts_afresh(arrow, field) {
            return;
        }
        let chart = &self.chart;
        let Some((old, is_certain)) = self.rival(arrow, field) else {
            return;
        };
        let new = &chart[field];
        let is_alike = chart[old].ty.elided == new.ty.elided;
        if is_alike && is_certain && new.ty.scalar.is_some() {
            let value = Argument::Data(Place::Field(old), Access::Copy);
            let store = Action::Store(Place::Pending(new.carrier), value);
            return self.chart[arrow].actions.push(store);
        }
        let (check, reason) = match is_alike {
            true => (
                meaning::UNSUPPORTED_DATA,
                "several regions have a field of this name",
            ),
            false => (
                meaning::TYPE_MISMATCH,
                "the two fields have different types",
            ),
        };
        let message = format!(
            "this arrow cannot carry {} from {} to {}",
            quoted(names::bare(&new.name)),
            quoted(&chart[chart[old].state].id),
            quoted(&chart[new.state].id)
        );
        self.report.add(
            (check.at(chart[arrow].span, message).label(reason))
                .also(new.span, format!("this is a {}", quoted(&new.ty.elided)))
                .also(
                    chart[old].span,
                    format!("this is a {}", quoted(&chart[old].ty.elided)),
                )
                .help("rename one of the fields, or assign to the new one on this arrow"),
        );
    }

    /// Returns a field that the arrow may exit and that would fill `field`, if it had the same carrier.
    /// The flag says that the arrow's source sees it, so that it is certainly active.
    fn rival(&self, id: ArrowId, field: DataId) -> Option<(DataId, bool)> {
        let chart = &self.chart;
        let arrow = &chart[id];
        let new = &chart[field];
        let domain = chart
            .domain(arrow)
            .filter(|_| !arrow.actions.contains(&Action::Push))?;
        let is_rival = |&old: &DataId| {
            chart[old].carrier != new.carrier && !chart.can_coexist(chart[old].state, new.state)
        };
        let source = match arrow.source {
            Source::Node(state) => Some(state),
            Source::Any(region) => chart[region].owner,
        };
        if let Some(seen) = self.data_around(source, &new.name) {
            return is_rival(&seen).then_some((seen, true));
        }
        let exited = chart.exited_by(arrow, domain);
        let named = self.fields.named(&new.name);
        let inside = &named[named.partition_point(|&it| chart[it].state < exited.start)..];
        let mut rival = None;
        for &old in inside.iter().take(MOST_COMPARED) {
            let state = chart[old].state;
            if state < exited.end && chart.can_be_active_at(arrow.source, state) {
                if chart[old].carrier == new.carrier {
                    return None;
                }
                rival = rival.or(Some(old).filter(is_rival));
            }
        }
        rival.map(|old| (old, false))
    }
}
