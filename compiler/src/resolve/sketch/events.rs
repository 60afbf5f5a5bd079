//! Finds the events, and what each link waits for.

use std::collections::{HashMap, HashSet};

use super::{Cue, Event, EventId, Kind, Link, Sketch, VertexId, too_large};
use crate::diagnostic::{Edit, meaning, quoted};
use crate::drawing::ShapeKind;
use crate::label::{Action, Label, Length, Line, Timer, Trigger};
use crate::limits;
use crate::names::{self, Namespace};
use crate::report::Report;
use crate::resolve::settings::Declared;
use crate::span::Span;

#[derive(Default)]
pub(in crate::resolve) struct Events {
    pub list: Vec<Event>,
    by_key: HashMap<String, EventId>,
}

impl Events {
    /// Every event that a label or a line names is known.
    pub fn named(&self, text: &str) -> EventId {
        self.by_key[&names::event_key(text)]
    }
}

/// Counts events while labels are read, so that a file with far too many is refused early.
#[derive(Default)]
pub(super) struct Tally(HashSet<String>);

impl Tally {
    pub fn add(&mut self, label: &Label, report: &mut Report) -> Option<()> {
        let mut found = Vec::new();
        mentions(&label.triggers, &label.actions, &mut found);
        for mention in found {
            self.0.insert(names::event_key(mention.text));
            if self.0.len() > limits::EVENTS {
                return too_many(mention.span, report);
            }
        }
        Some(())
    }
}

fn too_many(span: Span, report: &mut Report) -> Option<()> {
    report.add(too_large(
        span,
        format!(
            "the machine has more events than the limit of {}",
            limits::EVENTS
        ),
    ));
    None
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Trigger,
    Raised,
    Declared,
}

struct Mention<'a> {
    text: &'a str,
    span: Span,
    role: Role,
}

fn mentions<'a>(triggers: &'a [Trigger], actions: &'a [Action], found: &mut Vec<Mention<'a>>) {
    let triggers = triggers.iter().filter_map(|trigger| match trigger {
        Trigger::Event(event) => Some((event, Role::Trigger)),
        Trigger::Timer(_) => None,
    });
    let raised = actions.iter().filter_map(|action| match action {
        Action::Raise(event) => Some((event, Role::Raised)),
        _ => None,
    });
    found.extend(triggers.chain(raised).map(|(event, role)| Mention {
        text: &event.text,
        span: event.span,
        role,
    }));
}

fn timer_key(timer: &Timer) -> String {
    match &timer.length {
        Length::Fixed(length) => format!("{} {}", timer.repeats, length.as_nanos()),
        Length::Computed(_) => {
            let call = timer
                .written
                .text
                .split_once('(')
                .map_or("", |(_, call)| call);
            format!(
                "{} ({}",
                timer.repeats,
                names::event_key(&call.replace("()", ""))
            )
        }
    }
}

