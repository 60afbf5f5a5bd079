//! The words of the `with` setting.

use crate::model::{Asyncness, With};

/// An optional part of the generated module: a word of the `%% mmd2rs: with` setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// Saves and restores the machine.
    Serde,
    /// Actions and questions return `Result`.
    Fallible,
    /// Actions and questions return futures that are `Send`.
    Async,
    /// Actions and questions return futures that need not be `Send`, for single-threaded executors.
    AsyncLocal,
    /// Adds `Behaviors`, which holds one object for each state.
    Behaviors,
    /// Adds a type for each state, so that a wrong move does not compile.
    Typestate,
    /// Adds `Machine::run`, which is the whole event loop in one call.
    Run,
    /// Leaves the hooks of each state out of `Actions`.
    Lean,
    /// Adds `Machine::setup` and `Machine::vars_mut`, to start in given states and to set
    /// variables.
    Setup,
}

impl Feature {
    #[doc(hidden)]
    pub const NAMED: [(&'static str, Self); 9] = [
        ("serde", Self::Serde),
        ("fallible", Self::Fallible),
        ("async", Self::Async),
        ("async_local", Self::AsyncLocal),
        ("behaviors", Self::Behaviors),
        ("typestate", Self::Typestate),
        ("run", Self::Run),
        ("lean", Self::Lean),
        ("setup", Self::Setup),
    ];
}

impl With {
    #[doc(hidden)]
    pub fn enable(&mut self, feature: Feature) {
        match feature {
            Feature::Serde => self.serde = true,
            Feature::Fallible => self.fallible = true,
            Feature::Async => self.asyncness = Asyncness::Send,
            Feature::AsyncLocal => self.asyncness = Asyncness::Local,
            Feature::Behaviors => self.behaviors = true,
            Feature::Typestate => self.typestate = true,
            Feature::Run => self.run = true,
            Feature::Lean => self.lean = true,
            Feature::Setup => self.setup = true,
        }
    }
}
