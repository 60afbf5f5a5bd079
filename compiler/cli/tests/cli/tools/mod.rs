//! The commands that stand on the interpreter.

mod agreement;
mod brute_force;
mod conformance;
mod cover;
mod diff;
mod diff_random;
mod explain;
mod paths;
mod pictures;
mod random;
mod run;
mod simulator;
mod support;
mod verify;
