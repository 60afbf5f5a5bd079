//! The machines of `machines.md`.

#![no_std]
#![warn(missing_docs, clippy::pedantic)]

use mmd2rs_runtime::include_machine;

include_machine!(pub mod courier);
include_machine!(pub mod dialer);
include_machine!(pub mod doorman);
include_machine!(pub mod heartbeat);
include_machine!(pub mod local);
include_machine!(pub mod mixer);
include_machine!(pub mod pausable);
include_machine!(pub mod printer);
include_machine!(pub mod shuffle);
include_machine!(pub mod watch);
