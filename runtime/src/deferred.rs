//! The events that wait for a later state.

use super::list;

/// The deferred events of a machine. `S` is a list of events, the oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Deferred<S> {
    pub events: S,
    /// How many of the oldest the active states have already turned down.
    pub offered: u16,
}

impl<S> Deferred<S> {
    pub const fn new(events: S) -> Self {
        Self { events, offered: 0 }
    }

    /// Lets every event be offered again, as it must be after each step.
    pub fn offer_all(&mut self) {
        self.offered = 0;
    }

    /// Lets the events wait until after the next step.
    pub fn offer_none<E>(&mut self)
    where
        S: AsRef<[Option<E>]>,
    {
        self.offered = u16::try_from(list::len(self.events.as_ref())).unwrap_or(u16::MAX);
    }

    pub fn has_offer<E>(&self) -> bool
    where
        S: AsRef<[Option<E>]>,
    {
        matches!(
            self.events.as_ref().get(usize::from(self.offered)),
            Some(Some(_))
        )
    }

    /// Takes out the oldest event that has not been offered since the last step.
    pub fn take_offer<E>(&mut self) -> Option<E>
    where
        S: AsMut<[Option<E>]>,
    {
        list::remove(self.events.as_mut(), usize::from(self.offered))
    }

    /// Keeps the event if there is room, and says whether there was. One that came from
    /// `take_offer` is kept `again`, and goes back before the younger ones.
    pub fn keep<E>(&mut self, event: E, again: bool) -> bool
    where
        S: AsMut<[Option<E>]>,
    {
        let events = self.events.as_mut();
        if list::is_full(events) {
            return false;
        }
        let offered = usize::from(self.offered);
        let index = if again { offered } else { list::len(events) };
        list::insert(events, index, event);
        if index == offered {
            self.offered = self.offered.saturating_add(1);
        }
        true
    }
}
