//! Follows the `machine` lines of a diagram, and of the diagrams that they name.

use super::library::{Found, Library};
use crate::diagnostic::{Diagnostic, Severity, meaning, picture, quoted};
use crate::drawing::{self, Drawing};
use crate::limits;
use crate::report::Report;
use crate::resolve::expand::{self, MachineLine, Outer, TooLarge};
use crate::source::{Excerpt, Source, Use};
use crate::span::Span;
use std::path::{Path, PathBuf};

/// What the machines of one file share.
pub(super) struct Expansion<'a> {
    pub library: Library<'a>,
    /// The caller asks for the UML reading.
    uml: bool,
    /// The file's text, and after it that of each use. Spans are offsets in this.
    text: String,
    /// How many more bytes the uses may add.
    budget: usize,
}

/// One machine's way through its sub-machines.
struct Walk<'a, 'l> {
    expansion: &'a mut Expansion<'l>,
    source: &'a mut Source,
    report: Report,
    /// The diagrams that are being expanded, from the outermost on: the identity of each one's file,
    /// where it starts there, and how a message names it.
    open: Vec<(PathBuf, usize, String)>,
    /// The number of uses so far.
    count: usize,
}

/// A diagram that has been read, along with all that it uses.
enum Tree {
    Leaf(Box<Drawing>),
    /// Each use has its line, the offsets of all its text, and its diagram.
    Using(Box<Outer>, Vec<(MachineLine, Span, Tree)>),
}

/// The limit that stops the whole expansion.
enum Limit {
    Uses,
    Bytes,
    Depth,
}

impl<'l> Expansion<'l> {
    pub fn new(library: Library<'l>, uml: bool) -> Self {
        Self {
            library,
            uml,
            text: String::new(),
            budget: limits::EXPANDED_BYTES,
        }
    }

    /// Returns the drawing with all its sub-machines inside it, or `None` after an error. `start` is
    /// where the diagram starts in the file.
    pub fn expand(
        &mut self,
        source: &mut Source,
        drawing: &Drawing,
        start: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Drawing> {
        if self.text.is_empty() {
            self.text += source.text();
        }
        let path = PathBuf::from(source.name());
        let mut walk = Walk {
            open: vec![(self.library.own.clone(), start, String::new())],
            expansion: self,
            source,
            report: Report::default(),
            count: 0,
        };
        // All uses are read before any is renamed, because renaming is the slow part. Diagrams that
        // each use the next one twice then reach a limit quickly.
        let tree = walk.read_uses(drawing.clone(), &path);
        let expanded = tree.and_then(|tree| walk.join(tree));
        let mut report = walk.report;
        let expanded = expanded.map_err(|(limit, line)| report.add(limit.passed_at(line)));
        if report.failed {
            // Only errors are kept. A sub-machine's `allow` lines are not read after a failed
            // expansion, so its warnings might be ones that it allows.
            report.found.retain(|it| it.severity() == Severity::Error);
        }
        let expanded = expanded.ok().filter(|_| !report.failed);
        report.append_to(diagnostics);
        expanded
    }
}

impl Limit {
    fn passed_at(self, line: Span) -> Diagnostic {
        let message = match self {
            Self::Uses => format!(
                "with this line, the machine passes the limit of {} sub-machines",
                limits::SUB_MACHINES
            ),
            Self::Bytes => format!(
                "written out, the sub-machines pass the limit of {} MiB",
                limits::EXPANDED_BYTES >> 20
            ),
            Self::Depth => return expand::too_deep(line),
        };
        picture::too_large(line, message).label("each use counts, and so do the uses inside it")
    }
}

impl Walk<'_, '_> {
    /// Reads all that a diagram of the file at `path` uses. An error holds the limit that was
    /// passed, and the `machine` line that passed it.
    fn read_uses(&mut self, drawing: Drawing, path: &Path) -> Result<Tree, (Limit, Span)> {
        if !expand::has_machine_lines(&drawing) {
            return Ok(Tree::Leaf(Box::new(drawing)));
        }
        let (outer, lines) = Outer::new(drawing, self.expansion.uml, &mut self.report);
        let mut uses = Vec::new();
        for line in lines {
            let found = (self.follow(&line, path)).map_err(|limit| (limit, line.span))?;
            uses.extend(found.map(|(extent, inner)| (line, extent, inner)));
        }
        Ok(Tree::Using(Box::new(outer), uses))
    }

