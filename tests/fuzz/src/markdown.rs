//! A Markdown file, from its bytes to Rust.

use crate::{compiled, project};

pub fn run(input: &[u8]) -> bool {
    compiled::check("fuzzed.md", input)
}

/// Short diagrams under a heading, twice, in each kind of container.
pub fn seeds() -> Vec<Vec<u8>> {
    let containers = [
        ("", ""),
        ("> ", "> "),
        ("- ", "  "),
        ("1. > ", "   > "),
        ("[^a]: ", "\t"),
    ];
    let diagrams = project::diagrams();
    let short = diagrams.iter().filter(|it| it.text().len() < 200);
    let seed = |(text, (first, margin)): (&str, (&str, &str))| {
        let block = format!("```mermaid\n{text}```").replace('\n', &format!("\n{margin}"));
        format!("# A *door* {{#id}}\n\n{first}{block}\n\n~~~{{mermaid}}\n{text}~~~\n").into_bytes()
    };
    (short
        .map(|it| it.text())
        .zip(containers.into_iter().cycle()))
    .map(seed)
    .collect()
}
