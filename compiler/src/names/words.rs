//! Splits text into the lower-case words of a name.
//!
//! Case-conversion crates drop operators, and do not promise identifiers in every script.

use std::borrow::Cow;

use unicode_ident::is_xid_continue;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::without_markup;

/// The word for each operator. Longer spellings come first, so that they match first. An arrow has
/// no word and only separates its neighbours.
#[rustfmt::skip]
const OPERATORS: &[(&str, &str)] = &[
    ("-->", ""), ("<->", ""), ("->", ""), ("=>", ""), ("<--", ""),
    ("!==", "ne"), ("===", "eq"), ("!=", "ne"), ("<>", "ne"), ("==", "eq"), ("<=", "le"), (">=", "ge"),
    ("&&", "and"), ("||", "or"), ("+=", "plus"), ("-=", "minus"),
    ("≠", "ne"), ("≤", "le"), ("≥", "ge"), ("¬", "not"), ("∧", "and"), ("∨", "or"), ("×", "times"),
    ("<", "lt"), (">", "gt"), ("=", "eq"), ("&", "and"), ("|", "or"), ("+", "plus"), ("%", "percent"),
];

#[rustfmt::skip]
const PUNCTUATION: &[(char, &str)] = &[
    ('!', "bang"), ('"', "quote"), ('#', "hash"), ('$', "dollar"), ('%', "percent"), ('&', "and"),
    ('\'', "apostrophe"), ('(', "open"), (')', "close"), ('*', "star"), ('+', "plus"), (',', "comma"),
    ('-', "minus"), ('.', "dot"), ('/', "slash"), (':', "colon"), (';', "semicolon"), ('<', "lt"),
    ('=', "eq"), ('>', "gt"), ('?', "question"), ('@', "at"), ('[', "lbracket"), ('\\', "backslash"),
    (']', "rbracket"), ('^', "caret"), ('_', "underscore"), ('`', "backtick"), ('{', "lbrace"),
    ('|', "or"), ('}', "rbrace"), ('~', "tilde"),
];

/// Returns at least one word. Each word holds only characters that an identifier may have.
pub(super) fn split(text: &str) -> Vec<String> {
    let normal: String = normalised(text)
        .chars()
        .filter(|&c| !is_invisible(c))
        .collect();
    let mut words = Vec::new();
    let mut rest = normal.as_str();
    while let Some(first) = rest.chars().next() {
        let before = normal[..normal.len() - rest.len()].chars().next_back();
        let length = if is_letter(first) {
            let length = run_length(rest);
            split_case(&rest[..length], &mut words);
            length
        } else {
            let (length, word) = operator(before, rest).unwrap_or((first.len_utf8(), ""));
            words.extend((!word.is_empty()).then(|| word.to_owned()));
            length
        };
        rest = &rest[length..];
    }
    if words.is_empty() {
        words.extend(normal.chars().filter(|c| !c.is_whitespace()).map(spell));
    }
    if words.is_empty() {
        words.push("blank".to_owned());
    }
    words
}

/// Returns `text` in Unicode's form NFKC, without markup.
pub(super) fn normalised(text: &str) -> Cow<'_, str> {
    match without_markup(text) {
        text if text.is_ascii() => text,
        text => text.nfkc().collect(),
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && is_xid_continue(c)
}

/// Whether `c` is a soft hyphen, a joiner or a variation selector, none of which splits a word.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}

fn run_length(text: &str) -> usize {
    let continues = |at: usize, c: char| {
        is_letter(c)
            || (is_combining_mark(c) && is_xid_continue(c))
            || (is_apostrophe(c) && text[at + c.len_utf8()..].starts_with(char::is_lowercase))
    };
    let end = text.char_indices().find(|&(at, c)| !continues(at, c));
    end.map_or(text.len(), |(at, _)| at)
}

/// Splits `parseHTTPReply` before `H` and `R`, but keeps a plural such as `URLs` whole.
fn split_case(run: &str, words: &mut Vec<String>) {
    let letters: Vec<char> = run.chars().filter(|&c| !is_apostrophe(c)).collect();
    let is_lower = |at: usize| letters.get(at).is_some_and(|c| c.is_lowercase());
    let mut word = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_plural = letters.get(at + 1) == Some(&'s') && !is_lower(at + 2);
        let starts_word = at > 0
            && letter.is_uppercase()
            && (!letters[at - 1].is_uppercase() || (is_lower(at + 1) && !is_plural));
        if starts_word {
            words.push(std::mem::take(&mut word));
        }
        word.extend(letter.to_lowercase());
    }
    words.push(word);
}

/// Returns the length and the word of the operator that starts `rest`. The signs `!`, `-` and `*`
/// are more often punctuation, so their neighbours decide.
fn operator(before: Option<char>, rest: &str) -> Option<(usize, &'static str)> {
    if let Some((sign, word)) = OPERATORS.iter().find(|(sign, _)| rest.starts_with(sign)) {
        return Some((sign.len(), word));
    }
    let mut signs = rest.chars();
    let (sign, after) = (signs.next()?, signs.next());
    let follows_word = before.is_some_and(is_letter);
    let word = match sign {
        '!' if !follows_word
            && (before.is_none()
                || after.is_some_and(|c| is_letter(c) || c == '(' || c == '_'))
            && after.is_some_and(|c| c != '!') =>
        {
            "not"
        }
        '-' if !follows_word && after.is_some_and(|c| c.is_ascii_digit()) => "minus",
        '-' if follows_word && rest.trim_start_matches('-').trim().is_empty() => "minus",
        '*' if before == Some(' ') && after == Some(' ') => "times",
        _ => return None,
    };
    Some((1, word))
}

fn spell(sign: char) -> String {
    match PUNCTUATION.iter().find(|&&(known, _)| known == sign) {
        Some(&(_, word)) => word.to_owned(),
        None => format!("u{:x}", u32::from(sign)),
    }
}
