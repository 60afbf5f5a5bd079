//! Plays scripts on a machine and records what it does.
//!
//! The tests in `proof` use this on interpreters, and link it into the programs that they compile
//! from generated code, so that every kind of machine meets the same caller.

pub mod executor;
mod format;
mod script;
mod token;
pub mod workshop;
mod world;

pub use format::Format;
pub use mmd2rs_runtime as runtime;
pub use script::{Call, Line, Order, Owned, Prompt, Script, Sent, Subject, View, play, serve};
pub use token::{Datum, Token};
pub use world::{Debugged, Failed, Payload, Stop, World};
