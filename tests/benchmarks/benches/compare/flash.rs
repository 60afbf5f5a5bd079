//! The size of a machine's code on a Cortex-M4.
//!
//! It needs `rustup target add thumbv7em-none-eabihf`, or `MMD2RS_RUST_WITH_SRC`: the folder of a
//! Rust installation that has `rust-src`.

use std::path::PathBuf;
use std::{env, fs};

use mmd2rs_workloads::{Library, Work, Workload};

use crate::scratch::{self, Crate};

const TARGET: &str = "thumbv7em-none-eabihf";

const PROFILE: &str = r#"
[profile.release]
opt-level = "z"
lto = true
codegen-units = 1
panic = "abort"
"#;

const MAIN: &str = "
#![no_std]
#![no_main]
mod machine;

#[unsafe(no_mangle)]
extern \"C\" fn _start(events: &&[machine::Event]) -> u64 {
    machine::run(events)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
";

/// Returns the size of the whole linked program: a machine, its work, and a loop that sends it
/// events.
fn bytes(library: Library, workload: &Workload) -> Option<u64> {
    let manifest = format!("[dependencies]\n{}{PROFILE}", scratch::dependency(library));
    let files = [
        ("src/main.rs", MAIN),
        ("src/machine.rs", &scratch::source(library, workload)),
    ];
    let scratch = Crate::new("flash", &manifest, &files);
    let mut build = scratch.cargo(&["build", "--release", "--target", TARGET]);
    // An image without headers, and without gaps between its sections.
    build.env(
        "RUSTFLAGS",
        "-Clink-arg=--oformat=binary -Clink-arg=--omagic -Cforce-unwind-tables=no",
    );
    if let Some(rust) = env::var_os("MMD2RS_RUST_WITH_SRC").map(PathBuf::from) {
        // rustup's cargo would have that rustc load rustup's libraries, if both are of one version.
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [rust.join("bin")]
            .into_iter()
            .chain(env::split_paths(&path));
        build
            .env("PATH", env::join_paths(folders).ok()?)
            .env_remove("LD_LIBRARY_PATH")
            .env("RUSTC", rust.join("bin/rustc"))
            .env("RUSTC_BOOTSTRAP", "1")
            .arg("-Zbuild-std=core");
    }
    let image = scratch
        .folder
        .join("target")
        .join(TARGET)
        .join("release/scratch");
    build
        .status()
        .ok()?
        .success()
        .then(|| Some(fs::metadata(image).ok()?.len()))?
}

pub fn report() {
    let libraries = [
        Library::Lean,
        Library::Mmd2rs,
        Library::ByHand,
        Library::Statig,
        Library::Smlang,
    ];
    let names = libraries.map(Library::name).join(" | ");
    println!("| Work | Machine | {names} |\n|---|---|--:|--:|--:|--:|--:|");
    for work in [Work::Actions { tenths: 3 }, Work::Hooks] {
        for shape in mmd2rs_workloads::shapes(false) {
            let workload = Workload::new(&shape, work);
            let cell =
                |library: Library| match library.runs(&workload).then(|| bytes(library, &workload))
                {
                    Some(Some(bytes)) => bytes.to_string(),
                    Some(None) => "did not build".to_owned(),
                    None => String::new(),
                };
            println!(
                "| {work} | {} | {} |",
                shape.name,
                libraries.map(cell).join(" | ")
            );
        }
    }
}
