//! The simulator at a prompt.

pub mod complete;

use crate::console::{Console, Failure, Result};
use complete::Completions;
use mmd2rs_build::files;
use mmd2rs_compiler::internals::diagnostic::printable;
use mmd2rs_compiler::internals::model::{MethodId, MethodKind};
use mmd2rs_compiler::internals::source::Source;
use mmd2rs_tools::simulator::{self, Command, Given, Simulator, VERBS, parse_line, show};
use mmd2rs_tools::words::{self, bare};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const HELP: &str = "\
send Digit(7)         send an event; `send` may be left out
wait 10s              let time pass; alone, until the next timer
set grounded true     what a guard or another method returns, or a timer's length
set [s.syn] true      a condition that cannot be computed
fail connect          the next call of an action fails
answer check Yes      what a question returns, in place of asking you
random 12345          the next draw of a weighted choice
expect Idle, n == 2   test states, variables and data
fixed_update 20ms     run the fixed update actions
skip 10s              run timers down without firing them
start                 start afresh
start Chase, hp = 3   start in given states, with given variables and data
set hp = 3            change a variable
back                  undo the last event or wait
show                  print the state again
script, save FILE     print or save this run as a script
quit                  or Ctrl-D";

struct Prompt<'a> {
    simulator: Simulator,
    editor: Editor<Completions, DefaultHistory>,
    console: &'a Console,
    /// Questions that the user is asked each time, having given no `answer`.
    asked: BTreeSet<MethodId>,
}

pub fn run(simulator: Simulator, console: &Console) -> Result {
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .build();
    let mut prompt = Prompt {
        simulator,
        editor: Editor::with_config(config).map_err(unreadable)?,
        console,
        asked: BTreeSet::new(),
    };
    // Errors are dropped, since the prompt works without its history file.
    let history = history_file();
    let _ = history
        .as_ref()
        .map(|path| prompt.editor.load_history(path));
    console.print("Tab completes, `help` lists the commands, and Ctrl-D quits.\n")?;
    prompt.execute(&Command::Start)?;
    loop {
        prompt
            .editor
            .set_helper(Some(Completions(prompt.simulator.clone())));
        let line = match prompt.editor.readline("> ") {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(unreadable(error)),
        };
        let _ = prompt.editor.add_history_entry(line.trim());
        let _ = history
            .as_ref()
            .map(|path| prompt.editor.append_history(path));
        // A pasted script comes as one entry.
        for line in line.lines().map(str::trim) {
            if matches!(line, "quit" | "exit") {
                return Ok(());
            }
            prompt.obey(line)?;
        }
    }
}

fn unreadable(error: ReadlineError) -> Failure {
    Failure::Usage(format!("cannot read from the terminal: {error}"))
}

