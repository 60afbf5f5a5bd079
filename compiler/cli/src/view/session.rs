//! All that the page shows, and what the user can do to it.

use super::aim::Aim;
use super::answers::Answers;
use super::board::{Board, Problem};
use super::follow::Follower;
use super::objection::{Objection, in_one_line};
use super::payloads::Payloads;
use super::run::Run;
use super::scene;
use crate::watch::{Stamp, stamp};
use mmd2rs_build::batch::SHOWN;
use mmd2rs_build::files;
use mmd2rs_tools::simulator::{self, parse_line};
use mmd2rs_tools::trace::is_trace;
use mmd2rs_tools::words;
use serde::Deserialize;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Session {
    /// A number that grows with every change, so that the page can wait for the next.
    pub revision: u64,
    /// The revision that brought the board.
    edition: u64,
    file: String,
    /// The board of the latest version of the diagram that had no errors.
    pub board: Option<Board>,
    is_outdated: bool,
    problems: Vec<Problem>,
    /// What `--trace` names.
    recording: Option<PathBuf>,
    /// The version of that file which was last taken for a script, or could not be read.
    seen: Option<Stamp>,
    /// The lines of the script in that file, to which a restart returns.
    script: Option<Vec<String>>,
    /// The problems of the recording, as opposed to those of the diagram.
    notices: Vec<Problem>,
    mode: Mode,
}

enum Mode {
    Waiting,
    Simulating(Box<Run>),
    Following(Box<Follower>),
}

/// What the user has done, and what the page's fields held at that moment.
#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    act: Act,
    #[serde(default)]
    answers: Answers,
    #[serde(default)]
    payloads: Payloads,
}

#[derive(Deserialize)]
#[serde(tag = "act", rename_all = "lowercase")]
enum Act {
    /// A line of a script.
    Command {
        line: String,
    },
    /// An event's button.
    Send {
        event: String,
    },
    /// A click on the arrow that has this text.
    Take {
        arrow: String,
    },
    Play {
        millis: u64,
    },
    Seek {
        cursor: usize,
    },
    Restart,
    Pick {
        instance: String,
    },
}

impl Session {
    pub fn new(file: String, recording: Option<PathBuf>) -> Self {
        Self {
            revision: 0,
            edition: 0,
            file,
            board: None,
            is_outdated: false,
            problems: Vec::new(),
            recording,
            seen: None,
            script: None,
            notices: Vec::new(),
            mode: Mode::Waiting,
        }
    }

    /// Takes a new version of the diagram. Without a board, the old one stays.
    pub fn show(&mut self, board: Option<Board>, problems: Vec<Problem>) {
        self.revision += 1;
        (self.problems, self.is_outdated) = (problems, board.is_none());
        let Some(board) = board else { return };
        self.notices.clear();
        self.mode = match &self.mode {
            Mode::Simulating(run) => Mode::Simulating(Box::new(run.carried_to(&board))),
            _ if self.recording.is_none() => Mode::Simulating(Box::new(Run::of(&board, []))),
            _ => {
                self.seen = None;
                Mode::Waiting
            }
        };
        (self.board, self.edition) = (Some(board), self.revision);
    }

    /// Reads what is new in the recording.
    pub fn poll(&mut self) {
        let Some(path) = self.recording.clone() else {
            return;
        };
        let now = stamp(&path);
        if self.board.is_none() || self.seen == Some(now) {
            return;
        }
        let has_news = self.read(&path, now).unwrap_or_else(|error| {
            self.seen = Some(now);
            self.notices = vec![match error.kind() {
                io::ErrorKind::NotFound => {
                    Problem::warning(format!("`{}` does not exist yet", path.display()))
                }
                _ => Problem::error(format!("cannot read `{}`: {error}", path.display())),
            }];
            true
        });
        self.revision += u64::from(has_news);
    }

    fn read(&mut self, path: &Path, now: Stamp) -> io::Result<bool> {
        let Some(board) = &self.board else {
            return Ok(false);
        };
        let mut start = Vec::new();
        File::open(path)?.take(1 << 16).read_to_end(&mut start)?;
        if !start.is_empty() && !is_trace(&start) {
            self.seen = Some(now);
            let bytes = files::read_limited(File::open(path)?)?;
            (self.mode, self.script, self.notices) = match script(board, path, &bytes) {
                Ok(lines) => {
                    let run = Box::new(at_its_start(board, &lines));
                    (Mode::Simulating(run), Some(lines), Vec::new())
                }
                Err(problems) => (Mode::Waiting, None, problems),
            };
            return Ok(true);
        }
        let is_back = self.seen.take().is_some();
        let Mode::Following(follower) = &mut self.mode else {
            self.mode = Mode::Following(Box::new(Follower::new(board.chart())));
            self.notices.clear();
            return self.read(path, now).map(|_| true);
        };
        let has_news = follower.read(board.chart(), File::open(path)?)?;
        self.notices = follower.problems(board.chart());
        Ok(has_news || is_back)
    }

