//! Whether text in the plain reading seems to have been written as UML.

use super::{Action, Line, Position, Trigger};
use crate::span::Text;

/// Whether a plain label seems to have a guard or an action. A slash in prose joins words of one
/// style, as in `Start/Stop`, so only a change of style counts.
pub(crate) fn looks_like_uml(text: &Text, position: Position) -> bool {
    if !text.value.contains(['[', '/']) {
        return false;
    }
    let Ok(label) = super::uml(text, position) else {
        return false;
    };
    // Prose often has words in parentheses, as in `error (fatal) / retry`.
    let before_guard = text.value.split(['[', '/']).next().unwrap_or_default();
    let has_event = matches!(label.triggers.first(), Some(Trigger::Event(_)));
    if has_event && before_guard.replace("()", "").contains('(') {
        return false;
    }
    // Brackets without a small letter, as in `[LPC-906]` or `[12]`, are a citation and no guard.
    let bracketed = text.value.split(['[', ']']).nth(1);
    let is_cited = bracketed.is_some_and(|it| !it.contains(char::is_lowercase));
    let head = match label.triggers.first() {
        Some(Trigger::Event(event)) => Some(event),
        _ => label.answer.as_ref(),
    };
    let is_action = |action: &Action| match action {
        Action::Call(call) => {
            let name = &call.name.text;
            let is_unlike = head.is_none_or(|head| {
                head.text.starts_with(char::is_uppercase) && !head.text.contains(' ')
            });
            let is_code = name.starts_with(char::is_lowercase) && !name.contains(' ');
            is_code && (is_unlike || call.arguments.is_some() && !text.value.contains(") /"))
        }
        Action::Raise(_) | Action::Assign(..) => text.value.contains("/ "),
    };
    let is_path =
        text.value.starts_with('/') && text.value.len() > 1 && !text.value.starts_with("/ ");
    label.is_else()
        || (label.condition().is_some() && !is_cited)
        || (!is_path && !label.actions.is_empty() && label.actions.iter().all(is_action))
}

/// Whether a description or a line of a note seems to give its state something to do.
pub(crate) fn line_looks_like_uml(text: &Text) -> bool {
    match super::line(text) {
        Ok(Line::Actions(..) | Line::Lock(_) | Line::Defer(_)) => true,
        Ok(Line::Internal(_)) => {
            text.value.contains(" / ") && looks_like_uml(text, Position::Arrow)
        }
        Ok(Line::Prose | Line::Unread(_)) | Err(_) => false,
    }
}
