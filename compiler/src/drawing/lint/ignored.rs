//! Text that Mermaid accepts and then draws nothing from.

use super::Linter;
use crate::diagnostic::{Diagnostic, Edit, has_room, picture};
use crate::drawing::build::{Builder, drawn_as};
use crate::drawing::{Shape, ShapeKind};
use crate::span::Span;
use crate::syntax::{Range, Statement, is_space, trim};

impl Linter<'_> {
    pub(super) fn ignored(&mut self, statement: &Statement, builder: &Builder) {
        let found = match statement {
            Statement::Direction { whole, words } => self.swallowed(whole, words),
            Statement::Unclosed(opening) => Some(
                (picture::SWALLOWED_LINE.at(
                    self.span(opening),
                    "this description is never closed, so Mermaid ignores the rest of the diagram",
                ))
                .help("close it with `}`"),
            ),
            Statement::Note {
                dropped: Some(lost),
                ..
            } => Some(
                (picture::IGNORED_TEXT.at(
                    self.span(lost),
                    "Mermaid drops the first character of this note",
                ))
                .fix(
                    "put a space after the colon",
                    vec![self.source.edit(lost.start..lost.start, " ")],
                ),
            ),
            Statement::State {
                state,
                description: Some(text),
            } if state.terminal => Some(
                (picture::IGNORED_TEXT.at(
                    self.span(text),
                    "`[*]` is no state, so this describes nothing",
                ))
                .help("Mermaid draws a box in place of the dot; label the arrow instead"),
            ),
            Statement::Marker { id, kind, whole } => {
                let shape = builder.find(builder.area(), self.raw(id));
                shape.and_then(|it| {
                    self.late_marker(&builder.drawing.shapes[it], drawn_as(*kind), whole, builder)
                })
            }
            Statement::Ineffective { words, whole }
                if self
                    .raw(words)
                    .contains(|c| is_space(c) || c == ':' || c == '<') =>
            {
                Some(self.ineffective_line(words, whole))
            }
            Statement::Ineffective { words, whole } => {
                self.bare_declarations
                    .push((words.clone(), whole.clone(), builder.area()));
                None
            }
            _ => None,
        };
        self.push(found);
    }

    fn swallowed(&self, whole: &Range, words: &Range) -> Option<Diagnostic> {
        let after = self
            .raw(&(words.end..whole.end))
            .trim_start_matches(|c| c == ';' || is_space(c));
        if whole.start == words.start && (after.is_empty() || after.starts_with(['%', '#'])) {
            return None;
        }
        let (message, help) = if self.raw(words).contains('\n') {
            (
                "Mermaid takes these two lines for a `direction`, and draws nothing of them",
                "move one of them, or end the first with another word",
            )
        } else {
            (
                "Mermaid takes this whole line for a `direction`, and draws nothing of it",
                "`direction` and then TB, BT, LR or RL does that anywhere: reword it, or give it its own line",
            )
        };
        Some(
            picture::SWALLOWED_LINE
                .at(self.span(words), message)
                .help(help),
        )
    }

    fn late_marker(
        &self,
        shape: &Shape,
        kind: ShapeKind,
        whole: &Range,
        builder: &Builder,
    ) -> Option<Diagnostic> {
        if shape.kind == kind {
            return None;
        }
        let message = format!(
            "Mermaid ignores this marker, as `{}` is already drawn",
            shape.id
        );
        let advice = "move this line above the first mention";
        let warning = (picture::IGNORED_TEXT.at(self.span(whole), message))
            .also(shape.mentions[0], "first mentioned here");
        Some(match self.moved_marker(shape, whole, builder) {
            Some(edits) => warning.suggest(advice, edits),
            None => warning.help(advice),
        })
    }

    /// The edits that put a marker above the arrow that first mentions its state. There are none if
    /// that could change the block in which the state is drawn.
    fn moved_marker(&self, shape: &Shape, whole: &Range, builder: &Builder) -> Option<Vec<Edit>> {
        let edges = &builder.drawing.edges;
        let first = shape.mentions[0];
        let arrow = edges.get(edges.partition_point(|edge| edge.span.end < first.end))?;
        let is_beside = arrow.scope == builder.areas[builder.area() as usize].scope;
        if shape.kind != ShapeKind::State || arrow.span.start > first.start || !is_beside {
            return None;
        }
        let above = Span::new(arrow.span.start, arrow.span.start);
        let mut marker = self.span(whole);
        let file = self.source.file();
        let line_end = file[marker.end..].find('\n');
        if let Some(length) = line_end.filter(|_| self.source.line_around(whole.start) == *whole) {
            let start = file[..marker.start].rfind('\n').map_or(0, |at| at + 1);
            marker = Span::new(start, marker.end + length + 1);
        }
        Some(vec![
            Edit::new(above, format!("{}\n", self.raw(whole))),
            Edit::new(marker, ""),
        ])
    }

    /// Warns of a `state` line with more than an id, but in none of the forms that declare
    /// something.
    fn ineffective_line(&self, words: &Range, whole: &Range) -> Diagnostic {
        let text = self.raw(words);
        let keyword = trim(&self.source.masked, whole.start..words.start);
        if !keyword.is_empty() && (text.starts_with("-->") || text.starts_with(':')) {
            return (self.source.reserved(picture::IGNORED_TEXT, keyword))
                .label("nothing is drawn of this line");
        }
        let warning = |message: &str| picture::IGNORED_TEXT.at(self.span(whole), message);
        let replace = |range: Range, text: String| vec![self.source.edit(range, text)];
        if let Some((id, marker)) = text.split_once("<<") {
            let (id, marker) = (
                id.trim(),
                marker.trim_end_matches('>').trim().to_lowercase(),
            );
            let warning = warning("Mermaid does not know this marker, and ignores the line");
            let history = match marker.as_str() {
                "choice" | "fork" | "join" => {
                    return warning.fix(
                        "write it without spaces",
                        replace(words.clone(), format!("{id} <<{marker}>>")),
                    );
                }
                "history" | "h" => "[H]",
                "history*" | "h*" | "deephistory" | "deep history" => "[H*]",
                _ => {
                    return warning.help("the markers are `<<choice>>`, `<<fork>>` and `<<join>>`");
                }
            };
            let alias = replace(words.clone(), format!("\"{history}\" as {id}"));
            return warning.suggest("a history is marked by its name", alias);
        }
        let warning = warning("Mermaid draws nothing from this `state` line");
        if text.contains(':') || text.contains("-->") {
            return warning.suggest(
                "leave out the keyword",
                replace(whole.start..words.start, String::new()),
            );
        }
        warning.help("a state with a longer name is `state \"Game Over\" as GameOver`")
    }

    /// Warns of each bare `state A`, unless the rest of the diagram draws `A` in that block anyway.
    pub(super) fn undeclared(&mut self, builder: &Builder) {
        for (id, whole, area) in std::mem::take(&mut self.bare_declarations) {
            let name = self.raw(&id);
            let meant = builder.areas[area as usize].scope.owner();
            let effect = match builder.find(area, name) {
                _ if !has_room(self.found) => return,
                None => "is not drawn",
                Some(shape)
                    if meant.is_none_or(|meant| {
                        builder.ancestors(shape).any(|outer| outer == meant)
                    }) =>
                {
                    continue;
                }
                Some(_) => "is not drawn in this block",
            };
            let message = format!("`state {name}` declares nothing, so `{name}` {effect}");
            let keyword = vec![self.source.edit(whole.start..id.start, "")];
            self.push([(picture::IGNORED_TEXT.at(self.span(&whole), message))
                .suggest("write the id alone", keyword)]);
        }
    }
}
