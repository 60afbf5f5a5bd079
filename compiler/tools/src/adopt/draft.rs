//! One attempt at a diagram: the edits that make it UML, and the notes that explain them.

use super::arrows::{self, Arrow, Plain};
use super::guess::Guess;
use super::{Adopted, Caution, Cautions, Change, Note, lines};
use crate::picture::escape;
use mmd2rs_compiler::Machine;
use mmd2rs_compiler::internals::diagnostic::{Check, Edit, meaning, picture};
use mmd2rs_compiler::internals::drawing::{Drawing, ShapeKind};
use mmd2rs_compiler::internals::prose;
use mmd2rs_compiler::internals::source::{Source, Span};

/// The checks that a draft may have to allow, each with the reason.
pub const ALLOWABLE: [(Check, Guess); 2] = [
    (meaning::ODD_SHAPE, Guess::OddShape),
    (meaning::UNREAD_LINE, Guess::UnreadLine),
];

pub struct Draft<'m> {
    source: &'m Source,
    pub plain: Plain<'m>,
    /// The changes that move each late marker up.
    markers: Vec<Change>,
    pub cautions: Cautions,
    /// For each check of [`ALLOWABLE`], whether the rewritten diagram gets an `allow` line.
    pub allowed: [bool; ALLOWABLE.len()],
    /// All changes of the current attempt, in the order of the text.
    pub changes: Vec<Change>,
}

impl<'m> Draft<'m> {
    /// Returns `None` if the machine has an error.
    pub fn new(machine: &'m Machine, source: &'m Source) -> Option<Self> {
        let drawing = machine.drawing()?;
        let plain = Plain {
            drawing,
            chart: machine.chart()?,
            kinds: drawing.shapes.iter().map(|it| it.kind).collect(),
        };
        let mut draft = Self {
            source,
            plain,
            markers: Vec::new(),
            cautions: Cautions::new(),
            allowed: Default::default(),
            changes: Vec::new(),
        };
        draft.move_markers(machine);
        Some(draft)
    }

    /// Takes over the compiler's fix for each `<<choice>>`, `<<fork>>` or `<<join>>` that comes too late.
    fn move_markers(&mut self, machine: &Machine) {
        let shapes = &self.plain.drawing.shapes;
        for found in machine.diagnostics() {
            let fix = found
                .correction()
                .filter(|_| found.code() == picture::IGNORED_TEXT.name);
            let (Some(fix), [first]) = (fix, found.related()) else {
                continue;
            };
            let Ok(shape) = shapes.binary_search_by_key(&first.span, |it| it.mentions[0]) else {
                continue;
            };
            let place = found.primary().span;
            let marker = &self.source.text()[place.range()];
            self.plain.kinds[shape] = match marker.to_lowercase() {
                it if it.contains("fork>>") || it.contains("fork]]") => ShapeKind::Fork,
                it if it.contains("join>>") || it.contains("join]]") => ShapeKind::Join,
                _ => ShapeKind::Choice,
            };
            for edit in &fix.edits {
                self.markers.push(Change {
                    owner: place,
                    span: edit.span,
                    text: Some(edit.text.clone()),
                    before: marker.to_owned(),
                    after: marker.to_owned(),
                    guesses: Vec::from_iter(edit.text.is_empty().then_some(Guess::MovedMarker)),
                    is_prose: false,
                });
            }
        }
    }

    /// Works out the changes anew, with the cautions that earlier attempts have taught.
    pub fn rewrite(&mut self) {
        let drawing = self.plain.drawing;
        let (arrows, declarations) = arrows::relabel(&self.plain, &self.cautions);
        let colon = colon(drawing, self.source);
        self.changes = vec![self.settings(&declarations)];
        self.changes.extend(self.markers.iter().cloned());
        self.changes.extend(
            arrows
                .into_iter()
                .map(|it| relabelled(it, colon, self.source)),
        );
        self.changes
            .extend(lines::changes(drawing, self.source, &self.cautions));
        self.changes.sort_by_key(|change| change.span);
    }

    /// Makes the next attempt more cautious with the arrow or line at `owner`. Returns `false` if
    /// it is as cautious as can be already.
    pub fn retreat(&mut self, owner: Span) -> bool {
        let caution = self.cautions.entry(owner).or_default();
        let next = match *caution {
            Caution::None => Caution::Words,
            Caution::Words | Caution::Name => Caution::Name,
        };
        std::mem::replace(caution, next) != next
    }

