//! The data of the active states, and how a step changes it so that the change can be undone.
//!
//! A machine has a *cell* for each state with data that can be active at one time. A step takes the
//! data of an exited state apart into [carriers](super::carrier), and builds that of an entered state
//! from them. To undo a step, it takes all cells apart and builds them again from the originals.

use core::mem;

use super::list;
use super::owned::Owned;

/// The data of one state of the machine `M`: a struct of its module `data`.
pub trait DataOf<M> {
    /// Gives the data if its state is active.
    fn of(machine: &M) -> Option<&Self>;

    /// Gives the data for changing it, if its state is active.
    fn of_mut(machine: &mut M) -> Option<&mut Self>;
}

/// The cells of one machine. `state_data!` implements this.
pub trait Cells: Sized {
    type Carriers: Default;
    /// Which state's data each cell holds, the innermost first.
    type Owners: Copy;

    const EMPTY: Self;

    fn owners(&self) -> Self::Owners;

    /// Empties every cell into the carriers.
    fn hand_in(&mut self, carriers: &mut Self::Carriers);

    /// Fills the cells with these owners' data, and says whether the carriers had all of it.
    fn rebuild(
        &mut self,
        owners: Self::Owners,
        carriers: &mut Self::Carriers,
        from: Version,
    ) -> bool;

    /// Drops what the carriers hold of these owners' fields, the innermost owner first.
    fn drop_in_order(owners: Self::Owners, carriers: &mut Self::Carriers);

    fn poison(&mut self);

    fn is_poisoned(&self) -> bool;
}

/// Which of a field's values is meant.
#[derive(Clone, Copy)]
pub enum Version {
    /// The value that the field had when the step began.
    Original,
    /// The value that the field had when its state was exited, or that an action has assigned
    /// since.
    Handed,
}

/// The data of one state, which lives in the cells `C`.
pub trait InCell<C: Cells> {
    fn find(cells: &C) -> Option<&Self>;

    /// Builds the data from the carriers, and says whether they had all of it.
    fn enter(cells: &mut C, carriers: &mut C::Carriers) -> bool;

    /// Takes the data apart into the carriers.
    fn exit(cells: &mut C, carriers: &mut C::Carriers);
}

/// The owned values of a machine with state data. `STACK` is the capacity of its stack, and `STACKS` is 1
/// if it has one, so that a machine without one needs no room to undo a `push` or a `[pop]`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WithData<C, D = (), const STACK: usize = 0, const STACKS: usize = 0> {
    pub data: C,
    /// The data of the states that were pushed, the oldest first.
    pub stack: [Option<C>; STACK],
    pub deferred: D,
}

/// Whether the state whose data is a `T` is active, and that data passes the test.
#[inline]
pub fn data_passes<T: InCell<C>, C: Cells, D, const STACK: usize, const STACKS: usize>(
    owned: &WithData<C, D, STACK, STACKS>,
    test: impl FnOnce(&T) -> bool,
) -> bool {
    owned.get().is_some_and(test)
}

/// The states that a step has exited, and the carriers that hold their fields.
type Exited<C> = (<C as Cells>::Owners, <C as Cells>::Carriers);

/// What it takes, besides the carriers, to undo a step.
pub struct Undo<C: Cells, const STACKS: usize> {
    /// The owners when the step began, or since it popped. It is `None` between steps.
    owners: Option<C::Owners>,
    /// The data that goes on the stack when the step commits.
    pushed: [Option<C>; STACKS],
    /// The owners and the carriers as they were when the step popped.
    before_pop: [Option<Exited<C>>; STACKS],
    clears_stack: bool,
    /// The step cleared the stack after it had pushed.
    discards_pushed: bool,
    /// A value is gone, so the step cannot be undone.
    is_lost: bool,
}

impl<C: Cells, const STACKS: usize> Default for Undo<C, STACKS> {
    #[inline]
    fn default() -> Self {
        Self {
            owners: None,
            pushed: [const { None }; STACKS],
            before_pop: [const { None }; STACKS],
            clears_stack: false,
            discards_pushed: false,
            is_lost: false,
        }
    }
}

impl<C: Cells, const STACKS: usize> Undo<C, STACKS> {
    /// Notes that data is missing, which only a future that was leaked in mid-step can cause.
    #[inline]
    pub(super) fn lose(&mut self) {
        self.is_lost = true;
    }

    /// Keeps the data of the states that the step has exited, for a later `[pop]`.
    pub(super) fn push(&mut self, carriers: &mut C::Carriers) {
        let mut kept = C::EMPTY;
        if let Some(owners) = self.owners {
            self.is_lost |= !kept.rebuild(owners, carriers, Version::Handed);
        }
        list::push(&mut self.pushed, STACKS, kept);
    }

