//! What saving asks of the user's crate: one feature, and no allocator.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use mmd2rs_saving_tests::studio::{Event, Machine};

use crate::scenes::{Crew, send};
use crate::{from_bytes, misfit};

#[test]
fn saving_restoring_and_refusing_do_not_allocate() {
    let crew = &mut Crew::default();
    let mut machine = Machine::start(crew).unwrap();
    send(
        &mut machine,
        crew,
        [Event::Record, Event::Rate { stars: 2 }, Event::Pause],
    );
    let counted = allocation_counter::measure(|| {
        let mut buffer = [0; 512];
        let saved = postcard::to_slice(&machine, &mut buffer).unwrap();
        assert_eq!(from_bytes(saved).as_ref(), Ok(&machine));
        saved[0] = 9;
        misfit(from_bytes::<Machine>(saved));
    });
    assert_eq!(counted.count_total, 0);
}

/// Checks a crate without cargo, which would turn the feature on for the whole workspace.
fn check_crate(name: &str, root: &Path, folder: &Path, more: &[&str]) -> Output {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=short",
        ])
        .args(["--crate-name", name])
        .arg(root)
        .arg("--out-dir")
        .arg(folder)
        .arg("-L")
        .arg(folder)
        .args(more)
        .env("OUT_DIR", env!("OUT_DIR"))
        .output()
        .unwrap()
}

#[test]
fn a_forgotten_feature_is_the_first_error() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("forgotten-feature");
    fs::create_dir_all(&folder).unwrap();
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../runtime/src/lib.rs");
    assert!(
        check_crate("mmd2rs_runtime", &runtime, &folder, &[])
            .status
            .success()
    );

    let user = folder.join("user.rs");
    fs::write(&user, "mmd2rs_runtime::include_machine!(pub mod studio);").unwrap();
    let output = check_crate("user", &user, &folder, &["--extern", "mmd2rs_runtime"]);
    let errors = String::from_utf8_lossy(&output.stderr);
    let advice = r#"give mmd2rs-runtime `features = ["serde"]`"#;
    assert!(errors.lines().next().unwrap().ends_with(advice), "{errors}");
    assert!(errors.lines().count() <= 3, "{errors}");
}
