//! `check`: diagnostics only, and the fixes that are certain.

use super::arguments::{Files, Format, Settings};
use crate::console::{Console, Result, verdict};
use mmd2rs_build::batch::{File, SHOWN};
use mmd2rs_build::files;
use mmd2rs_compiler::internals::source::{Source, Span};
use mmd2rs_compiler::{Diagnostic, Severity, compile};
use mmd2rs_tools::words;
use serde::Serialize;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    input: Files,
    /// Fail on a warning as on an error
    #[arg(long)]
    deny_warnings: bool,
    /// As text on standard error, or as one line of JSON each on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Apply the fixes that are certain, and report what is left
    #[arg(long)]
    fix: bool,
    /// Print at most this many; 0 prints all [default: 50 as text, all as JSON]
    #[arg(long, value_name = "COUNT")]
    max_diagnostics: Option<usize>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args, console: &Console) -> Result {
    if args.fix {
        args.input.refuse_stdin("--fix")?;
    }
    let mut batch = args.input.compile(&args.settings.options()?)?;
    if args.fix {
        for file in &mut batch.files {
            fix(file, console)?;
        }
        // A file that has been fixed may be a sub-machine of an earlier one.
        if batch.used_files().next().is_some() {
            batch = args.input.compile(&args.settings.options()?)?;
        }
    }
    let cap = match (args.max_diagnostics, args.format) {
        (None, Format::Text) => SHOWN,
        (None | Some(0), _) => usize::MAX,
        (Some(cap), _) => cap,
    };
    if args.format == Format::Text {
        return console.report(&batch, cap, args.deny_warnings);
    }
    for (file, found) in batch.shown(cap) {
        console.print_json(&Record::new(file.source(), found))?;
    }
    verdict(&batch, cap, args.deny_warnings)
}

/// Applies the certain fixes in several rounds, since one may uncover the next mistake, and then
/// writes the file once.
fn fix(file: &mut File, console: &Console) -> Result {
    const ROUNDS: usize = 16;
    let Some(path) = &file.path else {
        return Ok(());
    };
    let name = file.compilation.source().name().to_owned();
    // The file is read again, because it may be in the batch twice, under two `#name`s.
    let (mut bytes, mut total) = (files::read(path)?, 0);
    file.compilation = compile(&name, &bytes, &file.options);
    for _ in 0..ROUNDS {
        let fixes = file
            .compilation
            .diagnostics()
            .filter_map(Diagnostic::correction);
        let (fixed, count) = file
            .compilation
            .source()
            .fixed(fixes.filter(|fix| fix.certain));
        if count == 0 || fixed == bytes {
            break;
        }
        (bytes, total) = (fixed, total + count);
        file.compilation = compile(&name, &bytes, &file.options);
    }
    if total > 0 {
        files::write_if_changed(path, &bytes)?;
        let mistakes = words::count(total, "mistake");
        console.status(&format!("fixed {mistakes} in {name}"));
    }
    Ok(())
}

#[derive(Serialize)]
struct Record<'a> {
    file: &'a str,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    #[serde(flatten)]
    place: Place,
    related: Vec<Place>,
    help: &'a [String],
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Place {
    /// This is given for a related place in another file than the diagnostic's.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    /// What is said of the place, or what an edit puts there.
    text: String,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    certain: bool,
    edits: Vec<Place>,
}

impl<'a> Record<'a> {
    fn new(source: &'a Source, found: &'a Diagnostic) -> Self {
        let file = source.file_at(found.primary().span).name();
        let place = |span: Span, text: String| {
            let other = Some(source.file_at(span).name()).filter(|name| *name != file);
            let (start, end) = (source.position(span.start), source.position(span.end));
            Place {
                file: other.map(str::to_owned),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
                text,
            }
        };
        let related = found.related().iter();
        Self {
            file,
            severity: match found.severity() {
                Severity::Warning => "warning",
                _ => "error",
            },
            code: found.code(),
            message: found.message(),
            place: place(found.primary().span, found.primary().label.clone()),
            related: related
                .map(|other| place(other.span, other.label.clone()))
                .collect(),
            help: found.hints(),
            fix: found.correction().map(|fix| Fix {
                title: &fix.title,
                certain: fix.certain,
                edits: (fix.edits.iter())
                    .map(|edit| place(edit.span, source.replacement(edit)))
                    .collect(),
            }),
        }
    }
}
