//! Reads the labels of arrows and the lines on states.

use std::rc::Rc;

use super::events::Tally;
use super::shapes::marked;
use super::{Arrow, Kind, Origin, Sketch, VertexId, too_large};
use crate::diagnostic::{Diagnostic, Edit, meaning, quoted};
use crate::label::{self, Label, Line, Position, Trigger};
use crate::order::Order;
use crate::report::Report;
use crate::resolve::settings::{Declared, uml_line};
use crate::span::{Span, Text};
use crate::{limits, names};

/// Splits a text at each `<br>` and `\n`, into the lines that the picture shows.
fn lines(text: &Text) -> impl Iterator<Item = Text> {
    let end = text.value.len();
    let mut start = 0;
    let parts = names::line_breaks(&text.value)
        .chain(std::iter::once(end..end))
        .map(move |gap| text.part(&text.value[std::mem::replace(&mut start, gap.end)..gap.start]));
    parts.filter(|line| !line.value.is_empty())
}

/// Returns the error for a trigger or a weight that cannot stand on this arrow or line.
fn misplaced(label: &Label, source: Kind, is_internal: bool) -> Option<Diagnostic> {
    if let Some((_, span)) = label.weight {
        let mistake = meaning::MISPLACED.at(span, "only a branch of a choice can have a weight");
        return Some(
            mistake.help("lead the arrow to a `<<choice>>`, and weigh the arrows out of that"),
        );
    }
    label.triggers.iter().find_map(|trigger| match trigger {
        Trigger::Timer(timer) if source == Kind::Any => Some(
            (meaning::MISPLACED.at(
                timer.written.span,
                "an arrow from `[any]` cannot have a timer",
            ))
            .help("put the states in a composite, and draw the arrow from that"),
        ),
        Trigger::Timer(timer) if timer.repeats && !is_internal => Some(
            (meaning::MISPLACED.at(
                timer.written.span,
                "an arrow leaves its state, so its timer cannot repeat",
            ))
            .help("write `after` here, or put `every 2s / action` on a line of the state"),
        ),
        _ => None,
    })
}