    /// Puts each diagram inside the one that uses it, from the innermost on.
    fn join(&mut self, tree: Tree) -> Result<Drawing, (Limit, Span)> {
        let (mut outer, uses) = match tree {
            Tree::Leaf(drawing) => return Ok(*drawing),
            Tree::Using(outer, uses) => (outer, uses),
        };
        for (line, extent, inner) in uses {
            let inner = self.join(inner).map_err(|(limit, _)| (limit, line.span))?;
            let budget = &mut self.expansion.budget;
            (outer.insert(&line, inner, extent, budget, &mut self.report))
                .map_err(|TooLarge| (Limit::Bytes, line.span))?;
        }
        Ok(outer.drawing)
    }

    /// Returns the extent and the diagram of a use, or `None` after an error.
    fn follow(&mut self, line: &MachineLine, from: &Path) -> Result<Option<(Span, Tree)>, Limit> {
        self.count += 1;
        if self.count > limits::SUB_MACHINES {
            return Err(Limit::Uses);
        }
        let found = self.expansion.library.find(&line.path, from, self.source);
        let found = match found.and_then(|found| self.refuse_cycle(found, line)) {
            Ok(found) => found,
            Err(mistake) => {
                self.report.add(*mistake);
                return Ok(None);
            }
        };
        if self.open.len() > limits::NESTING {
            return Err(Limit::Depth);
        }
        let excerpt = self.place(&found, line)?;
        let Some(drawing) = self.read(&excerpt, line) else {
            return Ok(None);
        };
        let start = found.excerpt.span().start;
        self.open
            .push((found.identity, start, line.path.value.clone()));
        let inner = self
            .read_uses(drawing, &found.path)
            .map_err(|(limit, _)| limit)?;
        self.open.pop();
        let extent = Span::new(excerpt.span().start, self.expansion.text.len());
        Ok(Some((extent, inner)))
    }

    fn refuse_cycle(&self, found: Found, line: &MachineLine) -> Result<Found, Box<Diagnostic>> {
        let start = found.excerpt.span().start;
        let is_same = |(identity, at, _): &(PathBuf, usize, String)| {
            *identity == found.identity && *at == start
        };
        let Some(first) = self.open.iter().position(is_same) else {
            return Ok(found);
        };
        let name = quoted(&line.path.value);
        let mut mistake =
            meaning::RECURSIVE_MACHINE.at(line.path.span, format!("{name} holds itself"));
        let between: Vec<_> = self.open[first + 1..]
            .iter()
            .map(|it| quoted(&it.2))
            .collect();
        if !between.is_empty() {
            mistake = mistake.label(format!("it leads here through {}", between.join(", ")));
        }
        Err(mistake
            .help(
                "a machine has a fixed size: to repeat a diagram, draw an arrow back to its state",
            )
            .into())
    }

    /// Gives this use of the diagram offsets of its own, and returns its excerpt at those.
    fn place(&mut self, found: &Found, line: &MachineLine) -> Result<Excerpt, Limit> {
        let Expansion { text, budget, .. } = &mut *self.expansion;
        let written = found.excerpt.span();
        // Each diagram around this one reads it once more, to rename what is in it.
        let cost = written.range().len().saturating_mul(self.open.len());
        *budget = budget.checked_sub(cost).ok_or(Limit::Bytes)?;
        text.push('\n');
        let start = text.len();
        *text += &found.file.as_deref().unwrap_or(self.source).text()[written.range()];
        self.source.add_use(Use {
            extent: Span::new(start, text.len()),
            start: written.start,
            file: found.file.clone(),
            identity: found.identity.clone(),
            line: line.span,
            state: line.state.value.clone(),
        });
        let mut excerpt = found.excerpt.clone();
        for part in &mut excerpt.parts {
            *part = part.start - written.start + start..part.end - written.start + start;
        }
        Ok(excerpt)
    }

    fn read(&mut self, excerpt: &Excerpt, line: &MachineLine) -> Option<Drawing> {
        let Expansion { text, uml, .. } = &*self.expansion;
        let mut found = Vec::new();
        let drawing = drawing::read_excerpt(text, excerpt, *uml, &mut found);
        found.into_iter().for_each(|it| self.report.add(it));
        let drawing = drawing?;
        if !uml && !expand::has_uml_line(&drawing) {
            let message = format!(
                "{} needs the UML reading to be a sub-machine",
                quoted(&line.path.value)
            );
            self.report.add(
                (meaning::INVALID_SETTING.at(line.path.span, message))
                    .also(drawing.header, "its labels are read as plain text")
                    .help("give it the line `%% mmd2rs: uml`, or let `mmd2rs adopt` rewrite it"),
            );
            return None;
        }
        Some(drawing)
    }
}
