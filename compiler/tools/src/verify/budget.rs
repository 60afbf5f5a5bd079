//! How much a search may take, and how it reports its progress.
//!
//! Work is counted in ticks, and never timed, so a verdict is the same on every computer. A tick is
//! about one statement of the step program, one word of storage that is copied, or one bound of a
//! zone that is computed. A call of a small machine takes about 100.

/// The default number of configurations. The limits on work and memory follow from that number.
pub const DEFAULT_BUDGET: u32 = 5_000_000;

const TICKS_PER_CONFIGURATION: u64 = 4_000;
const BYTES_PER_CONFIGURATION: u64 = 200;
/// Even the smallest budget allows for a few costly configurations, in a fraction of a second.
const LEAST_TICKS: u64 = 10_000_000;
const LEAST_BYTES: u64 = 10_000_000;
/// The most memory that any budget allows, since keys are addressed by a `u32`.
const MOST_BYTES: u64 = 4_000_000_000;
const TICKS_PER_REPORT: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub found: u32,
    pub explored: u32,
    pub ticks: u64,
    pub bytes: usize,
}

/// What a search has run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Configurations,
    Work,
    Memory,
}

pub struct Budget<'a> {
    configurations: u32,
    next_report: u64,
    report: &'a mut dyn FnMut(Progress),
}

impl<'a> Budget<'a> {
    /// Allows this many configurations. `report` is called many times a second.
    pub fn new(configurations: u32, report: &'a mut dyn FnMut(Progress)) -> Self {
        Self {
            configurations,
            next_report: 0,
            report,
        }
    }

    pub(super) fn most_ticks(&self) -> u64 {
        LEAST_TICKS.max(u64::from(self.configurations) * TICKS_PER_CONFIGURATION)
    }

    pub(super) fn most_bytes(&self) -> u64 {
        (u64::from(self.configurations) * BYTES_PER_CONFIGURATION).clamp(LEAST_BYTES, MOST_BYTES)
    }

    /// Reports the progress now and then, and returns the limit that it has passed, if any.
    pub(super) fn passed(&mut self, progress: Progress) -> Option<Limit> {
        if progress.ticks >= self.next_report {
            self.next_report = progress.ticks + TICKS_PER_REPORT;
            (self.report)(progress);
        }
        if progress.found > self.configurations {
            Some(Limit::Configurations)
        } else if progress.ticks > self.most_ticks() {
            Some(Limit::Work)
        } else if progress.bytes as u64 > self.most_bytes() {
            Some(Limit::Memory)
        } else {
            None
        }
    }
}
