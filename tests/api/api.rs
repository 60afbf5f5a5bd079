//! Lists the public API from rustdoc's JSON. A line of a snapshot is never changed or removed, and
//! that of generated code never gains a name: see `docs/stability.md`.
//!
//! The JSON is unstable, so `public-api` must be of the version that goes with the toolchain.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Auto traits that are unstable, or that nobody relies on.
const UNPROMISED: [&str; 3] = ["::Freeze for", "::UnsafeUnpin for", "UnwindSafe for"];

/// Builds the package's rustdoc JSON with its hidden items. Without them, what is re-exported from
/// a hidden module has no members.
fn rustdoc_json(package: &str) -> PathBuf {
    // RUSTC_BOOTSTRAP would have cargo build the workspace's own folder again.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    let output = Command::new(env!("CARGO"))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_TARGET_DIR", &target)
        .args(["rustdoc", "--lib", "--all-features", "-p", package, "--"])
        .args([
            "-Zunstable-options",
            "--output-format=json",
            "--document-hidden-items",
        ])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    target.join("doc").join(package.replace('-', "_") + ".json")
}

fn without_hidden(json: &Path) -> PathBuf {
    let mut docs: serde_json::Value = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
    let items = docs["index"].as_object_mut().unwrap();
    items.retain(|_, item| !item["attrs"].to_string().contains("doc(hidden)"));
    let shown = json.with_extension("shown.json");
    fs::write(&shown, docs.to_string()).unwrap();
    shown
}

fn listing(json: PathBuf) -> Vec<String> {
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .build()
        .expect("public-api reads the JSON of this toolchain");
    let trait_impls: HashSet<_> = (api.items())
        .filter(|item| item.to_string().starts_with("impl") && item.to_string().contains(" for "))
        .map(|item| item.id())
        .collect();
    let lines = api.items().filter_map(|item| {
        let line = item.to_string();
        // The trait says which methods its `impl` has.
        let is_implied = line.contains("fn ")
            && (item.parent_id()).is_some_and(|parent| trait_impls.contains(&parent));
        let is_promised = !UNPROMISED.iter().any(|name| line.contains(name));
        (is_promised && !is_implied).then(|| line + "\n")
    });
    lines.collect()
}

/// rustdoc names another crate's item by the private module that it is in, which may change.
fn without_modules_of(other: &str, text: &str) -> String {
    let prefix = format!("{other}::");
    let mut parts = text.split(&prefix);
    let mut shortened = parts.next().unwrap_or_default().to_owned();
    for path in parts {
        shortened += &prefix;
        shortened += path.trim_start_matches(|c: char| c.is_lowercase() || "_:".contains(c));
    }
    shortened
}

#[test]
#[ignore = "needs the rustdoc of Rust 1.95"]
fn the_public_api_is_as_released() {
    let documented = |package| listing(without_hidden(&rustdoc_json(package))).concat();
    let build = without_modules_of("mmd2rs_compiler", &documented("mmd2rs-build"));
    insta::assert_snapshot!("build", build);
    insta::assert_snapshot!("compiler", documented("mmd2rs-compiler"));
    let generated = |package: &'static str| {
        let path = package.replace('-', "_") + "::";
        without_modules_of("mmd2rs_runtime", &documented(package)).replace(&path, "")
    };
    insta::assert_snapshot!("generated", generated("mmd2rs-frozen"));
    insta::assert_snapshot!("generated_0_2_0", generated("mmd2rs-frozen-0-2-0"));
    let runtime = documented("mmd2rs-runtime");
    insta::assert_snapshot!("runtime", runtime);

    // Generated code that is checked in goes on calling these.
    let mut hidden = listing(rustdoc_json("mmd2rs-runtime"));
    let is_automatic = |line: &str| {
        ["::Send for", "::Sync for", "::Unpin for"]
            .iter()
            .any(|it| line.contains(it))
    };
    hidden.retain(|line| !runtime.contains(line) && !is_automatic(line));
    insta::assert_snapshot!("runtime_hidden", hidden.concat());
}
