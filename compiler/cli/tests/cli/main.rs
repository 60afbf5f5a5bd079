//! The binary, end to end.

mod adopt;
mod check;
#[cfg(unix)]
mod ci;
mod generate;
mod lsp;
mod manual;
mod parse;
#[cfg(unix)]
mod prompt;
mod sub_machines;
#[cfg(feature = "view")]
mod surface;
mod tools;
mod usage;
#[cfg(feature = "view")]
mod view;
mod windows;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

const DOOR: &str = "stateDiagram-v2\n[*] --> Shut\nShut --> Open : Push\nOpen --> Shut : Pull\n";

/// A scratch folder in which the binary runs.
struct Folder(tempfile::TempDir);

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Ends a process that runs on, even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Folder {
    /// Starts a command with `--watch`. The function that is returned waits for the end of its next round,
    /// and gives what it has said.
    fn watch(&self, arguments: &str) -> impl FnMut() -> String + use<> {
        let mut watcher = Running(self.command(arguments).spawn().unwrap());
        let mut lines = BufReader::new(watcher.0.stderr.take().unwrap()).lines();
        move || {
            let _lives_as_long = &watcher;
            let said = lines.by_ref().map(Result::unwrap);
            said.take_while(|it| it != "watching for changes").collect()
        }
    }

    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Makes a command of the binary. `args` are split at spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mmd2rs"));
        command
            .args(args.split_whitespace())
            .current_dir(self.0.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, args: &str) -> Run {
        self.pipe("", args)
    }

    fn pipe(&self, input: impl AsRef<[u8]>, args: &str) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        // A failed write is ignored, since the command may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// Asserts that the command succeeded with nothing on standard error, and returns its standard
    /// output.
    #[track_caller]
    fn quiet(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout
    }

    #[track_caller]
    fn says(&self, status: i32, text: &str) {
        assert!(
            self.status == status && self.stderr.contains(text),
            "{self:#?}"
        );
    }

    fn all(&self) -> String {
        format!(
            "exit {}\n--- stdout\n{}--- stderr\n{}",
            self.status, self.stdout, self.stderr
        )
    }

    fn json(&self) -> Vec<serde_json::Value> {
        let lines = self.stdout.lines();
        lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

fn markdown(heading: &str, diagram: &str) -> String {
    format!("# {heading}\n\n```mermaid\n{diagram}```\n\n")
}
