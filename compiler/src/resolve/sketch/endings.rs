//! The arrows that leave a sub-machine when it has finished. Each final state at the top of its diagram
//! is an *ending*, and a trigger that names one waits for a completion with that final state alone.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Arrow, Cue, Sketch, VertexId};
use crate::diagnostic::{Edit, meaning, nearest, quoted};
use crate::drawing::SubMachine;
use crate::label::{Label, Phrase, Trigger};
use crate::names;
use crate::report::Report;
use crate::resolve::settings::Declared;

#[derive(Default)]
pub(super) struct Endings {
    /// Each final state, with its id in the sub-machine's own diagram.
    all: Vec<(String, VertexId)>,
    /// The index in `all` for each of those ids, and for each one's key as an event.
    by_name: HashMap<String, usize>,
    /// The completion of each ending that a trigger names.
    completions: HashMap<VertexId, usize>,
}

impl Endings {
    fn named(&self, words: &str) -> Option<VertexId> {
        let by_key = || self.by_name.get(&names::event_key(words));
        Some(self.all[*self.by_name.get(words).or_else(by_key)?].1)
    }
}

/// Whether parentheses follow the event, as in `Failed()`. They say that it is no ending.
fn has_parentheses(label: &Label, event: &Phrase) -> bool {
    label
        .field_lists
        .iter()
        .any(|it| it.event.span == event.span)
}