fn history_file() -> Option<PathBuf> {
    let path = |name| {
        std::env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let state = path("XDG_STATE_HOME").or_else(|| path("LOCALAPPDATA"));
    let folder = state
        .or_else(|| Some(path("HOME")?.join(".local/state")))?
        .join("mmd2rs");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

impl Prompt<'_> {
    fn say(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result {
        let lines = lines
            .into_iter()
            .map(|line| format!("  {}\n", printable(line.as_ref())));
        self.console.print(&lines.collect::<String>())
    }

    fn obey(&mut self, line: &str) -> Result {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (verb, rest.trim()) {
            ("help" | "?", _) => self.say(HELP.lines()),
            ("show", "") => self.say(show::status(&self.simulator)),
            ("script", "") => self.say(self.simulator.script().lines()),
            ("back", "") if self.simulator.back() => self.say(show::status(&self.simulator)),
            ("back", "") => self.say(["there is nothing to undo"]),
            ("save", "") => self.say(["name a file, as in `save run.txt`"]),
            ("save", path) => self.say([self.save(Path::new(path.trim_matches('"')))]),
            ("wait", "") => match self.simulator.timers().first() {
                Some(&(_, left)) => self.execute(&Command::Wait(left)),
                None => self.say(["no timer is running: give a length, as in `wait 1s`"]),
            },
            _ => {
                let sent = format!("send {line}");
                let name = line.split('(').next();
                let chart = self.simulator.chart();
                let is_event = chart.events.iter().any(|it| name == Some(&it.name))
                    || parse_line(self.simulator.model(), &sent, 0).is_ok();
                let line = if is_event && !VERBS.contains(&verb) {
                    &sent
                } else {
                    line
                };
                match self.read(line) {
                    Some(command) => {
                        if let Command::Set(method, ..) = &command {
                            self.asked.remove(method);
                        }
                        self.execute(&command)
                    }
                    None => Ok(()),
                }
            }
        }
    }

    /// Saves the run as a script. It overwrites only an earlier script, since the user may have
    /// typed the diagram's name.
    fn save(&self, path: &Path) -> String {
        let name = path.display();
        let is_script = |old: Vec<u8>| simulator::read(self.simulator.model(), "", &old).1.is_ok();
        if path.is_file() && !files::read(path).is_ok_and(is_script) {
            return format!("`{name}` is no script for this machine: pick another name");
        }
        match files::write_if_changed(path, self.simulator.script().as_bytes()) {
            Ok(_) => format!("saved {name}"),
            Err(error) => error.to_string(),
        }
    }

    /// Reads one command. If the line has a mistake, it prints that and returns `None`.
    fn read(&self, line: &str) -> Option<Command> {
        let parsed = parse_line(self.simulator.model(), line, 0).map_err(|mistake| {
            self.console
                .diagnostic(&Source::decode("input", line.as_bytes()).0, &mistake);
        });
        Some(parsed.ok()??.command)
    }

    fn execute(&mut self, command: &Command) -> Result {
        let before = self.simulator.clone();
        match before.commands_before(command, |method, was_set| self.ask(method, was_set)) {
            Ok(given) => given.iter().for_each(|it| drop(self.simulator.execute(it))),
            Err(ReadlineError::Interrupted | ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(unreadable(error)),
        }
        let done = self.simulator.execute(command);
        let chart = self.simulator.chart();
        for step in done.steps() {
            self.say(
                show::step(chart, step)
                    .into_iter()
                    .chain(show::alarms(chart, step)),
            )?;
        }
        match command {
            Command::Expect(_) if done.unmet.is_empty() => self.say(["yes"]),
            Command::Expect(_) => self.say([format!(
                "no: {}",
                show::instead(&self.simulator, &done.unmet)
            )]),
            _ => self.say(show::status(&self.simulator)),
        }
    }

    /// A question is asked each time until it has an `answer`, and a timer's length or a weight only once.
    fn ask(&mut self, id: MethodId, was_set: bool) -> rustyline::Result<Given> {
        let method = self.simulator.chart()[id].clone();
        // A condition is like a guard, which is false until it is set.
        if was_set && !self.asked.contains(&id) || method.kind == MethodKind::Condition {
            return Ok(Given::AsItIs);
        }
        let name = bare(&method.name);
        let (verb, question) = match &method.kind {
            MethodKind::Question { variants, .. } => {
                let answers = words::list(variants.iter().map(|it| &it.name));
                ("answer", format!("{name}? {answers}"))
            }
            MethodKind::Query => ("set", format!("how much does {name} weigh? Such as 3")),
            _ => ("set", format!("how long is {name}? Such as 1s")),
        };
        // If this fails, so will the output of the command.
        let _ = self.say([question]);
        self.editor
            .set_helper(Some(Completions(self.simulator.clone())));
        let begun = format!("{verb} {name} ");
        loop {
            let line = self.editor.readline_with_initial("? ", (&begun, ""))?;
            let reply = line.strip_prefix(&begun).unwrap_or(&line);
            if let Some(Command::Set(_, _, replies)) = self.read(&format!("{begun}{reply}")) {
                if matches!(method.kind, MethodKind::Length | MethodKind::Query) {
                    return Ok(Given::FromNowOn(replies.values[0].clone()));
                }
                self.asked.insert(id);
                return Ok(Given::Once(replies.values[0].clone()));
            }
        }
    }
}