impl Sketch<'_> {
    /// Afterwards a link has one trigger at most.
    pub(super) fn find_cues(&mut self, declared: &Declared, report: &mut Report) -> Option<()> {
        let mut events = self.written_events(declared, report)?;
        let mut by_name: HashMap<_, _> = events
            .list
            .iter()
            .map(|it| it.name.clone())
            .zip((0..).map(EventId))
            .collect();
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
                    Cue::Event(
                        *by_name
                            .entry(self.implicit_event(&link, source))
                            .or_insert_with_key(|name| {
                                events.list.push(Event {
                                    name: name.clone(),
                                    label: None,
                                    fields: Vec::new(),
                                    span: link.span,
                                });
                                EventId(events.list.len() - 1)
                            }),
                    )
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
        self.events.check_count(report)
    }

    fn all_mentions<'a>(&'a self, declared: &'a Declared) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        for link in &self.links {
            mentions(&link.label.triggers, &link.label.actions, &mut found);
        }
        for (line, _) in self.vertices.iter().flat_map(|vertex| &vertex.lines) {
            match line {
                Line::Actions(_, actions) => mentions(&[], actions, &mut found),
                Line::Defer(label) => mentions(&label.triggers, &[], &mut found),
                _ => {}
            }
        }
        let names = declared.events.iter().map(|(name, _)| name);
        found.extend(names.map(|name| Mention {
            text: &name.value,
            span: name.span,
            role: Role::Declared,
        }));
        found.sort_by_key(|mention| mention.span);
        found
    }

    fn written_events(&self, declared: &Declared, report: &mut Report) -> Option<Events> {
        let mut events = Events::default();
        let mut spellings = HashMap::new();
        let all = self.all_mentions(declared);
        for mention in &all {
            spellings
                .entry(mention.text)
                .or_insert_with(|| events.spelled(mention, report));
            events.check_count(report)?;
        }
        let wanted: Vec<_> = events
            .list
            .iter()
            .map(|event| (event.name.clone(), event.span))
            .collect();
        for (event, given) in events
            .list
            .iter_mut()
            .zip(Namespace::default().share_out(&wanted))
        {
            if let Some(rival) = given.rival {
                report.add(
                    (meaning::NAME_COLLISION.at(
                        event.span,
                        format!("two events would be called {} in Rust", quoted(&event.name)),
                    ))
                    .label(format!("this one becomes {}", quoted(&given.name)))
                    .also(rival, "this one keeps the name")
                    .help("if they are one event, spell them alike; if not, reword one"),
                );
            }
            event.name = given.name;
        }
        let mut declarations = HashMap::new();
        for (name, fields) in &declared.events {
            let event = events.named(&name.value);
            match declarations.insert(event, name.span) {
                None => events.list[event.0].fields.clone_from(fields),
                Some(first) => {
                    let mistake = meaning::INVALID_SETTING.at(
                        name.span,
                        format!("the event {} is declared twice", quoted(&name.value)),
                    );
                    report.add(
                        mistake
                            .label("declared again here")
                            .also(first, "first declared here"),
                    );
                }
            }
        }
        if self.uml && !report.failed {
            let triggers = || {
                all.iter()
                    .filter(|mention| mention.role == Role::Trigger)
                    .map(|mention| mention.text)
            };
            let mut seen: HashSet<_> = triggers().map(|text| spellings[text]).collect();
            for mention in all
                .iter()
                .filter(|mention| seen.insert(spellings[mention.text]))
            {
                let warning = meaning::UNUSED_EVENT.at(
                    mention.span,
                    format!("nothing takes the event {}", quoted(mention.text)),
                );
                let help = match mention.role {
                    Role::Raised => format!(
                        "to call a method instead, write `raise_{}`",
                        names::snake(mention.text)
                    ),
                    _ => "put it on an arrow, or remove this line".to_owned(),
                };
                report.unknown(warning.help(help), mention.text, triggers());
            }
        }
        Some(events)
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

    /// Puts the implicit events in their place among the written ones.
    fn sort_events(&mut self) {
        let mut sorted: Vec<_> = std::mem::take(&mut self.events.list)
            .into_iter()
            .enumerate()
            .collect();
        sorted.sort_by_key(|(_, event)| event.span);
        let mut moved = vec![EventId(0); sorted.len()];
        for (new, (old, event)) in sorted.into_iter().enumerate() {
            moved[old] = EventId(new);
            self.events.list.push(event);
        }
        let cues = self
            .links
            .iter_mut()
            .filter_map(|link| match &mut link.cue {
                Cue::Event(event) => Some(event),
                _ => None,
            });
        cues.chain(self.events.by_key.values_mut())
            .for_each(|event| *event = moved[event.0]);
    }
}

impl Events {
    fn check_count(&self, report: &mut Report) -> Option<()> {
        let Some(event) = self.list.get(limits::EVENTS) else {
            return Some(());
        };
        too_many(event.span, report)
    }

    /// The event of a spelling that is met for the first time.
    fn spelled(&mut self, mention: &Mention<'_>, report: &mut Report) -> EventId {
        let (name, span, next) = (
            names::camel(mention.text),
            mention.span,
            EventId(self.list.len()),
        );
        let id = *self
            .by_key
            .entry(names::event_key(mention.text))
            .or_insert(next);
        match self.list.get(id.0) {
            None => self.list.push(Event {
                name,
                label: Some(mention.text.to_owned()),
                fields: Vec::new(),
                span,
            }),
            Some(first) if first.name != name => {
                let spelling = first.label.clone().unwrap_or_default();
                report.add(
                    (meaning::MIXED_SPELLING.at(
                        span,
                        format!(
                            "{} and {} are one event",
                            quoted(&spelling),
                            quoted(mention.text)
                        ),
                    ))
                    .also(
                        first.span,
                        format!("this spelling names it {}", quoted(&first.name)),
                    )
                    .suggest("spell them alike", vec![Edit::new(span, spelling)]),
                );
            }
            Some(_) => {}
        }
        id
    }
}
