//! How a diagram's author writes labels. One label seldom shows what its slash or comma means, but
//! the others do.

use super::words::{CONDITION_WORDS, after, head, inside, key};
use mmd2rs_compiler::internals::prose::{comparison, find, has_path, split, timeout};
use std::collections::{HashMap, HashSet};

/// Verbs that start an action much more often than an event.
const VERBS: &str = "add alert beep call clear close decrement disable display emit enable \
    increment init lock log notify open play print publish push raise record release remove reset save \
    schedule send set show start stop store turn unlock update write";

#[derive(Default)]
pub struct Usage {
    /// The events that are a whole label, but for a remark or a guard.
    lone: HashSet<String>,
    /// The names that a label negates, as in `!GPIO`.
    negated: HashSet<String>,
    /// For each text that stands before a slash, the texts that follow it.
    tails: HashMap<String, HashSet<String>>,
    /// Whether most labels are sentences, where `Retry / repair` is prose too.
    has_sentences: bool,
    /// Whether a slash usually stands between an input and an output.
    has_outputs: bool,
}

/// How sure it is that a slash starts an output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slash {
    Output,
    LikelyOutput,
    Condition,
    List,
}

/// The two sides of a label's first slash.
pub fn halves(text: &str) -> Option<(&str, &str)> {
    let slash = match has_path(text) {
        true => find(text, &[" / "]).map(|it| it.start + 1)?,
        false => find(text, &["/"])?.start,
    };
    let left = &text[..slash];
    let right = &text[slash + 1..];
    let is_initial = |side: Option<&str>| {
        side.is_some_and(|it| it.len() == 1 && it.starts_with(char::is_uppercase))
    };
    // `I/O` is one word.
    let is_word = is_initial(left.rsplit(' ').next()) && is_initial(right.split(' ').next());
    (!is_word && !right.trim().is_empty()).then_some((left, right))
}

/// Whether the text is spelled as a call: `start_timer()`.
pub fn is_call(text: &str) -> bool {
    let name = head(text);
    let arguments = text.trim().strip_prefix(name).unwrap_or_default();
    !name.is_empty()
        && !name.contains([' ', '\n'])
        && arguments.starts_with('(')
        && inside(arguments, '(').is_some()
}

/// Whether the text tells someone to do something: `start timer`.
pub fn is_order(text: &str) -> bool {
    let text = head(text);
    let mut words = text.split([' ', '_', '-']);
    let verb = words.next().unwrap_or_default().to_lowercase();
    let has_object = words.next_back().is_some_and(|last| !last.ends_with("ed"));
    has_object && VERBS.split(' ').any(|it| it == verb)
}

fn is_predicate(text: &str) -> bool {
    let mut starts = ["is", "has", "should", "can"].iter();
    let rest = starts.find_map(|start| text.strip_prefix(start));
    text.starts_with('!')
        || inside(text, '[').is_some()
        || rest.is_some_and(|it| it.starts_with(|c: char| c == '_' || c.is_uppercase()))
}

impl Usage {
    pub fn of(labels: &[&str]) -> Self {
        let mut usage = Self::default();
        let is_sentence = |it: &&&str| {
            it.starts_with(char::is_uppercase)
                && head(halves(it).map_or(it, |it| it.0)).contains(' ')
        };
        usage.has_sentences = 2 * labels.iter().filter(is_sentence).count() > labels.len();
        let mut slashed = 0;
        let mut outputs = 0;
        for label in labels {
            for part in split(label, &["&", "|", ","]) {
                usage.negated.extend(part.strip_prefix('!').map(key));
            }
            match halves(label) {
                Some((left, right)) if usage.is_output(left, right) || halves(right).is_none() => {
                    slashed += 1;
                    outputs += usize::from(usage.is_output(left, right));
                    let tails = usage.tails.entry(key(head(left))).or_default();
                    tails.insert(key(right));
                }
                Some(_) => {}
                None if split(label, &[",", " or ", "|", "&"]).len() == 1 => {
                    usage.lone.insert(key(head(label)));
                }
                None => {}
            }
        }
        usage.has_outputs =
            2 * outputs >= slashed || slashed > 1 && 5 * slashed >= 3 * labels.len();
        usage
    }

    /// Whether another label is this event alone.
    pub fn is_event(&self, text: &str) -> bool {
        !head(text).is_empty() && self.lone.contains(&key(head(text)))
    }

    /// Whether the text is something that holds, and not something that happens.
    pub fn is_condition(&self, text: &str) -> bool {
        let text = text.trim();
        let is_state = after(text, &["when", "while"]).is_some_and(|it| it.contains(" is "));
        comparison(text).is_some()
            || text.len() > 1 && text.starts_with('!')
            || after(text, &CONDITION_WORDS).is_some()
            || is_state
            || self.negated.contains(&key(text))
    }

    /// Whether the label by itself shows that `right` is an output.
    fn is_output(&self, left: &str, right: &str) -> bool {
        let is_set_off = left.ends_with('\n') || left.trim_end().ends_with(']');
        let left = left.trim();
        let right = right.trim();
        let is_name = head(left).starts_with(char::is_uppercase) && !head(left).contains(' ');
        let is_assignment = find(right, &["++", "+=", "-=", ":=", " = "]).is_some();
        let is_pair = halves(right).is_none();
        let is_lower = right.starts_with(char::is_lowercase) && !self.has_sentences;
        left.is_empty()
            || is_set_off
            || is_assignment
            || is_pair && is_call(right) && !is_call(left)
            || is_pair && is_order(right) && !is_order(left)
            || is_pair && is_name && is_lower && !is_predicate(right)
    }

    pub fn slash(&self, left: &str, right: &str) -> Slash {
        let has_other_tails = self
            .tails
            .get(&key(head(left)))
            .is_some_and(|it| it.len() > 1);
        if is_predicate(right.trim()) {
            Slash::Condition
        } else if timeout(right).is_some() && !is_order(right) && !is_call(right) {
            Slash::List
        } else if self.is_output(left, right)
            && (!self.is_event(right) || head(left) != left.trim())
        {
            Slash::Output
        } else if halves(right).is_some() || self.is_event(right) {
            Slash::List
        } else if self.has_outputs || has_other_tails && !head(left).contains(' ') {
            Slash::LikelyOutput
        } else {
            Slash::List
        }
    }
}