impl Sketch<'_> {
    pub(super) fn read_labels(&mut self, declared: &Declared, report: &mut Report) -> Option<()> {
        self.mark_weighted(declared, report);
        let (mut like_uml, mut tally) = (Vec::new(), Tally::default());
        for index in 0..self.arrows.len() {
            let arrow = &self.arrows[index];
            if let Some(text) = arrow.text() {
                let label = self.label(arrow, text, declared, &mut like_uml, report);
                self.arrows[index].label = Rc::new(label);
                tally.add(&self.arrows[index].label, report)?;
            }
        }
        self.check_answers(declared, report);
        let drawing = self.drawing;
        let mut texts: Vec<Vec<&Text>> = drawing
            .shapes
            .iter()
            .map(|it| it.descriptions.iter().collect())
            .collect();
        for note in &drawing.notes {
            note.shape
                .into_iter()
                .for_each(|shape| texts[shape].extend(&note.lines));
        }
        for (vertex, mut texts) in texts.into_iter().enumerate() {
            texts.order_by_key(|text| text.span);
            for line in texts.into_iter().flat_map(lines) {
                let before = self.arrows.len();
                self.read_line(vertex, line, declared, &mut like_uml, report);
                (self.arrows[before..].iter())
                    .try_for_each(|arrow| tally.add(&arrow.label, report))?;
            }
        }
        self.read_classes(declared, report);
        for (&vertex, lines) in &drawing.illustrations {
            self.vertices[vertex].docs.extend_from_slice(lines);
        }
        self.arrows.order_by_key(|arrow| arrow.span.start);
        let has_uml_settings = declared.vars.len()
            + declared.params.len()
            + declared.data.len()
            + declared.functions.len()
            + declared.properties.len()
            + declared.weighted.len()
            > 0;
        if !declared.is_incomplete && !has_uml_settings {
            self.offer_uml(like_uml, report);
        }
        self.check_copies(report)
    }

    /// Warns of each question whose answers were probably meant as weights or guards.
    fn check_answers(&self, declared: &Declared, report: &mut Report) {
        let is_branch =
            |arrow: &Arrow<'_>| !matches!(self.kind(arrow.from), Some(Kind::State | Kind::Any));
        for group in self.groups(|arrow| is_branch(arrow).then_some(arrow.from)) {
            let labels: Vec<_> = group
                .iter()
                .map(|&arrow| &*self.arrows[arrow].label)
                .collect();
            let mut doubts = Vec::from_iter(label::like_weights(&labels));
            if self.uml {
                doubts.extend(label::doubtful_answers(&labels, declared));
            }
            doubts.into_iter().for_each(|doubt| report.add(doubt));
        }
    }

    /// Reads an arrow's label. `like_uml` gathers the plain labels that seem to be UML.
    fn label(
        &self,
        arrow: &Arrow<'_>,
        text: &Text,
        declared: &Declared,
        like_uml: &mut Vec<Span>,
        report: &mut Report,
    ) -> Label {
        let position = match self.kind(arrow.from) {
            Some(Kind::State | Kind::Any) => Position::Arrow,
            Some(kind @ (Kind::Fork | Kind::Join)) => {
                let message = format!("an arrow out of a {} cannot have a label", kind.noun());
                let oddity = self.odd(text.span, message, "read as documentation");
                report.add(
                    oddity
                        .help("it is taken at once; to decide between arrows, use a `<<choice>>`"),
                );
                return Label::default();
            }
            _ => Position::Branch,
        };
        if !self.uml && label::looks_like_uml(text, position) {
            like_uml.push(text.span);
        }
        let is_weighted = (arrow.source()).is_some_and(|it| self.vertices[it].is_weighted);
        let read = |text: &Text| match (self.uml, is_weighted) {
            (_, true) => label::weighted(text),
            (true, false) => label::uml(text, position),
            (false, false) => label::plain(text, position),
        };
        let source = self
            .kind(arrow.from)
            .filter(|_| position == Position::Arrow);
        let found = label::spelled(text, declared, read).and_then(|found| {
            let mistake = source.and_then(|kind| misplaced(&found.0, kind, false));
            mistake.map_or(Ok(found), |mistake| Err(mistake.into()))
        });
        match found {
            Ok((label, Some(misread))) => {
                report.add(misread);
                return label;
            }
            Ok((label, None)) => {
                for mut slip in label::label_slips(text, &label, declared) {
                    // An arrow from `[any]` cannot have the timer that the fix would make.
                    if source == Some(Kind::Any) && slip.check == meaning::LOOKS_LIKE_TIMER {
                        slip.fix = None;
                    }
                    report.add(slip);
                }
                return label;
            }
            Err(mistake) => report.add(*mistake),
        }
        Label {
            is_unread: true,
            ..Label::default()
        }
    }

    fn read_line(
        &mut self,
        id: VertexId,
        text: Text,
        declared: &Declared,
        like_uml: &mut Vec<Span>,
        report: &mut Report,
    ) {
        let is_short = text.value.len() <= limits::LABEL_BYTES;
        if self.uml && is_short && self.read_properties(id, &text, declared, report) {
            return self.check_name_shows(id, &text, report);
        }
        let kind = self.vertices[id].kind;
        let line = if self.uml && is_short {
            label::spelled(&text, declared, label::line).map(|(line, misread)| {
                let Some(misread) = misread else {
                    let slips = label::line_slips(&text, &line, declared);
                    slips.into_iter().for_each(|slip| report.add(slip));
                    return line;
                };
                report.add(misread);
                match line {
                    // The warning already says why the line is documentation.
                    Line::Unread(_) => Line::Prose,
                    line => line,
                }
            })
        } else if self.uml && text.value.contains('/') {
            let reason = format!(
                "it is longer than the limit of {} KiB",
                limits::LABEL_BYTES >> 10
            );
            Ok(Line::Unread(Box::new(
                meaning::UNREAD_LINE.at(text.span, reason),
            )))
        } else {
            like_uml.extend(
                (is_short && !self.uml && label::line_looks_like_uml(&text)).then_some(text.span),
            );
            Ok(Line::Prose)
        };
        match line {
            Err(mistake) => report.add(*mistake),
            Ok(Line::Prose)
                if text.value == self.vertices[id].id || marked(&text.value).is_some() => {}
            Ok(Line::Prose) => self.vertices[id].docs.push(text.value),
            Ok(Line::Unread(reason)) => {
                report.add(
                    (meaning::UNREAD_LINE.at(reason.primary.span, "this line has a slash, but is read as documentation"))
                        .label(reason.message)
                        .help("an action line is `entry / action`, `exit / action` or `Event [guard] / action`"),
                );
                self.vertices[id].docs.push(text.value);
            }
            Ok(_) if kind != Kind::State => {
                let message = format!(
                    "the {} {} is never active, so this line cannot apply",
                    kind.noun(),
                    quoted(&self.vertices[id].id)
                );
                report.add(
                    meaning::MISPLACED
                        .at(text.span, message)
                        .help("put it on a state or a composite"),
                );
            }
            Ok(line) => {
                if let (Line::Actions(..), Some((word, _))) = (&line, text.value.split_once('/')) {
                    let is_capitalised = word.contains(char::is_uppercase);
                    self.capitalised
                        .extend(is_capitalised.then(|| text.part(word)));
                }
                self.check_name_shows(id, &text, report);
                self.add_line(id, line, text.span, report);
            }
        }
    }

    fn add_line(&mut self, id: VertexId, line: Line, span: Span, report: &mut Report) {
        if let Line::Internal(label) | Line::Defer(label) = &line {
            if let Some(mistake) = misplaced(label, Kind::State, true) {
                return report.add(mistake);
            }
        }
        match line {
            Line::Internal(label) => self.arrows.push(Arrow {
                to: Vec::new(),
                label: Rc::new(label),
                ..Arrow::generated(Origin::Vertex(id), id, span)
            }),
            line => self.vertices[id].lines.push((line, span)),
        }
    }

    /// Warns if an action line is a state's first description, which Mermaid shows in place of its id.
    fn check_name_shows(&self, id: VertexId, line: &Text, report: &mut Report) {
        let shape = &self.drawing.shapes[id];
        if shape
            .descriptions
            .first()
            .is_none_or(|first| first.span.start != line.span.start)
        {
            return;
        }
        let warning = (meaning::HIDDEN_NAME.at(
            line.span,
            format!("the picture does not show the name {}", quoted(&shape.id)),
        ))
        .label("Mermaid draws this line in its place");
        // The fix needs the start of the statement. That is known only for `Id : line`, where the
        // id stands right before the line, and not for an alias or an id with a class.
        let mention = shape
            .mentions
            .iter()
            .find(|it| (it.end..=it.end + " : ".len()).contains(&line.span.start));
        report.add(match mention {
            _ if !self.vertices[id].inner.is_empty() => warning.help(format!(
                "write it in a note: `note right of {} : {}`",
                shape.id, line.value
            )),
            Some(mention) => {
                let edit = Edit::new(
                    Span::new(mention.start, mention.start),
                    format!("{0} : {0}\n", shape.id),
                );
                warning.fix("describe the state by its name first", vec![edit])
            }
            None => warning.help(format!("write `{0} : {0}` above it", shape.id)),
        });
    }

    fn offer_uml(&self, mut places: Vec<Span>, report: &mut Report) {
        places.order();
        let Some((&first, others)) = places.split_first() else {
            return;
        };
        let warning = (meaning::LOOKS_LIKE_UML.at(
            first,
            "this looks like UML, but the diagram is read as plain text",
        ))
        .label("no guard is tested and no action runs")
        .help(crate::prose::ADOPT_HELP)
        .help("if it is prose, add `%% mmd2rs: allow looks-like-uml`")
        .suggest(
            "read labels as `trigger [guard] / action`",
            uml_line(self.drawing),
        );
        report.add(
            others
                .iter()
                .take(2)
                .fold(warning, |warning, &span| warning.also(span, "nor here")),
        );
    }

    /// Limits the size of the labels, each of which is later copied for each of its triggers.
    fn check_copies(&self, report: &mut Report) -> Option<()> {
        let arrows = self.arrows.iter().map(|arrow| (&*arrow.label, arrow.span));
        let deferrals = self
            .vertices
            .iter()
            .flat_map(|it| &it.lines)
            .filter_map(|(line, span)| match line {
                Line::Defer(label) => Some((label, *span)),
                _ => None,
            });
        let mut bytes = 0;
        for (label, span) in arrows.chain(deferrals) {
            bytes += label.triggers.len().saturating_sub(1) * span.range().len();
            if bytes > limits::FILE_BYTES {
                let limit = limits::FILE_BYTES >> 20;
                report.add(too_large(
                    span,
                    format!(
                        "written out for each trigger, the labels pass the limit of {limit} MiB"
                    ),
                ));
                return None;
            }
        }
        Some(())
    }
}
