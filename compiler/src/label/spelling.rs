//! The rule for characters that vanish into a name.
//!
//! Names may be in any script, so the parser takes nearly every character outside ASCII for a
//! letter, and `names` then drops those that are not. Left alone, that would turn `hp –= 5`, with a
//! dash for the minus, into `hp = 5`. So a text must read the same as its ASCII spelling, and no
//! name may hold a sign. In a value, a breach is an error, since the result would be wrong.
//! Elsewhere it is a warning, since a program may use the event or method that results.

use unicode_ident::is_xid_continue;

use super::parts::{Parts, Reading, Role, Vocabulary};
use super::{Phrase, Read, integer};
use crate::diagnostic::{Diagnostic, Edit, meaning, quoted};
use crate::names::{self, ascii_twin, respelled};
use crate::span::Text;

/// Reads `text` with `read`. The result comes with a warning if a character is misread.
pub(crate) fn spelled<T: Reading>(
    text: &Text,
    words: &dyn Vocabulary,
    read: impl Fn(&Text) -> Read<T>,
) -> Read<(T, Option<Diagnostic>)> {
    let written = read(text);
    let has_text = written.as_ref().is_ok_and(|it| it.parts().has_text);
    let blanked = has_text.then(|| with_blank_texts(text));
    let text = blanked.as_ref().unwrap_or(text);
    let ascii = respelled(&text.value);
    let meant = (ascii != text.value).then(|| read(&Text::unplaced(&ascii)));
    let meant = meant.as_ref().map(|it| it.as_ref().ok().map(T::parts));
    let can_respell = matches!(&meant, Some(Some(it)) if it.is_sound(words) && !it.is_prose);
    let with_fix = |found: Diagnostic| {
        let title = "write it in ASCII";
        match can_respell {
            // Among the letters of other scripts, a full-width sign may be meant as prose.
            true if ascii.is_ascii() => found.fix(title, respelling(text)),
            true => found.suggest(title, respelling(text)),
            false => found,
        }
    };
    let reading = match written {
        Ok(reading) => reading,
        Err(mistake) if can_respell => return Err(with_fix(*mistake).into()),
        Err(mistake) => return Err(without_bitwise_fix(*mistake, text, words, read).into()),
    };
    let parts = reading.parts();
    let differs = meant.is_some_and(|meant| meant.is_none_or(|meant| !are_alike(&parts, &meant)));
    let is_value = |role: Role, name: &Phrase| {
        role == Role::Value || role == Role::Condition && words.is_value(&name.text)
    };
    let mut values = (parts.names.iter()).filter(|(role, name)| is_value(*role, name));
    if let Some(mistake) = values.find_map(|(_, name)| broken_value(name, differs)) {
        return Err(if differs { with_fix(mistake) } else { mistake }.into());
    }
    let mut names = parts.names.iter();
    let warning = match differs {
        true => misread(text).map(with_fix),
        false => names.find_map(|&(role, name)| lossy_name(role, name, words)),
    };
    Ok((reading, warning))
}

/// Replaces what stands in quotes by spaces, since a text keeps its characters as they are.
fn with_blank_texts(text: &Text) -> Text {
    let mut value = String::new();
    for (index, part) in text.value.split('"').enumerate() {
        value += if index == 0 { "" } else { "\"" };
        match index % 2 {
            0 => value += part,
            _ => value += &" ".repeat(part.len()),
        }
    }
    Text {
        value,
        ..text.clone()
    }
}

/// Whether respelling leaves every name whole and in its role.
fn are_alike(written: &Parts<'_>, meant: &Parts<'_>) -> bool {
    let key = |&(role, name): &(Role, &Phrase)| {
        (role, respelled(&name.text).replace(char::is_whitespace, ""))
    };
    let (written_names, meant_names) = (written.names.iter(), meant.names.iter());
    written.is_prose && meant.is_prose
        || written.line == meant.line && written_names.map(key).eq(meant_names.map(key))
}

/// Whether `c` is seen in the picture, has no ASCII twin, and is no part of any Rust name.
fn is_dropped(c: char) -> bool {
    let is_kept = c.is_ascii() || c.is_whitespace() || is_xid_continue(c) && c != '·';
    !is_kept && ascii_twin(c).is_none()
}

fn is_mathematical(c: char) -> bool {
    matches!(c, '±' | '\u{2200}'..='\u{22ff}' | '\u{2a00}'..='\u{2aff}')
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..)
}

/// Whether `c` looks like one of the language's signs, rather than like a part of a word.
fn is_twin_of_sign(c: char) -> bool {
    ascii_twin(c).is_some_and(|it| it.contains(|c: char| !c.is_alphanumeric() && c != '\''))
}

/// Whether a name holds something that was meant as an operator, which [`spelled`] reports.
pub(crate) fn holds_sign(name: &Phrase) -> bool {
    (name.text.chars()).any(|c| is_twin_of_sign(c) || is_mathematical(c))
}

