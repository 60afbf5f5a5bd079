//! Makes up well-formed diagrams for the property tests.
//!
//! `generate` gives a `description::Diagram`, which a test can read or change, and `text` writes it as Mermaid.

pub mod description;
mod furnish;
pub mod generate;
mod labels;
pub mod text;

/// The seeds of a property test. Each `test` has a run of its own, which `MMD2RS_SEED` moves and
/// `MMD2RS_COUNT` makes longer.
pub fn seeds(test: u64, usual_count: u64) -> std::ops::Range<u64> {
    let setting = |name| Some(std::env::var(name).ok()?.parse().expect(name));
    let first = setting("MMD2RS_SEED").unwrap_or(0) + test * 1_000_000;
    first..first + setting("MMD2RS_COUNT").unwrap_or(usual_count)
}
