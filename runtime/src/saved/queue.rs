//! Reads the raised events and completions that wait for their step.

use serde_core::Deserializer;

use super::read::{Reader, Sink, repeated};
use super::{COMPLETED, Cause, Misfit, RAISED, Saved, WORK, Work};
use crate::list;

/// The work that is owed, and how many more raised events it has room for.
pub(super) struct Queue<'a, M: Saved>(pub &'a mut [Option<M::Owed>], pub usize);

impl<M: Saved> Sink for Queue<'_, M> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        _: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let unread = Cause::Malformed.of("an item of `{}` has no name", "owed");
        let mut item = Owed::<M> {
            is_raised: false,
            event: Err(unread),
            composite: Err(unread),
            does: None,
        };
        reader.record(input, &WORK, &mut item)?;
        reader.check(self.add(&item))
    }
}

impl<M: Saved> Queue<'_, M> {
    fn add(&mut self, item: &Owed<M>) -> Result<(), Misfit> {
        let diagram = M::DIAGRAM;
        let owed = if item.is_raised {
            let event = item.event?;
            let message = "more events are raised than `capacity raised {}` allows";
            let full = || Cause::OverCapacity.of(message, diagram.raised_capacity);
            self.1 = self.1.checked_sub(1).ok_or_else(full)?;
            event
        } else {
            let composite = item.composite?;
            let completion = completion::<M>(composite, item.does)?;
            if self.0.contains(&Some(completion)) {
                return Err(repeated(diagram.state(composite).id));
            }
            completion
        };
        list::push(self.0, usize::MAX, owed);
        Ok(())
    }
}

/// The composite's only completion, or else the one that leads where the saved one did.
fn completion<M: Saved>(composite: usize, does: Option<&str>) -> Result<M::Owed, Misfit> {
    let own = M::DIAGRAM
        .work
        .iter()
        .zip(M::OWED)
        .filter_map(|pair| match pair {
            (&Work::Completed(state, does), &owed) if state == composite => Some((does, owed)),
            _ => None,
        });
    let is_sole = own.clone().count() == 1;
    let found = own
        .clone()
        .find(|&(known, _)| is_sole || Some(known) == does);
    found.map(|(_, owed)| owed).ok_or_else(|| {
        let message = "no arrow waits for the saved completion of `{}`";
        Cause::UnknownEvent.of(message, M::DIAGRAM.state(composite).id)
    })
}

/// An item of the queue. Its name may come before its kind, so it is looked up both ways.
struct Owed<M: Saved> {
    is_raised: bool,
    event: Result<M::Owed, Misfit>,
    composite: Result<usize, Misfit>,
    does: Option<&'static str>,
}

impl<M: Saved> Sink for Owed<M> {
    fn take<'de, D: Deserializer<'de>>(
        &mut self,
        field: usize,
        reader: &Reader,
        input: D,
    ) -> Result<(), D::Error> {
        let diagram = M::DIAGRAM;
        reader.text(input, |text| {
            // Each number is the position of a field in `WORK`.
            match field {
                0 if text == RAISED || text == COMPLETED => self.is_raised = text == RAISED,
                0 => return Err(Cause::Malformed.of("`{}` is no kind of work", text)),
                1 => {
                    let mut work = diagram.work.iter().zip(M::OWED);
                    let raised =
                        work.find(|(work, _)| matches!(work, Work::Raised(name) if *name == text));
                    let unknown =
                        || Cause::UnknownEvent.of("the diagram raises no event `{}`", text);
                    self.event = raised.map(|(_, &owed)| owed).ok_or_else(unknown);
                    self.composite = diagram.find(text);
                }
                _ => {
                    let current = diagram.current_id(text);
                    self.does = diagram.work.iter().find_map(|work| match *work {
                        Work::Completed(_, does) if does == current => Some(does),
                        _ => None,
                    });
                }
            }
            Ok(())
        })
    }
}
