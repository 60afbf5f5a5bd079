//! Rewrites a plain diagram as the UML diagram that its author most likely meant.
//!
//! `read` guesses at each label, and `arrows` settles what depends on the other labels. No guess is
//! trusted: `trial` compiles the result, and each label or line at fault is tried again with more
//! [`Caution`], down to a spelling that UML always takes.

mod arrows;
mod branches;
mod draft;
mod guess;
mod label;
mod lines;
mod parentheses;
mod read;
mod rivals;
mod text;
mod trial;
mod trigger;
mod usage;
mod words;

pub use guess::Guess;
pub use text::explanation;

use draft::Draft;
use mmd2rs_compiler::internals::diagnostic::Edit;
use mmd2rs_compiler::internals::source::Span;
use mmd2rs_compiler::{Compilation, Options};
use std::collections::HashMap;

/// What came of one diagram.
#[derive(Debug)]
pub enum Outcome {
    Adopted(Adopted),
    AlreadyUml,
    /// The diagram does not compile as it is.
    HasErrors,
    /// No rewriting compiles with the same arrows. This holds the reason.
    Failed(String),
}

#[derive(Debug)]
pub struct Adopted {
    /// The edits are in order, and all inside the diagram.
    pub edits: Vec<Edit>,
    pub notes: Vec<Note>,
}

/// The guesses about one arrow or line.
#[derive(Debug)]
pub struct Note {
    pub span: Span,
    pub before: String,
    /// This equals `before` if only the meaning changes.
    pub after: String,
    pub guesses: Vec<Guess>,
}

/// How literally a label or a line is taken. It rises with each attempt that does not compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Caution {
    #[default]
    None,
    /// A label is one event of all its words.
    Words,
    /// A label is the Rust name that the plain reading gives it.
    Name,
}

/// The caution with each arrow or line, by its span.
type Cautions = HashMap<Span, Caution>;

/// What becomes of one arrow, line or other statement.
#[derive(Clone)]
struct Change {
    /// The arrow or line.
    owner: Span,
    /// `text` replaces this span.
    span: Span,
    /// This is `None` if the text stays as it is.
    text: Option<String>,
    before: String,
    after: String,
    guesses: Vec<Guess>,
    /// Whether it is a line that must do nothing.
    is_prose: bool,
}

/// Returns an outcome for each machine of `compilation`, which was made with `options`.
pub fn adopt(compilation: &Compilation, options: &Options) -> Vec<Outcome> {
    let source = compilation.source();
    let mut outcomes = Vec::new();
    let mut drafts = Vec::new();
    for (index, machine) in compilation.machines().iter().enumerate() {
        outcomes.push(match machine.chart() {
            Some(chart) if chart.settings.uml => Outcome::AlreadyUml,
            _ => {
                drafts.extend(Draft::new(machine, source).map(|draft| (index, draft)));
                Outcome::HasErrors
            }
        });
    }
    while !drafts.is_empty() {
        let verdicts = trial::run(compilation, options, &mut drafts);
        for ((index, draft), verdict) in std::mem::take(&mut drafts).into_iter().zip(verdicts) {
            match verdict {
                trial::Verdict::Passed => outcomes[index] = Outcome::Adopted(draft.finish()),
                trial::Verdict::Failed(reason) => outcomes[index] = Outcome::Failed(reason),
                trial::Verdict::TryAgain => drafts.push((index, draft)),
            }
        }
    }
    outcomes
}

/// The whole file with every adopted diagram rewritten, in the file's own encoding.
pub fn rewritten(compilation: &Compilation, outcomes: &[Outcome]) -> Vec<u8> {
    let mut edits = Vec::new();
    for outcome in outcomes {
        if let Outcome::Adopted(adopted) = outcome {
            edits.extend(&adopted.edits);
        }
    }
    compilation.source().rewritten(&edits)
}
