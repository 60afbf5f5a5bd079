//! What each link waits for.

use std::collections::{HashMap, HashSet};

use super::{Cue, Kind, Link, Sketch, VertexId};
use crate::drawing::ShapeKind;
use crate::label::{Length, Timer, Trigger};
use crate::names;
use crate::report::Report;
use crate::resolve::settings::Declared;

fn timer_key(timer: &Timer) -> String {
    match &timer.length {
        Length::Fixed(length) => format!("{} {}", timer.repeats, length.as_nanos()),
        Length::Computed(call) => {
            let arguments = timer.written.text.splitn(3, '(').nth(2).unwrap_or_default();
            let arguments = arguments.trim_end_matches([')', ' ']).replace(' ', "");
            format!(
                "{} {} {arguments}",
                timer.repeats,
                names::snake(&call.name.text)
            )
        }
    }
}

impl Sketch<'_> {
    /// Afterwards a link has one trigger at most.
    pub(super) fn find_cues(&mut self, declared: &Declared, report: &mut Report) -> Option<()> {
        let mut events = self.written_events(declared, report)?;
        let completions = self.add_completions();
        let mut links = Vec::with_capacity(self.links.len());
        for mut link in std::mem::take(&mut self.links) {
            let waits = matches!(self.kind(link.from), Some(Kind::State | Kind::Any))
                && link.cue == Cue::Nothing;
            if let Some(source) = link
                .source()
                .filter(|_| waits && link.label.triggers.is_empty())
            {
                link.cue = if link.label.is_unread {
                    Cue::Unknown
                } else if let Some(&completion) = completions.get(&source) {
                    Cue::Completion(completion)
                } else if self.uml {
                    Cue::Nothing
                } else {
                    Cue::Event(events.implicit(self.implicit_event(&link, source), link.span))
                };
            }
            if link.label.triggers.is_empty() {
                links.push(link);
                continue;
            }
            let mut seen = HashSet::new();
            for (trigger, written) in link.label.triggers.iter().enumerate() {
                let cue = match written {
                    Trigger::Event(event) => Cue::Event(events.named(&event.text)),
                    Trigger::Timer(timer) => Cue::Timer(timer_key(timer)),
                };
                if seen.insert(cue.clone()) {
                    links.push(Link {
                        cue,
                        trigger,
                        ..link.clone()
                    });
                }
            }
        }
        (self.links, self.events) = (links, events);
        self.sort_events();
        self.check_line_words(report);
        self.events.check_count(report)
    }

    /// One for each composite whose every region has a final state, if an arrow waits for that.
    fn add_completions(&mut self) -> HashMap<VertexId, usize> {
        let mut finals = vec![Vec::new(); self.areas.len()];
        for (id, vertex) in self.vertices.iter().enumerate() {
            vertex
                .final_for
                .into_iter()
                .for_each(|area| finals[area].push(id));
        }
        let mut completions = HashMap::new();
        for (id, vertex) in self.vertices.iter().enumerate() {
            if !vertex.inner.is_empty() && vertex.inner.iter().all(|&area| !finals[area].is_empty())
            {
                completions.insert(id, self.completions.len());
                self.completions.push((
                    id,
                    vertex
                        .inner
                        .iter()
                        .map(|&area| std::mem::take(&mut finals[area]))
                        .collect(),
                ));
            }
        }
        completions
    }

    fn implicit_event(&self, link: &Link<'_>, source: VertexId) -> String {
        let name = |vertex: VertexId| self.vertices[vertex].name.trim_end_matches('_');
        match link.edge.and_then(|edge| edge.to.shape) {
            None => "Finish".to_owned(),
            Some(target) if self.drawing.shapes[target].kind == ShapeKind::Join => {
                format!("{}Done", name(source))
            }
            Some(target) => format!("To{}", name(target)),
        }
    }
}
