//! Reads and writes what follows `start`: the states, variables and data to start with.

use super::expect::expectations;
use super::lookup::{Read, mistake};
use super::piece::Piece;
use super::{Expectation, Model};
use crate::words::{self, bare};
use mmd2rs_compiler::Diagnostic;
use mmd2rs_compiler::internals::interpret::Setup;
use mmd2rs_compiler::internals::model::{Chart, Comparison, DataId, NodeId};
use mmd2rs_runtime::setup::Refusal;

/// Reads the list after `start`. Its items are written as those of an `expect` are.
pub(super) fn read(model: &Model, all: Piece) -> Read<Setup> {
    let chart = &model.chart;
    let mut setup = Setup::default();
    let mut fields = Vec::new();
    for item in expectations(model, all)? {
        match item {
            Expectation::In(state, true) => setup.states.push(state),
            Expectation::Var(var, Comparison::Equal, value) => setup.vars.push((var, value)),
            Expectation::Data(named, Comparison::Equal, value) => fields.push((named, value)),
            other => {
                let message = format!("a machine cannot start with `{}`", other.text(chart));
                let help = "name states and give values, as in `start Chase, hp = 3`";
                return Err(mistake(all, message, help));
            }
        }
    }
    for (named, value) in fields {
        let field = field_meant(chart, &named, &setup.states).ok_or_else(|| {
            let message = format!(
                "several states have a field `{}`",
                bare(&chart[named[0]].name)
            );
            let help = format!("name the state, as in `{}`", words::field(chart, named[0]));
            mistake(all, message, help)
        })?;
        setup.data.push((field, value));
    }
    match model.interpreter().check_setup(&setup) {
        Ok(()) => Ok(setup),
        Err(refusal) => Err(refused(chart, &setup, refusal, all)),
    }
}

/// Returns the only field of this name, or else the only one that the states see.
fn field_meant(chart: &Chart, named: &[DataId], states: &[NodeId]) -> Option<DataId> {
    let is_seen = |field: DataId| (states.iter()).any(|&it| chart.covers(chart[field].state, it));
    let mut fitting = (named.iter().copied()).filter(|&field| named.len() == 1 || is_seen(field));
    fitting.next().filter(|_| fitting.next().is_none())
}

fn refused(chart: &Chart, setup: &Setup, refusal: Refusal<NodeId>, at: Piece) -> Box<Diagnostic> {
    match refusal {
        Refusal::Conflict(first, second) => {
            let [first, second] = [first, second].map(|state| &chart[state].id);
            let message = format!("`{first}` and `{second}` cannot be active together");
            mistake(at, message, "name at most one state of each region")
        }
        Refusal::MissingData(state) => {
            let lacking = chart.data_ids().filter(|&field| {
                chart[field].state == state
                    && chart[field].default.is_none()
                    && setup.data.iter().all(|(given, _)| *given != field)
            });
            let lacking = lacking.map(|field| format!("{} = ..", words::field(chart, field)));
            let message = format!("`{}` would be entered without its data", chart[state].id);
            mistake(at, message, format!("add `{}`", words::list(lacking)))
        }
    }
}

pub(super) fn text(chart: &Chart, setup: &Setup) -> String {
    let states = (setup.states.iter()).map(|&state| words::script_id(&chart[state].id).to_string());
    let vars =
        (setup.vars.iter()).map(|(var, value)| format!("{} = {value}", bare(&chart[*var].name)));
    let data = (setup.data.iter())
        .map(|(field, value)| format!("{} = {value}", words::field(chart, *field)));
    words::list(states.chain(vars).chain(data))
}