    pub fn act(&mut self, request: Request) -> Result<(), Objection> {
        let Some(board) = &self.board else {
            return Err(Objection::mistake("the diagram has errors"));
        };
        let (answers, payloads) = (&request.answers, &request.payloads);
        match (request.act, &mut self.mode) {
            (Act::Command { line }, Mode::Simulating(run)) => {
                let parsed = parse_line(&board.model, &line, 0)
                    .map_err(|mistake| Objection::mistake(in_one_line(&mistake)))?;
                if let Some(parsed) = parsed {
                    run.obey(parsed.command, answers)?;
                }
            }
            (Act::Send { event }, Mode::Simulating(run)) => {
                let chart = board.chart();
                let id = (chart.event_ids().find(|&id| chart[id].name == event))
                    .ok_or_else(|| Objection::mistake(format!("there is no event `{event}`")))?;
                run.obey(payloads.send(&board.model, id)?, answers)?;
            }
            (Act::Take { arrow }, Mode::Simulating(run)) => {
                let aim = Aim {
                    simulator: run.simulator(),
                    payloads,
                    answers,
                };
                let commands = aim.commands(&arrow)?;
                commands.into_iter().for_each(|command| run.push(command));
            }
            (Act::Play { millis }, Mode::Simulating(run)) => {
                run.play(Duration::from_millis(millis), answers)?;
            }
            (Act::Restart, Mode::Simulating(run)) => {
                **run = match &self.script {
                    Some(lines) => at_its_start(board, lines),
                    None => run.restarted(board),
                };
            }
            (Act::Seek { cursor }, Mode::Simulating(run)) => run.seek(cursor),
            (Act::Seek { cursor }, Mode::Following(follower)) => follower.seek(cursor),
            (Act::Pick { instance }, Mode::Following(follower)) => follower.pick(&instance),
            _ => return Err(Objection::mistake("that does not apply to what is shown")),
        }
        self.revision += 1;
        Ok(())
    }

    pub fn script(&self) -> Option<String> {
        match &self.mode {
            Mode::Simulating(run) => Some(run.script()),
            _ => None,
        }
    }

    pub fn describe(&self) -> Value {
        let scene = self.board.as_ref().and_then(|board| match &self.mode {
            Mode::Waiting => None,
            Mode::Simulating(run) => Some(scene::describe(run, board)),
            Mode::Following(follower) => Some(follower.describe(board)),
        });
        let misfit = match &self.mode {
            Mode::Simulating(run) => misfit(run),
            _ => None,
        };
        json!({
            "revision": self.revision,
            "edition": self.edition,
            "file": self.file,
            "outdated": self.is_outdated,
            "problems": self.problems,
            "notices": self.notices.iter().chain(&misfit).collect::<Vec<_>>(),
            "scene": scene,
        })
    }
}

fn misfit(run: &Run) -> Option<Problem> {
    let line = run.unfit().first()?;
    let kept = words::count(run.unfit().len(), "step");
    Some(Problem::warning(format!(
        "the run ends before `{line}`, which no longer fits the diagram; \
         {kept} will come back if it fits again"
    )))
}

fn at_its_start(board: &Board, lines: &[String]) -> Run {
    let mut run = Run::of(board, lines.iter().cloned());
    run.rewind();
    run
}

/// Returns the script's commands, a line each.
fn script(board: &Board, path: &Path, bytes: &[u8]) -> Result<Vec<String>, Vec<Problem>> {
    let (source, lines) = simulator::read(&board.model, &path.to_string_lossy(), bytes);
    let lines = lines.map_err(|mistakes| {
        mistakes
            .iter()
            .take(SHOWN)
            .map(|it| Problem::of(&source, it))
            .collect::<Vec<_>>()
    })?;
    let text = |line: &simulator::Line| line.command.text(board.chart());
    Ok(lines.iter().map(text).collect())
}