impl Sketch<'_> {
    /// Returns a vertex's id in the diagram that the state `holder` holds.
    pub(in crate::resolve) fn id_inside(&self, holder: VertexId, vertex: VertexId) -> &str {
        let id = &self.vertices[vertex].id;
        let inner = id.strip_prefix(&self.vertices[holder].id);
        inner.and_then(|it| it.strip_prefix('.')).unwrap_or(id)
    }

    /// Returns the innermost state that is or holds the vertex, and that holds a sub-machine.
    pub(in crate::resolve) fn holder_of(&self, vertex: VertexId) -> Option<VertexId> {
        self.lineage(vertex)
            .find(|&it| self.vertices[it].holds_machine)
    }

    /// Tells the triggers that name an ending from those that name an event.
    pub(super) fn find_endings(&mut self) {
        for (id, vertex) in self.vertices.iter().enumerate() {
            let owner = vertex
                .final_for
                .and_then(|region| self.regions[region].owner);
            let Some(owner) = owner.filter(|&it| self.vertices[it].holds_machine) else {
                continue;
            };
            let name = match vertex.is_generated {
                true => "End".to_owned(),
                false => self.id_inside(owner, id).to_owned(),
            };
            let endings = self.endings.entry(owner).or_default();
            for key in [name.clone(), names::event_key(&name)] {
                endings.by_name.entry(key).or_insert(endings.all.len());
            }
            endings.all.push((name, id));
        }
        for arrow in self.arrows.iter_mut().filter(|it| it.drawn.is_some()) {
            let Some(endings) = arrow.source().and_then(|it| self.endings.get(&it)) else {
                continue;
            };
            let mut label = Label::clone(&arrow.label);
            for trigger in &mut label.triggers {
                match trigger {
                    Trigger::Event(name)
                        if endings.named(&name.text).is_some()
                            && !has_parentheses(&arrow.label, name) =>
                    {
                        *trigger = Trigger::Ending(name.clone());
                    }
                    _ => {}
                }
            }
            arrow.label = Rc::new(label);
        }
    }

    pub(super) fn cue_of_ending(&mut self, arrow: &Arrow<'_>, name: &Phrase) -> Cue {
        let found = arrow.source().and_then(|state| {
            let endings = self.endings.get_mut(&state)?;
            let last = endings.named(&name.text)?;
            Some(*endings.completions.entry(last).or_insert_with(|| {
                self.completions.push((state, vec![vec![last]]));
                self.completions.len() - 1
            }))
        });
        found.map_or(Cue::Unknown, Cue::Completion)
    }

    /// Makes the arrows without a trigger wait for just those endings that no other arrow takes.
    pub(super) fn route_endings(&mut self, declared: &Declared, report: &mut Report) {
        if self.drawing.sub_machines.is_empty() {
            return;
        }
        let (outs, _) = self.adjacency();
        self.warn_of_missed_endings(declared, report);
        let mut unused = HashSet::new();
        for sub_machine in &self.drawing.sub_machines {
            unused.extend(self.route(sub_machine, &outs[sub_machine.state], report));
        }
        let mut indices = 0..;
        self.arrows
            .retain(|_| indices.next().is_none_or(|it| !unused.contains(&it)));
    }

    /// Routes the endings of one sub-machine, whose arrows are `outs`. Returns the arrows for which
    /// no ending is left.
    fn route(
        &mut self,
        sub_machine: &SubMachine,
        outs: &[usize],
        report: &mut Report,
    ) -> Vec<usize> {
        let Some(endings) = self.endings.remove(&sub_machine.state) else {
            return Vec::new();
        };
        let (mut others, mut certain) = (Vec::new(), HashSet::new());
        for &index in outs {
            let arrow = &self.arrows[index];
            match arrow.cue {
                _ if arrow.label.is_unread => return Vec::new(),
                Cue::Completion(completion) if arrow.label.triggers.is_empty() => {
                    others.push((index, completion))
                }
                Cue::Completion(completion) if arrow.label.condition().is_none() => {
                    _ = certain.insert(completion)
                }
                _ => {}
            }
        }
        let count = self.arrows.len();
        let mut unnamed = Vec::new();
        for (name, last) in &endings.all {
            match endings.completions.get(last) {
                Some(completion) if certain.contains(completion) => {}
                Some(&completion) => {
                    for &(other, _) in &others {
                        self.arrows.push(Arrow {
                            cue: Cue::Completion(completion),
                            is_fallback: true,
                            ..self.arrows[other].clone()
                        });
                    }
                }
                None if others.is_empty() => self.warn_of_ending(sub_machine, name, *last, report),
                None => unnamed.push(*last),
            }
        }
        let Some(&(first, whole)) = others.first().filter(|_| !endings.completions.is_empty())
        else {
            return Vec::new();
        };
        if !unnamed.is_empty() {
            self.completions[whole].1 = vec![unnamed];
            return Vec::new();
        }
        if self.arrows.len() == count {
            let warning =
                meaning::DEAD_ARROW.at(self.arrows[first].span, "this arrow can never fire");
            report.add(
                warning
                    .label("every ending has an arrow of its own")
                    .help("remove it, or give it a trigger"),
            );
        }
        others.into_iter().map(|(index, _)| index).collect()
    }

    fn warn_of_ending(
        &self,
        sub_machine: &SubMachine,
        name: &str,
        last: VertexId,
        report: &mut Report,
    ) {
        let state = sub_machine.state;
        let around = self.regions[self.vertices[state].region]
            .owner
            .and_then(|it| self.holder_of(it));
        let id = around.map_or(self.vertices[state].id.as_str(), |it| {
            self.id_inside(it, state)
        });
        let message = format!(
            "no arrow leaves {} when it ends in {}",
            quoted(id),
            quoted(name)
        );
        report.add(
            (meaning::UNHANDLED_ENDING.at(sub_machine.line, message))
                .also(self.vertices[last].span, "it would stay here")
                .help(format!(
                    "draw `{id} --> .. : {name}`, or an arrow from `{id}` without a trigger"
                )),
        );
    }

    /// Warns of each event that only the state of a sub-machine takes, and that is named like a state in it.
    fn warn_of_missed_endings(&self, declared: &Declared, report: &mut Report) {
        let holder =
            |arrow: &Arrow<'_>| arrow.source().filter(|&it| self.vertices[it].holds_machine);
        let mut known = HashSet::new();
        for arrow in self.arrows.iter().filter(|arrow| holder(arrow).is_none()) {
            known.insert(arrow.cue.clone());
        }
        for (name, _) in &declared.events {
            known.insert(Cue::Event(self.events.named(&name.value)));
        }
        let ids: HashMap<_, _> = self
            .vertices
            .iter()
            .map(|it| (it.id.as_str(), it.span))
            .collect();
        for arrow in self.arrows.iter().filter(|it| !known.contains(&it.cue)) {
            let (Some(state), Some(Trigger::Event(event))) =
                (holder(arrow), arrow.label.triggers.get(arrow.trigger))
            else {
                continue;
            };
            if has_parentheses(&arrow.label, event) {
                continue;
            }
            let message = format!(
                "{} is read as an event, and not as an ending",
                quoted(&event.text)
            );
            let warning = meaning::DOUBTFUL_READING.at(event.span, message);
            let keep = format!("if it is an event, write `{}()`", event.text);
            let endings = self.endings.get(&state).map_or(&[][..], |it| &it.all);
            let id = format!("{}.{}", self.vertices[state].id, event.text);
            if let Some(&span) = ids.get(id.as_str()) {
                let note = match arrow.drawn {
                    Some(_) => "this state is not final",
                    None => "only an arrow can take this ending",
                };
                report.add(warning.also(span, note).help(keep));
            } else if let Some(name) = nearest(&event.text, endings.iter().map(|it| it.0.as_str()))
            {
                let title = format!("perhaps you meant {}", quoted(name));
                report.add(
                    warning
                        .help(keep)
                        .suggest(title, vec![Edit::new(event.span, name)]),
                );
            }
        }
    }
}
