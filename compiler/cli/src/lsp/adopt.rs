//! The code action that rewrites a plain diagram as UML.

use super::diagnostics;
use super::document::{Document, touches};
use super::transport::Answer;
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse};
use mmd2rs_compiler::Diagnostic;
use mmd2rs_compiler::internals::diagnostic::meaning;
use mmd2rs_tools::adopt::{Outcome, adopt};

/// The quick fixes for the selected lines, and then the adoption of the diagram around them.
pub fn code_actions(
    document: &Document,
    params: CodeActionParams,
) -> Answer<Option<CodeActionResponse>> {
    let adoption = adoption(document, &params);
    let mut actions = diagnostics::fixes(document, params)?.unwrap_or_default();
    actions.extend(adoption.map(Into::into));
    Ok(Some(actions))
}

/// Returns the action that adopts the diagram. On the line of a warning that advises adoption, it
/// is that warning's quick fix.
fn adoption(document: &Document, params: &CodeActionParams) -> Option<CodeAction> {
    let offset = document.offset(params.range.start);
    let machines = document.compilation.machines();
    let index = machines
        .iter()
        .position(|it| touches(it.extent(), offset))?;
    machines[index]
        .chart()
        .filter(|chart| !chart.settings.uml)?;
    let advises = |found: &&Diagnostic| {
        let line = document.range(found.primary().span).start.line;
        [meaning::MISREAD_LABEL.name, meaning::LOOKS_LIKE_UML.name].contains(&found.code())
            && (params.range.start.line..=params.range.end.line).contains(&line)
    };
    let warning = machines[index].diagnostics().iter().find(advises);
    let is_wanted = |kind: &CodeActionKind| match &params.context.only {
        Some(kinds) => kinds
            .iter()
            .any(|it| kind.as_str().starts_with(it.as_str())),
        None => true,
    };
    let kinds = warning.map(|_| CodeActionKind::QUICKFIX).into_iter();
    let kind = kinds
        .chain([CodeActionKind::REFACTOR_REWRITE])
        .find(is_wanted)?;
    let outcomes = adopt(&document.compilation, &document.reading.options);
    let Outcome::Adopted(adopted) = &outcomes[index] else {
        return None;
    };
    let edits = (adopted.edits.iter())
        .map(|edit| document.edit(edit.span, &document.source().replacement(edit)));
    Some(CodeAction {
        title: "adopt: rewrite this diagram as UML".to_owned(),
        kind: Some(kind),
        diagnostics: warning.map(|found| vec![diagnostics::convert(document, found)]),
        edit: Some(document.workspace_edit(edits)),
        ..Default::default()
    })
}
