use crate::{Folder, Run};
use mmd2rs::simulator::{Done, Simulator, parse};
use mmd2rs::verify::{Budget, Report, Rules, paths, verify};
use mmd2rs_compiler::model::{ArrowId, Chart};
use mmd2rs_compiler::{Options, Stage, compile};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Uses every feature that a script can drive.
pub const SHOP: &str = r#"
%% mmd2rs: event Pay(cents: u16, cash: bool)
%% mmd2rs: event Note(text: String)
%% mmd2rs: var tries: u8 = 0
%% mmd2rs: never tries > 2
state "[any]" as any
state "[pop]" as back
state stock <<choice>>
state luck <<choice>>
[*] --> Open
state Open {
  [*] --> Idle
  Idle --> stock : Pay [cents >= 100 && (cash || approved(cents))] / take(cents)
  stock --> luck : in stock
  stock --> Waiting : sold out / tries += 1
  Waiting --> Idle : after(backoff(tries))
  luck --> Idle : 75%
  luck --> Prize : 25%
  Prize --> Idle : after 2s
}
note right of Idle
  Note / log(text)
  fixed update / sweep
end note
note right of Prize
  entry / ring
  every 1500ms / blink
  Pay / defer
end note
Open --> Menu : Service [has key] / push
Menu --> back : Back
any --> Closed : Close
Closed --> [*]
"#;

pub fn uml(body: &str) -> String {
    format!("stateDiagram-v2\n%% mmd2rs: uml\n{}\n", body.trim())
}

pub fn try_chart(diagram: &str) -> Result<Chart, String> {
    let compilation = compile(
        "m.mmd",
        diagram.as_bytes(),
        &Options::new().stop_at(Stage::Chart),
    );
    let chart = compilation
        .machines()
        .first()
        .and_then(|machine| machine.chart().cloned());
    let rendered = || {
        compilation
            .diagnostics()
            .map(|it| compilation.render(it, false))
            .collect()
    };
    chart
        .filter(|_| !compilation.has_errors())
        .ok_or_else(rendered)
}

pub fn chart(diagram: &str) -> Chart {
    try_chart(diagram).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Runs a script whose every `expect` must hold, and gives what came of its last line.
pub fn play(simulator: &mut Simulator, script: &str) -> Done {
    let mut done = Done::default();
    for line in parse(simulator.chart(), script).unwrap() {
        done = simulator.execute(&line.command);
        assert_eq!(done.unmet, [], "at byte {} of\n{script}", line.span.start);
    }
    done
}

/// A folder with the diagram in `m.mmd` and the script in `script`.
pub fn folder(diagram: &str, script: &str) -> Folder {
    Folder::with(&[("m.mmd", diagram), ("script", script)])
}

/// Runs the binary in such a folder. The script is also its standard input.
pub fn mmd2rs(arguments: &str, diagram: &str, script: &str) -> Run {
    folder(diagram, script).pipe(script, arguments)
}

/// The name and the text of each diagram of the samples.
pub fn samples() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    let mut paths = mmd2rs_build::files::scan(&root).unwrap();
    paths.retain(|path| path.extension().is_some_and(|it| it == "mmd"));
    assert!(paths.len() >= 15);
    let read = |path: PathBuf| {
        (
            path.display().to_string(),
            fs::read_to_string(path).unwrap(),
        )
    };
    paths.into_iter().map(read).collect()
}

/// Those of a script whose every `expect` must hold.
pub fn arrows_taken(chart: &Chart, script: &str) -> BTreeSet<ArrowId> {
    let (mut simulator, mut taken) = (Simulator::new(chart), BTreeSet::new());
    for line in script.lines() {
        taken.extend(play(&mut simulator, line).steps().flat_map(|it| &it.arrows));
    }
    taken
}

pub fn report_of(chart: &Chart, rules: Rules) -> Report {
    verify(chart, rules, &mut Budget::new(20_000, &mut |_| {})).unwrap()
}

/// The arrows that the text of the paths takes, all in one script, and the number of paths.
/// `None` if the search was not complete.
pub fn paths_of(chart: &Chart, rules: Rules) -> Option<(BTreeSet<ArrowId>, usize)> {
    let found = paths(chart, rules, &mut Budget::new(20_000, &mut |_| {})).unwrap();
    let script: String = found
        .paths
        .iter()
        .map(|path| path.simulator.script())
        .collect();
    let taken = arrows_taken(chart, &script);
    assert_eq!(taken.len() + found.untaken.len(), chart.arrows.len());
    found.is_complete.then_some((taken, found.paths.len()))
}
