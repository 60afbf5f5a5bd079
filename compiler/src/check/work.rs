//! Checks on the activities and sources that states run.

use std::collections::HashSet;

use crate::diagnostic::{meaning, quoted};
use crate::model::{Access, Chart, EventId, NodeId, Place, Source, Trigger, Usage, Work};
use crate::names;
use crate::report::Report;
use crate::span::Span;

pub(super) fn check(chart: &Chart, report: &mut Report) {
    if chart.activities.is_empty() {
        return;
    }
    let takers = Takers::of(chart);
    // For each field, these are the calls of sources that use it.
    let mut loans = vec![Vec::new(); chart.data.len()];
    for (id, state) in chart.states() {
        for work in &state.work {
            if state.finishes_machine() {
                let warning = meaning::DEAD_ARROW.at(work.span, "this work can never run");
                report.add(warning.label("a finished machine stays here, and does nothing"));
                continue;
            }
            check_results(chart, &takers, id, work, report);
            if chart[work.activity].is_source {
                check_loans(chart, id, work, &mut loans, report);
            }
        }
    }
}

/// The sources that take or defer each event.
struct Takers {
    pairs: HashSet<(Source, EventId)>,
    by_event: Vec<Vec<Source>>,
}

impl Takers {
    fn of(chart: &Chart) -> Self {
        let mut pairs = HashSet::new();
        let mut by_event = vec![Vec::new(); chart.events.len()];
        let mut add = |source, event: EventId| {
            if pairs.insert((source, event)) {
                by_event[event.0].push(source);
            }
        };
        for arrow in &chart.arrows {
            if let Trigger::Event(event) = arrow.trigger {
                add(arrow.source, event);
            }
        }
        for (id, state) in chart.states() {
            for deferral in &state.deferrals {
                add(Source::Node(id), deferral.event);
            }
        }
        Self { pairs, by_event }
    }

    /// Whether anything can take the event while the state is active.
    fn handle(&self, chart: &Chart, state: NodeId, event: EventId) -> bool {
        let mut inherited = chart.sources_tried(state);
        inherited.any(|source| self.pairs.contains(&(source, event)))
            || self.by_event[event.0]
                .iter()
                .any(|&source| chart.can_be_active_at(source, state))
    }
}

fn check_results(chart: &Chart, takers: &Takers, state: NodeId, work: &Work, report: &mut Report) {
    let activity = &chart[work.activity];
    let mut events = activity.result.named_events();
    events.dedup();
    events.retain(|&event| !takers.handle(chart, state, event));
    let mut listed = Vec::new();
    for &event in &events {
        listed.push(quoted(chart[event].written()));
    }
    if listed.is_empty() {
        return;
    }
    let name = quoted(names::bare(&activity.name));
    let state = quoted(&chart[state].id);
    let message = format!(
        "{name} can end in {}, which {state} does not handle",
        listed.join(" or ")
    );
    report.add(
        (meaning::UNHANDLED_RESULT.at(work.span, message))
            .label("such a result would be dropped")
            .help(format!(
                "give {state} an arrow or a line for {}",
                listed.join(" and for ")
            )),
    );
}

/// One source's use of a field.
#[derive(Clone, Copy)]
struct Loan {
    state: NodeId,
    is_mutable: bool,
    span: Span,
}

/// Refuses two sources that can run together and share a field, if one of them may change it.
fn check_loans(
    chart: &Chart,
    state: NodeId,
    work: &Work,
    loans: &mut [Vec<Loan>],
    report: &mut Report,
) {
    for argument in &work.arguments {
        argument.visit_usages(&mut |usage| {
            let Usage::Data(Place::Field(field), access) = usage else {
                return;
            };
            let loan = Loan {
                state,
                is_mutable: access == Access::BorrowMutably,
                span: work.span,
            };
            let conflicts = |other: &&Loan| {
                other.span != loan.span
                    && (loan.is_mutable || other.is_mutable)
                    && chart.can_coexist(other.state, state)
            };
            if let Some(other) = loans[field.0].iter().find(conflicts) {
                let name = quoted(names::bare(&chart[field].name));
                let message = format!("two sources that run together use {name}, and one takes it with `&mut`");
                report.add(
                    (meaning::INVALID_BORROW.at(loan.span, message))
                        .also(other.span, "this one runs at the same time")
                        .help("give each source a field of its own, or let one source do the work of both"),
                );
            }
            loans[field.0].push(loan);
        });
    }
}
