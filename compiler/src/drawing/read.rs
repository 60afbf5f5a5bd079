//! Reads a diagram's text into its drawing.

use super::Drawing;
use super::build::{Builder, Limited};
use super::lint::Linter;
use crate::diagnostic::{Diagnostic, Severity, picture};
use crate::source::Excerpt;
use crate::syntax::{self, Parser};

/// Reading stops after this many syntax errors, since such a text is hardly a state diagram.
const SYNTAX_ERRORS: usize = 100;

/// Reads a file that is one diagram. Returns `None` after an error, so that later passes report
/// nothing that merely follows from it.
pub fn read(text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Drawing> {
    read_excerpt(text, &Excerpt::whole(text), false, diagnostics)
}

/// Reads a diagram that is part of a file. `uml` says whether the caller asks for the UML reading.
pub(crate) fn read_excerpt(
    file: &str,
    excerpt: &Excerpt,
    uml: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Drawing> {
    let mut found = Vec::new();
    let drawing = draw(file, excerpt, uml, &mut found).unwrap_or_else(|error| {
        found.push(*error);
        None
    });
    let failed = found
        .iter()
        .any(|found| found.severity() == Severity::Error);
    diagnostics.append(&mut found);
    drawing.filter(|_| !failed)
}

fn draw(
    file: &str,
    excerpt: &Excerpt,
    uml: bool,
    found: &mut Vec<Diagnostic>,
) -> Limited<Option<Drawing>> {
    let source = syntax::prepare(file, excerpt, found);
    let header = syntax::header(&source)?;
    let mut builder = Builder::new(&source, header.clone());
    let (mut errors, mut lints) = (0, Vec::new());
    let mut linter = Linter::new(&source, &mut lints);
    for statement in Parser::new(&source, &header, uml) {
        match statement {
            Ok(statement) if errors == 0 => {
                builder.add(&statement)?;
                linter.statement(&statement, &builder);
            }
            Ok(_) => {}
            Err(error) => {
                found.push(*error);
                errors += 1;
                if errors == SYNTAX_ERRORS {
                    break;
                }
            }
        }
    }
    if errors > 0 {
        // A swallowed line may be what caused an error. Other warnings may merely follow from one.
        let is_cause = |lint: &Diagnostic| lint.check == picture::SWALLOWED_LINE;
        found.extend(lints.into_iter().filter(is_cause));
        return Ok(None);
    }
    builder.nest()?;
    linter.finish(&builder);
    found.append(&mut lints);
    builder.check_folds(found);
    builder.keep_ids_apart(found);
    Ok(Some(builder.drawing))
}
