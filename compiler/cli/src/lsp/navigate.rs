//! Definitions and references.

use super::document::{Diagram, Document, touches};
use super::transport::Answer;
use lsp_types::{
    DocumentHighlight, DocumentHighlightParams, GotoDefinitionParams, GotoDefinitionResponse,
    Location, ReferenceParams,
};
use mmd2rs_compiler::internals::language::mentions::{Kind, Mention};
use mmd2rs_compiler::internals::source::Span;
use std::collections::HashSet;

/// Picks the definition among the mentions of one name: the setting that declares it or its `state`
/// line, or else its first use.
pub fn defining<'a>(
    document: &Document,
    mentions: impl Iterator<Item = &'a Mention>,
) -> Option<&'a Mention> {
    mentions.min_by_key(|mention| {
        let line = document.text(document.statement_at(mention.span.start));
        let word = line.split_whitespace().next().unwrap_or_default();
        match mention.kind {
            _ if mention.declares => 0,
            Kind::State if word.eq_ignore_ascii_case("state") => 0,
            _ if word.starts_with("%%") => 2,
            _ => 1,
        }
    })
}

pub fn definition(
    document: &Document,
    params: GotoDefinitionParams,
) -> Answer<Option<GotoDefinitionResponse>> {
    let position = params.text_document_position_params.position;
    let location = match document.mention_at(position) {
        Some((diagram, mention)) => definition_of(document, diagram, mention),
        None => used_diagram(document, document.offset(position)),
    };
    Ok(location.map(Into::into))
}

/// Returns where a name is defined. That is in a sub-machine for the sub-machine's own states, and
/// for what it alone declares.
fn definition_of(document: &Document, diagram: &Diagram, mention: &Mention) -> Option<Location> {
    let own = defining(document, diagram.alike(mention))?;
    let inner = diagram.alike_inside(mention).min_by_key(|it| !it.declares);
    let is_state = matches!(mention.kind, Kind::State | Kind::Ending);
    let inner = inner.filter(|it| is_state || it.declares && !own.declares);
    Some(match (inner, &diagram.expanded_source) {
        (Some(inner), Some(source)) => document.location_in(source, inner.span),
        _ if is_state => {
            used_diagram(document, own.span.start).unwrap_or_else(|| document.location(own.span))
        }
        _ => document.location(own.span),
    })
}

/// Returns the start of the diagram that the `machine` line at this offset names.
fn used_diagram(document: &Document, offset: usize) -> Option<Location> {
    let source = document.source();
    let is_here =
        |line| source.other_file(line).is_none() && touches(source.locate(line).1, offset);
    let start = source
        .uses()
        .iter()
        .find(|it| is_here(it.line))?
        .extent
        .start;
    Some(document.location(Span::new(start, start)))
}

pub fn references(document: &Document, params: ReferenceParams) -> Answer<Option<Vec<Location>>> {
    let found = document.mention_at(params.text_document_position.position);
    Ok(found.map(|(diagram, mention)| {
        let left_out = definition_of(document, diagram, mention)
            .filter(|_| !params.context.include_declaration);
        let mut all = Vec::from_iter(diagram.alike(mention).map(|it| document.location(it.span)));
        if let Some(source) = &diagram.expanded_source {
            // A diagram that is used twice has each of its mentions twice.
            let mut seen = HashSet::new();
            let inner = diagram.alike_inside(mention).map(|it| it.span);
            let inner =
                inner.filter(|&it| seen.insert((source.other_file(it), source.locate(it).1)));
            all.extend(inner.map(|span| document.location_in(source, span)));
        }
        all.retain(|it| Some(it) != left_out.as_ref());
        all
    }))
}

pub fn highlights(
    document: &Document,
    params: DocumentHighlightParams,
) -> Answer<Option<Vec<DocumentHighlight>>> {
    let found = document.mention_at(params.text_document_position_params.position);
    let highlight = |mention: &Mention| DocumentHighlight {
        range: document.range(mention.span),
        kind: None,
    };
    Ok(found.map(|(diagram, mention)| diagram.alike(mention).map(highlight).collect()))
}
