//! States that no one meant, from a `;`, a space or another language's syntax.
//!
//! Mermaid needs no separator between statements, so such a line parses as several. Each line gets
//! at most one warning.

use super::Linter;
use crate::diagnostic::{Diagnostic, picture};
use crate::syntax::{Range, Reference, Statement, is_space, line_end};

/// The most statements that are kept of one line, which is enough to tell what went wrong on it.
const KEPT: usize = 32;

/// The states that a statement names, first and last, and the text that ends it.
fn parts(statement: &Statement) -> Option<(&Reference, &Reference, Option<&Range>)> {
    match statement {
        Statement::State { state, description } => Some((state, state, description.as_ref())),
        Statement::Arrow {
            from, to, label, ..
        } => Some((from, to, label.as_ref())),
        Statement::Note { state, text, .. } => Some((state, state, Some(text))),
        _ => None,
    }
}

fn extent(statement: &Statement) -> Option<Range> {
    if let Statement::Divider(range) = statement {
        return Some(range.clone());
    }
    let (first, last, text) = parts(statement)?;
    Some(first.id.start..text.unwrap_or(&last.id).end)
}

impl Linter<'_> {
    pub(super) fn gather_line(&mut self, statement: &Statement) {
        let Some(extent) = extent(statement) else {
            self.end_line();
            if let Statement::Marker { id, .. } | Statement::Declaration { id, .. } = statement {
                self.push(self.unusable_id(id));
            }
            return;
        };
        let gap = self.source.masked.get(self.line_end..extent.start);
        if gap.is_none_or(|gap| gap.contains('\n')) {
            self.end_line();
        }
        self.line_end = extent.end;
        if self.line.len() < KEPT {
            self.line.push(statement.clone());
        }
    }

    pub(super) fn end_line(&mut self) {
        let found = (self.foreign())
            .or_else(|| self.cut_text())
            .or_else(|| self.cut_id())
            .or_else(|| self.punctuation())
            .or_else(|| self.spaced());
        self.push(found);
        self.line.clear();
    }

    fn stray(&self, range: &Range, message: impl Into<String>) -> Diagnostic {
        picture::STRAY_STATE.at(self.span(range), message)
    }

    fn ids(&self) -> impl Iterator<Item = &Range> {
        (self.line.iter().filter_map(parts)).flat_map(|(first, last, _)| {
            [&first.id]
                .into_iter()
                .chain((first.id != last.id).then_some(&last.id))
        })
    }

    /// Warns of syntax that belongs to a flowchart, to PlantUML or to a programming language.
    fn foreign(&self) -> Option<Diagnostic> {
        let first = self.ids().next()?;
        let replace = |range: &Range, text: &str| vec![self.source.edit(range.clone(), text)];
        if self.raw(first).starts_with("//") {
            let mark = first.start..first.start + 2;
            let warning = self.stray(
                &mark,
                "`//` starts no comment, so these words are drawn as states",
            );
            return Some(warning.fix("a comment starts with `%%`", replace(&mark, "%%")));
        }
        let second = self.ids().nth(1)?;
        let words = first.start..second.end;
        let is_several = self.line.len() > 1;
        match (self.raw(first), self.raw(second)) {
            ("direction", "TD") if is_several => Some(
                self.stray(
                    &words,
                    "`TD` is no direction here, so this draws two states",
                )
                .fix("top to bottom is `TB`", replace(second, "TB")),
            ),
            ("title", _)
                if matches!(
                    self.line[0],
                    Statement::State {
                        description: None,
                        ..
                    }
                ) =>
            {
                Some(
                    self.stray(
                        first,
                        "`title` is no keyword, so these words are drawn as states",
                    )
                    .help("a title goes above the header: `---`, `title: My machine`, `---`"),
                )
            }
            (_, "<<choice>>" | "<<fork>>" | "<<join>>") if is_several => Some(
                self.stray(
                    &words,
                    "without `state`, a marker is drawn as a state of its own",
                )
                .fix(
                    "add the keyword",
                    replace(&(first.start..first.start), "state "),
                ),
            ),
            (_, "=>" | "==>" | "→" | "⟶" | "—>" | "–>") if is_several => Some(
                self.stray(second, "this is drawn as a state, not as an arrow")
                    .suggest("the only arrow is `-->`", replace(second, "-->")),
            ),
            (_, bar) if is_several && bar.starts_with('|') => {
                let rest = second.start..self.source.line_around(second.start).end;
                let (label, target) = self.raw(&rest)[1..].split_once('|')?;
                let gap = if self.raw(&(0..rest.start)).ends_with(is_space) {
                    ""
                } else {
                    " "
                };
                let arrow = format!("{gap}{} : {}", target.trim(), label.trim());
                let warning = self.stray(second, "a flowchart's `|label|` is drawn as a state");
                Some(warning.suggest("put the label last", replace(&rest, &arrow)))
            }
            _ => self.line.windows(2).find_map(|pair| match pair {
                [
                    Statement::State {
                        description: None, ..
                    },
                    Statement::Divider(dashes),
                ] => Some(
                    self.stray(
                        dashes,
                        "this `--` starts a new region, and is no part of an arrow",
                    )
                    .help("an arrow is `Source --> Target : label`"),
                ),
                _ => None,
            }),
        }
    }

    /// Warns of a `;` in a label, a description or a one-line note.
    fn cut_text(&self) -> Option<Diagnostic> {
        let masked = &self.source.masked;
        let (text, at) = self.line.windows(2).find_map(|pair| {
            let (text, next) = (parts(&pair[0])?.2?, parts(&pair[1])?.0);
            masked[next.id.start..]
                .starts_with(';')
                .then_some((text, next.id.start))
        })?;
        let warning = self.stray(
            &(at..at + 1),
            "`;` ends the text, and what follows is drawn as states",
        );
        let mut entities = ["&lt", "&gt", "&amp", "&quot", "&apos", "&nbsp"].into_iter();
        if let Some(entity) = entities.find(|entity| masked[text.start..at].ends_with(entity)) {
            let mark = at - entity.len();
            let edit = vec![self.source.edit(mark..mark + 1, "#")];
            return Some(warning.fix("Mermaid's entities start with `#`", edit));
        }
        let rest = at..line_end(masked, at);
        if masked[rest.clone()]
            .chars()
            .all(|c| c == ';' || is_space(c))
        {
            return None;
        }
        Some(warning.suggest(
            "write it as `#59;`, or use a comma",
            self.source.escape(rest, ';'),
        ))
    }

    /// Warns of an id that a colon cuts short, as in `Mode::Fast --> B`.
    fn cut_id(&self) -> Option<Diagnostic> {
        let (_, last, text) = parts(self.line.first()?)?;
        let text = text.filter(|_| !matches!(self.line[0], Statement::Note { .. }))?;
        let written = &self.source.masked[text.clone()];
        let is_joined = text.start == last.id.end + 1;
        let hides_arrow =
            matches!(self.line[0], Statement::State { .. }) && written.contains("-->");
        (written.starts_with(':') || (is_joined && hides_arrow)).then(|| {
            let message = format!(
                "the id `{}` ends at its colon, and the rest is drawn as text",
                self.raw(&last.id)
            );
            (self.stray(text, message))
                .help("an id cannot hold a colon, and a label follows just one")
        })
    }

    fn punctuation(&self) -> Option<Diagnostic> {
        self.ids().find_map(|id| {
            let name = &self.source.masked[id.clone()];
            let kept = name.trim_end_matches(';');
            if kept.len() < name.len() {
                let mark = id.start + kept.len()..id.end;
                let message = format!(
                    "`;` separates nothing, so this draws a state `{}`",
                    self.raw(id)
                );
                return Some(
                    self.stray(&mark, message)
                        .fix("remove it", vec![self.source.edit(mark.clone(), "")]),
                );
            }
            let help = match name {
                "}" => "it closes no block: remove it",
                "||" => "regions are divided by `--`",
                "```" | "~~~" | "@enduml" => "remove it",
                _ => return None,
            };
            Some(
                self.stray(id, format!("this `{name}` is drawn as a state"))
                    .help(help),
            )
        })
    }

    /// Warns of an id with a space in it, as in `Idle --> Low Power`.
    fn spaced(&self) -> Option<Diagnostic> {
        let joined = |pair: &[Statement]| {
            let ((_, last, text), (next, ..)) = (parts(&pair[0])?, parts(&pair[1])?);
            let is_state = |statement| matches!(statement, &Statement::State { .. });
            let is_joined = text.is_none()
                && pair.iter().any(is_state)
                && !matches!(pair[1], Statement::Note { .. });
            is_joined.then(|| (last.clone(), next.clone()))
        };
        let start = self
            .line
            .windows(2)
            .position(|pair| joined(pair).is_some())?;
        let (first, mut last) = joined(&self.line[start..start + 2])?;
        for pair in self.line[start + 1..].windows(2) {
            match joined(pair) {
                Some((_, next)) if matches!(pair[0], Statement::State { .. }) => last = next,
                _ => break,
            }
        }
        let words = first.id.start..last.id.end;
        let name = self.raw(&words);
        let message =
            format!("an id ends at a space, so each word of `{name}` is drawn as a state");
        let mut warning = self.stray(&words, message);
        let has_label = parts(self.line.last()?).is_some_and(|(.., text)| text.is_some());
        if matches!(self.line[start], Statement::Arrow { .. }) && !has_label {
            warning = warning.help("if a label was meant, it follows a colon");
        }
        if first.terminal || last.terminal {
            return Some(warning);
        }
        let alias = self.source.alias(words, name.trim_matches('"'));
        Some(warning.suggest("show the name through an alias", alias))
    }

    /// Warns of an id that no arrow could name.
    fn unusable_id(&self, id: &Range) -> Option<Diagnostic> {
        let name = &self.source.masked[id.clone()];
        let message = format!("all of `{}` is this state's id", self.raw(id));
        if let Some(kept) = name.strip_suffix(';') {
            let edit = self.source.edit(id.start + kept.len()..id.end, "");
            return Some(self.stray(id, message).fix("remove the `;`", vec![edit]));
        }
        let help = match name {
            _ if name.starts_with('"') => "a state with a marker cannot have an alias",
            _ if name.contains(":::") => {
                "give it its class on another line, as in `class Idle active`"
            }
            _ if name.contains(|c| c == ':' || is_space(c)) => {
                "an arrow can name it only if it is one word"
            }
            _ => return None,
        };
        Some(self.stray(id, message).help(help))
    }
}
