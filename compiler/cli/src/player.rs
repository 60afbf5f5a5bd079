//! Plays a script in the simulator, and prints what comes of each line.

use crate::console::{Console, Failure, Result};
use crate::input::{self, STDIN};
use mmd2rs_compiler::internals::diagnostic::{Check, printable};
use mmd2rs_compiler::internals::language::duration;
use mmd2rs_compiler::internals::limits;
use mmd2rs_compiler::internals::model::{Chart, MethodId, MethodKind};
use mmd2rs_compiler::internals::source::Source;
use mmd2rs_compiler::{Diagnostic, Severity};
use mmd2rs_tools::simulator::{Command, DEFAULT_LENGTH, Line, Simulator, Step, parse_line, show};
use mmd2rs_tools::words;
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::{self, BufRead, Read};

#[derive(Serialize)]
struct Record<'a> {
    input: &'a str,
    outcome: &'static str,
    states: Vec<&'a str>,
    calls: Vec<String>,
}

const fn check(name: &'static str, severity: Severity) -> Check {
    Check { name, severity }
}

pub struct Player<'a> {
    simulator: Simulator,
    console: &'a Console,
    is_json: bool,
    name: String,
    /// The script, for diagnostics to quote. Lines from standard input are blanked once played,
    /// since a dialogue may never end.
    text: String,
    warned: BTreeSet<String>,
}

impl<'a> Player<'a> {
    pub fn new(simulator: Simulator, console: &'a Console, is_json: bool) -> Self {
        Self {
            simulator,
            console,
            is_json,
            name: STDIN.to_owned(),
            text: String::new(),
            warned: BTreeSet::new(),
        }
    }

    pub fn play_file(&mut self, name: &str, bytes: &[u8]) -> Result {
        let (source, lines) = input::script(self.simulator.model(), name, bytes, self.console)?;
        (self.name, self.text) = (name.to_owned(), source.text().to_owned());
        lines.iter().try_for_each(|line| self.play(line))
    }

    /// Answers each line as it comes, so that another program can hold a dialogue.
    pub fn play_stdin(&mut self) -> Result {
        // Input with a zero byte is UTF-16, which cannot be split into lines byte by byte. It comes
        // from a file, so it is read whole.
        if (io::stdin().lock().fill_buf().map_err(Failure::stdin)?).contains(&0) {
            return self.play_file(STDIN, &input::read_stdin()?);
        }
        loop {
            let mut bytes = Vec::new();
            let mut limited = io::stdin().lock().take(limits::FILE_BYTES as u64 + 1);
            if (limited.read_until(b'\n', &mut bytes)).map_err(Failure::stdin)? == 0 {
                return Ok(());
            }
            let (source, undecodable) = Source::decode(STDIN, &bytes);
            if let Some(error) = undecodable {
                let (line, why) = (self.text.len() + 1, error.message());
                return Err(Failure::Usage(format!("{STDIN}:{line}: {why}")));
            }
            (source.text().lines()).try_for_each(|text| self.answer(text))?;
        }
    }

    fn answer(&mut self, text: &str) -> Result {
        let start = self.text.len();
        self.text.push_str(text);
        match parse_line(self.simulator.model(), text, start) {
            Ok(line) => line.iter().try_for_each(|line| self.play(line))?,
            Err(mistake) => {
                self.report(&mistake);
                return Err(Failure::Usage("the script has a mistake".to_owned()));
            }
        }
        self.text.replace_range(start.., "\n");
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic) {
        let (source, _) = Source::decode(&self.name, self.text.as_bytes());
        self.console.diagnostic(&source, diagnostic);
    }

    fn play(&mut self, line: &Line) -> Result {
        let mut steps = Vec::new();
        if self.simulator.must_start_for(&line.command) {
            steps.push((&Command::Start, "start".to_owned()));
        }
        steps.push((&line.command, self.text[line.span.range()].to_owned()));
        for (command, input) in steps {
            let done = self.simulator.execute(command);
            if let Some(step) = &done.step {
                self.print(&input, step)?;
                self.warn(line, step);
            }
            if !done.unmet.is_empty() {
                let wanted = done.unmet.iter().map(|it| it.text(self.simulator.chart()));
                let message = format!("expected {}", words::some_of(wanted));
                let failed = check("expect", Severity::Error).at(line.span, message);
                let failed = failed.label(show::instead(&self.simulator, &done.unmet));
                let refusal = self
                    .simulator
                    .last()
                    .into_iter()
                    .flat_map(|step| &step.refusal);
                self.report(&refusal.fold(failed, |failed, why| {
                    failed.help(format!("the last event was refused: {why}"))
                }));
                return Err(Failure::Failed("an `expect` failed".to_owned()));
            }
        }
        Ok(())
    }

    fn print(&self, input: &str, step: &Step) -> Result {
        let chart = self.simulator.chart();
        if self.is_json {
            return self.console.print_json(&Record {
                input,
                outcome: step.outcome_word(),
                states: step.states.iter().map(|&state| &*chart[state].id).collect(),
                calls: step.calls.iter().map(|call| call.text(chart)).collect(),
            });
        }
        let mut lines = show::step(chart, step);
        let held = [show::vars(&self.simulator), show::data(&self.simulator)];
        let held = words::list(held.iter().filter(|it| !it.is_empty()));
        let with = if held.is_empty() { "" } else { " with " };
        lines.push(match &step.states[..] {
            [] => "not started".to_owned(),
            states => format!("in {}{with}{held}", show::states(chart, states)),
        });
        let running = Some(show::running(&self.simulator)).filter(|it| !it.is_empty());
        lines.extend(running.map(|running| format!("running {running}")));
        let lines: String = lines
            .iter()
            .map(|line| format!("  {}\n", printable(line)))
            .collect();
        self.console
            .print(&format!("{}\n{lines}", printable(input)))
    }

    /// Warns of the step's faults and guessed values, but of each only once in a script.
    fn warn(&mut self, line: &Line, step: &Step) {
        let chart = self.simulator.chart();
        let alarms = show::alarms(chart, step).into_iter();
        let alarms = alarms.map(|alarm| check("run", Severity::Warning).at(line.span, alarm));
        let unset = step.consulted.iter().filter(|(_, was_set)| !was_set);
        let unset: BTreeSet<_> = unset.map(|&(method, _)| method).collect();
        for warning in alarms.chain(unset.into_iter().map(|method| guessed(chart, method, line))) {
            if self.warned.insert(warning.message().to_owned()) {
                self.report(&warning);
            }
        }
    }
}

fn guessed(chart: &Chart, method: MethodId, line: &Line) -> Diagnostic {
    let name = words::method(chart, method);
    let (message, help) = match &chart[method].kind {
        MethodKind::Question { variants, .. } => (
            format!("`{name}` has no answer, so it gives `{}`", variants[0].name),
            format!(
                "before this line, write `answer {name}` and one of {}",
                words::some_of(variants.iter().map(|it| &it.name))
            ),
        ),
        MethodKind::Condition => (
            format!("`{name}` cannot be computed, so it is false"),
            format!(
                "before this line, write `set {name} true` or `false`, or give the values that it reads"
            ),
        ),
        MethodKind::Query => (
            format!("the weight `{name}` cannot be computed, so it counts as 1"),
            format!(
                "before this line, write `set {name} 3` or the like, or give the values that it reads"
            ),
        ),
        _ => (
            format!(
                "`{name}` has no length, so it gives {}",
                duration::format(DEFAULT_LENGTH)
            ),
            format!("before this line, write `set {name} 5s` or the like"),
        ),
    };
    check("unset", Severity::Warning)
        .at(line.span, message)
        .help(help)
}
