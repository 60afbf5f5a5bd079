//! What a simulation and a trace have in common on the page: steps, and a cursor among them.

use serde::Serialize;

/// How many steps on each side of the cursor are sent.
const REACH: usize = 60;
/// The slider has room for this many marks.
const MARKS: usize = 100;

/// One line of the log.
#[derive(Clone, Default, Serialize)]
pub struct Entry {
    pub title: String,
    pub details: Vec<String>,
    /// Faults, broken `never` lines and failed `expect`s.
    pub alarms: Vec<String>,
    /// Whether the step left the machine as it was.
    pub quiet: bool,
}

/// Steps are numbered from 1, so a step's number is the cursor just after it.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// The furthest that the cursor can go. Entries beyond it no longer fit the diagram.
    length: usize,
    /// How many steps have happened in what is shown.
    cursor: usize,
    /// How many steps come before `entries`.
    skipped: usize,
    entries: Vec<Entry>,
    /// The steps that have an alarm, without those too close to an earlier one to be told apart.
    marks: Vec<usize>,
    /// The first such step after the cursor, or else the first of all.
    next_alarm: Option<Alarm>,
}

#[derive(Serialize)]
struct Alarm {
    step: usize,
    text: String,
}

/// A list of steps. Each method takes a step's index.
pub trait Steps {
    /// How many steps the cursor can pass.
    fn length(&self) -> usize;

    /// How many steps are listed.
    fn listed(&self) -> usize {
        self.length()
    }

    fn entry(&self, index: usize) -> Entry;

    fn has_alarm(&self, index: usize) -> bool;
}

impl Timeline {
    pub fn new(steps: &impl Steps, cursor: usize) -> Self {
        let length = steps.length();
        let skipped = cursor.saturating_sub(REACH);
        let near = skipped..steps.listed().min(cursor + REACH);
        let mut marks: Vec<_> = (1..=length).filter(|it| steps.has_alarm(it - 1)).collect();
        let next = marks.iter().find(|&&step| step > cursor).or(marks.first());
        let next_alarm = next.map(|&step| Alarm {
            step,
            text: steps.entry(step - 1).alarms.join("; "),
        });
        marks.dedup_by_key(|step| *step * MARKS / length);
        Self {
            length,
            cursor,
            skipped,
            entries: near.map(|index| steps.entry(index)).collect(),
            marks,
            next_alarm,
        }
    }
}
