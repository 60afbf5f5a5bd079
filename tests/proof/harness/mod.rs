//! Turns diagrams into machines that can be played: interpreted, or compiled by rustc.

mod calls;
mod driver;
mod interpreted;
pub mod lint;
pub mod toolchain;
mod twins;

pub use mmd2rs_random::seeds;

use std::path::PathBuf;

use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Feature, Options, Severity, compile};
use mmd2rs_tests::{Line, Order, Script};

pub use driver::play_compiled;
pub use interpreted::play_interpreted;

/// A diagram that the compiler has accepted.
pub struct Built {
    pub name: String,
    pub diagram: String,
    pub chart: Chart,
    /// The generated code, which is empty if the options stop at the chart.
    pub code: String,
}

impl Built {
    /// Compiles a diagram, or returns its rendered errors.
    pub fn try_new(name: &str, diagram: &str, options: &Options) -> Result<Self, String> {
        let compilation = compile("machine.mmd", diagram.as_bytes(), options);
        if compilation.has_errors() {
            let all = compilation
                .diagnostics()
                .filter(|it| it.severity() == Severity::Error);
            return Err(all.map(|found| compilation.render(found, false)).collect());
        }
        let machine = &compilation.machines()[0];
        Ok(Self {
            name: name.to_owned(),
            diagram: diagram.to_owned(),
            chart: machine.chart().unwrap().clone(),
            code: machine.code().unwrap_or_default().to_owned(),
        })
    }

    /// Whether `check` finds no error.
    pub fn is_accepted(diagram: &str, options: &Options) -> bool {
        let options = options.clone().stop_at(Stage::Chart);
        !compile("machine.mmd", diagram.as_bytes(), &options).has_errors()
    }

    /// Compiles the lines that follow the header, in the UML reading.
    pub fn uml(name: &str, lines: &str) -> Self {
        Self::new(
            name,
            &format!("stateDiagram-v2\n{lines}\n"),
            &Options::new().uml(true),
        )
    }

    pub fn new(name: &str, diagram: &str, options: &Options) -> Self {
        Self::try_new(name, diagram, options)
            .unwrap_or_else(|errors| panic!("{name} is refused:\n{diagram}\n{errors}"))
    }
}

/// A machine, and the scripts to play on it.
pub struct Case {
    pub built: Built,
    pub scripts: Vec<Script>,
}

pub fn with(features: &[Feature]) -> Options {
    (features.iter()).fold(Options::new(), |options, &it| options.with(it))
}

/// A path in the outside data.
pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MMD2RS_DATA").expect("MMD2RS_DATA is set")).join(path)
}

pub fn json_lines(path: &std::path::Path) -> Vec<serde_json::Value> {
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
    lines.collect()
}

/// Shows the first line on which two traces differ, and the way there.
pub fn difference(script: &[Order], expected: &[Line], found: &[Line]) -> Option<String> {
    let lines = 0..expected.len().max(found.len());
    let at = lines
        .into_iter()
        .find(|&at| expected.get(at) != found.get(at))?;
    let mut report = String::new();
    let mut before = expected[..at].iter();
    for order in script {
        report += &format!("{order:?}\n");
        if let Order::Call(_) = order {
            let Some(line) = before.next() else { break };
            report += &format!("    {} {:?}\n", line.result, line.view.states);
        }
    }
    let (expected, found) = (expected.get(at), found.get(at));
    Some(format!("{report}expected {expected:?}\n   found {found:?}"))
}

/// Fails if there are reports: with the first line of each, and the shortest in full.
#[track_caller]
pub fn assert_none(mut reports: Vec<String>) {
    let heads = reports
        .iter()
        .map(|report| report.lines().next().unwrap_or(""));
    let heads = heads.collect::<Vec<_>>().join("\n");
    reports.sort_by_key(String::len);
    reports.truncate(2);
    assert!(reports.is_empty(), "{heads}\n\n{}", reports.join("\n\n"));
}
