//! A copy of `files`, and the binary in it.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Session(tempfile::TempDir);

/// Ends a command that runs on.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Session {
    pub fn new() -> Self {
        let session = Self(tempfile::tempdir().unwrap());
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/files");
        for entry in fs::read_dir(files).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), session.0.path().join(entry.file_name())).unwrap();
        }
        session
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// `args` are split at spaces.
    pub fn spawn(&self, args: &str) -> Child {
        Command::new(env!("CARGO_BIN_EXE_mmd2rs"))
            .args(args.split_whitespace())
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Standard output and standard error, of a run that must exit with `status`.
    #[track_caller]
    pub fn pipe(&self, input: &str, args: &str, status: i32) -> (String, String) {
        let mut child = self.spawn(args);
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{args}\n{out}{err}");
        (out, err)
    }

    #[track_caller]
    pub fn run(&self, args: &str, status: i32) -> String {
        self.pipe("", args, status).0
    }

    /// The lines of standard output, as a list.
    #[track_caller]
    pub fn json(&self, args: &str, status: i32) -> Value {
        let text = self.run(args, status);
        let lines = text.lines().map(serde_json::from_str::<Value>);
        lines.map(Result::unwrap).collect()
    }
}

/// In an expected value: text whose wording may change.
pub const TEXT: &str = "(any text)";
/// A number that may change.
pub const NUMBER: &str = "(any number)";
/// A list of any length.
pub const LIST: &str = "(any list)";

/// An object may have more fields than are expected.
fn fits(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::String(_), _) if expected == TEXT => true,
        (Value::Number(_), _) if expected == NUMBER => true,
        (Value::Array(_), _) if expected == LIST => true,
        (Value::Number(found), Value::Number(expected)) => found.as_f64() == expected.as_f64(),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| fits(a, b))
        }
        (Value::Object(found), Value::Object(expected)) => (expected.iter())
            .all(|(key, value)| found.get(key).is_some_and(|found| fits(found, value))),
        _ => found == expected,
    }
}

#[track_caller]
pub fn assert_fits(found: &Value, expected: Value) {
    assert!(fits(found, &expected), "{found:#}\nis not\n{expected:#}");
}

/// The first item of the list that fits.
#[track_caller]
pub fn find(list: &Value, expected: Value) -> &Value {
    let mut items = list.as_array().unwrap().iter();
    let found = items.find(|it| fits(it, &expected));
    found.unwrap_or_else(|| panic!("{list:#}\nhas no\n{expected:#}"))
}
