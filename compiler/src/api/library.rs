//! Finds the diagram that the path of a `machine` line names. Each file is loaded once.

use super::loader::Loader;
use super::naming;
use crate::diagnostic::{Diagnostic, meaning, quoted};
use crate::label::Read;
use crate::names;
use crate::source::{Excerpt, Source};
use crate::span::Text;
use crate::syntax::{self, Diagram};
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// A diagram that can be used.
#[derive(Clone)]
pub(super) struct Found {
    /// The path as it was reached. The diagram's own paths are relative to it.
    pub path: PathBuf,
    pub identity: PathBuf,
    /// This is `None` for the file that is compiled.
    pub file: Option<Arc<Source>>,
    pub excerpt: Excerpt,
}

struct File {
    source: Option<Arc<Source>>,
    diagrams: Vec<Diagram>,
    /// The diagram that each `#name` has picked.
    picked: HashMap<String, Excerpt>,
}

pub(super) struct Library<'a> {
    loader: &'a dyn Loader,
    /// The identity of the file that is compiled.
    pub own: PathBuf,
    /// Each file by its identity, or why it cannot be used.
    files: HashMap<PathBuf, Result<File, String>>,
    /// The paths that have been asked for, whether or not there is such a file.
    pub paths: Vec<PathBuf>,
}

/// Splits `README.md#name`. A `#` in the name of a folder does not count.
fn split_name(path: &str) -> (&str, &str) {
    let parts = path.rsplit_once('#');
    (parts.filter(|(_, name)| !name.contains(['/', '\\']))).unwrap_or((path, ""))
}

/// Returns the path of the file that the file `from` calls `relative`.
fn joined(from: &Path, relative: &str) -> PathBuf {
    if relative.is_empty() {
        return from.to_owned();
    }
    let path = from.parent().unwrap_or(Path::new("")).join(relative);
    let plain: PathBuf = path
        .components()
        .filter(|it| *it != Component::CurDir)
        .collect();
    // A path that is nothing but `.` keeps its dot, so that a message can show it.
    if plain.as_os_str().is_empty() {
        path
    } else {
        plain
    }
}

impl<'a> Library<'a> {
    pub fn new(loader: &'a dyn Loader, own: &Source) -> Self {
        Self {
            loader,
            own: loader.identity(Path::new(own.name())),
            files: HashMap::new(),
            paths: Vec::new(),
        }
    }

    /// Finds what `written` names in the file `from`. `own` is the file that is compiled.
    pub fn find(&mut self, written: &Text, from: &Path, own: &Source) -> Read<Found> {
        let (relative, name) = split_name(&written.value);
        let path = joined(from, relative);
        let identity = self.loader.identity(&path);
        if !self.files.contains_key(&identity) {
            let file = self.open(&path, (identity == self.own).then_some(own));
            self.files.insert(identity.clone(), file);
        }
        let mistake = |reason: &str| {
            let message = format!("cannot use {}: {reason}", quoted(&path.to_string_lossy()));
            meaning::MISSING_DIAGRAM.at(written.span, message)
        };
        let file = match self.files.get_mut(&identity) {
            Some(Ok(file)) => file,
            Some(Err(reason)) => {
                return Err(mistake(reason)
                    .help("the path is relative to the file that has this line")
                    .into());
            }
            None => unreachable!("it has just been opened"),
        };
        let excerpt = file.pick(name, &mistake)?;
        Ok(Found {
            file: file.source.clone(),
            path,
            identity,
            excerpt,
        })
    }

    fn open(&mut self, path: &Path, own: Option<&Source>) -> Result<File, String> {
        let mut source = None;
        if own.is_none() {
            self.paths.push(path.to_owned());
            let bytes = self.loader.load(path).map_err(|error| error.to_string())?;
            match Source::decode(&path.to_string_lossy(), &bytes) {
                (_, Some(error)) => return Err(error.message),
                (decoded, None) => source = Some(Arc::new(decoded)),
            }
        }
        let diagrams = own
            .or(source.as_deref())
            .map(|it| syntax::diagrams(it, true));
        Ok(File {
            diagrams: diagrams
                .unwrap_or(Ok(Vec::new()))
                .map_err(|error| error.message)?,
            source,
            picked: HashMap::new(),
        })
    }
}

impl File {
    fn pick(&mut self, name: &str, mistake: &dyn Fn(&str) -> Diagnostic) -> Read<Excerpt> {
        if let Some(excerpt) = self.picked.get(name) {
            return Ok(excerpt.clone());
        }
        let only = Some(name).filter(|name| !name.is_empty());
        let named = naming::name(self.diagrams.clone(), only).map_err(|error| Diagnostic {
            help: error.help,
            ..mistake(&error.message)
        })?;
        let [only] = &named[..] else {
            let all: Vec<_> = named
                .iter()
                .take(8)
                .map(|it| format!("`#{}`", names::bare(&it.name)))
                .collect();
            let help = format!(
                "pick one by adding its name to the path: {}",
                all.join(", ")
            );
            return Err(mistake("it has several diagrams").help(help).into());
        };
        let excerpt = only.diagram.excerpt.clone();
        self.picked.insert(name.to_owned(), excerpt.clone());
        Ok(excerpt)
    }
}
