//! Corrections that errors and warnings share.

use super::{Prepared, Range, is_space, line_end, line_start, trim};
use crate::diagnostic::{Check, Diagnostic, Edit};

impl Prepared<'_> {
    /// The line around `at`, without the blanks at its ends.
    pub fn line_around(&self, at: usize) -> Range {
        let text = &self.masked;
        trim(text, line_start(text, at)..line_end(text, at))
    }

    /// Puts `line` above the line of `range`, and `text` in the place of `range`.
    pub fn above(&self, line: &str, range: Range, text: &str) -> Vec<Edit> {
        let start = self.line_around(range.start).start.min(range.start);
        let before = self.raw(start..range.start);
        vec![self.edit(start..range.end, format!("{line}\n{before}{text}"))]
    }

    /// Declares a state that shows `name`, and puts its id in the place of `range`.
    pub fn alias(&self, range: Range, name: &str) -> Vec<Edit> {
        let id = id_for(name);
        self.above(&format!("state \"{name}\" as {id}"), range, &id)
    }

    /// Writes each `mark` in `range` as its entity, which Mermaid shows as that mark.
    pub fn escape(&self, range: Range, mark: char) -> Vec<Edit> {
        /// The most edits in one fix. A line that needs more is corrected in several rounds.
        const EDITS: usize = 64;
        let entity = match mark {
            '<' => "#lt;".to_owned(),
            _ => format!("#{};", mark as u32),
        };
        (self.masked[range.clone()].match_indices(mark).take(EDITS))
            .map(|(at, _)| self.edit(range.start + at..range.start + at + 1, &entity))
            .collect()
    }

    /// Makes the diagnostic for a keyword that stands where a state was meant.
    pub fn reserved(&self, check: Check, word: Range) -> Diagnostic {
        let name = self.raw(word.clone());
        let message = format!("Mermaid reserves the word `{name}`, so it cannot be a state's id");
        (check.at(self.span(word.clone()), message))
            .suggest("show the name through an alias", self.alias(word, name))
    }
}

/// An id that Mermaid accepts for a state that shows `name`: `GameOver` for `Game Over`.
pub(crate) fn id_for(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let id: String = words
        .flat_map(|word| {
            let mut letters = word.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            first.chain(letters)
        })
        .collect();
    if id.is_empty() || id.eq_ignore_ascii_case(name.trim_matches(is_space)) {
        id + "_"
    } else {
        id
    }
}
