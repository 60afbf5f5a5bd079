//! Labels, descriptions and notes that are not drawn as written.

use super::Linter;
use crate::diagnostic::{Diagnostic, picture};
use crate::names::FORMATTING_TAGS;
use crate::syntax::{Range, Statement, is_setting, trim};

impl Linter<'_> {
    pub(super) fn texts(&mut self, statement: &Statement) {
        match statement {
            Statement::Arrow {
                label: Some(text), ..
            }
            | Statement::State {
                description: Some(text),
                ..
            } => {
                let comment = self.source.masked[text.clone()].find("%%");
                let comment = comment.map(|at| text.start + at);
                self.push(comment.and_then(|at| self.comment(text, at)));
                let text = text.start..comment.unwrap_or(text.end);
                self.push(self.tag(&text));
                // A colon at the very start comes from an id like `Mode::Fast`, which has its own
                // warning.
                if self.source.masked[text.clone()].find(':') > Some(0) {
                    self.colons.push(text);
                }
            }
            Statement::Declaration { descriptions, .. } => {
                self.push(descriptions.iter().find_map(|text| self.tag(text)));
            }
            Statement::Note { text, .. } => self.push(self.tag(text)),
            _ => {}
        }
    }

    fn comment(&self, label: &Range, at: usize) -> Option<Diagnostic> {
        let comment = at..label.end;
        if is_setting(self.raw(&comment)) {
            return None;
        }
        let kept = trim(&self.source.masked, label.start..at);
        let gap = if kept.is_empty() { at } else { kept.end };
        let moved = (self.source).above(self.raw(&comment), gap..label.end, "");
        let warning =
            picture::COMMENT_IN_LABEL.at(self.span(&comment), "this comment is part of the label");
        Some(warning.suggest("give it its own line", moved))
    }

    fn tag(&self, text: &Range) -> Option<Diagnostic> {
        let written = self.raw(text);
        let last_close = written.rfind('>');
        let (at, _) = written.match_indices('<').find(|&(at, _)| {
            let rest = &written[at + 1..];
            let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
            let name = &rest[..rest.len() - after.len()];
            // In `Vec<U>` the capital tells a type from a tag.
            let is_known =
                |tag: &str| tag == name || (tag == "br" && name.eq_ignore_ascii_case(tag));
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && !(last_close > Some(at)
                    && after.starts_with(['>', '/', ' ', '\t'])
                    && FORMATTING_TAGS.split(' ').any(is_known))
        })?;
        let end = written[at..]
            .find('>')
            .map_or(text.end, |end| text.start + at + end + 1);
        let at = text.start + at;
        let message = "Mermaid takes this for an HTML tag, and does not draw it";
        Some(
            (picture::TAG_IN_LABEL.at(self.span(&(at..end)), message)).suggest(
                "write `<` as `#lt;`, or put a space after it",
                self.source.escape(at..at + 1, '<'),
            ),
        )
    }

    pub(super) fn old_mermaid(&mut self) {
        const SHOWN: usize = 3;
        let colon = |text: &Range| {
            let at = text.start + self.source.masked[text.clone()].find(':').unwrap_or(0);
            self.span(&(at..at + 1))
        };
        let Some((first, others)) = self.colons.split_first() else {
            return;
        };
        let message = "Mermaid before 11.13 cannot draw a label with a colon in it";
        let mut warning = picture::COLON_IN_LABEL.at(colon(first), message);
        for other in others.iter().take(SHOWN) {
            warning = warning.also(colon(other), "");
        }
        if others.len() > SHOWN {
            warning = warning.help(format!("{} labels have one", self.colons.len()));
        }
        let edits = self.colons.iter().take(1 + SHOWN);
        let edits = edits.flat_map(|text| self.source.escape(text.clone(), ':'));
        self.push([warning.suggest(
            "`#58;` is drawn as a colon by every version",
            edits.collect(),
        )]);
    }
}
