//! The trait of the objects that `with behaviors` attaches to states.

use core::time::Duration;

/// What one state does, with data of its own, in a machine `with behaviors`.
///
/// `C` is the context, which implements the machine's `Actions`. A type that is generic over it
/// can serve states of several machines. To leave its state, an object queues an event in the
/// context, which hands it to the machine from `next_event`.
#[allow(unused_variables)]
pub trait Behavior<C: ?Sized> {
    /// Called when the state is entered, before its entry actions.
    fn enter(&mut self, context: &mut C) {}

    /// Called on each `update` while the state is active. `dt` is the time spent in it since the
    /// last one.
    fn update(&mut self, dt: Duration, context: &mut C) {}

    /// Called on each `fixed_update` while the state is active.
    fn fixed_update(&mut self, dt: Duration, context: &mut C) {}

    /// Called when the state is exited, after its exit actions.
    fn exit(&mut self, context: &mut C) {}
}

/// `()` stands for a state that has no object, and does nothing.
impl<C: ?Sized> Behavior<C> for () {}
