//! The sizes past which input is refused.

pub const FILE_BYTES: usize = 16 << 20;
pub const STATES: usize = 65_535;
pub const EVENTS: usize = 65_535;
pub const PROPERTIES: usize = 256;
/// The arrows that all `*` labels together stand for.
pub const WILDCARD_ARROWS: usize = 100_000;
/// Levels of composites, and of parentheses or `!` in a guard.
pub const NESTING: usize = 64;
pub const LABEL_BYTES: usize = 4 << 10;
/// The most entries that the stack, or any one queue, can be given room for.
pub const CAPACITY: usize = 1_024;
/// The uses of sub-machines in one machine, nested ones included.
pub const SUB_MACHINES: usize = 4_096;
/// The bytes of diagram text that sub-machines add to one file. A nested sub-machine counts once
/// for each level.
pub const EXPANDED_BYTES: usize = 16 << 20;
/// The statements of one diagram, where each line of a note or description counts as one. Together
/// with `MARKDOWN_MARKS`, this bounds the memory that a file can take.
pub const STATEMENTS: usize = 1_000_000;
/// ASCII punctuation and line breaks in a Markdown file: its parser keeps a node or two for each.
pub const MARKDOWN_MARKS: usize = 4_000_000;