    /// Returns the change that adds the settings below the header, indented as the statements are.
    fn settings(&self, declarations: &[String]) -> Change {
        let drawing = self.plain.drawing;
        let header = self.source.line_index(drawing.header.start);
        let first = drawing.shapes.first().map_or(0, |it| it.mentions[0].start);
        let first = drawing
            .edges
            .first()
            .map_or(first, |it| it.span.start.min(first));
        let margin = self.source.margin(self.source.line_index(first));
        let indent = margin
            .strip_prefix(self.source.margin(header))
            .unwrap_or_default();
        let mut comments = vec!["mmd2rs: uml".to_owned()];
        let mut guesses = Vec::new();
        for ((check, guess), _) in ALLOWABLE.into_iter().zip(self.allowed).filter(|it| it.1) {
            comments.push(format!("mmd2rs: allow {}", check.name));
            guesses.push(guess);
        }
        if !declarations.is_empty() {
            comments.push("TODO: replace each () below with the field's type.".to_owned());
        }
        comments.extend(declarations.iter().map(|it| format!("mmd2rs: event {it}")));
        let text: String = comments
            .iter()
            .map(|it| format!("\n{indent}%% {it}"))
            .collect();
        let written = &self.source.text()[drawing.header.range()];
        // A statement on the header's line must not end up inside the last comment.
        let line = self.source.line(header);
        let rest = self.source.text()[drawing.header.end..line.end].trim();
        let (at, text) = match rest.is_empty() || rest.starts_with("%%") && !rest.starts_with("%%{")
        {
            true => (line.end, text),
            false => (drawing.header.end, text + "\n"),
        };
        Change {
            owner: drawing.header,
            span: Span::new(at, at),
            text: Some(text),
            before: written.to_owned(),
            after: written.to_owned(),
            guesses,
            is_prose: false,
        }
    }

    pub fn finish(self) -> Adopted {
        let edits = self.changes.iter().filter_map(Change::edit).collect();
        let explained = self.changes.into_iter().filter(|it| !it.guesses.is_empty());
        let note = |change: Change| Note {
            span: change.owner,
            before: change.before,
            after: change.after,
            guesses: change.guesses,
        };
        Adopted {
            edits,
            notes: explained.map(note).collect(),
        }
    }
}

/// The colon before a label, with the spaces that the author puts around it.
fn colon(drawing: &Drawing, source: &Source) -> &'static str {
    let first = drawing.edges.iter().find_map(|it| it.label.as_ref());
    let before = first.map_or(" :", |it| source.text()[..it.span.start].trim_end());
    if before.ends_with(" :") { " : " } else { ": " }
}

fn relabelled(arrow: Arrow<'_>, colon: &str, source: &Source) -> Change {
    let owner = arrow.edge.span;
    let spelling = arrow.label.spelling();
    let after = spelling.replace('\n', " ");
    let (span, text, before) = match &arrow.edge.label {
        Some(label) => {
            let written = &source.text()[label.span.range()];
            let line_break = match &prose::lines(written)[..] {
                [first, second, ..] => &written[first.end..second.start],
                _ => " ",
            };
            let keeps_signs = label
                .value
                .chars()
                .all(|c| c.is_ascii() || after.contains(c));
            let is_same = after == arrow.text.replace('\n', " ") && keeps_signs;
            let lines: Vec<_> = spelling.lines().map(escape::text).collect();
            let text = (!is_same).then(|| lines.join(line_break));
            (label.span, text, arrow.text.replace('\n', " "))
        }
        None => {
            let written = &source.text()[owner.range()];
            let line = source.line(source.line_index(owner.end));
            // A label runs to the end of its line, so whatever follows the arrow moves down.
            let has_rest = !source.text()[owner.end..line.end].trim().is_empty();
            let end = if has_rest { "\n" } else { "" };
            let colon = if written.ends_with(':') { " " } else { colon };
            let text = format!("{colon}{}{end}", escape::text(&after));
            let at = Span::new(owner.end, owner.end);
            (at, (!after.is_empty()).then_some(text), written.to_owned())
        }
    };
    let after = match (&arrow.edge.label, &text) {
        (None, Some(text)) => format!("{before}{}", text.trim_end()),
        _ => after,
    };
    Change {
        owner,
        span,
        text,
        before,
        after,
        guesses: arrow.label.guesses,
        is_prose: false,
    }
}

impl Change {
    pub fn edit(&self) -> Option<Edit> {
        Some(Edit::new(self.span, self.text.as_ref()?))
    }
}
