//! From a file's bytes to its drawings, and what is said on the way.

mod embedded;
mod files;
mod fixes;
mod limits;
mod markdown;
mod messages;
mod nonsense;
mod pitfalls;
mod places;
mod prose;
mod syntax;

use mmd2rs_compiler::internals::drawing::{Drawing, Scope};
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Compilation, Options, compile};

/// Compiles a file only as far as its drawing.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Compilation {
    compile(
        name,
        bytes.as_ref(),
        &Options::new().stop_at(Stage::Drawing),
    )
}

fn diagram(body: &str) -> Compilation {
    read("m.mmd", format!("stateDiagram-v2\n{body}\n"))
}

fn codes(compilation: &Compilation) -> Vec<&'static str> {
    compilation
        .diagnostics()
        .map(|found| found.code())
        .collect()
}

fn rendered(compilation: &Compilation) -> String {
    let all = compilation.diagnostics();
    all.map(|found| compilation.render(found, false)).collect()
}

/// The text after every fix on offer, certain or not.
fn corrected(compilation: &Compilation) -> String {
    let fixes = compilation
        .diagnostics()
        .filter_map(|found| found.correction());
    String::from_utf8(compilation.source().fixed(fixes).0).unwrap()
}

fn drawing(compilation: &Compilation) -> &Drawing {
    let drawing = compilation
        .machines()
        .first()
        .and_then(|machine| machine.drawing());
    drawing.unwrap_or_else(|| panic!("{}", rendered(compilation)))
}

/// States as `Parent/region.Id=description`, then arrows, then notes.
fn picture(compilation: &Compilation) -> String {
    let drawing = drawing(compilation);
    let id = |shape: Option<usize>| shape.map_or("[*]", |shape| &drawing.shapes[shape].id);
    let states = drawing.shapes.iter().map(|shape| {
        let place = match shape.scope {
            Scope::Top => String::new(),
            Scope::Inside { owner, region: 0 } => format!("{}.", id(Some(owner))),
            Scope::Inside { owner, region } => format!("{}/{region}.", id(Some(owner))),
        };
        (shape.descriptions.iter()).fold(place + &shape.id, |all, text| all + "=" + &text.value)
    });
    let arrows = drawing.edges.iter().map(|edge| {
        let arrow = format!("{}>{}", id(edge.from.shape), id(edge.to.shape));
        (edge.label.iter()).fold(arrow, |arrow, label| arrow + ":" + &label.value)
    });
    let notes = (drawing.notes.iter()).map(|note| format!("{}~{}", id(note.shape), note.text));
    states
        .chain(arrows)
        .chain(notes)
        .collect::<Vec<_>>()
        .join(" | ")
}
