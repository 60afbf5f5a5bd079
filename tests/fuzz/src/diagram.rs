//! A Mermaid file, from its bytes to Rust.

use crate::{compiled, project};

pub fn run(input: &[u8]) -> bool {
    compiled::check("fuzzed.mmd", input)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let diagrams = project::diagrams();
    let mut seeds: Vec<Vec<u8>> = diagrams.iter().map(|it| it.text().into()).collect();
    let as_windows_saves_it = format!("\u{feff}{}", diagrams[0].text().replace('\n', "\r\n"));
    seeds.push(
        (as_windows_saves_it
            .encode_utf16()
            .flat_map(u16::to_le_bytes))
        .collect(),
    );
    seeds
}
