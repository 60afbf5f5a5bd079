//! `paths`: scripts that take every reachable arrow.

use super::arguments::Format;
use super::arrow::Arrow;
use super::path_steps::Steps;
use super::search::{HEADER, ScriptArgs, write_scripts};
use crate::console::{Console, Failure, Result};
use mmd2rs_compiler::internals::model::ArrowId;
use mmd2rs_tools::Loaded;
use mmd2rs_tools::verify::{Paths, arrow_name};
use mmd2rs_tools::words::{self, bare};
use serde::Serialize;

#[derive(Serialize)]
struct Record<'a> {
    machine: &'a str,
    complete: bool,
    paths: Vec<Path<'a>>,
    untaken: Vec<Arrow>,
}

#[derive(Serialize)]
struct Path<'a> {
    script: String,
    arrows: Vec<Arrow>,
    steps: Steps<'a>,
}

pub fn run(args: &ScriptArgs, console: &Console) -> Result {
    let loaded = args.machine.load(console)?;
    let (chart, name) = (loaded.chart(), bare(&loaded.chart().name));
    let mut found = args.search.paths(chart, console)?;
    // Only written arrows are listed, as in `cover`.
    let counts = |&id: &ArrowId| chart[id].is_written();
    found.untaken.retain(counts);
    let arrow = |id| Arrow::new(&loaded, id);
    let paths = (1..).zip(&found.paths).map(|(number, path)| Path {
        script: format!(
            "{HEADER}path {number} through {name}\n{}",
            path.simulator.script()
        ),
        arrows: path
            .arrows
            .iter()
            .copied()
            .filter(counts)
            .map(arrow)
            .collect(),
        steps: Steps(&path.simulator),
    });
    let record = Record {
        machine: name,
        complete: found.is_complete(),
        paths: paths.collect(),
        untaken: found.untaken.iter().copied().map(arrow).collect(),
    };
    let scripts: Vec<_> = record.paths.iter().map(|path| &*path.script).collect();
    if let Some(folder) = &args.output {
        write_scripts(folder, name, &scripts, console)?;
    }
    if args.format == Format::Json {
        console.print_json(&record)?;
    } else {
        if args.output.is_none() {
            console.print(&scripts.join("\n"))?;
        }
        sum_up(
            &loaded,
            &found,
            chart.arrow_ids().filter(counts).count(),
            console,
        );
    }
    if found.is_complete() {
        return Ok(());
    }
    Err(Failure::Failed(format!(
        "the search was inconclusive, and more arrows may be reachable: {}",
        found.gaps.join("; ")
    )))
}

fn sum_up(loaded: &Loaded, found: &Paths, total: usize, console: &Console) {
    let chart = loaded.chart();
    let why = if found.is_complete() {
        "unreachable"
    } else {
        "not reached"
    };
    for &id in &found.untaken {
        let (arrow, place) = (arrow_name(chart, id), loaded.place(chart[id].span));
        console.status(&format!("{why}: {arrow} ({place})"));
    }
    console.status(&format!(
        "took {} of {} in {}",
        total - found.untaken.len(),
        words::count(total, "arrow"),
        words::count(found.paths.len(), "script")
    ));
}
