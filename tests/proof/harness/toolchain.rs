//! Runs rustc and its kin directly: cargo would cost more than the cases do.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// An empty folder of this name.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("proof")
        .join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The arguments that give a crate `mmd2rs_runtime` and `mmd2rs_tests`, as cargo has built them.
static LIBRARIES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let exe = std::env::current_exe().unwrap();
    let deps = exe.parent().unwrap();
    let mut builds: Vec<_> = (deps.read_dir().unwrap().map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension().is_some_and(|it| it == "rlib"))
        .filter(|path| path.to_string_lossy().contains("libmmd2rs_tests-"))
        .collect();
    builds.sort_by_key(|path| path.metadata().unwrap().modified().unwrap());

    // Cargo keeps builds for several sets of features. A crate that re-exports the runtime from the
    // newest is sure to match it, and fails to compile if another toolchain made that one.
    let folder = scratch(&format!("runtime-{}", std::process::id()));
    fs::write(folder.join("alias.rs"), "pub use mmd2rs_tests::runtime::*;").unwrap();
    let usable = builds.iter().rev().find_map(|build| {
        let mut arguments = vec![
            format!("-Ldependency={}", deps.display()),
            format!("--extern=mmd2rs_tests={}", build.display()),
        ];
        let mut rustc = Command::new("rustc");
        rustc.current_dir(&folder).args(&arguments);
        rustc.args(["--edition=2024", "--crate-type=rlib", "alias.rs"]);
        let alias = folder.join("libalias.rlib");
        arguments.push(format!("--extern=mmd2rs_runtime={}", alias.display()));
        rustc
            .output()
            .unwrap()
            .status
            .success()
            .then_some(arguments)
    });
    usable.expect("cargo has built this package's library")
});

/// `rustc`, `clippy-driver` or `rustdoc`, run in the folder.
pub fn tool(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(name);
    command.current_dir(folder).args(&*LIBRARIES);
    command
}

/// Runs the command. If it fails, the error is what it said on standard error.
pub fn run(command: &mut Command) -> Result<Output, String> {
    let output = (command.output()).unwrap_or_else(|error| panic!("{command:?}: {error}"));
    if output.status.success() {
        return Ok(output);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let said: Vec<_> = said.lines().take(150).collect();
    let folder = command.get_current_dir();
    Err(format!("in {folder:?}:\n{}", said.join("\n")))
}

/// Splits the items into batches and works on them on every core. The results keep their order.
pub fn in_batches<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(usize, &[T]) -> Vec<R> + Sync,
) -> Vec<R> {
    const LARGEST: usize = 60;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let size = items.len().div_ceil(cores).clamp(8, LARGEST);
    let batches: Vec<_> = items.chunks(size).collect();
    let next = AtomicUsize::new(0);
    let worker = || {
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < batches.len());
        let done = std::iter::from_fn(take).map(|at| (at, work(at, batches[at])));
        done.collect::<Vec<_>>()
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        (joined.flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
            .collect()
    });
    done.sort_by_key(|&(at, _)| at);
    done.into_iter().flat_map(|(_, results)| results).collect()
}
