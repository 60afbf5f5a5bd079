//! `verify`: proof, or the shortest counter-examples.

use super::arguments::Format;
use super::search::{HEADER, ScriptArgs, write_scripts};
use crate::console::{Console, Failure, Result};
use clap::builder::PossibleValuesParser;
use mmd2rs_compiler::Severity;
use mmd2rs_compiler::internals::diagnostic::{Check, printable, render};
use mmd2rs_tools::Loaded;
use mmd2rs_tools::verify::{self, Finding, KINDS, Report, Rules};
use mmd2rs_tools::words::{self, bare};
use serde::Serialize;

/// The most lines of a counter-example that the text format shows.
const LINES_SHOWN: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    common: ScriptArgs,
    /// Do not report findings with these codes
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = PossibleValuesParser::new(KINDS))]
    accept: Vec<String>,
    /// Test `never` lines only between calls, and not after each step
    #[arg(long)]
    at_rest: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    machine: &'a str,
    verdict: &'static str,
    configurations: u32,
    findings: Vec<FindingRecord<'a>>,
    gaps: &'a [String],
    assumptions: &'a [String],
}

#[derive(Serialize)]
struct FindingRecord<'a> {
    code: &'static str,
    message: &'a str,
    /// The file that has the line, if it is that of a sub-machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    line: usize,
    column: usize,
    help: &'a [String],
    states: Option<Vec<&'a str>>,
    script: Option<String>,
}

pub fn run(args: &Args, console: &Console) -> Result {
    let loaded = args.common.machine.load(console)?;
    let rules = Rules {
        changing_guards: args.common.search.changing_guards,
        at_rest: args.at_rest,
    };
    let mut report = args.common.search.run(console, |budget| {
        verify::verify(loaded.chart(), rules, budget)
    })?;
    for kind in &args.accept {
        let before = report.findings.len();
        report.findings.retain(|finding| finding.kind != kind);
        if report.findings.len() < before {
            report
                .assumptions
                .push(format!("`{kind}` was found, and is acceptable"));
        }
    }
    let record = record(&loaded, &report);
    if let Some(folder) = &args.common.output {
        let scripts: Vec<_> = record
            .findings
            .iter()
            .filter_map(|it| it.script.as_deref())
            .collect();
        write_scripts(
            folder,
            &format!("{}-finding", record.machine),
            &scripts,
            console,
        )?;
    }
    match args.common.format {
        Format::Json => console.print_json(&record),
        Format::Text => console.print(&text(&loaded, &report, &record)),
    }?;
    match record.verdict {
        "proved" => Ok(()),
        "failed" => Err(Failure::Failed(format!(
            "found {}",
            words::count(report.findings.len(), "problem")
        ))),
        _ => Err(Failure::Failed("the search was inconclusive".to_owned())),
    }
}

fn record<'a>(loaded: &'a Loaded, report: &'a Report) -> Record<'a> {
    let finding = |finding: &'a Finding| {
        let position = loaded.source().position(finding.span.start);
        let witness = finding.witness.as_ref();
        FindingRecord {
            code: finding.kind,
            message: &finding.message,
            file: loaded.other_file(finding.span),
            line: position.line,
            column: position.column,
            help: &finding.notes,
            states: witness.and_then(|it| Some(it.model().state_ids(it.storage()?))),
            script: witness
                .map(|it| format!("{HEADER}{}\n{}", printable(&finding.message), it.script())),
        }
    };
    Record {
        machine: bare(&loaded.chart().name),
        verdict: match (&report.findings[..], &report.gaps[..]) {
            ([], []) => "proved",
            ([], _) => "inconclusive",
            _ => "failed",
        },
        configurations: report.configurations,
        findings: report.findings.iter().map(finding).collect(),
        gaps: &report.gaps,
        assumptions: &report.assumptions,
    }
}

fn text(loaded: &Loaded, report: &Report, record: &Record) -> String {
    let mut text = String::new();
    for finding in &report.findings {
        let check = Check {
            name: finding.kind,
            severity: Severity::Error,
        };
        let mut diagnostic = check.at(finding.span, &finding.message);
        loaded.source().add_machine_lines(&mut diagnostic);
        let diagnostic = finding
            .notes
            .iter()
            .fold(diagnostic, |it, note| it.help(note));
        text += render(loaded.source(), &diagnostic, false).trim_end();
        text += "\n\n";
        if let Some(script) = finding.witness.as_ref().map(|it| it.script()) {
            text += "  shortest counter-example, for `mmd2rs run`:\n";
            text.extend(
                script
                    .lines()
                    .take(LINES_SHOWN)
                    .map(|line| format!("    {}\n", printable(line))),
            );
            let more = script.lines().skip(LINES_SHOWN).count();
            if more > 0 {
                text += &format!(
                    "    # and {}, which `--output` writes\n",
                    words::count(more, "more line")
                );
            }
            text += "\n";
        }
    }
    let count = words::count(report.configurations as usize, "configuration");
    let scope = if report.gaps.is_empty() {
        "has"
    } else {
        "was explored as far as"
    };
    let mut lines = vec![format!(
        "{}: `{}` {scope} {count}",
        record.verdict, record.machine
    )];
    lines.extend(report.gaps.iter().map(|gap| format!("  incomplete: {gap}")));
    if report.findings.is_empty() {
        lines.extend(
            report
                .assumptions
                .iter()
                .map(|it| format!("  assuming: {it}")),
        );
    }
    lines
        .iter()
        .fold(text, |text, line| text + &printable(line) + "\n")
}
