//! The arguments that several commands have.

use crate::console::{Console, Failure, Result};
use crate::input::{self, is_dash, is_stdin};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};
use mmd2rs_build::batch::Batch;
use mmd2rs_compiler::internals::diagnostic::Check;
use mmd2rs_compiler::{Feature, Options, Severity};
use mmd2rs_tools::Loaded;
use std::path::PathBuf;

/// The value of `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// The value of `--format`, for a command that can also draw its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Shown {
    #[default]
    Text,
    Json,
    Mermaid,
}

/// How diagrams are read, besides what they say themselves.
#[derive(Args)]
pub struct Reading {
    /// Read labels as `trigger [guard] / action`, like `%% mmd2rs: uml`
    #[arg(long)]
    pub uml: bool,
    /// Silence warnings, like `%% mmd2rs: allow`
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = warnings())]
    #[arg(hide_possible_values = true)]
    allow: Vec<String>,
}

impl Reading {
    pub fn options(&self) -> Options {
        (self.allow.iter()).fold(Options::new().uml(self.uml), Options::allow)
    }
}

/// How diagrams are read, and the settings that bear only on the generated module.
#[derive(Args)]
pub struct Settings {
    #[command(flatten)]
    pub reading: Reading,
    /// Add optional parts to the module, like `%% mmd2rs: with`
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = features())]
    with: Vec<Feature>,
    /// Restore what was saved in the state OLD in NEW, like `%% mmd2rs: renamed`
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming)]
    pub renamed: Vec<(String, String)>,
}

impl Settings {
    pub fn options(&self) -> Result<Options> {
        let rename = |options: Options, (old, new): &(String, String)| options.renamed(old, new);
        Ok(self.renamed.iter().fold(self.before_renaming()?, rename))
    }

    /// Returns the options for an earlier version of the diagram, which still has the old ids.
    pub fn before_renaming(&self) -> Result<Options> {
        if self.with.contains(&Feature::Async) && self.with.contains(&Feature::AsyncLocal) {
            let message = "`--with` takes `async` or `async_local`, not both";
            return Err(Failure::Usage(message.to_owned()));
        }
        Ok((self.with.iter().copied()).fold(self.reading.options(), Options::with))
    }
}

/// The arguments of a command that works on one machine.
#[derive(Args)]
pub struct MachineArgs {
    /// A Mermaid or Markdown file, `FILE#name` for one machine of several, or `-`
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

impl MachineArgs {
    pub fn load(&self, console: &Console) -> Result<Loaded> {
        input::load(&self.file, self.reading.options(), console)
    }
}

/// The arguments of a command that works on any number of diagrams.
#[derive(Args)]
pub struct Files {
    /// Mermaid or Markdown files, `FILE#name` for one machine, folders, or `-` for standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
}

impl Files {
    pub fn compile(&self, options: &Options) -> Result<Batch> {
        input::compile_all(&self.files, options)
    }

    /// Fails if one of the inputs is standard input, for the sake of an option that needs real
    /// files.
    pub fn refuse_stdin(&self, option: &str) -> Result {
        if self.files.iter().any(|input| is_stdin(input)) {
            return Err(Failure::Usage(format!(
                "`{option}` needs files, not standard input"
            )));
        }
        Ok(())
    }
}

/// Parses an `-o` that takes a folder. It refuses `-`, which would make a folder of that name.
pub fn folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match is_dash(&path) {
        true => Err("this needs a folder: leave it out for standard output"),
        false => Ok(path),
    })
}

fn renaming(text: &str) -> std::result::Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((old, new)) if !old.is_empty() && !new.is_empty() => Ok((old.into(), new.into())),
        _ => Err("expected two state ids, as in `Walk=Walking`"),
    }
}

fn features() -> impl TypedValueParser<Value = Feature> {
    PossibleValuesParser::new(Feature::NAMED.map(|(name, _)| name)).try_map(|name| {
        let found = Feature::NAMED.iter().find(|(known, _)| *known == name);
        found.map(|&(_, feature)| feature).ok_or("unknown part")
    })
}

fn warnings() -> PossibleValuesParser {
    let warnings = Check::all().filter(|check| check.severity == Severity::Warning);
    PossibleValuesParser::new(warnings.map(|check| check.name))
}
