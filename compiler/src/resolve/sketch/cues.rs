//! What each arrow waits for.

use std::collections::{HashMap, HashSet};

use super::{Arrow, Cue, Kind, Sketch, VertexId};
use crate::drawing::ShapeKind;
use crate::label::{Length, Timer, Trigger};
use crate::names;
use crate::report::Report;
use crate::resolve::settings::Declared;

fn timer_key(timer: &Timer) -> String {
    match &timer.length {
        Length::Fixed(length) => format!("{} {}", timer.repeats, length.as_nanos()),
        Length::Value(_) => {
            let value = timer.written.text.split_once('(').unwrap_or_default().1;
            format!("{} ({}", timer.repeats, value.replace(' ', ""))
        }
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
    /// Sets each arrow's cue. An arrow with several triggers is replaced by one arrow for each.
    pub(super) fn find_cues(&mut self, declared: &Declared, report: &mut Report) -> Option<()> {
        let mut events = self.written_events(declared, report)?;
        let completions = self.add_completions();
        let mut arrows = Vec::with_capacity(self.arrows.len());
        for mut arrow in std::mem::take(&mut self.arrows) {
            let waits = matches!(self.kind(arrow.from), Some(Kind::State | Kind::Any))
                && arrow.cue == Cue::Nothing;
            if let Some(source) = arrow
                .source()
                .filter(|_| waits && arrow.label.triggers.is_empty())
            {
                arrow.cue = if arrow.label.is_unread {
                    Cue::Unknown
                } else if let Some(&completion) = completions.get(&source) {
                    Cue::Completion(completion)
                } else if self.uml {
                    Cue::Nothing
                } else {
                    Cue::Event(events.implicit(self.implicit_event(&arrow, source), arrow.span))
                };
            }
            if arrow.label.triggers.is_empty() {
                arrows.push(arrow);
                continue;
            }
            let mut seen = HashSet::new();
            for (trigger, written) in arrow.label.triggers.iter().enumerate() {
                let cue = match written {
                    Trigger::Event(event) => Cue::Event(events.named(&event.text)),
                    Trigger::Timer(timer) => Cue::Timer(timer_key(timer)),
                    Trigger::Wildcard => Cue::Unknown,
                    Trigger::Ending(name) => self.cue_of_ending(&arrow, name),
                };
                if seen.insert(cue.clone()) {
                    arrows.push(Arrow {
                        cue,
                        trigger,
                        ..arrow.clone()
                    });
                }
            }
        }
        (self.arrows, self.events) = (arrows, events);
        self.sort_events();
        self.check_line_words(report);
        if !declared.is_incomplete {
            self.check_field_lists(report);
        }
        self.events.check_count(report)
    }

    /// Adds a completion for each composite whose every region has a final state, and returns its
    /// index by the composite.
    fn add_completions(&mut self) -> HashMap<VertexId, usize> {
        let mut finals = vec![Vec::new(); self.regions.len()];
        for (id, vertex) in self.vertices.iter().enumerate() {
            vertex
                .final_for
                .into_iter()
                .for_each(|region| finals[region].push(id));
        }
        let mut completions = HashMap::new();
        for (id, vertex) in self.vertices.iter().enumerate() {
            if !vertex.inner.is_empty()
                && vertex
                    .inner
                    .iter()
                    .all(|&region| !finals[region].is_empty())
            {
                completions.insert(id, self.completions.len());
                self.completions.push((
                    id,
                    vertex
                        .inner
                        .iter()
                        .map(|&region| std::mem::take(&mut finals[region]))
                        .collect(),
                ));
            }
        }
        completions
    }

    fn implicit_event(&self, arrow: &Arrow<'_>, source: VertexId) -> String {
        let name = |vertex: VertexId| self.vertices[vertex].name.trim_end_matches('_');
        match arrow.drawn.and_then(|drawn| drawn.to.shape) {
            None => "Finish".to_owned(),
            Some(target) if self.drawing.shapes[target].kind == ShapeKind::Join => {
                format!("{}Done", name(source))
            }
            Some(target) => format!("To{}", name(target)),
        }
    }
}
