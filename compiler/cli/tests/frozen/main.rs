//! The command line of the first release, used as a user's script would use it.
//!
//! Nothing in this folder is ever edited: if a test here fails, a promise was broken. It asks only
//! for what `docs/stability.md` promises, so new JSON fields, new warnings and other wording pass.

mod compiling;
mod servers;
mod session;
mod tools;
