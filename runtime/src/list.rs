//! A list in fixed memory: its items, then `None`s. Two lists with the same items are therefore
//! equal as arrays.
//!
//! Nothing here indexes, so that no panic machinery is linked in.

use core::mem;

/// A list with room for `N` items.
pub type List<T, const N: usize> = [Option<T>; N];

/// The most slots of a list whose changes are inlined. For a longer list the optimiser would unroll
/// the loop and give each slot a variable of its own, so that every step would copy the list byte
/// by byte.
const MOST_INLINED_SLOTS: usize = 4;

/// Makes a change that may touch any slot.
#[inline]
fn change<T, R>(list: &mut [Option<T>], how: impl FnOnce(&mut [Option<T>]) -> R) -> R {
    #[inline(never)]
    fn out_of_line<T, R>(list: &mut [Option<T>], how: impl FnOnce(&mut [Option<T>]) -> R) -> R {
        how(list)
    }
    if list.len() > MOST_INLINED_SLOTS {
        out_of_line(list, how)
    } else {
        how(list)
    }
}

#[inline]
pub fn len<T>(list: &[Option<T>]) -> usize {
    list.iter().take_while(|slot| slot.is_some()).count()
}

#[inline]
pub const fn is_empty<T>(list: &[Option<T>]) -> bool {
    !matches!(list, [Some(_), ..])
}

#[inline]
pub const fn is_full<T>(list: &[Option<T>]) -> bool {
    !matches!(list, [.., None])
}

#[inline]
pub fn first<T: Copy>(list: &[Option<T>]) -> Option<T> {
    *list.first()?
}

/// Appends the item, unless the list is full or holds `limit` items. Says whether it did.
#[inline]
pub fn push<T>(list: &mut [Option<T>], limit: usize, item: T) -> bool {
    change(list, move |list| {
        let free = list.iter_mut().take(limit).find(|slot| slot.is_none());
        free.map(|slot| *slot = Some(item)).is_some()
    })
}

/// Appends the item unless it is there already.
#[inline]
pub fn push_once<T: PartialEq>(list: &mut [Option<T>], item: T) {
    if !list.iter().flatten().any(|other| *other == item) {
        push(list, usize::MAX, item);
    }
}

/// Puts the item before the one at `index`. The list must have room.
pub fn insert<T>(list: &mut [Option<T>], index: usize, item: T) {
    let mut carried = Some(item);
    for slot in list.iter_mut().skip(index) {
        mem::swap(slot, &mut carried);
        if carried.is_none() {
            break;
        }
    }
}

#[inline]
pub fn remove<T>(list: &mut [Option<T>], index: usize) -> Option<T> {
    change(list, move |list| {
        let mut rest = list.iter_mut().skip(index);
        let mut gap = rest.next()?;
        let item = gap.take();
        for slot in rest.take_while(|slot| slot.is_some()) {
            mem::swap(gap, slot);
            gap = slot;
        }
        item
    })
}

#[inline]
pub fn pop<T>(list: &mut [Option<T>]) -> Option<T> {
    change(list, |list| list.iter_mut().rev().find_map(Option::take))
}

#[inline]
pub fn clear<T>(list: &mut [Option<T>]) {
    for slot in list {
        *slot = None;
    }
}

/// Removes the items that fail the test, and keeps the order of the others.
pub fn retain<T>(list: &mut [Option<T>], is_kept: impl Fn(&T) -> bool) {
    while let Some(index) = list.iter().flatten().position(|item| !is_kept(item)) {
        remove(list, index);
    }
}
