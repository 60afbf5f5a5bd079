//! Finds which payload fields each label can name.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Builder;
use crate::model::{Field, Type};
use crate::resolve::sketch::{Cue, Kind, VertexId};

/// The types of fields, by name. A type is `None` if only some arrows into a choice carry the field.
/// The map is shared, since very many arrows may have one large event.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Payload(pub Rc<BTreeMap<String, Option<Type>>>);

impl Payload {
    pub fn of(fields: &[Field]) -> Self {
        let mut types = BTreeMap::new();
        for field in fields {
            types.insert(field.name.clone(), Some(field.ty.clone()));
        }
        Self(Rc::new(types))
    }

    /// Narrows the fields to those that another arrow into the same choice carries too, and returns
    /// whether that changed anything.
    fn meet(&mut self, other: &Self) -> bool {
        if Rc::ptr_eq(&self.0, &other.0) {
            return false;
        }
        let own = Rc::make_mut(&mut self.0);
        let mut changed = false;
        for (name, ty) in &mut *own {
            if ty.is_some() && other.0.get(name) != Some(ty) {
                *ty = None;
                changed = true;
            }
        }
        // The name of a field that only some arrows carry is kept for error messages. Their number
        // is bounded, so that they do not pile up along a chain of choices.
        const REMEMBERED: usize = 64;
        for name in other.0.keys() {
            if own.len() < REMEMBERED && !own.contains_key(name) {
                changed |= own.insert(name.clone(), None).is_none();
            }
        }
        changed
    }
}

impl Builder<'_> {
    pub(super) fn payload(&self, cue: &Cue) -> Payload {
        match cue {
            Cue::Event(event) => self.payloads[event.0].clone(),
            _ => Payload::default(),
        }
    }

    /// Returns the fields that reach each choice.
    pub(super) fn payloads_at_choices(&self) -> HashMap<VertexId, Payload> {
        let is_choice = |vertex: &VertexId| self.sketch.vertices[*vertex].kind == Kind::Choice;
        let mut known = HashMap::<_, Payload>::new();
        let mut onward = HashMap::<_, Vec<_>>::new();
        let mut arriving = Vec::new();
        for arrow in &self.sketch.arrows {
            for target in arrow.to.iter().copied().filter(is_choice) {
                match arrow.source().filter(is_choice) {
                    Some(choice) => onward.entry(choice).or_default().push(target),
                    None if arrow.cue == Cue::Unknown => {}
                    None => arriving.push((target, self.payload(&arrow.cue))),
                }
            }
        }
        let starts = self.sketch.regions.iter().flat_map(|region| &region.start);
        arriving.extend(
            starts
                .copied()
                .filter(is_choice)
                .map(|choice| (choice, Payload::default())),
        );
        while let Some((choice, payload)) = arriving.pop() {
            let changed = known
                .get_mut(&choice)
                .is_none_or(|known| known.meet(&payload));
            let payload = known.entry(choice).or_insert(payload);
            if changed {
                arriving.extend(
                    onward
                        .get(&choice)
                        .into_iter()
                        .flatten()
                        .map(|&next| (next, payload.clone())),
                );
            }
        }
        known
    }
}
