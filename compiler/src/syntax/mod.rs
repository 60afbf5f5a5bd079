//! Mermaid's state diagram language, quirks included: text to a flat stream of statements.
//!
//! Ranges here are offsets into the [`Prepared`] text, which maps them back to the file.

mod advice;
mod diagrams;
mod embed;
mod entity;
mod explain;
mod front_matter;
mod header;
mod lookahead;
mod mapped;
mod misplaced;
mod note;
mod parser;
mod prepare;
mod scalar;
mod setting;
mod state;
mod token;

pub(crate) use diagrams::{Diagram, diagrams};
pub(crate) use header::header;
pub(crate) use parser::Parser;
pub(crate) use prepare::{Prepared, prepare};
pub(crate) use setting::is_setting;

pub(crate) type Range = std::ops::Range<usize>;

/// A state as a statement names it.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub id: Range,
    /// Whether the reference is `[*]`.
    pub terminal: bool,
    /// The name after its `:::`.
    pub class: Option<Range>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Marker {
    Choice,
    Fork,
    Join,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// `A`, or `A : text`.
    State {
        state: Reference,
        description: Option<Range>,
    },
    Arrow {
        from: Reference,
        to: Reference,
        label: Option<Range>,
        whole: Range,
    },
    /// `state "text" as A`, `state A {` and the like. If `opens` is set, a `Close` ends the block
    /// later.
    Declaration {
        id: Range,
        descriptions: Vec<Range>,
        opens: bool,
    },
    /// `state A <<choice>>`.
    Marker {
        id: Range,
        kind: Marker,
        whole: Range,
    },
    Note {
        state: Reference,
        text: Range,
        /// The character after the colon, which Mermaid drops.
        dropped: Option<Range>,
    },
    /// Mermaid 13's `mermaid A["title"] {`. A state diagram's statements follow, and then a `Close`.
    Embedded {
        id: Range,
        title: Option<Range>,
        /// The body, if it is another kind of diagram. Then the statement includes the `}`.
        foreign: Option<Range>,
        whole: Range,
    },
    /// Mermaid 13's `A@{ view: collapsed }`.
    Fold { id: Range, whole: Range },
    /// `--`.
    Divider(Range),
    /// `}`.
    Close,
    /// A `state` line from which Mermaid draws nothing.
    Ineffective { words: Range, whole: Range },
    /// All that Mermaid takes for a `direction` line, and the two words that make it one.
    Direction { whole: Range, words: Range },
    /// An `accDescr {` that is never closed.
    Unclosed(Range),
    /// `class A, B name`.
    Class { states: Range, names: Range },
    /// Styling and the like.
    Decoration,
}

impl Statement {
    /// The statement's first id, or else its text. It is `None` if the drawing keeps nothing of it.
    pub fn start(&self) -> Option<&Range> {
        match self {
            Self::State { state, .. }
            | Self::Note { state, .. }
            | Self::Arrow { from: state, .. } => Some(&state.id),
            Self::Declaration { id, .. }
            | Self::Marker { id, .. }
            | Self::Embedded { id, .. }
            | Self::Fold { id, .. } => Some(id),
            Self::Divider(whole) | Self::Ineffective { whole, .. } => Some(whole),
            Self::Close
            | Self::Direction { .. }
            | Self::Unclosed(_)
            | Self::Class { .. }
            | Self::Decoration => None,
        }
    }
}

/// Whitespace as JavaScript has it.
pub(crate) fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

fn is_blank(c: char) -> bool {
    c != '\n' && is_space(c)
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// `range` without the whitespace at its ends.
pub(crate) fn trim(text: &str, range: Range) -> Range {
    let rest = text[range.clone()].trim_start_matches(is_space);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(is_space).len()
}

/// The offset of the first line break at or after `at`.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |n| at + n)
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |n| n + 1)
}

/// Each line with its offset, without its line break.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.split('\n').map(move |line| {
        let at = next;
        next += line.len() + 1;
        (at, line)
    })
}
