//! Parses the label on a branch of a `weighted` choice: `[guard] weight / action, action`.

use nom::Parser;
use nom::combinator::opt;

use super::reader::{Parsed, Reader, fail, sign};
use super::uml::ends_head;
use super::{Label, Read, Share, Term};
use crate::diagnostic::meaning;
use crate::names;
use crate::span::Text;

const FORM: &str =
    "a branch of a `weighted` choice is `[guard] weight / action`, as in `[rested] 3`";

pub(crate) fn weighted(text: &Text) -> Read<Label> {
    let (reader, input) = (Reader(text), names::without_markup(&text.value));
    let label = reader.finish(reader.weighted_label(&input), "`/` or the end of the label");
    label.map_err(|mistake| match mistake.help.is_empty() {
        true => mistake.help(FORM).into(),
        false => mistake,
    })
}

impl Reader<'_> {
    /// The weight may stand before or after the guard, as a percentage may.
    fn weighted_label(self, input: &str) -> Parsed<'_, Label> {
        let mut label = Label::default();
        let mut rest;
        (rest, label.relative_weight) = self.relative_weight(input)?;
        (rest, label.guard) = opt(|input| self.guard(input)).parse(rest)?;
        if label.relative_weight.is_none() {
            (rest, label.relative_weight) = self.relative_weight(rest)?;
        }
        if let Ok((after, _)) = sign("/")(rest) {
            let is_number = after.trim_start().starts_with(|c: char| c.is_ascii_digit());
            if is_number && label.relative_weight.is_some() {
                let message = "a weight cannot be a fraction";
                let mistake = meaning::INVALID_WEIGHTS.at(self.span(rest, ""), message);
                return fail(
                    mistake.help(
                        "weights are relative: for a third and two thirds, write `1` and `2`",
                    ),
                );
            }
            (rest, label.actions) = self.actions(after)?;
        }
        Ok((rest, label))
    }

    fn relative_weight(self, input: &str) -> Parsed<'_, Option<Term>> {
        if ends_head(input) {
            return Ok((input, None));
        }
        if let Ok((rest, _)) = Share::parse(input.trim_start()) {
            let message = "the branches of a `weighted` choice have no percentages";
            let mistake = meaning::INVALID_WEIGHTS.at(self.span(input, rest), message);
            return fail(
                mistake.help("write a whole number without `%`, or remove the `weighted` line"),
            );
        }
        let (rest, term) = self.term(input, 0)?;
        Ok((rest, Some(term)))
    }
}
