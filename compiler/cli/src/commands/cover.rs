//! `cover`: which arrows the traces and scripts take.

use super::arguments::{MachineArgs, Shown};
use super::arrow::Arrow;
use super::search::SearchArgs;
use crate::console::{Console, Failure, Result};
use crate::gather::gather;
use crate::input;
use clap::ValueHint;
use mmd2rs_compiler::internals::diagnostic::printable;
use mmd2rs_tools::Loaded;
use mmd2rs_tools::cover::{self, Coverage};
use mmd2rs_tools::words;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("budget", |it| it.requires("reachable")))]
#[command(mut_arg("changing_guards", |it| it.requires("reachable")))]
pub struct Args {
    /// A table, one line of JSON, or the diagram with marks
    #[arg(long, value_enum, default_value_t)]
    format: Shown,
    /// Fail if less than this share of the arrows was taken
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min: Option<f64>,
    /// Pass over what was recorded from another version of the diagram, instead of failing
    #[arg(long)]
    skip_stale: bool,
    /// Leave out the arrows that no run can take, which a search finds
    #[arg(long)]
    reachable: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    machine: MachineArgs,
    /// Recorded traces, scripts for `run`, folders of them, or `-` for standard input
    #[arg(value_name = "TRACE", required = true, value_hint = ValueHint::AnyPath)]
    traces: Vec<PathBuf>,
}

fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    (number.filter(|it| (0.0..=100.0).contains(it))).ok_or("it must be a number from 0 to 100")
}

#[derive(Serialize)]
struct Report<'a> {
    machine: &'a str,
    taken: usize,
    total: usize,
    /// The share of the arrows that were taken. It is rounded down, so that 100 means all.
    percent: f64,
    arrows: Vec<Row>,
    unvisited: Vec<&'a str>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    arrow: Arrow,
    count: u64,
    #[serde(skip)]
    text: String,
}

pub fn run(args: &Args, console: &Console) -> Result {
    input::refuse_stdin_twice(args.traces.iter().chain([&args.machine.file]))?;
    let machine = args.machine.load(console)?;
    let mut coverage = gather(machine.chart(), &args.traces, args.skip_stale, console)?;
    if args.reachable {
        let found = args.search.paths(machine.chart(), console)?;
        if !found.is_complete() {
            let why = found.gaps.join("; ");
            let message = format!("the search for reachable arrows was inconclusive: {why}");
            return Err(Failure::Failed(message));
        }
        coverage.unreachable.extend(found.untaken);
    }
    let report = report(&machine, &coverage);
    match args.format {
        Shown::Text => console.print(&table(&report)),
        Shown::Json => console.print_json(&report),
        Shown::Mermaid => console.print(&cover::paint(&machine, &coverage)),
    }?;
    match args.min {
        Some(min) if report.taken as f64 * 100.0 < min * report.total as f64 => {
            let (share, missed) = (report.percent, report.total - report.taken);
            let missed = words::count(missed, "arrow");
            let message = format!("coverage is {share}%, below {min}%: {missed} not taken");
            Err(Failure::Failed(message))
        }
        _ => Ok(()),
    }
}

fn report<'a>(machine: &'a Loaded, coverage: &Coverage) -> Report<'a> {
    let chart = machine.chart();
    let mut arrows = Vec::new();
    for row in coverage.rows(chart).into_values().flatten() {
        let by = row.by.filter(|_| !chart[row.arrow].is_internal());
        let by = by.map_or(String::new(), |by| format!("  (by {by})"));
        arrows.push(Row {
            arrow: Arrow::new(machine, row.arrow),
            count: row.taken,
            text: words::arrow(chart, row.arrow) + &by,
        });
    }
    let taken = arrows.iter().filter(|arrow| arrow.count > 0).count();
    let tenths = (taken * 1000).checked_div(arrows.len()).unwrap_or(1000);
    let unvisited = chart.states().filter(|&(id, _)| !coverage.has_visited(id));
    Report {
        machine: words::bare(&chart.name),
        taken,
        total: arrows.len(),
        percent: tenths as f64 / 10.0,
        arrows,
        unvisited: unvisited.map(|(id, _)| &*chart[id].id).collect(),
    }
}

fn table(report: &Report) -> String {
    let most = report.arrows.iter().map(|arrow| arrow.count).max();
    let width = most.unwrap_or(0).to_string().len().max("never".len());
    let mut lines = vec![format!("{:>width$}   line  arrow", "taken")];
    for row in &report.arrows {
        let count = match row.count {
            0 => "never".to_owned(),
            count => count.to_string(),
        };
        let file = row.arrow.file.as_ref();
        let file = file.map_or(String::new(), |file| format!("  (in {file})"));
        lines.push(format!(
            "{count:>width$}  {:>5}  {}{file}",
            row.arrow.line, row.text
        ));
    }
    lines.push(String::new());
    if !report.unvisited.is_empty() {
        lines.push(format!("never visited: {}", words::list(&report.unvisited)));
    }
    let (taken, total) = (report.taken, words::count(report.total, "arrow"));
    let (name, percent) = (report.machine, report.percent);
    lines.push(format!("{name}: {taken} of {total} taken ({percent}%)"));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
