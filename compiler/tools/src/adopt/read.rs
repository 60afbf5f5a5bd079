//! Takes a prose label apart: its outputs first, then its conditions, then its list of triggers.

use super::guess::Guess;
use super::label::{Label, Trigger};
use super::trigger::trigger;
use super::usage::{Slash, Usage, halves, is_call, is_order};
use super::words::{self, after, group_length, head, inside};
use mmd2rs_compiler::internals::prose::{comparison, find, has_path, split, timeout};

const CONJUNCTIONS: [&str; 5] = ["&&", "&", " and ", " + ", ", "];

/// A line that ends in one of these goes on in the next.
const LEADS_ON: [&str; 8] = [
    " or", " and", " calls", " via", " by", " in", " on", " from",
];

/// Reads the label of an arrow that waits in a state. `text` is normalised.
pub fn label(text: &str, usage: &Usage) -> Label {
    let mut reader = Reader::new(usage);
    let text = inside(text, '(').unwrap_or(text);
    let input = reader.take_outputs(text);
    if words::is_else(input) {
        reader.label.is_else = true;
        return reader.finish();
    }
    let input = reader.take_brackets(input);
    let input = reader.take_aside(&input);
    let input = reader.take_conditions(input);
    reader.read_triggers(&input);
    reader.finish()
}

/// Reads the label of a branch, and returns it with the text before its outputs.
pub fn branch<'t>(text: &'t str, usage: &Usage) -> (&'t str, Label) {
    let mut reader = Reader::new(usage);
    let input = reader.take_outputs(text);
    match reader.label.guards.is_empty() && reader.remarks.is_empty() {
        true => (input.trim(), reader.label),
        false => (text, Label::default()),
    }
}

pub fn actions(outputs: &str) -> Vec<String> {
    let signs = [",", ";", "·", "/", " + ", " & ", " then "];
    let outputs = match outputs.trim().lines().all(is_call) {
        true => outputs.replace('\n', ",\n"),
        false => outputs.to_owned(),
    };
    split(&outputs, &signs)
        .into_iter()
        .map(words::action)
        .collect()
}

/// Whether the text in brackets cites something, as `[4]` and `[RFC-793]` do.
pub fn is_citation(text: &str) -> bool {
    let is_word = text.contains(char::is_lowercase) && !text.starts_with(char::is_numeric)
        || text.contains(' ');
    let is_name =
        !text.contains(char::is_numeric) && text.chars().filter(|c| c.is_alphabetic()).count() > 1;
    comparison(text).is_none() && !is_word && !is_name
}

/// Whether the clauses after the first are short, and none qualifies or follows from that one.
fn are_short_events(clauses: &[&str]) -> bool {
    clauses.iter().skip(1).all(|clause| {
        let words: Vec<_> = head(clause).split_whitespace().collect();
        let links = [
            "no", "not", "but", "and", "then", "with", "without", "under", "still",
        ];
        let is_linked =
            after(clause, &links).is_some() || words.first().is_some_and(|it| it.ends_with("ing"));
        (words.len() <= 2 || clauses.len() > 2) && !is_linked && !is_order(clause)
    })
}

/// Whether a remark states a condition. With a lone `=`, it more often states a value.
fn is_test(remark: &str) -> bool {
    let compares = comparison(remark).is_some_and(|sign| &remark[sign] != "=");
    compares || after(remark, &words::CONDITION_WORDS).is_some()
}

struct Reader<'u> {
    usage: &'u Usage,
    label: Label,
    /// The remarks that belong to no one trigger.
    remarks: Vec<String>,
}

impl<'u> Reader<'u> {
    fn new(usage: &'u Usage) -> Self {
        Self {
            usage,
            label: Label::default(),
            remarks: Vec::new(),
        }
    }

