//! The inside of the `mmd2rs` command. It is no API: any release may change or remove any of it.
//! A program wants `mmd2rs-compiler` or `mmd2rs-build`.

#![doc(hidden)]

// Each module uses only those of the groups below its own. A module is `pub` only if the tests need
// it.
mod commands;

mod gather;
mod lsp;
mod player;
pub mod repl;
mod revision;
#[cfg(feature = "view")]
mod view;

mod input;

mod console;
mod watch;

pub use commands::{definition, main};
