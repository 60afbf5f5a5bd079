//! What a verdict rests on.

use super::explorer::Explorer;
use super::space::Space;
use super::survey::Survey;
use crate::simulator::can_fail;
use crate::words::{self, bare};
use mmd2rs_compiler::internals::language::duration;
use mmd2rs_compiler::internals::model::{
    Asyncness, Chart, Expr, Length, MethodKind, load_duration,
};
use mmd2rs_runtime::progress::STEP_LIMIT;
use std::collections::BTreeSet;
use std::time::Duration;

/// Only timers up to this length are mentioned. A longer one would need an `update` of more than a
/// minute to reach the step limit.
const SHORT_TIMER: Duration = Duration::from_millis(1);

/// Returns those assumptions that could matter for this diagram.
pub fn list(survey: &Survey, explorer: &Explorer) -> Vec<String> {
    let chart = explorer.space.chart();
    let mut all = Vec::new();
    let held = &explorer.oracle.held;
    if !held.is_empty() {
        let names = words::some_of(held.iter().map(|&guard| words::method(chart, guard)));
        all.push(format!(
            "no action or hook changes {names} within a call; `--changing-guards` lets them"
        ));
    }
    let conditions = chart
        .method_ids()
        .filter(|&id| chart[id].kind == MethodKind::Condition);
    let conditions: BTreeSet<_> = conditions.map(|id| words::method(chart, id)).collect();
    if !conditions.is_empty() {
        let names = words::some_of(conditions);
        all.push(format!("{names} cannot be computed, and may go either way"));
    }
    if !chart.params.is_empty() {
        let values = chart.params.iter().map(|param| {
            let value = words::scalar(param.ty, param.value);
            format!("{} = {value}", bare(&param.name))
        });
        let values = words::some_of(values);
        all.push(format!(
            "the parameters keep the diagram's values: {values}"
        ));
    }
    let weights = &explorer.oracle.guessed_weights;
    if !weights.is_empty() {
        let names = words::some_of(weights.iter().map(|&weight| words::method(chart, weight)));
        all.push(format!(
            "{names} cannot be computed, and may weigh 0 or more"
        ));
    }
    all.extend(on_results(explorer.space));
    let with = chart.settings.with;
    if with.setup {
        let or_vars = if chart.vars.is_empty() {
            ""
        } else {
            ", and no `vars_mut`"
        };
        all.push(format!("no `Machine::setup`{or_vars}"));
    }
    let can_stop = with.fallible || with.asyncness != Asyncness::Blocking;
    if can_stop && chart.methods.iter().any(can_fail) {
        all.push(match chart.on_error {
            Some(_) => "no action is cancelled, and an error that no arrow takes ends the machine's use",
            None => "no action or question fails or is cancelled",
        }.to_owned());
    }
    if chart
        .timers
        .iter()
        .any(|timer| timer.length != Length::Stopwatch)
    {
        // The search of a machine with `run` lets time pass by `skip` too.
        let no_skip = if chart.has_run() {
            ""
        } else {
            "no `skip`, and "
        };
        all.push(format!(
            "{no_skip}no `next_event` in the middle of an `update`"
        ));
    }
    all.extend(on_short_timers(chart));
    if survey.has_endless {
        all.push("the machine is not used after an endless loop".to_owned());
    }
    all
}

/// Says where the events come from that the search does not send at will.
fn on_results(space: &Space) -> Option<String> {
    let chart = space.chart();
    let has_work = chart.states().any(|(_, state)| !state.work.is_empty());
    let origins = match (has_work, chart.on_error.is_some()) {
        (true, true) => "a running source, once a visit from an activity, or an error",
        (true, false) => "a running source, or once a visit from an activity",
        (false, _) => "an error",
    };
    let names = words::some_of(space.results.iter().map(|&event| &chart[event].name));
    (!names.is_empty())
        .then(|| format!("your code does not send {names}: each comes only from {origins}"))
}

/// Returns a gap for each `never` line that reads what the verifier cannot compute.
pub fn untested_lines(chart: &Chart) -> impl Iterator<Item = String> {
    let untested = chart.settings.never.iter().filter(|line| {
        let mut is_assumed = false;
        (line.condition).walk(&mut |part| is_assumed |= matches!(part, Expr::Assumed(..)));
        is_assumed
    });
    untested.map(|line| {
        format!(
            "`never {}` reads a value that only your code computes, so it cannot be proved: \
             state it of the states, or of variables that only the diagram computes",
            line.written
        )
    })
}

/// Returns the assumptions about short timers. The search fires timers one call at a time, so it
/// never meets the step limit by their number, as a real `update` could.
fn on_short_timers(chart: &Chart) -> Vec<String> {
    let mut methods = BTreeSet::new();
    let mut shortest = Duration::MAX;
    for timer in chart.timers.iter().filter(|timer| !timer.limits_deferral) {
        match timer.length {
            Length::Computed(method, _) => _ = methods.insert(bare(&chart[method].name).to_owned()),
            Length::Fixed(length) => shortest = shortest.min(length),
            Length::Value(Expr::Param(param)) => {
                shortest = shortest.min(load_duration(chart[param].value))
            }
            Length::Value(ref length) => _ = methods.insert(words::expr(chart, length)),
            Length::Stopwatch => {}
        }
    }
    let mut all = Vec::new();
    if !methods.is_empty() {
        all.push(format!(
            "no length from {} is zero, or so short that one `update` fires {STEP_LIMIT} timers \
             and meets the step limit",
            words::some_of(methods)
        ));
    }
    if shortest <= SHORT_TIMER {
        all.push(format!(
            "no `update` fires {STEP_LIMIT} timers and meets the step limit, as one of {} could",
            duration::format(shortest * STEP_LIMIT)
        ));
    }
    all
}
