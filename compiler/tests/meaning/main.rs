//! From a drawing to its chart, and the checks on the way.

mod borrows;
mod cycles;
mod data;
mod design;
mod filling;
mod filling_random;
mod invariants;
mod joins;
mod keeping;
mod labels;
mod manual;
mod mentions;
mod misreadings;
mod mistakes;
mod moves;
mod names;
mod nonsense;
mod one_slip;
mod outline;
mod outside_data;
mod scale;
mod structure;
mod sub_machines;
mod surprises;
mod tuning;
mod values;
mod well_typed;
mod work;

use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::passes::{self, Context, Stage, read_drawing};
use mmd2rs_compiler::{Diagnostic, Options, Severity, compile};

/// Resolves a diagram, or returns `None` if Mermaid refuses it. A chart comes back validated, and
/// the parser's warnings are left out.
fn resolve(text: &str) -> Option<(Option<Chart>, Vec<Diagnostic>)> {
    let drawing = read_drawing(text, &mut Vec::new())?;
    let mut found = Vec::new();
    let context = Context {
        name: "m",
        ..Default::default()
    };
    let has_error = |found: &[Diagnostic]| found.iter().any(|it| it.severity() == Severity::Error);
    let resolved = passes::resolve(&drawing, &context, &mut found);
    assert_eq!(resolved.has_errors, has_error(&found), "{text}");
    assert!(resolved.has_errors || resolved.chart.is_some(), "{text}");
    passes::check(&resolved, &mut found);
    found.sort_by_key(|it| it.primary().span);
    let chart = resolved.chart.filter(|_| !has_error(&found));
    if let Some(Err(broken)) = chart.as_ref().map(invariants::validate) {
        panic!("{broken}\nin\n{text}");
    }
    Some((chart, found))
}

/// A diagram from lines that `;;` separates. The line `uml` stands for that setting, and `%` for `%% mmd2rs:`.
fn diagram(lines: &str) -> String {
    let line = |line: &str| match line.trim() {
        "uml" => "%% mmd2rs: uml\n".to_owned(),
        line => line
            .strip_prefix("% ")
            .map_or(format!("{line}\n"), |it| format!("%% mmd2rs: {it}\n")),
    };
    format!(
        "stateDiagram-v2\n{}",
        lines.split(";;").map(line).collect::<String>()
    )
}

#[track_caller]
fn chart(lines: &str) -> Chart {
    let (chart, found) = resolve(&diagram(lines)).expect("Mermaid draws it");
    chart.unwrap_or_else(|| panic!("{found:#?}"))
}

#[track_caller]
fn codes(lines: &str) -> Vec<&'static str> {
    let (_, found) = resolve(&diagram(lines)).expect("Mermaid draws it");
    found.iter().map(Diagnostic::code).collect()
}

/// Asserts that each case, after the lines of `head`, has exactly these findings.
#[track_caller]
fn assert_codes(head: &str, cases: &[(&str, &[&str])]) {
    let mut failures = String::new();
    for (lines, expected) in cases {
        let lines = format!(
            "uml ;; % allow dead-end, unreachable-state, unused-event, hidden-name ;; {head} ;; {lines}"
        );
        let text = diagram(&lines);
        resolve(&text).expect("Mermaid draws it");
        let compilation = compile(
            "case.mmd",
            text.as_bytes(),
            &Options::new().stop_at(Stage::Chart),
        );
        let found: Vec<_> = compilation.diagnostics().map(Diagnostic::code).collect();
        if found != *expected {
            let shown = rendered("case.mmd", text.as_bytes(), None);
            failures += &format!("{text}should give {expected:?}, and gives\n{shown}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// The diagnostics of a file, or those of one check, as the user sees them.
fn rendered(file: &str, bytes: &[u8], only: Option<&str>) -> String {
    let compilation = compile(file, bytes, &Options::new().stop_at(Stage::Chart));
    let found = compilation
        .diagnostics()
        .filter(|it| only.is_none_or(|code| code == it.code()));
    found.map(|it| compilation.render(it, false)).collect()
}
