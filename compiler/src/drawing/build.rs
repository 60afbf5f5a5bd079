//! Turns statements into shapes, edges and notes, by Mermaid's rules of merging and ownership.

use super::{Class, Drawing, Edge, Endpoint, Note, Scope, Shape, ShapeId, ShapeKind};
use crate::diagnostic::{Diagnostic, picture};
use crate::span::{Span, Text};
use crate::syntax::{Marker, Prepared, Range, Reference, Statement, lines};
use crate::{limits, names};
use std::collections::HashMap;

/// Reading stops at the first limit that is passed.
pub(super) type Limited<T = ()> = Result<T, Box<Diagnostic>>;

/// What a statement does with a state that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Target,
    /// The target of an arrow from `[*]`.
    Initial,
    Bare,
    /// A description, an alias or a marker.
    Declared,
    Block,
    Noted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    /// An index into [`Builder::areas`].
    pub area: u32,
    pub role: Role,
}

/// The top level, or the statements of a block up to a `--` or its `}`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    /// The region that the area belongs to, which is known once the block is closed.
    pub scope: Scope,
    pub is_empty: bool,
    /// The `--` that stands before or after the area.
    pub divider: Option<Span>,
    /// The state whose embedded diagram this is a part of. Each such diagram has ids of its own.
    pub diagram: Option<ShapeId>,
}

/// How the statements mention a shape, which the warnings need and the drawing does not keep.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// The area and role of each of [`Shape::mentions`].
    pub mentions: Vec<Mention>,
    /// The mention that decides where it is drawn, unless that is the top level.
    pub placed_by: Option<usize>,
    /// The first mention inside its own block.
    pub inside_itself: Option<Span>,
    /// Whether it is a `mermaid` block.
    pub is_embedding: bool,
    open_blocks: usize,
    regions: usize,
    /// The region that its blocks without `--` share.
    undivided: Option<usize>,
}

pub(super) struct Builder<'a> {
    pub source: &'a Prepared<'a>,
    pub drawing: Drawing,
    pub records: Vec<Record>,
    pub areas: Vec<Area>,
    /// The area in which each of [`Drawing::edges`] is written.
    pub edge_areas: Vec<u32>,
    /// Each shape, by its [`Area::diagram`] and its id.
    pub ids: HashMap<(Option<ShapeId>, &'a str), ShapeId>,
    /// The id in each `A@{ view: collapsed }`, and the area in which that is written.
    pub folds: Vec<(Range, u32)>,
    statements: usize,
    /// The open composites, each with its areas so far.
    open: Vec<(ShapeId, Vec<u32>)>,
}

fn exceeded(span: Span, message: String, help: &str) -> Box<Diagnostic> {
    Box::new(picture::LIMIT_EXCEEDED.at(span, message).help(help))
}

pub(super) fn too_deep(span: Span) -> Box<Diagnostic> {
    let message = format!(
        "states are nested deeper than the limit of {} levels",
        limits::NESTING
    );
    exceeded(
        span,
        message,
        "move the inner states to a diagram of their own",
    )
}

