//! Notices that files have changed.
//!
//! It polls, where `notify` would ask the system: that also works on network drives, in containers
//! and with editors that save by renaming, and there are only a few files.

use mmd2rs_build::batch::Batch;
use mmd2rs_build::files;
use std::collections::BTreeMap;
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

type Stamps = BTreeMap<PathBuf, Stamp>;

pub struct Watcher {
    /// The files and folders that the user has named.
    roots: Vec<PathBuf>,
    /// The files of sub-machines, which may be missing, or lie outside the roots.
    used: Vec<PathBuf>,
    told: Stamps,
    /// When the last change was reported. The diagrams have been read since.
    told_at: SystemTime,
    latest: Stamps,
}

impl Watcher {
    /// Starts to watch. Call it before the diagrams are first read, or a change in between is
    /// missed.
    pub fn new(inputs: &[PathBuf]) -> Self {
        let roots: Vec<_> = (inputs.iter().map(|it| files::split_selector(it).0)).collect();
        let latest = stamps(&roots, &[]);
        Self {
            roots,
            used: Vec::new(),
            told: latest.clone(),
            told_at: SystemTime::now(),
            latest,
        }
    }

    /// Also watches the files that these diagrams use, in place of those that were used before.
    pub fn follow(&mut self, batch: &Batch) {
        let before = std::mem::replace(&mut self.used, batch.used_files().cloned().collect());
        self.latest = stamps(&self.roots, &self.used);
        for path in before.iter().filter(|it| !self.latest.contains_key(*it)) {
            self.told.remove(path);
        }
        for path in &self.used {
            // A file that was written meanwhile may have been read too early, so it counts as changed.
            let stamp = self.latest[path].filter(|(_, written)| *written < Some(self.told_at));
            self.told.entry(path.clone()).or_insert(stamp);
        }
    }

    /// Whether the files have changed. A change counts only once two looks in a row agree, so that
    /// half a save is not compiled.
    pub fn has_change(&mut self) -> bool {
        let before = std::mem::replace(&mut self.latest, stamps(&self.roots, &self.used));
        let counts = self.latest == before && self.latest != self.told;
        if counts {
            (self.told, self.told_at) = (before, SystemTime::now());
        }
        counts
    }
}

fn stamps(roots: &[PathBuf], used: &[PathBuf]) -> Stamps {
    let paths = (roots.iter()).flat_map(|root| files::scan(root).unwrap_or_default());
    let paths = paths.chain(used.iter().cloned());
    paths.map(|path| (path.clone(), stamp(&path))).collect()
}
