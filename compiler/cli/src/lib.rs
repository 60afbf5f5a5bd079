//! The inside of the `mmd2rs` command. It is no API: any release may change or remove any of it.
//! A program wants `mmd2rs-compiler` or `mmd2rs-build`.

#![doc(hidden)]

// Each module uses only those of the groups below its own. What is `pub` is so for tests and fuzzing.
mod commands;

mod lsp;
mod player;
pub mod repl;
#[cfg(feature = "view")]
mod view;

mod cover;
pub mod diff;
mod explain;
pub mod verify;

mod picture;

mod input;

mod console;
pub mod simulator;
pub mod trace;
mod watch;

pub mod words;

pub use commands::{definition, main};
