//! A trace, read as it grows.

use super::board::{Board, Problem};
use super::timeline::{Entry, Steps, Timeline};
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_tools::simulator::show;
use mmd2rs_tools::trace::{Frame, Occurrence, Reader, Record, Replay};
use mmd2rs_tools::words::{self, bare};
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// The most steps that are kept of each instance. Older ones are forgotten.
const STEPS_KEPT: usize = 100_000;
/// The most that is read at a time, so that the page is answered in between.
const GULP: u64 = 1 << 20;
/// After this many microseconds without a step, an instance gives way to one that moves.
const SILENCE: u64 = 3_000_000;
const INSTANCES_LISTED: usize = 500;

pub struct Follower {
    reader: Reader,
    offset: u64,
    /// The last bytes before `offset`. If they have changed, the file has been written anew.
    tail: Vec<u8>,
    audience: Audience,
}

#[derive(Default)]
struct Audience {
    /// The instances, in the order in which they appear in the trace.
    instances: Vec<Instance>,
    by_name: HashMap<String, usize>,
    shown: usize,
    is_picked: bool,
    /// The step that is shown, or `None` to follow the latest.
    cursor: Option<usize>,
}

#[derive(Default)]
struct Instance {
    name: String,
    replay: Replay,
    frames: VecDeque<Frame>,
    began: Option<u64>,
}

impl Follower {
    pub fn new(chart: &Chart) -> Self {
        Self {
            reader: Reader::new(chart),
            offset: 0,
            tail: Vec::new(),
            audience: Audience::default(),
        }
    }

    /// Reads what has been added to the trace, and says whether there was anything.
    pub fn read(&mut self, chart: &Chart, mut file: File) -> io::Result<bool> {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(self.offset - self.tail.len() as u64))?;
        file.by_ref().take(GULP).read_to_end(&mut bytes)?;
        let Some(new) = bytes.strip_prefix(&self.tail[..]) else {
            *self = Self::new(chart);
            return self.read(chart, file).map(|_| true);
        };
        self.reader
            .feed(new, |record| self.audience.add(chart, &record));
        self.offset += new.len() as u64;
        let has_news = !new.is_empty();
        self.tail = bytes.split_off(bytes.len().saturating_sub(256));
        Ok(has_news)
    }

    pub fn seek(&mut self, cursor: usize) {
        let length = self.audience.frames().len();
        self.audience.cursor = (cursor < length).then_some(cursor);
    }

    pub fn pick(&mut self, name: &str) {
        let audience = &mut self.audience;
        if let Some(&index) = audience.by_name.get(name) {
            (audience.shown, audience.is_picked, audience.cursor) = (index, true, None);
        }
    }

    pub fn problems(&self, chart: &Chart) -> Vec<Problem> {
        let skipped = &self.reader.skipped;
        let sorts = [
            (skipped.stale, "from another version of the diagram"),
            (skipped.damaged, "damaged"),
        ];
        let sorts = sorts
            .into_iter()
            .filter(|(lines, _)| lines.count > 0)
            .map(|(lines, why)| {
                let count = words::count(lines.count, "line");
                format!(
                    "left out of the trace as {why}: {count}, from line {}",
                    lines.first
                )
            });
        let is_foreign = self.audience.instances.is_empty() && skipped.stale.count == 0;
        let foreign = (is_foreign && !skipped.others.is_empty()).then(|| {
            let others = words::some_of(&skipped.others);
            format!(
                "the trace has nothing of `{}` so far, only of {others}",
                bare(&chart.name)
            )
        });
        sorts.chain(foreign).map(Problem::warning).collect()
    }

    pub fn describe(&self, board: &Board) -> Value {
        let (audience, chart) = (&self.audience, board.chart());
        let (frames, shown) = (audience.frames(), audience.instances.get(audience.shown));
        let cursor = audience.cursor.unwrap_or(frames.len());
        let frame = cursor.checked_sub(1).map(|at| &frames[at]);
        let active = frame.map_or(&[][..], |frame| &frame.active);
        let simple = active.iter().filter(|&&state| chart[state].is_simple());
        let simple: Vec<_> = simple.copied().collect();
        let mut facts = vec![
            ("in", show::states(chart, &simple)),
            ("props", show::properties(chart, &simple)),
        ];
        if let Some((now, began)) = frame
            .and_then(|it| it.time)
            .zip(shown.and_then(|it| it.began))
        {
            facts.push((
                "time",
                format!("{:.3}s", now.saturating_sub(began) as f64 / 1e6),
            ));
        }
        facts.retain(|(_, text)| !text.is_empty());
        let recent = audience.instances.len().saturating_sub(INSTANCES_LISTED);
        let listed = audience.instances.iter().enumerate();
        let listed = listed.filter(|&(at, _)| at >= recent || at == audience.shown);
        let latest = frames.range(..cursor).rfind(|it| it.refusal().is_none());
        json!({
            "active": board.elements(active),
            "taken": board.lines(latest.into_iter().flat_map(Frame::arrows)),
            "facts": facts,
            "timeline": Timeline::new(&Frames { chart, frames }, cursor),
            "trace": {
                "instances": listed.map(|(_, it)| &*it.name).collect::<Value>(),
                "instance": shown.map(|it| &it.name),
                "following": audience.cursor.is_none(),
            },
        })
    }
}

