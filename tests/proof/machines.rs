//! The machines of `machines.md`. Some have states of the same names, and most of their API goes unused.

mmd2rs_runtime::include_machine!(pub mod counter);
mmd2rs_runtime::include_machine!(pub mod courier);
mmd2rs_runtime::include_machine!(pub mod everything);
mmd2rs_runtime::include_machine!(pub mod mailbox);
mmd2rs_runtime::include_machine!(pub mod menus);
mmd2rs_runtime::include_machine!(pub mod runaway);

/// A payload that is neither `Clone` nor `Debug`.
pub struct Parcel(pub u32);
