//! A simulation that can be wound back and forth. A command given in its past drops its future.

use super::answers::Answers;
use super::board::Board;
use super::objection::Objection;
use super::timeline::{Entry, Steps};
use mmd2rs_compiler::internals::model::{ArrowId, Chart};
use mmd2rs_tools::simulator::{Command, Reply, Series, Simulator, parse_line, show};
use std::time::Duration;

pub struct Run {
    steps: Vec<Taken>,
    /// The lines after `steps`, from the first that does not fit this version of the diagram. They
    /// are kept for the next version.
    unfit: Vec<String>,
    /// The machine after `cursor` steps.
    simulator: Simulator,
    cursor: usize,
    /// Where the user left the cursor, which may be among the `unfit` lines.
    wanted_cursor: usize,
    /// While time plays and nothing happens: the machine before the latest `wait`.
    idle_since: Option<Simulator>,
}

struct Taken {
    command: Command,
    /// The step's entry in the log, whose title is the command's line.
    entry: Entry,
    arrows: Vec<ArrowId>,
}

impl Run {
    /// Plays the lines of a script as far as they fit, and leaves the cursor there.
    pub fn of(board: &Board, lines: impl IntoIterator<Item = String>) -> Self {
        let mut run = Self {
            steps: Vec::new(),
            unfit: Vec::new(),
            simulator: Simulator::of(board.model.clone()),
            cursor: 0,
            wanted_cursor: 0,
            idle_since: None,
        };
        let mut lines = lines.into_iter();
        while let Some(line) = lines.next() {
            match parse_line(&board.model, &line, 0) {
                Ok(Some(parsed)) => run.push_line(parsed.command, line),
                _ => run.unfit = [line].into_iter().chain(&mut lines).collect(),
            }
        }
        if run.unfit.is_empty() && !run.steps.iter().any(|step| step.command.is_start()) {
            // If the start asks a question, it waits for the user.
            let _ = run.obey(Command::Start, &Answers::default());
        }
        run
    }

    /// Returns the same lines, played on another version of the diagram.
    pub fn carried_to(&self, board: &Board) -> Self {
        let mut run = Self::of(board, self.lines().map(str::to_owned));
        let is_at_end = self.wanted_cursor >= self.listed();
        let wanted = if is_at_end {
            run.listed()
        } else {
            self.wanted_cursor
        };
        run.seek(wanted);
        run.wanted_cursor = wanted;
        run
    }

    /// Returns a new run, with the guards and the timers' lengths as they stand.
    pub fn restarted(&self, board: &Board) -> Self {
        let chart = self.chart();
        let settings =
            chart
                .method_ids()
                .filter_map(|method| match self.simulator.inputs().peek(method)? {
                    Reply::Answer(_) | Reply::Guard(false) => None,
                    reply => Some(Command::Set(method, None, Series::one(reply)).text(chart)),
                });
        Self::of(board, settings)
    }

