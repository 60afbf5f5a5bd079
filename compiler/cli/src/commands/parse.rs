//! `parse`: the diagram as drawn, one line of JSON each.

use super::arguments::Files;
use crate::console::{Console, Result};
use mmd2rs_build::batch::SHOWN;
use mmd2rs_compiler::internals::diagnostic::Check;
use mmd2rs_compiler::internals::drawing::{Drawing, Scope, Shape, ShapeId, ShapeKind};
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Compilation, Diagnostic, Options, Severity};
use mmd2rs_tools::words::bare;
use serde::Serialize;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    input: Files,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    /// The machine's name, which is given only in a file that has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<&'a str>,
    ok: bool,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Drawn {
        states: Vec<State<'a>>,
        transitions: Vec<Transition<'a>>,
        notes: Vec<Note<'a>>,
    },
    Refused {
        error: String,
    },
}

#[derive(Serialize)]
struct State<'a> {
    id: &'a str,
    parent: Option<&'a str>,
    region: Option<usize>,
    kind: &'static str,
    descriptions: Vec<String>,
}

#[derive(Serialize)]
struct Transition<'a> {
    from: &'a str,
    to: &'a str,
    label: String,
    scope: Option<&'a str>,
}

#[derive(Serialize)]
struct Note<'a> {
    state: &'a str,
    text: String,
}

pub fn run(args: &Args, console: &Console) -> Result {
    // The diagram's own `allow` is not read at this stage, so warnings are left to `check`.
    let options = Options::new().stop_at(Stage::Drawing);
    let batch = (args.input).compile(
        &Check::all()
            .map(|check| check.name)
            .fold(options, Options::allow),
    )?;
    for file in batch.files.iter().map(|file| &file.compilation) {
        let print = |machine, outcome| {
            console.print_json(&Line {
                file: file.source().name(),
                machine,
                ok: matches!(outcome, Outcome::Drawn { .. }),
                outcome,
            })
        };
        if file.machines().is_empty() {
            print(None, refused(file, file.diagnostics()))?;
        }
        for machine in file.machines() {
            let errors = machine.diagnostics().iter();
            let outcome = machine
                .drawing()
                .map_or_else(|| refused(file, errors), drawn);
            print(
                (file.machines().len() > 1).then(|| bare(machine.name())),
                outcome,
            )?;
        }
    }
    console.report(&batch, SHOWN, false)
}

fn refused<'a>(file: &Compilation, mut found: impl Iterator<Item = &'a Diagnostic>) -> Outcome<'a> {
    let first = found.find(|found| found.severity() == Severity::Error);
    let error =
        first.map(|error| format!("line {}: {}", file.position(error).line, error.message()));
    Outcome::Refused {
        error: error.unwrap_or_default(),
    }
}

fn drawn(drawing: &Drawing) -> Outcome<'_> {
    let id = |shape: ShapeId| drawing.shapes[shape].id.as_str();
    let end = |shape: Option<ShapeId>| shape.map_or("[*]", id);
    let transitions = drawing.edges.iter().map(|edge| Transition {
        from: end(edge.from.shape),
        to: end(edge.to.shape),
        label: html(edge.label.as_ref().map_or("", |label| &label.value)),
        scope: edge.scope.owner().map(id),
    });
    let notes = drawing.notes.iter().map(|note| Note {
        state: end(note.shape),
        text: html(&note.text),
    });
    Outcome::Drawn {
        states: drawing
            .shapes
            .iter()
            .map(|shape| state(drawing, shape))
            .collect(),
        transitions: transitions.collect(),
        notes: notes.collect(),
    }
}

fn state<'a>(drawing: &'a Drawing, shape: &'a Shape) -> State<'a> {
    let (parent, region) = match shape.scope {
        Scope::Top => (None, None),
        Scope::Inside { owner, region } => {
            let owner = &drawing.shapes[owner];
            let is_divided = owner.kind != ShapeKind::Composite { regions: 1 };
            (Some(owner.id.as_str()), is_divided.then_some(region))
        }
    };
    State {
        id: &shape.id,
        parent,
        region,
        kind: match shape.kind {
            ShapeKind::State => "state",
            ShapeKind::Composite { .. } => "composite",
            ShapeKind::Choice => "choice",
            ShapeKind::Fork => "fork",
            ShapeKind::Join => "join",
        },
        descriptions: (shape.descriptions.iter())
            .map(|text| html(drawing.untrimmed.get(&text.span).unwrap_or(&text.value)))
            .collect(),
    }
}

/// Mermaid writes `<br>` for every spelling of it. Other tags are left as they were written.
fn html(text: &str) -> String {
    let mut pieces = text.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |html, piece| match piece.split_once('>') {
        Some((tag, rest))
            if tag
                .trim_end_matches(['/', ' ', '\t'])
                .eq_ignore_ascii_case("br") =>
        {
            html + "<br>" + rest
        }
        _ => html + "<" + piece,
    })
}
