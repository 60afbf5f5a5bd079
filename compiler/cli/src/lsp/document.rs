//! An open file: its diagrams as far as they can be read, and its positions.

use super::files::Files;
use lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};
use mmd2rs_compiler::internals::drawing::Drawing;
use mmd2rs_compiler::internals::language::mentions::{self, Kind, Mention};
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::passes::{Context, Stage};
use mmd2rs_compiler::internals::source::{Source, Span};
use mmd2rs_compiler::{Compilation, Machine, Options, Severity, compile};
use std::cell::OnceCell;
use std::collections::HashSet;

/// How many times faulty lines are left out in the hope of reading the rest.
const RETRIES: usize = 4;

/// The settings from the command line.
#[derive(Clone)]
pub struct Reading {
    pub options: Options,
    pub uml: bool,
}

pub struct Document {
    pub uri: Uri,
    pub compilation: Compilation,
    pub reading: Reading,
    pub files: Files,
    /// Whether the text starts with a byte order mark, which the editor counts in positions and the
    /// compiler does not.
    has_mark: bool,
    diagrams: OnceCell<Vec<Diagram>>,
}

/// One diagram, without those lines that keep the rest from being read.
#[derive(Default)]
pub struct Diagram {
    pub name: String,
    pub extent: Span,
    pub has_errors: bool,
    pub uml: bool,
    pub drawing: Option<Drawing>,
    pub chart: Option<Chart>,
    /// The names that the diagram uses, in written order.
    pub mentions: Vec<Mention>,
    /// The names that its sub-machines use, as they are called in the whole machine.
    pub inner_mentions: Vec<Mention>,
    /// The source to which `inner_mentions` and the chart refer, if the diagram has sub-machines.
    pub expanded_source: Option<Source>,
}

impl Document {
    pub fn new(uri: &Uri, name: &str, text: &str, reading: &Reading, files: &Files) -> Self {
        let options = reading
            .options
            .clone()
            .loader(files.clone())
            .stop_at(Stage::Chart);
        Self {
            uri: uri.clone(),
            compilation: compile(name, text.as_bytes(), &options),
            reading: Reading {
                options,
                ..*reading
            },
            files: files.clone(),
            has_mark: text.starts_with('\u{feff}'),
            diagrams: OnceCell::new(),
        }
    }

    pub fn source(&self) -> &Source {
        self.compilation.source()
    }

    pub fn text(&self, span: Span) -> &str {
        self.source().text().get(span.range()).unwrap_or_default()
    }

    pub fn diagrams(&self) -> &[Diagram] {
        self.diagrams.get_or_init(|| self.salvage())
    }

    /// Reads each diagram, blanking the lines with errors until the rest of it compiles.
    fn salvage(&self) -> Vec<Diagram> {
        let diagram = |machine: &Machine| Diagram {
            name: machine.name().to_owned(),
            extent: machine.extent(),
            has_errors: machine.chart().is_none(),
            ..Diagram::default()
        };
        let mut diagrams: Vec<_> = self.compilation.diagrams().map(diagram).collect();
        diagrams.sort_by_key(|diagram| diagram.extent);
        let mut retried = None;
        for round in 0..=RETRIES {
            let compilation = retried.as_ref().unwrap_or(&self.compilation);
            for machine in compilation.diagrams() {
                let same = diagrams.iter_mut().find(|it| it.extent == machine.extent());
                same.into_iter()
                    .for_each(|diagram| diagram.fill(machine, compilation.source(), self));
            }
            if round == RETRIES || diagrams.iter().all(|diagram| diagram.chart.is_some()) {
                break;
            }
            let text = without_faulty_lines(compilation);
            retried = Some(compile(self.source().name(), &text, &self.reading.options));
        }
        diagrams
    }

    pub fn diagram_at(&self, offset: usize) -> Option<&Diagram> {
        self.diagrams().iter().find(|it| touches(it.extent, offset))
    }

    /// The name under the cursor, or just before it.
    pub fn mention_at(&self, position: Position) -> Option<(&Diagram, &Mention)> {
        let offset = self.offset(position);
        let diagram = self.diagram_at(offset)?;
        let mention = diagram
            .mentions
            .iter()
            .rfind(|it| touches(it.span, offset))?;
        Some((diagram, mention))
    }

    /// The byte offset of a position. One that is past the end of its line, or inside a
    /// character, moves back.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.source().line(position.line as usize);
        let mut units = usize::from(self.has_mark && position.line == 0);
        let past = self.text(line).char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize
        });
        past.map_or(line.end, |(at, _)| line.start + at)
    }

    /// The range of a span in the file that holds it.
    pub fn range(&self, span: Span) -> Range {
        self.location(span).range
    }

    pub fn location(&self, span: Span) -> Location {
        self.location_in(self.source(), span)
    }

    /// Returns the location of a span in `source`, which comes from any attempt to compile this
    /// document.
    pub fn location_in(&self, source: &Source, span: Span) -> Location {
        let other = source.use_at(span.start).filter(|it| it.file.is_some());
        let uri = other.map_or_else(|| self.uri.clone(), |it| self.files.uri(&it.identity));
        let (file, span) = source.locate(span);
        let [start, end] =
            [span.start, span.end].map(|it| position(file, it, self.has_mark && other.is_none()));
        Location::new(uri, Range { start, end })
    }

    pub fn edit(&self, span: Span, text: &str) -> TextEdit {
        TextEdit::new(self.range(span), text.to_owned())
    }

    pub fn workspace_edit(&self, edits: impl Iterator<Item = TextEdit>) -> WorkspaceEdit {
        WorkspaceEdit::new([(self.uri.clone(), edits.collect())].into())
    }

    /// The line at `offset`, from where its text begins.
    pub fn statement_at(&self, offset: usize) -> Span {
        statement_at(self.source(), offset)
    }
}