impl Audience {
    fn frames(&self) -> &VecDeque<Frame> {
        const NONE: &VecDeque<Frame> = &VecDeque::new();
        self.instances.get(self.shown).map_or(NONE, |it| &it.frames)
    }

    fn add(&mut self, chart: &Chart, record: &Record) {
        let index = *self
            .by_name
            .entry(record.instance.clone())
            .or_insert_with_key(|name| {
                self.instances.push(Instance {
                    name: name.clone(),
                    began: record.time,
                    ..Instance::default()
                });
                self.instances.len() - 1
            });
        let instance = &mut self.instances[index];
        let Some(frame) = instance.replay.apply(chart, record) else {
            return;
        };
        instance.frames.push_back(frame);
        if instance.frames.len() > STEPS_KEPT {
            instance.frames.pop_front();
            if index == self.shown {
                self.cursor = self.cursor.map(|cursor| cursor.saturating_sub(1));
            }
        }
        let times = self
            .frames()
            .back()
            .and_then(|frame| frame.time)
            .zip(record.time);
        let is_silent = times.is_some_and(|(last, now)| now.saturating_sub(last) > SILENCE);
        let is_overtaken = self.frames().len() <= 1 && self.instances[index].frames.len() > 1;
        if (is_silent || is_overtaken) && !self.is_picked && self.cursor.is_none() {
            self.shown = index;
        }
    }
}

struct Frames<'a> {
    chart: &'a Chart,
    frames: &'a VecDeque<Frame>,
}

impl Steps for Frames<'_> {
    fn length(&self) -> usize {
        self.frames.len()
    }

    fn entry(&self, index: usize) -> Entry {
        entry(self.chart, &self.frames[index])
    }

    fn has_alarm(&self, index: usize) -> bool {
        (self.frames[index].occurrences.iter())
            .any(|occurrence| matches!(occurrence, Occurrence::Fault(_)))
    }
}

fn entry(chart: &Chart, frame: &Frame) -> Entry {
    if let Some((event, outcome)) = frame.refusal() {
        let reasons = frame.reasons(chart).into_iter();
        return Entry {
            title: chart[event].name.clone(),
            details: (reasons.map(|why| format!("{}: {why}", words::outcome(outcome)))).collect(),
            alarms: Vec::new(),
            quiet: true,
        };
    }
    let (mut arrows, mut calls, mut alarms) = (Vec::new(), Vec::new(), Vec::new());
    for occurrence in &frame.occurrences {
        match occurrence {
            Occurrence::Take(arrow) => arrows.push(words::arrow(chart, *arrow)),
            Occurrence::Exit(state) => calls.push(format!("exit {}", chart[*state].id)),
            Occurrence::Enter(state) => calls.push(format!("enter {}", chart[*state].id)),
            Occurrence::Fault(fault) => alarms.push(format!("fault: {fault}")),
            Occurrence::Refuse(..) => {}
        }
    }
    let title = match (arrows.is_empty(), alarms.is_empty()) {
        (false, _) => arrows.remove(0),
        (true, true) => "start".to_owned(),
        (true, false) => "fault".to_owned(),
    };
    arrows.extend((!calls.is_empty()).then(|| words::list(calls)));
    Entry {
        title,
        details: arrows,
        alarms,
        quiet: false,
    }
}