pub(super) fn drawn_as(marker: Marker) -> ShapeKind {
    match marker {
        Marker::Choice => ShapeKind::Choice,
        Marker::Fork => ShapeKind::Fork,
        Marker::Join => ShapeKind::Join,
    }
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Prepared<'a>, header: Range) -> Self {
        let drawing = Drawing {
            header: source.span(header),
            title: source.title.clone(),
            settings: source.settings.clone(),
            ..Drawing::default()
        };
        let top = Area {
            scope: Scope::Top,
            is_empty: false,
            divider: None,
            diagram: None,
        };
        Self {
            source,
            drawing,
            records: Vec::new(),
            areas: vec![top],
            edge_areas: Vec::new(),
            ids: HashMap::new(),
            folds: Vec::new(),
            statements: 0,
            open: Vec::new(),
        }
    }

    pub fn area(&self) -> u32 {
        let areas = self.open.last().map(|(_, areas)| areas);
        areas.and_then(|areas| areas.last()).copied().unwrap_or(0)
    }

    /// The shape that `id` names where it is written in `area`.
    pub fn find(&self, area: u32, id: &str) -> Option<ShapeId> {
        self.ids
            .get(&(self.areas[area as usize].diagram, id))
            .copied()
    }

    pub fn add(&mut self, statement: &Statement) -> Limited {
        statement
            .start()
            .map_or(Ok(()), |start| self.count(start))?;
        match statement.clone() {
            Statement::State { state, description } => {
                let role = description.as_ref().map_or(Role::Bare, |_| Role::Declared);
                if let (Some(shape), Some(text)) = (self.endpoint(&state, role)?.shape, description)
                {
                    self.describe(shape, text)?;
                }
            }
            Statement::Arrow {
                from,
                to,
                label,
                whole,
            } => {
                let role = if from.terminal {
                    Role::Initial
                } else {
                    Role::Target
                };
                let span = self.source.span(whole);
                let edge = Edge {
                    from: self.endpoint(&from, Role::Source)?,
                    to: self.endpoint(&to, role)?,
                    label: label.map(|label| self.label(label)).transpose()?,
                    scope: Scope::Top,
                    span,
                    line: self.source.line(span),
                };
                self.drawing.edges.push(edge);
                self.edge_areas.push(self.area());
            }
            Statement::Declaration {
                id,
                descriptions,
                opens,
            } => {
                let role = if opens { Role::Block } else { Role::Declared };
                let shape = self.mention(id.clone(), role)?;
                if let [_, after_colon] = &descriptions[..] {
                    let span = self.source.text(after_colon.clone()).span;
                    let written = self.source.decoded(after_colon.clone());
                    self.drawing.untrimmed.insert(span, written);
                }
                for text in descriptions {
                    self.describe(shape, text)?;
                }
                if opens {
                    self.open(shape, id)?;
                }
            }
            Statement::Marker { id, kind, .. } => {
                let shape = self.mention(id, Role::Declared)?;
                let shape = &mut self.drawing.shapes[shape];
                if shape.mentions.len() == 1 {
                    shape.kind = drawn_as(kind);
                }
            }
            Statement::Note { state, text, .. } => self.note(&state, text)?,
            Statement::Embedded {
                id, title, foreign, ..
            } => self.embed(id, title, foreign)?,
            Statement::Class { states, names } => self.classify(states, names),
            Statement::Fold { id, .. } => self.folds.push((id, self.area())),
            Statement::Divider(range) => self.divide(self.source.span(range)),
            Statement::Close => self.close(),
            _ => {}
        }
        Ok(())
    }

    /// Counts a statement, or a line of a note.
    fn count(&mut self, written: &Range) -> Limited {
        self.statements += 1;
        if self.statements > limits::STATEMENTS {
            let span = self.source.span(written.clone());
            return Err(picture::too_many(span, "statements", limits::STATEMENTS).into());
        }
        Ok(())
    }

    /// Counts the further lines that `<br>` makes of a text.
    fn count_breaks(&mut self, text: &Range) -> Limited {
        names::line_breaks(self.source.raw(text.clone())).try_for_each(|_| self.count(text))
    }

    fn classify(&mut self, states: Range, names: Range) {
        self.drawing.classes.push(Class {
            states: self.source.text(states),
            names: self.source.text(names),
            diagram: self.areas[self.area() as usize].diagram,
        });
    }

    fn endpoint(&mut self, reference: &Reference, role: Role) -> Limited<Endpoint> {
        let area = self.area() as usize;
        self.areas[area].is_empty = false;
        let id = reference.id.clone();
        if let Some(class) = reference.class.clone() {
            self.classify(id.clone(), class);
        }
        Ok(Endpoint {
            span: self.source.span(id.clone()),
            shape: (!reference.terminal)
                .then(|| self.mention(id, role))
                .transpose()?,
        })
    }

    pub fn mention(&mut self, id: Range, role: Role) -> Limited<ShapeId> {
        let span = self.source.span(id.clone());
        let new = self.drawing.shapes.len();
        let diagram = self.areas[self.area() as usize].diagram;
        let shape = *self
            .ids
            .entry((diagram, self.source.raw(id.clone())))
            .or_insert(new);
        if shape == new {
            if new == limits::STATES {
                return Err(picture::too_many(span, "states", new).into());
            }
            self.limited(id.clone(), "state id")?;
            self.drawing.shapes.push(Shape {
                // Entities stay as written, or two ids could become one.
                id: self.source.raw(id).to_owned(),
                kind: ShapeKind::State,
                scope: Scope::Top,
                descriptions: Vec::new(),
                mentions: Vec::new(),
            });
            self.records.push(Record::default());
        }
        let area = self.area();
        self.areas[area as usize].is_empty = false;
        let record = &mut self.records[shape];
        if record.open_blocks > 0 {
            record.inside_itself.get_or_insert(span);
        } else if area != 0 {
            record.placed_by = Some(record.mentions.len());
        }
        record.mentions.push(Mention { area, role });
        self.drawing.shapes[shape].mentions.push(span);
        Ok(shape)
    }

    fn limited(&self, range: Range, what: &str) -> Limited<Text> {
        if range.len() > limits::LABEL_BYTES {
            let limit = limits::LABEL_BYTES >> 10;
            let message = format!("this {what} is longer than the limit of {limit} KiB");
            return Err(exceeded(
                self.source.span(range),
                message,
                "long text belongs in a note",
            ));
        }
        Ok(self.source.text(range))
    }

    fn label(&self, range: Range) -> Limited<Text> {
        self.limited(range, "label")
    }

    pub fn describe(&mut self, shape: ShapeId, range: Range) -> Limited {
        self.count_breaks(&range)?;
        let text = self.limited(range, "description")?;
        let shape = &mut self.drawing.shapes[shape];
        if text.value.is_empty() && shape.descriptions.is_empty() {
            return Ok(());
        }
        shape.descriptions.push(text);
        if !matches!(shape.kind, ShapeKind::Composite { .. }) {
            shape.kind = ShapeKind::State;
        }
        Ok(())
    }

    fn note(&mut self, state: &Reference, text: Range) -> Limited {
        let source = self.source;
        let mut note = Note {
            shape: self.endpoint(state, Role::Noted)?.shape,
            text: source.decoded(text.clone()),
            lines: Vec::new(),
        };
        for (at, line) in
            lines(source.raw(text.clone())).filter(|(_, line)| !line.trim().is_empty())
        {
            let line = text.start + at..text.start + at + line.len();
            self.count(&line)?;
            self.count_breaks(&line)?;
            note.lines.push(source.text(line));
        }
        self.drawing.notes.push(note);
        Ok(())
    }

    fn new_area(&mut self, divider: Option<Span>, diagram: Option<ShapeId>) {
        if let Some((owner, areas)) = self.open.last_mut() {
            areas.push(self.areas.len() as u32);
            let (owner, region) = (*owner, 0);
            self.areas.push(Area {
                scope: Scope::Inside { owner, region },
                is_empty: true,
                divider,
                diagram,
            });
        }
    }

    pub fn open(&mut self, shape: ShapeId, id: Range) -> Limited {
        if self.open.len() == limits::NESTING {
            return Err(too_deep(self.source.span(id)));
        }
        self.drawing.shapes[shape].kind = ShapeKind::Composite { regions: 1 };
        self.records[shape].open_blocks += 1;
        let diagram = self.areas[self.area() as usize].diagram;
        self.open.push((shape, Vec::new()));
        self.new_area(None, diagram);
        Ok(())
    }

    fn divide(&mut self, divider: Span) {
        let area = self.area() as usize;
        self.areas[area].divider.get_or_insert(divider);
        self.new_area(Some(divider), self.areas[area].diagram);
    }

    /// Numbers the block's regions. One in which nothing is written gets no number.
    fn close(&mut self) {
        let Some((owner, mut areas)) = self.open.pop() else {
            return;
        };
        areas.retain(|&area| !self.areas[area as usize].is_empty);
        let record = &mut self.records[owner];
        record.open_blocks -= 1;
        for &area in &areas {
            let next = record.regions;
            let region = if areas.len() == 1 {
                *record.undivided.get_or_insert(next)
            } else {
                next
            };
            record.regions = next.max(region + 1);
            self.areas[area as usize].scope = Scope::Inside { owner, region };
        }
        let regions = record.regions.max(1);
        self.drawing.shapes[owner].kind = ShapeKind::Composite { regions };
    }
}
