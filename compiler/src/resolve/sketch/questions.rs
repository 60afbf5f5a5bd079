//! Handles a trigger that leads several ways with no guard to tell them apart. It is a question in
//! the plain reading, and an error in UML.

use std::collections::HashSet;

use super::{Arrow, Cue, Kind, Sketch, VertexId};
use crate::diagnostic::{meaning, quoted};
use crate::label::Trigger;
use crate::names;
use crate::report::Report;

impl Sketch<'_> {
    pub(super) fn ask_where_ambiguous(&mut self, report: &mut Report) {
        let groups = self.groups(|arrow| {
            let waits = matches!(self.kind(arrow.from), Some(Kind::State | Kind::Any));
            (waits && arrow.label.condition().is_none() && arrow.cue != Cue::Unknown)
                .then(|| (arrow.from, arrow.cue.clone()))
        });
        for group in groups.into_iter().filter(|group| group.len() > 1) {
            let first = &self.arrows[group[0]];
            let targets: HashSet<_> = group.iter().map(|&arrow| &self.arrows[arrow].to).collect();
            // An arrow that only repeats another is not ambiguous. It is reported later, as one
            // that never fires.
            let acts = |&arrow: &usize| !self.arrows[arrow].label.actions.is_empty();
            let Some(source) = first
                .source()
                .filter(|_| targets.len() > 1 || group.iter().any(acts))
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

    /// How a message, and a method's name, speak of what an arrow waits for.
    fn cue_words(&self, arrow: &Arrow<'_>) -> (String, String) {
        match (&arrow.cue, arrow.label.triggers.get(arrow.trigger)) {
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
        let destination = |arrow: usize| match self.arrows[arrow].drawn {
            Some(drawn) => format!(
                "to {}",
                quoted(drawn.to.shape.map_or("[*]", |it| &self.vertices[it].id))
            ),
            None => "handled inside the state".to_owned(),
        };
        let found = meaning::AMBIGUOUS_ARROWS
            .at(self.arrows[last].span, message)
            .label(destination(last));
        let found = earlier.iter().take(8).fold(found, |found, &arrow| {
            found.also(self.arrows[arrow].span, destination(arrow))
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
