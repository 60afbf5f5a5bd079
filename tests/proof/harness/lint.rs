//! Holds generated modules to rustc's and clippy's lints, in the crates that users put them in.

use std::fs;
use std::path::Path;

use super::Built;
use super::toolchain::{in_batches, run, scratch, tool};

/// How a crate holds the modules. It is always `no_std`.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub edition: u16,
    /// The modules are exported; else they are private and unused.
    pub public: bool,
}

pub const PRIVATE_2021: Setting = Setting {
    edition: 2021,
    public: false,
};
pub const PUBLIC_2021: Setting = Setting {
    edition: 2021,
    public: true,
};
pub const PRIVATE_2024: Setting = Setting {
    edition: 2024,
    public: false,
};
pub const PUBLIC_2024: Setting = Setting {
    edition: 2024,
    public: true,
};

/// The top of each linted crate. The three lints on confusable characters can only be allowed for a
/// whole crate.
const HEAD: &str = "//! Machines.
#![no_std]
#![deny(warnings, missing_docs, unsafe_code, clippy::pedantic)]
#![allow(confusable_idents, mixed_script_confusables, uncommon_codepoints)]
extern crate alloc;
";

fn write_crate(folder: &Path, machines: &[Built], setting: Setting) {
    let mut root = HEAD.to_owned();
    let visibility = if setting.public { "pub " } else { "" };
    for (at, built) in machines.iter().enumerate() {
        let file = format!("{}.rs", built.name);
        fs::write(folder.join(&file), &built.code).unwrap();
        fs::write(folder.join(format!("{}.mmd", built.name)), &built.diagram).unwrap();
        root += &format!("/// A machine.\n{visibility}mod m{at} {{ include!({file:?}); }}\n");
    }
    fs::write(folder.join("lib.rs"), root).unwrap();
}

/// Panics on any warning from rustc or `clippy::pedantic`.
pub fn assert_clean(name: &str, machines: &[Built], setting: Setting) {
    super::assert_none(complaints(name, machines, setting));
}

/// What rustc and clippy say, for each batch of which they say anything.
pub fn complaints(name: &str, machines: &[Built], setting: Setting) -> Vec<String> {
    in_batches(machines, |batch, machines| {
        let Setting { edition, public } = setting;
        let folder = scratch(&format!("{name}-{edition}-{public}-{batch}"));
        write_crate(&folder, machines, setting);
        let mut clippy = tool("clippy-driver", &folder);
        clippy.arg(format!("--edition={edition}"));
        clippy.args([
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=short",
            "lib.rs",
        ]);
        Vec::from_iter(run(&mut clippy).err())
    })
}

/// Panics if rustdoc warns of anything, or finds a doctest.
pub fn assert_documented(name: &str, machines: &[Built]) {
    let folder = scratch(&format!("{name}-docs"));
    write_crate(&folder, machines, PUBLIC_2024);
    let rustdoc = |flags: &[&str]| {
        let mut rustdoc = tool("rustdoc", &folder);
        rustdoc.args(["--edition=2024", "--crate-type=lib", "lib.rs"]);
        run(rustdoc.args(flags)).unwrap_or_else(|said| panic!("{said}"))
    };
    rustdoc(&["--document-private-items", "--error-format=short"]);
    let listed = rustdoc(&["--test", "--test-args=--list"]).stdout;
    let listed = String::from_utf8(listed).unwrap();
    assert!(listed.trim_start().starts_with("0 tests"), "{listed}");
    _ = fs::remove_dir_all(folder.join("doc"));
}
