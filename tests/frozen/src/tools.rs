//! The compiler and the build helper, as libraries.

use std::path::Path;
use std::{env, fs, process};

use mmd2rs_build::Builder;
use mmd2rs_compiler::{compile, Compilation, Diagnostic, Feature, Machine, Options, Severity};

const DESIGN: &[u8] = include_bytes!("../design.md");

pub fn run() {
    compiler();
    mistakes();
    builder();
}

fn compiler() {
    let all: Compilation = compile("design.md", DESIGN, &Options::default());
    let names: Vec<&str> = all.machines().iter().map(Machine::name).collect();
    assert_eq!(names, ["review", "upload", "lamp"]);

    let options = Options::new()
        .uml(true)
        .only("lamp")
        .allow("unreachable-state");
    let saved = options.clone().with(Feature::Serde).renamed("Dark", "Off");
    let alone = options
        .with(Feature::Behaviors)
        .with(Feature::Typestate)
        .standalone(true);
    for options in [saved, alone] {
        let lamp = compile("design.md", DESIGN, &options);
        let [machine] = lamp.machines() else {
            panic!("only one was asked for");
        };
        assert!(!lamp.has_errors() && machine.code().unwrap().contains("Machine"));
        let mut found = machine.diagnostics().iter();
        assert!(found.all(|it| it.code() != "unreachable-state"));
    }
}

fn mistakes() {
    let broken = compile("door.mmd", b"stateDiagram-v2\nA -> B\n", &Options::new());
    let error: &Diagnostic = broken.diagnostics().next().unwrap();
    assert_eq!(
        (error.severity(), error.code()),
        (Severity::Error, "syntax")
    );
    let at = broken.position(error);
    assert_eq!((at.line, at.column), (2, 3));
    assert!(broken.render(error, false).contains(error.message()));
    assert!(broken.has_errors() && broken.machines()[0].code().is_none());
}

fn builder() {
    let folder = env::temp_dir().join(format!("mmd2rs-frozen-{}", process::id()));
    let builder = Builder::new().out_dir(&folder);
    let diagrams = Path::new(env!("CARGO_MANIFEST_DIR")).join("diagrams");
    builder.compile(diagrams.join("turnstile.mmd")).unwrap();
    assert!(folder.join("turnstile.rs").is_file());

    let missing: mmd2rs_build::Error = builder.compile(diagrams.join("none.mmd")).unwrap_err();
    let missing: Box<dyn std::error::Error + Send + Sync> = missing.into();
    assert!(missing.to_string().contains("none.mmd"));
    fs::remove_dir_all(folder).unwrap();
}
