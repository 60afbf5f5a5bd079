//! The machines, as `build.rs` makes them today.

use mmd2rs_runtime::include_machine;

include_machine!(pub mod fighter);
include_machine!(pub mod gate);
include_machine!(pub mod lamp);
include_machine!(
    pub mod press;
);
include_machine!(pub mod review);
include_machine!(pub mod turnstile);
include_machine! {
    /// Attributes are passed on.
    pub mod upload
}
