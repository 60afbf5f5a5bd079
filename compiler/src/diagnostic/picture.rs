//! Checks on the file and on what Mermaid draws from it.

use super::Diagnostic;
use crate::span::Span;

checks! {
    ENCODING = Error "encoding";
    NO_DIAGRAM = Error "no-diagram";
    SYNTAX = Error "syntax";
    LIMIT_EXCEEDED = Error "limit-exceeded";
    DUPLICATE_MACHINE = Error "duplicate-machine";
    STANDALONE_SERDE = Error "standalone-serde";
    RENAMED_MACHINE = Warning "renamed-machine";
    SKIPPED_DIAGRAM = Warning "skipped-diagram";
    AMBIGUOUS_ANCHOR = Warning "ambiguous-anchor";
    MOVED_STATE = Warning "moved-state";
    SWALLOWED_LINE = Warning "swallowed-line";
    STRAY_STATE = Warning "stray-state";
    IGNORED_TEXT = Warning "ignored-text";
    COMMENT_IN_LABEL = Warning "comment-in-label";
    TAG_IN_LABEL = Warning "tag-in-label";
    COLON_IN_LABEL = Warning "colon-in-label";
    HIDDEN_ARROW = Warning "hidden-arrow";
    RENDER_FAILURE = Warning "render-failure";
    IGNORED_SETTING = Warning "ignored-setting";
}

/// Makes the error for a machine that is over a limit on its size.
pub(crate) fn too_large(span: Span, message: String) -> Diagnostic {
    (LIMIT_EXCEEDED.at(span, message)).help("split the diagram into several machines")
}

pub(crate) fn too_many(span: Span, things: &str, limit: usize) -> Diagnostic {
    too_large(
        span,
        format!("the machine has more {things} than the limit of {limit}"),
    )
}
