//! Finds a saved timer again in a diagram that may have changed, as `docs/saving.md` specifies.
//!
//! Restoring a machine applies this rule to one save, and `mmd2rs diff` to all that there could be.

use crate::timers::Nanos;

/// What a timer is recognised by, in a save or in a diagram.
#[derive(Clone, Copy, Default)]
pub struct Marks<'a> {
    /// The number of its state.
    pub state: usize,
    /// `after`, `every`, `lock`, or `elapsed` for a stopwatch.
    pub kind: &'a str,
    /// Its kind, followed by the method if the length is computed. In a save, this text and the
    /// next may be `None` where the diagram has no such text.
    pub name: Option<&'a str>,
    /// The id that its first arrow leads to, or else that arrow's actions.
    pub does: Option<&'a str>,
    /// The length, which is `None` for a computed timer of a diagram.
    pub length: Option<Nanos>,
}

/// How much a saved timer must have in common with one of the diagram, besides its state and kind.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Unchanged,
    NewLength,
    NewArrow,
    /// The two are the only timers of their state and kind that are still unpaired.
    Sole,
}

impl Likeness {
    fn holds(self, saved: &Marks, known: &Marks) -> bool {
        if saved.state != known.state || saved.kind != known.kind {
            return false;
        }
        let has_name = saved.name == known.name;
        let has_arrow = saved.does == known.does;
        let has_length = known.length.is_none() || known.length == saved.length;
        match self {
            Self::Unchanged => has_name && has_arrow && has_length,
            Self::NewLength => has_name && has_arrow,
            Self::NewArrow => has_name && has_length,
            Self::Sole => true,
        }
    }
}

/// Gives each `saved` timer its heir: the index of the `known` timer that it has become, if any.
/// `heirs` has a `None` for each saved timer to begin with.
pub fn find_heirs<'a>(
    saved: &(impl Iterator<Item = Marks<'a>> + Clone),
    known: &(impl Iterator<Item = Marks<'a>> + Clone),
    heirs: &mut [Option<usize>],
) {
    use Likeness::{NewArrow, NewLength, Sole, Unchanged};
    for likeness in [Unchanged, NewLength, NewArrow, Sole] {
        for (index, timer) in saved.clone().enumerate() {
            if heirs.get(index) != Some(&None) {
                continue;
            }
            let found = heir(&timer, likeness, saved, known, heirs);
            if let Some(place) = heirs.get_mut(index) {
                *place = found;
            }
        }
    }
}

/// Returns the one free timer that is alike. Timers that differ only in length pair up in order of
/// length, if they are as many as before.
fn heir<'a>(
    timer: &Marks,
    likeness: Likeness,
    saved: &(impl Iterator<Item = Marks<'a>> + Clone),
    known: &(impl Iterator<Item = Marks<'a>> + Clone),
    heirs: &[Option<usize>],
) -> Option<usize> {
    let candidates = (known.clone().enumerate())
        .filter(|(index, known)| likeness.holds(timer, known) && !heirs.contains(&Some(*index)));
    let (_, sample) = candidates.clone().next()?;
    let rivals = (saved.clone().zip(heirs))
        .filter(|(other, heir)| heir.is_none() && likeness.holds(other, &sample));
    let count = rivals.clone().count();
    if count != candidates.clone().count() || count > 1 && likeness != Likeness::NewLength {
        return None;
    }
    let rank = rivals.filter(|(it, _)| it.length < timer.length).count();
    let rank_of = |own: &Marks| {
        let others = candidates.clone();
        others.filter(|(_, it)| it.length < own.length).count()
    };
    let found = candidates.clone().find(|(_, it)| rank_of(it) == rank);
    found.map(|(index, _)| index)
}
