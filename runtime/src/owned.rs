//! The part of a machine that holds the user's values, which no step copies.

use core::convert::Infallible;

use super::deferred::Deferred;
use super::list;

/// The owned values of a machine whose event is `E`: its deferred events, and its states' data. A
/// machine without state data keeps the defaults.
pub trait Owned<E> {
    /// An event in the form in which it is kept.
    type Deferred: DeferredEvent<E>;
    /// Where the fields of states wait during a step.
    type Carriers: Default;
    /// What else it takes to undo a step.
    type Undo: Default;

    /// Keeps the event, or gives it back if there is no room. An event that is kept `again` goes back
    /// to its old place.
    fn defer(&mut self, event: Self::Deferred, again: bool) -> Result<(), Self::Deferred>;

    /// Whether a deferred event has not been offered since the last step.
    fn has_offer(&self) -> bool;

    /// Takes out the oldest event that has not been offered since the last step.
    fn take_offer(&mut self) -> Option<E>;

    /// Gives every deferred event another chance, or lets them all wait until after the next step.
    fn set_offering(&mut self, is_offering: bool);

    /// The deferred events, the oldest first.
    #[inline]
    fn waiting(&self) -> &[Option<Self::Deferred>] {
        &[]
    }

    /// How many of the deferred events the active states have turned down.
    #[inline]
    fn offered(&self) -> usize {
        0
    }

    /// Drops the deferred event in this place.
    #[inline]
    fn discard(&mut self, _place: usize) {}

    /// Notes what is needed to undo the step that begins.
    #[inline]
    fn begin(&self, _undo: &mut Self::Undo) {}

    /// Drops what the step has left behind.
    #[inline]
    fn commit(&mut self, _carriers: &mut Self::Carriers, _undo: &mut Self::Undo) {}

    /// Puts the data back as it was when the step under way began, if one is under way.
    #[inline]
    fn roll_back(&mut self, _carriers: &mut Self::Carriers, _undo: &mut Self::Undo) {}

    /// Drops all data, and makes every later call report a fault.
    #[inline]
    fn poison(&mut self) {}

    #[inline]
    fn is_poisoned(&self) -> bool {
        false
    }
}

/// The owned values of a machine that has none.
impl<E> Owned<E> for () {
    type Deferred = Infallible;
    type Carriers = ();
    type Undo = ();

    fn defer(&mut self, event: Infallible, _again: bool) -> Result<(), Infallible> {
        Err(event)
    }

    #[inline]
    fn has_offer(&self) -> bool {
        false
    }

    #[inline]
    fn take_offer(&mut self) -> Option<E> {
        None
    }

    #[inline]
    fn set_offering(&mut self, _is_offering: bool) {}
}

/// One of the events `E` that can be deferred. It has a type of its own, so that the machine needs
/// no room for the payloads of the other events.
pub trait DeferredEvent<E> {
    fn into_event(self) -> E;
}

impl<E> DeferredEvent<E> for Infallible {
    fn into_event(self) -> E {
        match self {}
    }
}

/// A list of fixed capacity that holds deferred events.
pub trait DeferredList<E>: AsRef<[Option<Self::Kept>]> + AsMut<[Option<Self::Kept>]> {
    type Kept: DeferredEvent<E>;
}

impl<E, D: DeferredEvent<E>, const N: usize> DeferredList<E> for [Option<D>; N] {
    type Kept = D;
}

impl<E, S: DeferredList<E>> Owned<E> for Deferred<S> {
    type Deferred = S::Kept;
    type Carriers = ();
    type Undo = ();

    fn defer(&mut self, event: S::Kept, again: bool) -> Result<(), S::Kept> {
        if list::is_full(self.events.as_ref()) {
            return Err(event);
        }
        self.keep(event, again);
        Ok(())
    }

    fn has_offer(&self) -> bool {
        Deferred::has_offer(self)
    }

    fn take_offer(&mut self) -> Option<E> {
        Deferred::take_offer(self).map(S::Kept::into_event)
    }

    fn set_offering(&mut self, is_offering: bool) {
        if is_offering {
            self.offer_all();
        } else {
            self.offer_none();
        }
    }

    fn waiting(&self) -> &[Option<S::Kept>] {
        self.events.as_ref()
    }

    fn offered(&self) -> usize {
        self.offered.into()
    }

    fn discard(&mut self, place: usize) {
        self.offered = self
            .offered
            .saturating_sub((place < self.offered.into()).into());
        list::remove(self.events.as_mut(), place);
    }
}
