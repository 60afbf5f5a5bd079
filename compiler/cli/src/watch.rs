//! Notices that files have changed.
//!
//! It polls, where `notify` would ask the system: that also works on network drives, in containers
//! and with editors that save by renaming, and there are only a few files.

use mmd2rs_build::files;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// How often to look.
pub const INTERVAL: Duration = Duration::from_millis(100);

/// A file's length and time of change, if it exists.
pub type Stamp = Option<(u64, Option<SystemTime>)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()))
}

pub struct Watcher {
    /// Files and folders.
    roots: Vec<PathBuf>,
    told: Vec<(PathBuf, Stamp)>,
    latest: Vec<(PathBuf, Stamp)>,
}

impl Watcher {
    /// Make it before the diagrams are first read, or a change in between is missed.
    pub fn new(inputs: &[PathBuf]) -> Self {
        let roots: Vec<_> = (inputs.iter().map(|it| files::split_selector(it).0)).collect();
        let latest = stamps(&roots);
        Self {
            roots,
            told: latest.clone(),
            latest,
        }
    }

    /// A change counts once it has stood still for one look, so that half a save is not compiled.
    pub fn has_change(&mut self) -> bool {
        let before = std::mem::replace(&mut self.latest, stamps(&self.roots));
        let counts = self.latest == before && self.latest != self.told;
        if counts {
            self.told = before;
        }
        counts
    }
}

fn stamps(roots: &[PathBuf]) -> Vec<(PathBuf, Stamp)> {
    let paths = (roots.iter()).flat_map(|root| files::scan(root).unwrap_or_default());
    paths.map(|path| (path.clone(), stamp(&path))).collect()
}
