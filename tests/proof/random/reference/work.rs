//! `run` with a clock that stands still, and the activities and sources that it keeps going.

use mmd2rs_random::description::*;
use mmd2rs_tests::{Prompt, workshop};

use super::{Halt, Run};

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Started,
    Finished,
}

/// A `do` line, by its state and its place among those of that state.
type Line = (usize, usize);

impl<'a> Run<'a> {
    pub(super) fn run(&mut self, prompts: &[Prompt]) -> Result<String, Halt> {
        let mut report = Vec::new();
        let ending = self.serve(prompts, &mut report);
        // The activities are dropped along with `run`, and the next one starts them again.
        (self.machine.work).retain(|_, phase| *phase == Phase::Finished);
        report.push(ending?.to_owned());
        Ok(report.join("; "))
    }

    fn serve(
        &mut self,
        prompts: &[Prompt],
        report: &mut Vec<String>,
    ) -> Result<&'static str, Halt> {
        self.does_owed_work = true;
        self.settle()?;
        let mut prompts = prompts.iter();
        loop {
            let mut started = Vec::new();
            loop {
                if self.fault.is_some() {
                    return Ok(workshop::FAULT);
                }
                if self.machine.is_finished(self.diagram) {
                    return Ok(workshop::FINISHED);
                }
                started.extend(self.start_activities());
                if !self.fire_one_that_is_due()? {
                    break;
                }
            }
            let waiting = self.waiting_work();
            let names = waiting.iter().map(|&line| self.work(line).name.clone());
            report.push(workshop::describe(names.collect(), started));
            match prompts.next() {
                None => return Ok(workshop::DROPPED),
                Some(Prompt::Send(event)) => {
                    self.handle(event.clone(), None)?;
                    self.settle()?;
                }
                Some(Prompt::Complete(_)) if waiting.is_empty() => {}
                Some(Prompt::Complete(number)) => self.deliver(waiting[number % waiting.len()])?,
            }
        }
    }

    fn work(&self, (state, place): Line) -> &'a Work {
        &self.diagram.nodes[state].work[place]
    }

    fn active_lines(&self) -> Vec<Line> {
        let lines = |&state: &usize| {
            (0..self.diagram.nodes[state].work.len()).map(move |place| (state, place))
        };
        self.machine.active.iter().flat_map(lines).collect()
    }

    /// Starts the activities that have not run in this visit of their state, and returns their names.
    fn start_activities(&mut self) -> Vec<String> {
        let mut lines = self.active_lines();
        lines.retain(|line| !self.work(*line).is_source && !self.machine.work.contains_key(line));
        (self.machine.work).extend(lines.iter().map(|&line| (line, Phase::Started)));
        lines.iter().map(|&it| self.work(it).name.clone()).collect()
    }

    /// Returns the activities and sources that wait for their result, in the order of their names.
    fn waiting_work(&mut self) -> Vec<Line> {
        let mut lines = self.active_lines();
        let active_count = lines.len();
        lines.retain(|line| self.machine.work.get(line) != Some(&Phase::Finished));
        if lines.len() < active_count {
            self.see("finished activity in an active state");
        }
        lines.sort_by_key(|&line| &self.work(line).name);
        lines
    }

    fn deliver(&mut self, line: Line) -> Result<(), Halt> {
        let work = self.work(line);
        self.see(match work.is_source {
            true => "result of a source",
            false => "result of an activity",
        });
        self.handle(EVENTS[work.result].0.into(), None)?;
        self.settle()?;
        // An activity has finished only once the call that takes its result has succeeded.
        if let Some(phase) = self.machine.work.get_mut(&line) {
            *phase = Phase::Finished;
        }
        Ok(())
    }

    /// Returns whether any timer, or the time of any deferred event, had run out.
    fn fire_one_that_is_due(&mut self) -> Result<bool, Halt> {
        if !self.expire(self.now) {
            let first = self.machine.timers.first();
            let Some(due) = first.filter(|it| it.due <= self.now) else {
                return Ok(false);
            };
            self.fire_first(due.owner)?;
            self.see("timer in run");
        }
        self.settle()?;
        Ok(true)
    }
}
