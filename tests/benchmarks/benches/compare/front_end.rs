//! The speed of the compiler itself.

use std::process::Command;
use std::time::Instant;

use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Options, compile};
use mmd2rs_workloads::{Shape, Work, Workload};
use peak_alloc::PeakAlloc;

use crate::scratch::Crate;
use crate::timing;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// Prints the nanoseconds of Mermaid's fastest parse, once it is warm. Each run has events of its own,
/// so that no cache can answer it.
const MERMAID: &str = r#"
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");
const diagram = readFileSync("machine.mmd", "utf8");
let best = Infinity;
for (let run = 0; run < 200; run++) {
  const text = diagram.replaceAll(": E", `: E${run}x`);
  const start = performance.now();
  await mermaid.parse(text);
  best = Math.min(best, performance.now() - start);
}
console.log(best * 1e6);
"#;

fn mermaid(diagram: &str) -> Option<f64> {
    let scratch = Crate::new(
        "mermaid",
        "",
        &[("machine.mmd", diagram), ("package.json", "{}")],
    );
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(&scratch.folder)
            .output()
            .ok()?;
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    };
    run(
        "npm",
        &["install", "--ignore-scripts", "mermaid@13", "jsdom@26"],
    )?;
    run("node", &["--input-type=module", "--eval", MERMAID])?
        .trim()
        .parse()
        .ok()
}

fn plain(shape: &Shape) -> String {
    Workload::new(shape, Work::Nothing).diagram("")
}

/// Returns the seconds and the megabytes that it takes to compile a diagram of this many arrows.
fn generate(arrows: usize) -> (f64, f64) {
    let diagram = plain(&Shape::flat(arrows / 10, 40, 10));
    let before = MEMORY.current_usage();
    MEMORY.reset_peak_usage();
    let run = |_| {
        let start = Instant::now();
        assert!(!compile("machine.mmd", diagram.as_bytes(), &Options::new()).has_errors());
        start.elapsed().as_secs_f64()
    };
    let time = (0..3).map(run).fold(f64::MAX, f64::min);
    (time, (MEMORY.peak_usage() - before) as f64 / 1e6)
}

pub fn report() {
    let diagram = plain(&Shape::flat(100, 16, 4));
    let options = Options::new().stop_at(Stage::Chart);
    let ours = timing::nanos("check", || {
        compile("machine.mmd", diagram.as_bytes(), &options)
    });
    print!(
        "Parsing and checking 100 states and 400 arrows takes {:.2} ms. ",
        ours / 1e6
    );
    match mermaid(&diagram) {
        Some(theirs) => println!(
            "Mermaid parses them in {:.1} ms: {:.0}×.",
            theirs / 1e6,
            theirs / ours
        ),
        None => println!("Mermaid was not measured: that needs Node and npm."),
    }

    println!("\n| Arrows | Seconds | Growth | Peak MB | Growth |\n|--:|--:|--:|--:|--:|");
    let mut last: Option<(f64, f64)> = None;
    for arrows in [1_000, 10_000, 100_000] {
        let (time, memory) = generate(arrows);
        let growth =
            last.map(|last| [time / last.0, memory / last.1].map(|ratio| format!("{ratio:.1}×")));
        let [slower, larger] = growth.unwrap_or_default();
        println!("| {arrows} | {time:.3} | {slower} | {memory:.1} | {larger} |");
        last = Some((time, memory));
    }
}
