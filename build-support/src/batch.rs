//! The files of one run, compiled, and which of their diagnostics to show.

use crate::{Error, Result, files};
use mmd2rs_compiler::internals::diagnostic::{picture, printable};
use mmd2rs_compiler::{Compilation, Diagnostic, Machine, Options, Severity, compile};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How many diagnostics are shown, unless the user says otherwise.
pub const SHOWN: usize = 50;

pub struct File {
    /// The file's path, or `None` for standard input.
    pub path: Option<PathBuf>,
    /// The options with which it was compiled, including any `#name`.
    pub options: Options,
    pub compilation: Compilation,
}

#[derive(Default)]
pub struct Batch {
    pub files: Vec<File>,
    /// Each file and `#name` so far, so that naming one twice is harmless.
    seen: HashSet<(PathBuf, Option<String>)>,
}

/// Whether a file that was found in a folder has nothing to do with state diagrams, and so can be
/// skipped in silence.
fn is_unrelated(compilation: &Compilation) -> bool {
    compilation.diagnostics().all(|found| {
        let is_unreadable = found.code() == picture::ENCODING.name;
        found.code() == picture::NO_DIAGRAM.name
            || (is_unreadable && is_prose(compilation.source().name(), compilation.source().text()))
    }) && compilation.has_errors()
}

fn is_prose(name: &str, text: &str) -> bool {
    !text.contains("stateDiagram") && !name.ends_with(".mmd") && !name.ends_with(".mermaid")
}

impl Batch {
    /// Compiles a file, `FILE#name`, or every state diagram under a folder.
    pub fn add(&mut self, input: &Path, options: &Options) -> Result<()> {
        let (path, name) = files::split_selector(input);
        let options = (name.iter()).fold(options.clone().loader(files::Disk), |options, name| {
            options.only(name)
        });
        let is_folder = path.is_dir();
        // A folder may hold sketches and copies of diagrams in its documentation.
        let options = match is_folder {
            true => options.common_blocks_only(),
            false => options,
        };
        let mut is_empty = true;
        for path in if is_folder {
            files::scan(&path)?
        } else {
            vec![path.clone()]
        } {
            let key = (files::identity(&path), name.clone());
            if self.seen.contains(&key) {
                is_empty = false;
                continue;
            }
            let compilation = compile(&path.to_string_lossy(), &files::read(&path)?, &options);
            if !(is_folder && is_unrelated(&compilation)) {
                is_empty = false;
                self.seen.insert(key);
                self.files.push(File {
                    path: Some(path),
                    options: options.clone(),
                    compilation,
                });
            }
        }
        if is_empty {
            let named = name.map_or(String::new(), |name| format!(" named `{name}`"));
            return Err(Error::diagrams(printable(&format!(
                "the folder `{}` has no state diagram{named} in any Mermaid file or ordinary Markdown \
                 code block; to read any other place, name its file",
                path.display()
            ))));
        }
        Ok(())
    }

    /// Keeps a diagram that another uses from being reported a second time, or from failing by itself.
    /// Call it once all files are added.
    pub fn report_used_once(&mut self) {
        let mut all: Vec<_> = self
            .files
            .iter_mut()
            .map(|it| &mut it.compilation)
            .collect();
        mmd2rs_compiler::internals::passes::report_used_once(&mut all);
    }

    /// The files that `machine` lines name, including those that are missing.
    pub fn used_files(&self) -> impl Iterator<Item = &PathBuf> {
        (self.files.iter()).flat_map(|file| file.compilation.used_files())
    }

    /// Gives an error to each machine whose name is taken, for output that puts all the machines
    /// side by side.
    pub fn refuse_duplicates(&mut self) {
        mmd2rs_compiler::internals::passes::refuse_duplicates(
            self.files.iter_mut().map(|file| &mut file.compilation),
        );
    }

    pub fn machines(&self) -> impl Iterator<Item = &Machine> {
        (self.files.iter()).flat_map(|file| file.compilation.machines())
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = (&Compilation, &Diagnostic)> {
        let files = self.files.iter().map(|file| &file.compilation);
        files.flat_map(|file| file.diagnostics().map(move |found| (file, found)))
    }

    pub fn count(&self, severity: Severity) -> usize {
        let all = self.diagnostics();
        all.filter(|(_, found)| found.severity() == severity)
            .count()
    }

    pub fn fails(&self, deny_warnings: bool) -> bool {
        self.count(Severity::Error) > 0 || (deny_warnings && self.count(Severity::Warning) > 0)
    }

    /// Returns at most `cap` diagnostics, in order. A warning never takes the place of an error.
    pub fn shown(&self, cap: usize) -> impl Iterator<Item = (&Compilation, &Diagnostic)> {
        let mut errors = self.count(Severity::Error).min(cap);
        let mut warnings = cap - errors;
        self.diagnostics().filter(move |(_, found)| {
            let room = match found.severity() {
                Severity::Error => &mut errors,
                _ => &mut warnings,
            };
            room.checked_sub(1).map(|left| *room = left).is_some()
        })
    }

    /// Returns a text such as `2 errors and 70 warnings (22 not shown)`, which is empty if there
    /// are no diagnostics.
    pub fn summary(&self, cap: usize) -> String {
        let (errors, warnings) = (self.count(Severity::Error), self.count(Severity::Warning));
        let parts = [(errors, "error"), (warnings, "warning")].into_iter();
        let parts: Vec<_> = (parts.filter(|&(count, _)| count > 0))
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
            .collect();
        match (errors + warnings).saturating_sub(cap) {
            0 => parts.join(" and "),
            hidden => format!("{} ({hidden} not shown)", parts.join(" and ")),
        }
    }
}
