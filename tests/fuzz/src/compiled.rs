//! What must hold of every compilation, whatever the input.

use mmd2rs_compiler::internals::diagnostic::{printable, render};
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::internals::source::Source;
use mmd2rs_compiler::{Diagnostic, Options, Severity, compile};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Printing Rust takes far longer than all the rest, so the fuzzer does it for one input in eight.
fn last_stage(bytes: &[u8]) -> Stage {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
    if cfg!(feature = "libfuzzer") && hash % 8 != 0 {
        Stage::Chart
    } else {
        Stage::Code
    }
}

/// Compiles a file to Rust, and draws and applies what is said of it. Says whether it was accepted.
pub fn check(file_name: &str, bytes: &[u8]) -> bool {
    check_with(file_name, bytes, Options::new())
}

pub fn check_with(file_name: &str, bytes: &[u8], options: Options) -> bool {
    let stage = last_stage(bytes);
    let compilation = compile(file_name, bytes, &options.stop_at(stage));
    let source = compilation.source();
    for diagnostic in compilation.diagnostics() {
        check_diagnostic(source, diagnostic);
    }
    source.fixed(compilation.diagnostics().filter_map(Diagnostic::correction));

    assert!(compilation.has_errors() || !compilation.machines().is_empty());
    for machine in compilation.machines() {
        let is_sound = (machine.diagnostics().iter()).all(|it| it.severity() != Severity::Error);
        assert_eq!(machine.code().is_some(), is_sound && stage == Stage::Code);
        // Nothing may be left for the emitter to refuse.
        assert_eq!(
            machine.chart().is_some(),
            is_sound,
            "{:?}",
            machine.diagnostics()
        );
    }
    !compilation.has_errors()
}

/// Asserts that the diagnostic's places are whole characters of the text, and that it is safe to
/// print.
pub fn check_diagnostic(source: &Source, diagnostic: &Diagnostic) {
    let places = diagnostic.related().iter().chain([diagnostic.primary()]);
    let places = places.map(|place| source.locate(place.span));
    // A fix is applied to the file itself, and never to that of a sub-machine.
    let edits = diagnostic
        .correction()
        .into_iter()
        .flat_map(|fix| &fix.edits);
    for (file, span) in places.chain(edits.map(|edit| (source, edit.span))) {
        assert!(file.text().get(span.range()).is_some(), "{diagnostic:?}");
    }
    let drawn = render(source, diagnostic, false);
    assert!(
        drawn.split('\n').all(|line| printable(line) == line),
        "{drawn:?}"
    );
}
