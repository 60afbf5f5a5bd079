//! Diagnostics, and their quick fixes.

use super::document::{Document, in_own_file};
use super::transport::Answer;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, DiagnosticRelatedInformation,
    DiagnosticSeverity, NumberOrString, Uri,
};
use mmd2rs_compiler::internals::diagnostic::picture;
use mmd2rs_compiler::{Diagnostic, Severity};

pub fn all(document: &Document) -> Vec<lsp_types::Diagnostic> {
    shown(document)
        .map(|found| for_own_file(document, found))
        .collect()
}

/// Returns the diagnostics that point into the files of its sub-machines, each with that file.
pub fn in_other_files(document: &Document) -> impl Iterator<Item = (Uri, lsp_types::Diagnostic)> {
    let inner =
        shown(document).filter(|it| document.source().other_file(it.primary().span).is_some());
    inner.map(|it| {
        (
            document.location(it.primary().span).uri,
            convert(document, it),
        )
    })
}

/// Converts a diagnostic for this document. One that points into another file is shown at the
/// `machine` line that leads there.
fn for_own_file(document: &Document, found: &Diagnostic) -> lsp_types::Diagnostic {
    let (source, span) = (document.source(), found.primary().span);
    let mut converted = convert(document, found);
    if let Some(file) = source.other_file(span) {
        let line = document.location(in_own_file(source, span));
        let related = converted.related_information.get_or_insert_default();
        related.retain(|it| it.location != line);
        let (location, message) = (document.location(span), found.message().to_owned());
        related.insert(0, DiagnosticRelatedInformation { location, message });
        converted.range = line.range;
        converted
            .message
            .insert_str(0, &format!("{file}:{}: ", source.line_number(span)));
    }
    converted
}

/// Returns the diagnostics to show. A file without a state diagram is not reported, since an editor
/// also opens prose and flowcharts.
fn shown(document: &Document) -> impl Iterator<Item = &Diagnostic> {
    (document.compilation.diagnostics())
        .filter(|found| found.code() != picture::NO_DIAGRAM.name || found.correction().is_some())
}

pub fn convert(document: &Document, found: &Diagnostic) -> lsp_types::Diagnostic {
    let mut lines = vec![found.message().to_owned()];
    lines.extend(Some(found.primary().label.clone()).filter(|label| !label.is_empty()));
    lines.extend(found.hints().iter().map(|hint| format!("help: {hint}")));
    lines.extend(found.correction().map(|fix| format!("fix: {}", fix.title)));
    let related = (found.related().iter()).map(|place| DiagnosticRelatedInformation {
        location: document.location(place.span),
        message: place.label.clone(),
    });
    let severity = match found.severity() {
        Severity::Error => DiagnosticSeverity::ERROR,
        _ => DiagnosticSeverity::WARNING,
    };
    lsp_types::Diagnostic {
        range: document.range(found.primary().span),
        severity: Some(severity),
        code: Some(NumberOrString::String(found.code().to_owned())),
        source: Some("mmd2rs".to_owned()),
        message: lines.join("\n"),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

/// The fixes of the diagnostics on the selected lines.
pub fn fixes(document: &Document, params: CodeActionParams) -> Answer<Option<CodeActionResponse>> {
    let covers_fixes = |kind| [CodeActionKind::QUICKFIX, CodeActionKind::EMPTY].contains(&kind);
    if (params.context.only).is_some_and(|kinds| !kinds.into_iter().any(covers_fixes)) {
        return Ok(Some(Vec::new()));
    }
    let actions = shown(document).filter_map(|found| {
        let fix = found.correction()?;
        let range = document.range(found.primary().span);
        if range.end.line < params.range.start.line || params.range.end.line < range.start.line {
            return None;
        }
        let edits = (fix.edits.iter())
            .map(|edit| document.edit(edit.span, &document.source().replacement(edit)));
        Some(CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: Some(fix.certain),
            diagnostics: Some(vec![convert(document, found)]),
            edit: Some(document.workspace_edit(edits)),
            ..Default::default()
        })
    });
    Ok(Some(actions.map(Into::into).collect()))
}
