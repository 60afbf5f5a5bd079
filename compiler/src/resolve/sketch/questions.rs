//! One trigger that leads several ways, with no guard to tell them apart.

use std::collections::HashSet;

use super::{Cue, Kind, Link, Sketch, VertexId};
use crate::diagnostic::{meaning, quoted};
use crate::label::Trigger;
use crate::names;
use crate::report::Report;

impl Sketch<'_> {
    pub(super) fn ask_where_ambiguous(&mut self, report: &mut Report) {
        let groups = self.groups(|link| {
            let waits = matches!(self.kind(link.from), Some(Kind::State | Kind::Any));
            (waits && link.label.condition().is_none() && link.cue != Cue::Unknown)
                .then(|| (link.from, link.cue.clone()))
        });
        for group in groups.into_iter().filter(|group| group.len() > 1) {
            let first = &self.links[group[0]];
            let ways: HashSet<_> = group.iter().map(|&link| &self.links[link].to).collect();
            // A repeated arrow is no second way; it is reported as one that never fires.
            let acts = |&link: &usize| !self.links[link].label.actions.is_empty();
            let Some(source) = first
                .source()
                .filter(|_| ways.len() > 1 || group.iter().any(acts))
            else {
                continue;
            };
            let (subject, word) = self.cue_words(first);
            let question = format!("{} {word}", self.vertices[source].name);
            self.report_ambiguity(&group, source, &subject, &question, report);
            if !self.uml {
                self.add_choice(&group, question);
            }
        }
    }

    /// How a message, and a method's name, speak of what a link waits for.
    fn cue_words(&self, link: &Link<'_>) -> (String, String) {
        match (&link.cue, link.label.triggers.get(link.trigger)) {
            (_, Some(Trigger::Timer(timer))) => {
                (quoted(&timer.written.text), timer.written.text.clone())
            }
            (Cue::Event(event), _) => {
                let event = &self.events.list[event.0];
                (
                    quoted(event.label.as_ref().unwrap_or(&event.name)),
                    event.name.clone(),
                )
            }
            (Cue::Completion(_), _) => ("finishing".to_owned(), "done".to_owned()),
            _ => ("an arrow without a trigger".to_owned(), String::new()),
        }
    }

    fn report_ambiguity(
        &self,
        group: &[usize],
        source: VertexId,
        subject: &str,
        question: &str,
        report: &mut Report,
    ) {
        let Some((&last, earlier)) = group.split_last() else {
            return;
        };
        let message = format!(
            "{subject} leads more than one way from {}",
            quoted(&self.vertices[source].id)
        );
        let way = |link: usize| match self.links[link].edge {
            Some(edge) => format!(
                "to {}",
                quoted(edge.to.shape.map_or("[*]", |it| &self.vertices[it].id))
            ),
            None => "handled inside the state".to_owned(),
        };
        let found = meaning::AMBIGUOUS_ARROWS
            .at(self.links[last].span, message)
            .label(way(last));
        let found = earlier.iter().take(8).fold(found, |found, &link| {
            found.also(self.links[link].span, way(link))
        });
        report.add(if self.uml {
            found.into_error().help("give all but one of them a guard, or lead one arrow to a `<<choice>>`")
        } else {
            found
                .help(format!("the machine asks which, through the method {}", quoted(&names::member(question))))
                .help("to be explicit, give them different labels, or lead one arrow to a `<<choice>>`")
        });
    }
}