    pub fn simulator(&self) -> &Simulator {
        &self.simulator
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn unfit(&self) -> &[String] {
        &self.unfit
    }

    fn chart(&self) -> &Chart {
        self.simulator.chart()
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        let fitting = self.steps.iter().map(|step| &step.entry.title);
        fitting.chain(&self.unfit).map(String::as_str)
    }

    /// Runs the command at the cursor, in place of all that lay ahead.
    pub fn push(&mut self, command: Command) {
        let line = command.text(self.chart());
        self.push_line(command, line);
    }

    fn push_line(&mut self, command: Command, line: String) {
        if self.simulator.must_start_for(&command) {
            self.push(Command::Start);
        }
        let done = self.simulator.execute(&command);
        let chart = self.simulator.chart();
        let mut entry = Entry {
            title: line,
            quiet: true,
            ..Entry::default()
        };
        let mut arrows = Vec::new();
        if let Some(step) = &done.step {
            entry.quiet = step.arrows.is_empty()
                && step.failed.is_none()
                && !command.is_start()
                && !matches!(command, Command::Assign(..));
            if !entry.quiet || !step.calls.is_empty() || matches!(command, Command::Send(_)) {
                entry.details = show::step(chart, step);
            }
            entry.alarms = show::alarms(chart, step);
            arrows.clone_from(&step.arrows);
            arrows.sort();
            arrows.dedup();
        }
        if !done.unmet.is_empty() {
            entry.alarms.push(format!(
                "not met: {}",
                show::instead(&self.simulator, &done.unmet)
            ));
        }
        self.steps.truncate(self.cursor);
        self.unfit.clear();
        self.steps.push(Taken {
            command,
            entry,
            arrows,
        });
        self.place_cursor(self.steps.len());
    }

    fn place_cursor(&mut self, cursor: usize) {
        (self.cursor, self.wanted_cursor, self.idle_since) = (cursor, cursor, None);
    }

    pub fn seek(&mut self, cursor: usize) {
        let cursor = cursor.min(self.steps.len());
        if cursor < self.cursor {
            (self.simulator, self.cursor) = (Simulator::of(self.simulator.model().clone()), 0);
        }
        for step in &self.steps[self.cursor..cursor] {
            self.simulator.execute(&step.command);
        }
        self.place_cursor(cursor);
    }

    /// Goes to just after the start.
    pub fn rewind(&mut self) {
        let start = self.steps.iter().position(|step| step.command.is_start());
        self.seek(start.map_or(0, |at| at + 1));
    }

    pub fn obey(&mut self, command: Command, answers: &Answers) -> Result<(), Objection> {
        let replies = replies(&self.simulator, &command, answers)?;
        replies.into_iter().for_each(|reply| self.push(reply));
        self.push(command);
        Ok(())
    }

    /// Lets played time pass. Idle waits become one, so that the run stays short.
    pub fn play(&mut self, dt: Duration, answers: &Answers) -> Result<(), Objection> {
        if self.cursor < self.listed() {
            return Err(Objection::mistake(
                "time does not play here, since that would drop the steps ahead",
            ));
        }
        let (base, wait, replaces) = match (&self.idle_since, self.steps.last()) {
            (Some(earlier), Some(last)) if let Command::Wait(idle) = last.command => {
                (earlier, Command::Wait(idle.saturating_add(dt)), true)
            }
            _ => (&self.simulator, Command::Wait(dt), false),
        };
        let replies = replies(base, &wait, answers)?;
        self.simulator = base.clone();
        self.cursor -= usize::from(replaces);
        replies.into_iter().for_each(|reply| self.push(reply));
        let before = (self.simulator.storage().is_some()).then(|| self.simulator.clone());
        self.push(wait);
        let is_idle =
            (self.steps.last()).is_some_and(|it| it.entry.quiet && it.entry.alarms.is_empty());
        self.idle_since = before.filter(|_| is_idle);
        Ok(())
    }

    /// Returns every listed line, wherever the cursor is. Unless the last is an `expect`, one is added
    /// that pins where the run ends.
    pub fn script(&self) -> String {
        let mut script: String = self.lines().flat_map(|line| [line, "\n"]).collect();
        let mut end = self.simulator.clone();
        for step in &self.steps[self.cursor..] {
            end.execute(&step.command);
        }
        let last = self.steps.last().map(|step| &step.command);
        let is_pinned = matches!(last, Some(Command::Expect(_)));
        if !is_pinned && self.unfit.is_empty() && end.storage().is_some() {
            script += &(end.expectation().text(self.chart()) + "\n");
        }
        script
    }

    /// Returns the arrows of the latest step that moved the machine.
    pub fn latest_arrows(&self) -> &[ArrowId] {
        let past = &self.steps[..self.cursor];
        let latest = past.iter().rfind(|step| !step.entry.quiet);
        latest.map_or(&[], |step| &step.arrows)
    }

    /// Returns the time since the latest start.
    pub fn elapsed(&self) -> Duration {
        let past = self.steps[..self.cursor].iter();
        past.fold(Duration::ZERO, |sum, step| match step.command {
            Command::Start | Command::StartIn(_) => Duration::ZERO,
            Command::Wait(dt) | Command::Skip(dt) => sum.saturating_add(dt),
            _ => sum,
        })
    }
}

impl Steps for Run {
    fn length(&self) -> usize {
        self.steps.len()
    }

    fn listed(&self) -> usize {
        self.steps.len() + self.unfit.len()
    }

    fn entry(&self, index: usize) -> Entry {
        match self.steps.get(index) {
            Some(step) => step.entry.clone(),
            None => Entry {
                title: self.unfit[index - self.steps.len()].clone(),
                ..Entry::default()
            },
        }
    }

    fn has_alarm(&self, index: usize) -> bool {
        !self.steps[index].entry.alarms.is_empty()
    }
}

fn replies(
    simulator: &Simulator,
    command: &Command,
    answers: &Answers,
) -> Result<Vec<Command>, Objection> {
    (answers.commands_for(simulator, command))
        .map_err(|question| Objection::question(simulator.chart(), question))
}
