//! Text that resembles `after 200ms` or `lock 750ms`, taken apart leniently.

use std::time::Duration;

use super::{duration, folded, resembles};

const KEYWORDS: [&str; 4] = ["after", "wait", "every", "lock"];
/// What other notations write before a length, and the keyword that each stands for.
const SYNONYMS: [(&str, &str); 4] = [
    ("timeout", "after"),
    ("delay", "after"),
    ("in", "after"),
    ("each", "every"),
];
/// Units of time that the language does not have.
const OTHER_UNITS: [&str; 5] = ["week", "month", "year", "frame", "tick"];

/// A number, with nothing before it but a word that resembles a keyword.
pub(super) struct Timed<'a> {
    /// The keyword that was meant, or `None` for a length by itself, such as `5s`.
    pub keyword: Option<&'static str>,
    /// The length that the number and the text after it spell, if that is a valid one.
    pub length: Option<Duration>,
    /// All that follows the number.
    pub tail: &'a str,
    /// All that comes before the number.
    head: &'a str,
    number: &'a str,
}

impl<'a> Timed<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let text = text.trim_end_matches(['.', '!', ')', ' ']);
        let digit = text.find(char::is_numeric)?;
        let (head, rest) = text.split_at(digit - usize::from(text[..digit].ends_with(" .")));
        let tail = rest.trim_start_matches(|c: char| c.is_numeric() || ",._'".contains(c));
        let length = duration::parse(rest).ok().filter(|it| !it.is_zero());
        let word = folded(head);
        let word = word.strip_suffix("for").unwrap_or(&word);
        // A misspelt keyword counts only before a flawless length.
        let is_meant = |it: &&str| word == *it || length.is_some() && resembles(word, it);
        let keyword = KEYWORDS.into_iter().find(is_meant);
        (keyword.is_some() || head.is_empty()).then(|| Self {
            keyword,
            length,
            tail,
            head,
            number: &rest[..rest.len() - tail.len()],
        })
    }

    /// Takes apart a synonym and a valid length, such as `timeout 5s`, which is usual in prose.
    pub fn of_synonym(text: &'a str) -> Option<Self> {
        let (word, rest) = text.split_once(' ')?;
        let (_, keyword) = (SYNONYMS.into_iter()).find(|(it, _)| word.eq_ignore_ascii_case(it))?;
        let timed = Self::of(rest).filter(|it| it.keyword.is_none() && it.length.is_some())?;
        Some(Self {
            keyword: Some(keyword),
            ..timed
        })
    }

    /// Whether the number is a time, and no count as in `after 3 retries`.
    pub fn is_about_time(&self) -> bool {
        let Some(keyword) = self.keyword else {
            // `3D` and `3d` are no lengths.
            let is_length = self.length.is_some() || is_unit(self.tail.trim());
            return is_length && self.tail.ends_with(char::is_lowercase) && self.tail != "d";
        };
        // `After1s` is spelled as a Rust name, and so is meant as one.
        if self.head.starts_with(char::is_uppercase) && self.head.chars().all(char::is_alphabetic) {
            return false;
        }
        let unit = self.tail.split_whitespace().next().unwrap_or_default();
        if unit.is_empty() {
            // `lock 2` may name one of several locks, and `Wait2` one of several waits.
            let is_spaced = !self.head.ends_with(char::is_alphabetic);
            return is_spaced && (keyword != "lock" || self.number.len() > 2);
        }
        let is_ordinal = ["st", "nd", "rd", "th"].contains(&unit);
        is_unit(unit) || !self.tail.starts_with(' ') && !is_ordinal || self.has_spoilt_unit()
    }

    /// Whether a stray character spoils a unit or the number before it, as in `1 5s` or `5 m-s`.
    fn has_spoilt_unit(&self) -> bool {
        is_unit(folded(self.tail).trim_start_matches(char::is_numeric))
    }
}

fn is_unit(word: &str) -> bool {
    let word = word.to_lowercase();
    OTHER_UNITS.contains(&word.trim_end_matches('s'))
        || word.starts_with(char::is_alphabetic) && duration::parse(&format!("1{word}")).is_ok()
}
