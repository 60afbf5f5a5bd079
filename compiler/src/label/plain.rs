//! Reads a label in the plain reading, where it is a timer, a weight, or else the name of an event
//! or an answer.

use super::reader::Reader;
use super::timer::{fixed_length, timer_word};
use super::{Label, Length, Phrase, Position, Read, Share, Timer, Trigger};
use crate::names;
use crate::span::Text;

pub(crate) fn plain(text: &Text, position: Position) -> Read<Label> {
    let input = names::without_markup(&text.value);
    let written = Phrase {
        text: text.value.clone(),
        span: text.span,
    };
    let mut label = Label {
        is_plain: true,
        ..Label::default()
    };
    if position == Position::Branch {
        if let Ok(("", Some(share))) = Share::parse(input.trim()) {
            label.weight = Some((share, text.span));
        }
        label.answer = Some(written);
        return Ok(label);
    }
    let length = timer_word(&input)
        .filter(|&(_, repeats)| !repeats)
        .and_then(|(rest, _)| fixed_length(&Reader(text).phrase_between(rest, "")));
    label.triggers.push(match length.transpose()? {
        Some(length) => Trigger::Timer(Timer {
            length: Length::Fixed(length),
            repeats: false,
            written,
        }),
        None => Trigger::Event(written),
    });
    Ok(label)
}
