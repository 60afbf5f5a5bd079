//! What the caller asks for, on top of each diagram's own settings.

use super::Loader;
use crate::feature::Feature;
use crate::model::With;
use std::sync::Arc;

/// The last pass that runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    Drawing,
    Chart,
    #[default]
    Code,
}

/// Options for [`compile`](crate::compile). They add to the settings in each diagram.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) uml: bool,
    pub(super) with: With,
    pub(super) standalone: bool,
    pub(super) allowed: Vec<String>,
    pub(super) renamed: Vec<(String, String)>,
    pub(super) only: Option<String>,
    pub(super) skips_special_blocks: bool,
    pub(super) stage: Stage,
    pub(super) loader: Option<Arc<dyn Loader>>,
}

impl Options {
    /// Makes the default options: the plain reading of every diagram in the file, with no optional
    /// part.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads labels as `trigger [guard] / action`, like `%% mmd2rs: uml`.
    pub fn uml(mut self, uml: bool) -> Self {
        self.uml = uml;
        self
    }

    /// Adds an optional part, like `%% mmd2rs: with`. Of the two async ones, the later counts.
    pub fn with(mut self, feature: Feature) -> Self {
        self.with.enable(feature);
        self
    }

    /// Makes the code carry what it uses of `mmd2rs-runtime`, and so depend on no crate.
    pub fn standalone(mut self, standalone: bool) -> Self {
        self.standalone = standalone;
        self
    }

    /// Drops the warnings whose [code](crate::Diagnostic::code) is `check`, like `%% mmd2rs: allow`.
    pub fn allow(mut self, check: impl Into<String>) -> Self {
        self.allowed.push(check.into());
        self
    }

    /// Lets a machine that was saved in the state `old` be restored in the state `new`, like
    /// `%% mmd2rs: renamed`.
    pub fn renamed(mut self, old: impl Into<String>, new: impl Into<String>) -> Self {
        self.renamed.push((old.into(), new.into()));
        self
    }

    /// Compiles only the machine of this name, as `README.md#name` does.
    pub fn only(mut self, machine: impl Into<String>) -> Self {
        self.only = Some(machine.into());
        self
    }

    /// Supplies the files that `%% mmd2rs: machine` lines name. Without a loader, such a line can only
    /// name another diagram of the same file.
    pub fn loader(mut self, loader: impl Loader + 'static) -> Self {
        self.loader = Some(Arc::new(loader));
        self
    }

    /// Reads only the code blocks of CommonMark, as the scan of a folder does.
    #[doc(hidden)]
    pub fn common_blocks_only(mut self) -> Self {
        self.skips_special_blocks = true;
        self
    }

    #[doc(hidden)]
    pub fn stop_at(mut self, stage: Stage) -> Self {
        self.stage = stage;
        self
    }
}
