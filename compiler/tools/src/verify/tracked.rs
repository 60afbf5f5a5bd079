//! Decides which fields of the states' data a configuration holds.
//!
//! A field that bears on no guard, variable or timer is left out, so that a counter for statistics or a
//! session's id does not multiply the configurations.

use crate::simulator::guards;
use mmd2rs_compiler::internals::model::{Action, Argument, CarrierId, Chart, Expr, Length, Place};

/// Visits the parts of an expression that the verifier computes: all that lie in no assumed condition.
pub fn walk_computed<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    if !matches!(expr, Expr::Assumed(..)) {
        visit(expr);
        for part in expr.parts() {
            walk_computed(part, visit);
        }
    }
}

fn carriers_read(chart: &Chart, expr: &Expr) -> Vec<CarrierId> {
    let mut read = Vec::new();
    walk_computed(expr, &mut |part| {
        if let Expr::Data(place) = *part {
            read.push(chart.carrier_of(place));
        }
    });
    read
}

fn reads_payload(value: &Argument) -> bool {
    let mut reads = matches!(value, Argument::Field(_));
    if let Some(value) = value.value() {
        value.walk(&mut |part| reads |= matches!(part, Expr::Field(_)));
    }
    reads
}

/// Marks each field that need not be tracked as unknown.
pub fn forget_idle_fields(chart: &mut Chart) {
    // For each carrier, those that its values are computed from.
    let mut sources = vec![Vec::new(); chart.carriers.len()];
    let mut is_sent = vec![false; chart.carriers.len()];
    let mut wanted = Vec::new();
    for action in chart.actions() {
        match action {
            Action::Assign(var, value) if !chart[*var].is_unknown => {
                wanted.extend(carriers_read(chart, value));
            }
            Action::Store(place, value) => {
                let target = chart.carrier_of(*place).0;
                is_sent[target] |= reads_payload(value);
                match value {
                    Argument::Data(from, _) => sources[target].push(chart.carrier_of(*from)),
                    Argument::Value(value) => sources[target].extend(carriers_read(chart, value)),
                    Argument::Field(_) | Argument::Dt => {}
                }
            }
            _ => {}
        }
    }
    let never = chart.settings.never.iter().map(|line| &line.condition);
    for condition in guards(chart).into_iter().chain(never) {
        wanted.extend(carriers_read(chart, condition));
    }
    for timer in &chart.timers {
        if let Length::Value(length) = &timer.length {
            // A length that an event brings need not be tracked: it can be any, and one zone covers
            // them all.
            let read = carriers_read(chart, length).into_iter();
            wanted.extend(read.filter(|carrier| !is_sent[carrier.0]));
        }
    }
    let mut is_wanted = vec![false; chart.carriers.len()];
    while let Some(carrier) = wanted.pop() {
        is_wanted[carrier.0] = true;
        wanted.append(&mut sources[carrier.0]);
    }
    for field in &mut chart.data {
        field.is_unknown |= field.ty.scalar.is_none() || !is_wanted[field.carrier.0];
    }
}

/// Whether a configuration holds the value in this place.
pub fn is_tracked(chart: &Chart, place: Place) -> bool {
    let carrier = chart.carrier_of(place);
    (chart.data.iter()).any(|field| field.carrier == carrier && !field.is_unknown)
}

/// Whether the verifier can compute the length of a timer wherever it starts.
pub fn is_always_known(chart: &Chart, length: &Expr) -> bool {
    let mut is_known = true;
    length.walk(&mut |part| {
        is_known &= match *part {
            Expr::Var(var) => !chart[var].is_unknown,
            Expr::Data(place) => is_tracked(chart, place),
            Expr::Int(..)
            | Expr::Duration(_)
            | Expr::Param(_)
            | Expr::Arithmetic(..)
            | Expr::Convert { .. } => true,
            _ => false,
        }
    });
    is_known
}