/// The character with its code point, since it looks like another or cannot be seen.
fn shown(c: char) -> String {
    format!("`{c}` (U+{:04X})", u32::from(c))
}

/// The error for a value's name that holds a sign. `differs` says whether respelling matters.
fn broken_value(name: &Phrase, differs: bool) -> Option<Diagnostic> {
    let is_number = integer(&respelled(&name.text)).is_some();
    let is_sign = |&c: &char| {
        is_dropped(c) && !is_emoji(c)
            || differs && (is_twin_of_sign(c) || is_number && !c.is_ascii())
    };
    // A `_` by itself is a slip for `-`, which is on the same key.
    let underscore = name.text.split(' ').any(|word| word == "_").then_some('_');
    let sign = name.text.chars().find(is_sign).or(underscore)?;
    let message = format!("{} has no meaning in an expression", shown(sign));
    let mistake = meaning::INVALID_LABEL.at(name.span, message);
    Some(mistake.help("the operators are `+`, `-`, `*`, comparisons, `&&`, `||` and `!`, in ASCII"))
}

/// The warning for a text whose ASCII spelling reads differently.
fn misread(text: &Text) -> Option<Diagnostic> {
    let twins = || (text.value.char_indices()).filter_map(|(at, c)| Some((at, c, ascii_twin(c)?)));
    let sign = twins().find(|&(_, c, _)| is_twin_of_sign(c));
    let (at, c, ascii) = sign.or_else(|| twins().next())?;
    let message = match &*ascii {
        "" => format!(
            "the invisible U+{:04X} changes how this is read",
            u32::from(c)
        ),
        ascii => format!("{} is not read as `{ascii}`", shown(c)),
    };
    let span = text.span_of(at..at + c.len_utf8());
    Some((meaning::DOUBTFUL_READING.at(span, message)).label("it counts as part of a word"))
}

/// The warning for a name that loses a character which may have mattered.
fn lossy_name(role: Role, name: &Phrase, words: &dyn Vocabulary) -> Option<Diagnostic> {
    // A name that is only symbols is spelled out, so nothing of it is lost.
    if role == Role::Prose || !name.text.contains(char::is_alphanumeric) {
        return None;
    }
    let is_expression = matches!(role, Role::Condition | Role::Value);
    let matters = |&c: &char| is_dropped(c) && (is_expression || is_mathematical(c));
    // In `n = _d`, the `_` is more likely a slip for `-` than a part of the name.
    let is_stray = name.text.starts_with('_') && !words.is_spelled_so(&name.text);
    let underscore = (role == Role::Value && is_stray).then_some('_');
    let lost = name.text.chars().find(matters).or(underscore)?;
    let rust = match role {
        Role::Event => names::camel(&name.text),
        _ => names::member(&name.text),
    };
    let message = format!("{} is left out of the name {}", shown(lost), quoted(&rust));
    Some(
        (meaning::DOUBTFUL_READING.at(name.span, message))
            .help("write an ASCII operator or a word in its place, or remove it"),
    )
}

/// The edits that replace each look-alike, in a way that Mermaid draws as written.
fn respelling(text: &Text) -> Vec<Edit> {
    let edit = |(at, c): (usize, char)| {
        let end = at + c.len_utf8();
        let ascii = match &*ascii_twin(c)? {
            ":" | ";" | "#" => return None,
            "<" if text.value[end..].starts_with(char::is_alphabetic) => "< ".to_owned(),
            ascii => ascii.to_owned(),
        };
        Some(Edit::new(text.span_of(at..end), ascii))
    };
    text.value.char_indices().filter_map(edit).collect()
}

/// Withdraws the parser's fix of `&` to `&&` where the operands are numbers, since the fixed label
/// would not compile either.
fn without_bitwise_fix<T: Reading>(
    mut mistake: Diagnostic,
    text: &Text,
    words: &dyn Vocabulary,
    read: impl Fn(&Text) -> Read<T>,
) -> Diagnostic {
    let Some([edit]) = mistake.fix.as_ref().map(|fix| &fix.edits[..]) else {
        return mistake;
    };
    let mut signs = text.value.match_indices(['&', '|']);
    let fixed = (signs.find(|&(at, _)| text.span_of(at..at + 1) == edit.span)).map(|(at, _)| {
        format!(
            "{}{}{}",
            &text.value[..at],
            edit.text,
            &text.value[at + 1..]
        )
    });
    let fixed = fixed.and_then(|fixed| read(&Text::unplaced(&fixed)).ok());
    if fixed.is_some_and(|fixed| fixed.parts().tests_number(words)) {
        mistake = (meaning::INVALID_LABEL.at(edit.span, "a label has no bitwise operators"))
            .help("pass the values to a method, and work on their bits there");
    }
    mistake
}
