//! `diff`: what changed in behaviour.

use super::arguments::{Settings, Shown};
use crate::console::{Console, Failure, Result};
use crate::input;
use crate::revision::Revision;
use clap::{ValueEnum, ValueHint};
use mmd2rs_build::batch::SHOWN;
use mmd2rs_compiler::internals::diagnostic::{picture, printable};
use mmd2rs_tools::Loaded;
use mmd2rs_tools::diff::{self, Change, Kind, Victim};
use mmd2rs_tools::words;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The earlier version: a Mermaid or Markdown file, `FILE#name`, or `-`
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The later version. With `--since`, the default is the same path as it is now
    #[arg(value_hint = ValueHint::FilePath, required_unless_present = "since")]
    new: Option<PathBuf>,
    /// Read the earlier version, and the files of its sub-machines, from this git revision
    #[arg(long, value_name = "REVISION")]
    since: Option<String>,
    /// A list, a line of JSON for each change, or the new diagram with marks
    #[arg(long, value_enum, default_value_t)]
    format: Shown,
    /// Which changes make the exit status 1
    #[arg(
        long,
        value_name = "WHAT",
        value_delimiter = ',',
        default_value = "any"
    )]
    fail_on: Vec<Gate>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gate {
    /// Every change in behaviour
    Any,
    /// One that breaks code which uses the machine
    Callers,
    /// One that breaks saved machines
    Saves,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    change: &'a Change,
    old_line: Option<usize>,
    new_line: Option<usize>,
    /// The files that have those lines, if they are those of sub-machines.
    #[serde(skip_serializing_if = "Option::is_none")]
    old_file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_file: Option<&'a str>,
}

pub fn run(args: &Args, console: &Console) -> Result {
    input::refuse_stdin_twice([&args.old].into_iter().chain(&args.new))?;
    let old = load_base(args, console)?;
    let new = args.new.as_ref().unwrap_or(&args.old);
    let new = input::load(new, args.settings.options()?, console)?;
    // The compiler accepts `--renamed` without `serde`, since a folder may hold machines that are
    // never saved. Here there is only one machine, so it must be a mistake.
    if !args.settings.renamed.is_empty() && !new.chart().settings.with.serde {
        let message = "`--renamed` is for saved machines: add `--with serde`";
        return Err(Failure::Usage(message.to_owned()));
    }
    let mut changes = diff::changes(old.chart(), new.chart());
    if is_named(&old) && is_named(&new) {
        changes.extend(diff::name_change(old.chart(), new.chart()));
    }
    let records = changes.iter().map(|change| {
        let line = |side: usize, machine: &Loaded| Some(machine.line(change.spans[side]?));
        Record {
            change,
            old_line: line(0, &old),
            new_line: line(1, &new),
            old_file: change.spans[0].and_then(|span| old.other_file(span)),
            new_file: change.spans[1].and_then(|span| new.other_file(span)),
        }
    });
    let records: Vec<_> = records.collect();
    match args.format {
        Shown::Text => console.print(&list(&records)),
        Shown::Json => records.iter().try_for_each(|it| console.print_json(it)),
        Shown::Mermaid => console.print(&diff::paint(&old, &new, &changes)),
    }?;
    let fails = |change: &Change| {
        args.fail_on.iter().any(|gate| match gate {
            Gate::Any => true,
            Gate::Callers => change.harms(Victim::Callers),
            Gate::Saves => change.harms(Victim::Saves),
        })
    };
    if changes.iter().any(fails) {
        return Err(Failure::Differs);
    }
    Ok(())
}

/// Loads the earlier version. When `git show` fails in a pipe, the input is empty, and that must not
/// look like a change.
fn load_base(args: &Args, console: &Console) -> Result<Loaded> {
    let options = args.settings.before_renaming()?;
    let mut batch = match &args.since {
        Some(revision) => input::compile_one_at(&Revision(revision.clone()), &args.old, options)?,
        None => input::compile_one(&args.old, options)?,
    };
    // Today's files would stand in for the earlier ones, and hide every change in those.
    if let Some(used) = batch
        .used_files()
        .next()
        .filter(|_| input::is_stdin(&args.old))
    {
        return Err(Failure::Usage(format!(
            "the earlier version uses `{}`, which standard input cannot supply: to compare with a \
             commit, write `mmd2rs diff --since REVISION FILE`",
            used.display()
        )));
    }
    // A misspelt header comes with a fix, and is an error in a diagram that exists. Only a report
    // without a fix means that there is none.
    let missing = (batch.diagnostics().map(|(_, found)| found))
        .find(|found| found.code() == picture::NO_DIAGRAM.name && found.correction().is_none());
    if let Some(missing) = missing {
        return Err(Failure::MissingBase(format!(
            "`{}` has no earlier version to compare with: {}",
            batch.files[0].compilation.source().name(),
            missing.message(),
        )));
    }
    if let (Some(revision), Some(_)) = (&args.since, batch.diagnostics().next()) {
        console.status(&format!("in the version from `{revision}`:"));
    }
    console.report(&batch, SHOWN, false)?;
    Ok(Loaded::new(batch.files.swap_remove(0).compilation))
}

/// Whether the diagram has a `name` line. A name that comes from the file is not compared, since an
/// old version may be kept under any name.
fn is_named(machine: &Loaded) -> bool {
    let mut settings = machine.drawing().settings.iter();
    settings.any(|line| line.value.split_whitespace().next() == Some("name"))
}

fn list(records: &[Record]) -> String {
    if records.is_empty() {
        return "no change in behaviour\n".to_owned();
    }
    let mut lines = Vec::new();
    for Record {
        change,
        old_line,
        new_line,
        old_file,
        new_file,
    } in records
    {
        lines.push(match (old_line, new_line) {
            (_, Some(line)) => format!("{change}  ({})", words::place(*line, *new_file)),
            (Some(line), None) => format!("{change}  (old {})", words::place(*line, *old_file)),
            (None, None) => change.to_string(),
        });
        lines.extend(change.details.iter().map(|it| match change.kind {
            Kind::Added => format!("    {}: {}", it.aspect, it.new),
            _ => format!("    {it}"),
        }));
        let breaks = change.breaks.iter();
        lines.extend(breaks.map(|it| format!("    breaks {}: {}", it.what, it.why)));
    }
    let mut summary = words::count(records.len(), "change");
    for victim in [Victim::Callers, Victim::Saves] {
        match records.iter().filter(|it| it.change.harms(victim)).count() {
            0 => {}
            1 => summary += &format!(", 1 breaks {victim}"),
            count => summary += &format!(", {count} break {victim}"),
        }
    }
    lines.extend([String::new(), summary]);
    lines.iter().map(|line| printable(line) + "\n").collect()
}