    pub(super) fn clear_stack(&mut self) {
        self.clears_stack = true;
        self.discards_pushed = !list::is_empty(&self.pushed);
    }
}

impl<C: Cells, D, const STACK: usize, const STACKS: usize> WithData<C, D, STACK, STACKS> {
    pub const fn new(data: C, deferred: D) -> Self {
        Self {
            data,
            stack: [const { None }; STACK],
            deferred,
        }
    }

    /// The data of a state, if that state is active.
    #[inline]
    pub fn get<T: InCell<C>>(&self) -> Option<&T> {
        T::find(&self.data)
    }

    /// Replaces the cells with the latest on the stack. Every state has been exited by now, so the old
    /// data is in the carriers, which are set aside until the step ends.
    pub(super) fn pop(&mut self, carriers: &mut C::Carriers, undo: &mut Undo<C, STACKS>) {
        self.data = list::pop(&mut self.stack).unwrap_or(C::EMPTY);
        if let Some(owners) = undo.owners.replace(self.data.owners()) {
            list::push(&mut undo.before_pop, STACKS, (owners, mem::take(carriers)));
        }
    }

    fn restore_originals(&mut self, carriers: &mut C::Carriers, undo: &mut Undo<C, STACKS>) {
        let Some(owners) = undo.owners else { return };
        self.data.hand_in(carriers);
        if let Some(mut pushed) = list::pop(&mut undo.pushed) {
            pushed.hand_in(carriers);
        }
        undo.is_lost |= !self.data.rebuild(owners, carriers, Version::Original);
        *carriers = C::Carriers::default();
    }

    /// Undoes a step that was stopped. It takes its arguments by value, so that a call which is not
    /// stopped can keep them in registers.
    #[cold]
    #[inline(never)]
    fn undo_step(&mut self, mut carriers: C::Carriers, mut undo: Undo<C, STACKS>) {
        self.restore_originals(&mut carriers, &mut undo);
        if let Some((owners, mut exited)) = list::pop(&mut undo.before_pop) {
            let popped = mem::replace(&mut self.data, C::EMPTY);
            list::push(&mut self.stack, STACK, popped);
            undo.owners = Some(owners);
            self.restore_originals(&mut exited, &mut undo);
        }
        if undo.is_lost {
            self.data.poison();
        }
    }
}

impl<E, C, D, const STACK: usize, const STACKS: usize> Owned<E> for WithData<C, D, STACK, STACKS>
where
    C: Cells,
    D: Owned<E>,
{
    type Deferred = D::Deferred;
    type Carriers = C::Carriers;
    type Undo = Undo<C, STACKS>;

    #[inline]
    fn defer(&mut self, event: D::Deferred, again: bool) -> Result<(), D::Deferred> {
        self.deferred.defer(event, again)
    }

    #[inline]
    fn has_offer(&self) -> bool {
        self.deferred.has_offer()
    }

    #[inline]
    fn take_offer(&mut self) -> Option<E> {
        self.deferred.take_offer()
    }

    #[inline]
    fn set_offering(&mut self, is_offering: bool) {
        self.deferred.set_offering(is_offering);
    }

    #[inline]
    fn waiting(&self) -> &[Option<D::Deferred>] {
        self.deferred.waiting()
    }

    #[inline]
    fn offered(&self) -> usize {
        self.deferred.offered()
    }

    #[inline]
    fn discard(&mut self, place: usize) {
        self.deferred.discard(place);
    }

    #[inline]
    fn begin(&self, undo: &mut Self::Undo) {
        undo.owners = Some(self.data.owners());
    }

    /// Commits the step. The user's destructors run last, so that one which panics finds the step
    /// complete.
    #[inline]
    fn commit(&mut self, carriers: &mut C::Carriers, undo: &mut Self::Undo) {
        let mut done = mem::take(undo);
        let mut cleared = [const { None }; STACK];
        if done.clears_stack {
            mem::swap(&mut cleared, &mut self.stack);
        }
        if let Some(pushed) = list::pop(&mut done.pushed).filter(|_| !done.discards_pushed) {
            list::push(&mut self.stack, STACK, pushed);
        }
        if let Some((owners, mut exited)) = list::pop(&mut done.before_pop) {
            C::drop_in_order(owners, &mut exited);
        }
        if let Some(owners) = done.owners {
            C::drop_in_order(owners, carriers);
        }
        *carriers = C::Carriers::default();
    }

    #[inline]
    fn roll_back(&mut self, carriers: &mut C::Carriers, undo: &mut Self::Undo) {
        if undo.owners.is_some() {
            self.undo_step(mem::take(carriers), mem::take(undo));
        }
    }

    fn poison(&mut self) {
        self.data.poison();
    }

    #[inline]
    fn is_poisoned(&self) -> bool {
        self.data.is_poisoned()
    }
}
