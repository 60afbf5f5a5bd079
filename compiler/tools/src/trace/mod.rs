//! Reads traces, whole or while they are being written. `docs/coverage.md` has the format.

mod reasons;
mod replay;

pub use replay::{Frame, Replay};

use crate::words::bare;
use mmd2rs_compiler::internals::model::{ArrowId, Chart, EventId, NodeId};
use mmd2rs_compiler::internals::outline::Outline;
use mmd2rs_compiler::internals::source::Decoder;
use mmd2rs_runtime::Outcome;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

/// How each record starts. No string of JSON can hold it, as it has bare quotes.
const START: &str = "{\"machine\":";

/// The longest line that can be a record. The rest of a longer one is not kept in memory.
const LONGEST_LINE: usize = 1 << 20;

/// One thing that an instance of the machine did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub instance: String,
    /// Microseconds since 1970.
    pub time: Option<u64>,
    pub occurrence: Occurrence,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occurrence {
    Enter(NodeId),
    Exit(NodeId),
    Take(ArrowId),
    /// The machine reported a fault. The text is the name of its variant of `Fault`.
    Fault(String),
    /// The machine refused an event, with the outcome `Guarded` or `Ignored`.
    Refuse(EventId, Outcome),
}

/// Counts the lines that were skipped for one reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    pub count: usize,
    /// The number of the first such line, counted from 1.
    pub first: usize,
}

impl Lines {
    fn add(&mut self, line: usize) {
        if self.count == 0 {
            self.first = line;
        }
        self.count += 1;
    }
}

/// What a reader has passed over.
#[derive(Clone, Debug, Default)]
pub struct Skipped {
    /// Records of this machine from another version of its diagram.
    pub stale: Lines,
    /// Lines that are cut off, or hold something else than a record.
    pub damaged: Lines,
    /// The names of the other machines.
    pub others: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Written {
    machine: String,
    diagram: String,
    instance: String,
    time: Option<u64>,
    enter: Option<String>,
    exit: Option<String>,
    take: Option<usize>,
    fault: Option<String>,
    refuse: Option<String>,
    outcome: Option<String>,
}

/// Picks the records of one machine out of a trace.
pub struct Reader {
    name: String,
    fingerprint: String,
    states: BTreeMap<String, NodeId>,
    events: BTreeMap<String, EventId>,
    arrows: Vec<ArrowId>,
    /// Decodes the bytes, since a trace that PowerShell has redirected is UTF-16.
    decoder: Decoder,
    /// The start of a line whose end is yet to come.
    partial: String,
    line: usize,
    pub skipped: Skipped,
}

/// Whether a file that starts so is a trace, and not a script.
pub fn is_trace(start: &[u8]) -> bool {
    let text = Decoder::default().feed(start);
    let mut lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    text.starts_with('{') || lines.any(|line| line.contains(START))
}

impl Reader {
    pub fn new(chart: &Chart) -> Self {
        let outline = Outline::of(chart);
        let states = chart.states().map(|(id, _)| (chart[id].id.clone(), id));
        let events = chart.event_ids().map(|id| (chart[id].name.clone(), id));
        Self {
            name: bare(&chart.name).to_owned(),
            fingerprint: outline.fingerprint(chart),
            states: states.collect(),
            events: events.collect(),
            arrows: outline.arrows,
            decoder: Decoder::default(),
            partial: String::new(),
            line: 0,
            skipped: Skipped::default(),
        }
    }

    /// Reads all that the input has now. Call it again to follow a file that grows.
    pub fn read(&mut self, mut input: impl Read, mut each: impl FnMut(Record)) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match input.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(count) => self.feed(&buffer[..count], &mut each),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Takes the next bytes, which may end anywhere.
    pub fn feed(&mut self, bytes: &[u8], mut each: impl FnMut(Record)) {
        let text = self.decoder.feed(bytes);
        for piece in text.split_inclusive('\n') {
            if self.partial.len() < LONGEST_LINE {
                self.partial.push_str(piece);
            }
            if piece.ends_with('\n') {
                self.finish(&mut each);
            }
        }
    }

    /// Ends the line, as the end of a finished trace does.
    pub fn finish(&mut self, mut each: impl FnMut(Record)) {
        let line = std::mem::take(&mut self.partial);
        self.line += 1;
        // A line can hold several records: if a writer died in the middle of one, the next writer's
        // record follows at once.
        let starts: Vec<_> = line.match_indices(START).map(|(at, _)| at).collect();
        let mut is_damaged = starts.is_empty() && !line.trim().is_empty();
        let ends = starts.iter().copied().skip(1).chain([line.len()]);
        for (&at, end) in starts.iter().zip(ends) {
            match serde_json::Deserializer::from_str(&line[at..end])
                .into_iter()
                .next()
            {
                Some(Ok(written)) => self.record(written).into_iter().for_each(&mut each),
                _ => is_damaged = true,
            }
        }
        if is_damaged {
            self.skipped.damaged.add(self.line);
        }
    }

    fn record(&mut self, written: Written) -> Option<Record> {
        if written.machine != self.name {
            self.skipped.others.insert(written.machine);
            return None;
        }
        if written.diagram != self.fingerprint {
            self.skipped.stale.add(self.line);
            return None;
        }
        let state = |id: String| self.states.get(&id).copied();
        let occurrence = match (written.enter, written.exit, written.take, written.fault) {
            (Some(id), ..) => state(id).map(Occurrence::Enter),
            (_, Some(id), ..) => state(id).map(Occurrence::Exit),
            (.., Some(number), _) => self.arrows.get(number).copied().map(Occurrence::Take),
            (.., Some(fault)) => Some(Occurrence::Fault(fault)),
            _ => {
                let outcome = match written.outcome.as_deref() {
                    Some("guarded") => Outcome::Guarded,
                    Some("ignored") => Outcome::Ignored,
                    // A later release may record more.
                    _ => return None,
                };
                let event = self.events.get(&written.refuse?);
                event.map(|&event| Occurrence::Refuse(event, outcome))
            }
        };
        if occurrence.is_none() {
            self.skipped.damaged.add(self.line);
        }
        Some(Record {
            instance: written.instance,
            time: written.time,
            occurrence: occurrence?,
        })
    }
}