pub fn touches(span: Span, offset: usize) -> bool {
    (span.start..=span.end).contains(&offset)
}

fn position(source: &Source, offset: usize, has_mark: bool) -> Position {
    let line = source.line_index(offset);
    let span = source.line(line);
    let characters = source.text()[span.range()].char_indices();
    let before = characters.take_while(|(at, _)| span.start + at < offset);
    let units: usize = before.map(|(_, c)| c.len_utf16()).sum();
    let character = units + usize::from(has_mark && line == 0);
    Position::new(line as u32, character as u32)
}

/// Returns the span itself if it is written in this file, and else the `machine` line that leads to it.
pub fn in_own_file(source: &Source, span: Span) -> Span {
    let lines = source.uses_around(span).map(|used| used.line);
    let own = [span]
        .into_iter()
        .chain(lines)
        .find(|&it| source.other_file(it).is_none());
    source.locate(own.unwrap_or_default()).1
}

fn statement_at(source: &Source, offset: usize) -> Span {
    let index = source.line_index(offset);
    let line = source.line(index);
    Span::new(line.start + source.margin(index).len(), line.end)
}

/// The text with spaces in place of each line that has an error, so that every span stays true.
fn without_faulty_lines(compilation: &Compilation) -> Vec<u8> {
    let source = compilation.source();
    let mut text = source.text().as_bytes().to_vec();
    for error in compilation
        .diagnostics()
        .filter(|it| it.severity() == Severity::Error)
    {
        let start = in_own_file(source, error.primary().span).start;
        text[statement_at(source, start).range()].fill(b' ');
    }
    text
}

impl Diagram {
    /// Takes the drawing and the chart from `machine`, unless an earlier attempt gave them.
    fn fill(&mut self, machine: &Machine, source: &Source, document: &Document) {
        let context = Context {
            uml: document.reading.uml,
            ..Context::default()
        };
        let is_inner = |mention: &Mention| source.use_at(mention.span.start).is_some();
        let (Some(drawing), Some(expanded)) = (machine.drawing(), machine.expanded_drawing())
        else {
            return;
        };
        if self.drawing.is_none() {
            let found = mentions::of(expanded, &context);
            self.uml = found.uml;
            self.mentions = found.all;
            self.mentions.retain(|it| !is_inner(it));
            self.mentions
                .extend(styled_states(document, self.extent, drawing));
            self.mentions.sort_by_key(|mention| mention.span);
            self.mentions.dedup_by_key(|mention| mention.span);
            self.drawing = Some(drawing.clone());
        }
        if let (None, Some(chart)) = (&self.chart, machine.chart()) {
            self.chart = Some(chart.clone());
            if !expanded.sub_machines.is_empty() {
                self.inner_mentions = mentions::of(expanded, &context).all;
                self.inner_mentions.retain(is_inner);
                self.expanded_source = Some(source.clone());
            }
        }
    }

    /// The mentions of the same thing in its sub-machines.
    pub fn alike_inside<'a>(&'a self, mention: &'a Mention) -> impl Iterator<Item = &'a Mention> {
        let kind = match mention.kind {
            Kind::Ending => Kind::State,
            kind => kind,
        };
        (self.inner_mentions.iter()).filter(move |it| it.kind == kind && it.key == mention.key)
    }

    /// All the mentions of the same thing.
    pub fn alike<'a>(&'a self, mention: &'a Mention) -> impl Iterator<Item = &'a Mention> {
        self.mentions
            .iter()
            .filter(|it| it.kind == mention.kind && it.key == mention.key)
    }
}

/// The states named by `class`, `style` and `click` lines, which a drawing does not keep.
fn styled_states(document: &Document, extent: Span, drawing: &Drawing) -> Vec<Mention> {
    let source = document.source();
    let ids: HashSet<_> = drawing
        .shapes
        .iter()
        .map(|shape| shape.id.as_str())
        .collect();
    let notes = drawing.notes.iter().flat_map(|note| &note.lines);
    let prose: HashSet<_> = notes
        .map(|line| source.line_index(line.span.start))
        .collect();
    let mut found = Vec::new();
    for index in source.line_index(extent.start)..=source.line_index(extent.end) {
        let line = document.statement_at(source.line(index).start);
        let Some((word, mut rest)) = document.text(line).split_once(char::is_whitespace) else {
            continue;
        };
        let is_styling = ["class", "style", "click"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it));
        if !is_styling || prose.contains(&index) || !touches(extent, line.end) {
            continue;
        }
        loop {
            rest = rest.trim_start();
            let length = rest
                .find(|c: char| c == ',' || c.is_whitespace())
                .unwrap_or(rest.len());
            let id = &rest[..length];
            let start = line.end - rest.len();
            if ids.contains(id) {
                let span = Span::new(start, start + length);
                found.push(Mention {
                    kind: Kind::State,
                    key: id.to_owned(),
                    span,
                    declares: false,
                    is_operand: false,
                });
            }
            match rest[length..].strip_prefix(',') {
                Some(more) => rest = more,
                None => break,
            }
        }
    }
    found
}