    /// Reads the outputs at the end of the text, and returns what comes before them.
    fn take_outputs<'t>(&mut self, text: &'t str) -> &'t str {
        if let Some(arrow) = find(text, &[" → ", " -> ", " => ", "\n→"]) {
            let gap = &text[arrow.start..=arrow.start];
            // In `draft -> final`, the arrow describes a change.
            if gap == "\n" || text[arrow.end..].contains([' ', '_', '(']) {
                for output in split(&text[arrow.start..], &["→", "->", "=>"]) {
                    self.add_outputs(&format!("{gap}{}", output.trim()));
                }
                return &text[..arrow.start];
            }
        }
        if let Some(comma) = find(text, &[", "]).filter(|_| halves(text).is_none()) {
            let order = &text[comma.end..];
            if is_order(order) && !is_order(text) && !self.usage.is_event(order) {
                self.add_outputs(order);
                return &text[..comma.start];
            }
        }
        // A call on a line of its own, below some prose, says what is done.
        if let Some((above, last)) = text.rsplit_once('\n') {
            let continues =
                above.ends_with([',', '/']) || LEADS_ON.iter().any(|it| above.ends_with(it));
            if is_call(last) && !continues && !above.lines().any(is_call) {
                self.add_outputs(&text[above.len()..]);
                return above;
            }
        }
        let Some((left, right)) = halves(text) else {
            return text;
        };
        let gap = if left.ends_with('\n') { "\n" } else { "" };
        match self.usage.slash(left, right) {
            Slash::List => return text,
            Slash::Condition => {
                let condition = inside(right, '[').unwrap_or(right);
                self.label.require(condition, Guess::Condition);
            }
            slash => {
                self.add_outputs(&format!("{gap}{}", right.trim_start_matches(' ')));
                self.label.doubtful_output =
                    (slash == Slash::LikelyOutput).then(|| right.to_owned());
            }
        }
        left.trim_end()
    }

    fn add_outputs(&mut self, mut outputs: &str) {
        let nothing = ["-", "ε", "none", "noop", "no-op", "nop", "nothing"];
        if nothing.contains(&outputs.trim().to_lowercase().as_str()) {
            return self.remarks.push("no action".to_owned());
        }
        let padded = format!(" {outputs}");
        if let Some(opening) = find(&padded, &[" ("])
            && let Some(remark) = inside(&outputs[opening.start..], '(')
        {
            self.remarks.push(remark.to_owned());
            outputs = &outputs[..opening.start];
        }
        self.label.actions.extend(actions(outputs));
        if !self.label.actions.is_empty() {
            self.label.guess(Guess::Output);
        }
    }

    /// Reads each group in square brackets as a guard or a citation, and returns the rest.
    fn take_brackets(&mut self, mut text: &str) -> String {
        let mut kept = String::new();
        while let Some(opening) = find(text, &["["]).map(|it| it.start) {
            let Some(length) = group_length(&text[opening..]) else {
                break;
            };
            let before = &text[..opening];
            let inner = text[opening + 1..opening + length - 1].trim();
            let is_alone = kept.is_empty() && length == text.len();
            let gap = if before.ends_with('\n') { "\n" } else { "" };
            if words::is_else(inner) {
                self.label.is_else = true;
            } else if !is_citation(inner) {
                self.label
                    .require(&format!("{gap}{inner}"), Guess::Condition);
            } else if is_alone || before.ends_with(char::is_alphanumeric) {
                kept += &text[..opening + length];
                text = &text[opening + length..];
                continue;
            } else {
                self.remarks.push(inner.to_owned());
            }
            kept += before.trim_end();
            text = &text[opening + length..];
        }
        kept + text
    }

    /// Makes a remark of what follows a dash, a colon or a comment sign, and returns what comes
    /// before.
    fn take_aside<'t>(&mut self, text: &'t str) -> &'t str {
        let signs = ["%%", ": ", " - "];
        let signs = &signs[..signs.len() - usize::from(comparison(text).is_some())];
        match find(text, signs).filter(|sign| sign.start > 0) {
            Some(sign) if timeout(text).is_none() => {
                self.remarks.push(text[sign.end..].trim().to_owned());
                text[..sign.start].trim_end()
            }
            _ => text,
        }
    }

    fn is_condition(&self, text: &str) -> bool {
        self.usage.is_condition(text) && timeout(text).is_none()
    }

    /// Reads the conditions, and returns the words that name the triggers.
    fn take_conditions(&mut self, mut text: &str) -> String {
        if after(text, &words::CONDITION_WORDS).is_some() && timeout(text).is_none() {
            self.label.require(text, Guess::Condition);
            return String::new();
        }
        if let Some(word) = find(
            text,
            &[" only if ", " if ", " when ", " while ", " unless "],
        ) {
            let condition = &text[word.end..];
            match text[word.clone()].trim().eq_ignore_ascii_case("unless") {
                true => self
                    .label
                    .require(&format!("!({condition})"), Guess::Condition),
                false => self.label.require(condition, Guess::Condition),
            }
            text = text[..word.start].trim_end_matches([',', ' ']);
        }
        if let Some(word) = find(text, &[" with "]).filter(|it| self.is_condition(&text[it.end..]))
        {
            self.label.require(&text[word.end..], Guess::Condition);
            text = &text[..word.start];
        }
        let alternatives = split(text, &["||", " or "]);
        if alternatives.len() > 1 {
            if !alternatives.iter().all(|it| self.is_condition(it)) {
                return text.to_owned();
            }
            self.label.require(text, Guess::Condition);
            return String::new();
        }
        let parts = split(text, &CONJUNCTIONS);
        let Some((&first, others)) = parts.split_first() else {
            return String::new();
        };
        // `Push and door shut` is an event with a condition only if `Push` is one elsewhere.
        let has_comma = find(text, &[","]).is_some();
        let is_known = self.usage.is_event(first) || timeout(first).is_some();
        let is_qualified = find(text, &["&&"]).is_some() || is_known && !has_comma;
        if !is_qualified && !parts.iter().any(|it| self.is_condition(it)) {
            return text.to_owned();
        }
        let has_trigger = !self.is_condition(first);
        for part in if has_trigger { others } else { &parts[..] } {
            self.label.require(part, Guess::Condition);
        }
        if has_trigger {
            first.to_owned()
        } else {
            String::new()
        }
    }

    fn read_triggers(&mut self, text: &str) {
        let mut signs = vec![", or ", " or ", "||", "|", "或", " / "];
        if !has_path(text) && halves(text).is_some() && self.is_list(&split(text, &["/"])) {
            signs.push("/");
        }
        let clauses = split(text, &[",", ";"]);
        let has_last_or = clauses
            .last()
            .is_some_and(|it| find(&format!(" {it}"), &[" or "]).is_some());
        let has_number = find(text, &[",0"]).is_some();
        let mut text = text;
        if !has_number && (has_last_or || self.is_list(&clauses) || are_short_events(&clauses)) {
            signs.extend([",", ";"]);
        } else if let Some(comma) = find(text, &[", ", "; "]).filter(|it| it.start > 0) {
            self.remarks.insert(0, text[comma.end..].to_owned());
            text = &text[..comma.start];
        }
        for mut member in split(text, &signs) {
            // In `sent (or not found)`, the parentheses hold a further trigger.
            let mut other = None;
            if let Some(opening) = find(member, &["(or "]).filter(|it| it.start > 0)
                && let Some(inner) = inside(&member[opening.start..], '(')
            {
                other = after(inner, &["or"]);
                member = member[..opening.start].trim_end();
            }
            for text in [Some(member), other].into_iter().flatten() {
                if head(text).is_empty()
                    && let Some(remark) = inside(text, '(')
                {
                    self.remarks.push(remark.to_owned());
                } else {
                    let trigger = trigger(text, &mut self.label);
                    self.label.triggers.push(trigger);
                }
            }
        }
        if self.label.triggers.len() > 1 {
            self.label.guess(Guess::List);
        }
    }

    /// Whether the parts are alternatives, rather than the clauses of one sentence.
    fn is_list(&self, parts: &[&str]) -> bool {
        let is_short = |it: &&str| !head(it).contains([' ', '\n']);
        let is_trigger = |it: &&str| self.usage.is_event(it) || timeout(it).is_some();
        parts.iter().all(is_short) || parts.iter().skip(1).any(is_trigger)
    }

    fn finish(mut self) -> Label {
        self.remarks.retain(|it| !it.trim().is_empty());
        match (self.label.triggers.last_mut(), self.label.guards.last_mut()) {
            (Some(Trigger { remarks, .. }), _) => remarks.append(&mut self.remarks),
            // Only a trigger can have a remark, so here its words join the name of the last method.
            (None, Some(guard)) if !guard.ends_with(')') => {
                for remark in &self.remarks {
                    *guard += &format!(" {}", words::method(remark).trim());
                }
            }
            (None, _) => {}
        }
        if let [trigger] = &mut self.label.triggers[..]
            && trigger.length.is_none()
            && let Some(at) = trigger.remarks.iter().position(|it| is_test(it))
        {
            let condition = trigger.remarks.remove(at);
            self.label.require(&condition, Guess::Condition);
        }
        if self.label.triggers.is_empty() && !self.label.guards.is_empty() {
            self.label.guess(Guess::BareCondition);
        }
        self.label
    }
}
