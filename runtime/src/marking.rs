//! Puts a marker for each active state on an entity, so that an ECS can find entities by state.

/// What can hold the marker `M`. One generic implementation serves every state of every machine.
pub trait Markable<M> {
    /// Called for each active state. The marker may be there already.
    fn insert(&mut self, marker: M);

    /// Called for each state that is not active. The marker may be gone already.
    fn remove(&mut self, marker: M);
}

/// A machine with a `derive Marker:` line, where `T` is [`Markable`] with each of its markers.
pub trait Mark<T: ?Sized> {
    /// Removes the markers of the states that are not active, and then inserts those of the others.
    fn mark(&self, target: &mut T);
}

/// Implements [`Mark`] for a module's `Machine`, given the module of its markers and all its states.
#[doc(hidden)]
#[macro_export]
macro_rules! marks {
    ($markers:ident: $($type:ident::$state:ident),* $(,)?) => {
        impl<T: ?::core::marker::Sized> $crate::Mark<T> for Machine
        where
            $(T: $crate::Markable<$markers::$state>,)*
        {
            fn mark(&self, target: &mut T) {
                $(if !self.is_in($type::$state) {
                    $crate::Markable::remove(target, $markers::$state);
                })*
                $(if self.is_in($type::$state) {
                    $crate::Markable::insert(target, $markers::$state);
                })*
            }
        }
    };
}
