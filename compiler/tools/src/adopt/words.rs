//! Turns prose into the runs of words that UML takes for names, and into guards.

use mmd2rs_compiler::internals::names;
use mmd2rs_compiler::internals::prose::{comparison, find, has_path, split};

/// The words that spell out each sign. A sign comes before the shorter ones that it starts with.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("->", "to"), ("=>", "to"), ("→", "to"), ("===", "is"), ("!==", "is not"), ("==", "is"),
    ("!=", "is not"), ("≠", "is not"), ("<>", "is not"), (">=", "at least"), ("≥", "at least"),
    ("<=", "at most"), ("≤", "at most"), ("=", "is"), ("&&", "and"), ("&", "and"), ("||", "or"),
    ("|", "or"), ("%", "percent"), ("[^", "not"),
];

/// These signs have a meaning only in a comparison.
#[rustfmt::skip]
const ARITHMETIC: &[(&str, &str)] = &[
    ("<", "below"), (">", "above"), ("+", "plus"), (" - ", "minus"), (" * ", "times"), (" / ", "over"),
];

/// What follows one of these at the start of a label is a condition.
pub const CONDITION_WORDS: [&str; 4] = ["only if", "only when", "if", "guard"];

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f000}'..)
}

/// Whether `c` belongs to a word of any script. That includes the marks that are no letters.
fn is_letter(c: char) -> bool {
    let is_sign = matches!(c, '\0'..='\u{ff}' | '\u{2000}'..='\u{2bff}' | '\u{3000}'..='\u{3003}');
    c.is_alphanumeric() || c == '_' || !is_sign && !is_emoji(c) && !c.is_whitespace()
}

/// The words of a text. An event's name may hold hyphens, dots and emoji, which a method's may not.
fn spelled(text: &str, is_event: bool) -> String {
    let text = text.replace("(s)", "s");
    let arithmetic = comparison(&text).map_or(&[][..], |_| ARITHMETIC);
    let is_path = has_path(&text);
    let mut spelled = String::new();
    let mut rest = text.as_str();
    while let Some(c) = rest.chars().next() {
        let before = &text[..text.len() - rest.len()];
        let mut signs = SIGNS.iter().chain(arithmetic);
        if let Some((sign, word)) = signs.find(|(sign, _)| rest.starts_with(sign)) {
            spelled.extend([" ", word, " "]);
            rest = &rest[sign.len()..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        let joins = before.ends_with(is_letter) && rest.starts_with(is_letter);
        let precedes_digit = rest.starts_with(|next: char| next.is_ascii_digit());
        // The slash in `I/O` joins letters, not alternatives.
        let follows_initial = joins && !before.chars().rev().nth(1).is_some_and(is_letter);
        match c {
            '\'' | '.' | '-' if joins && (is_event || c == '\'' || c == '.' && precedes_digit) => {
                spelled.push(c);
            }
            '\n' => spelled.push(c),
            '/' if follows_initial && !is_path => {}
            '/' if is_path && joins && is_event => spelled.push('.'),
            '/' if !is_path => spelled.push_str(" or "),
            '-' if precedes_digit && !joins => spelled.push_str(" minus "),
            '+' if rest.starts_with(' ') || joins => spelled.push_str(" and "),
            '+' => spelled.push_str(" plus "),
            '!' if !before.ends_with(is_letter) && !rest.is_empty() => spelled.push_str(" not "),
            _ if is_letter(c) || is_event && is_emoji(c) => spelled.push(c),
            _ => spelled.push(' '),
        }
    }
    tidied(&spelled)
}

/// The text with one space or one line break between its words. A line break before it stays.
pub fn tidied(text: &str) -> String {
    let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = text.lines().map(line).filter(|it| !it.is_empty()).collect();
    let has_break = text.trim_start_matches(' ').starts_with('\n') && !lines.is_empty();
    format!("{}{}", if has_break { "\n" } else { "" }, lines.join("\n"))
}

/// The words of an event. A text that has none is named as the plain reading names it.
pub fn event(text: &str) -> String {
    match spelled(text, true) {
        words if text.contains(char::is_alphanumeric) && !words.is_empty() => words,
        _ => names::camel(
            inside(text, '[')
                .filter(|it| !it.is_empty())
                .unwrap_or(text),
        ),
    }
}

/// The words of a guard or an action.
pub fn method(text: &str) -> String {
    match spelled(text, false) {
        words if words.is_empty() => names::camel(text),
        words => words,
    }
}

/// What follows the first of `words` with which `text` starts, in any case.
pub fn after<'t>(text: &'t str, words: &[&str]) -> Option<&'t str> {
    words.iter().find_map(|word| {
        let (head, rest) = text.trim_start().split_at_checked(word.len())?;
        (head.eq_ignore_ascii_case(word) && rest.starts_with([' ', '\n']))
            .then(|| rest.trim_start())
    })
}

/// The length of the group in brackets with which `text` starts, if that is closed.
pub fn group_length(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (at, c) in text.char_indices() {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' if depth == 1 => return Some(at + 1),
            ')' | ']' => depth = depth.checked_sub(1)?,
            _ if depth == 0 => return None,
            _ => {}
        }
    }
    None
}

/// The inside of a text that is one group, which `opening` starts.
pub fn inside(text: &str, opening: char) -> Option<&str> {
    let text = text.trim();
    let is_group = text.starts_with(opening) && group_length(text) == Some(text.len());
    is_group.then(|| text[1..text.len() - 1].trim())
}

/// The text without its remark or guard: `Press` for `Press (undo) [armed]`.
pub fn head(text: &str) -> &str {
    text[..find(text, &["(", "["]).map_or(text.len(), |it| it.start)].trim()
}

/// Returns a key that is equal for two texts if they name the same event.
pub fn key(text: &str) -> String {
    names::event_key(text.trim())
}

pub fn is_else(text: &str) -> bool {
    let word = inside(text, '[').unwrap_or(text).trim().to_lowercase();
    matches!(word.as_str(), "else" | "otherwise")
}

/// The guard that tests a condition, without its brackets.
pub fn guard(condition: &str) -> String {
    let guard = guard_within(&condition.replace('\n', " "), 8);
    inside(&guard, '(').unwrap_or(&guard).to_owned()
}

/// Does the work of [`guard`]. `depth` is how many more levels of parentheses keep their structure.
fn guard_within(condition: &str, depth: usize) -> String {
    let condition = (after(condition, &CONDITION_WORDS).or(after(condition, &["when", "while"])))
        .unwrap_or(condition);
    // In `a or b, c`, the comma binds least.
    if let [first, others @ ..] = &split(condition, &[", "])[..]
        && !others.is_empty()
        && depth > 0
        && find(first, &["||", "|", " or "]).is_some()
    {
        let first = guard_within(first, depth - 1);
        return format!(
            "({first}) && {}",
            test(&format!("({})", others.join(", ")), depth - 1)
        );
    }
    let all = |text: &str| {
        let parts = split(text, &["&&", "&", " and ", ", "]);
        let tests = parts.into_iter().map(|part| test(part, depth));
        tests.collect::<Vec<_>>().join(" && ")
    };
    let any = split(condition, &["||", "|", " or "]).into_iter().map(all);
    match any.collect::<Vec<_>>().join(" || ") {
        guard if guard.is_empty() => method(condition),
        guard => guard,
    }
}

fn test(text: &str, depth: usize) -> String {
    let text = text.trim();
    let negated = text.strip_prefix('!').or(after(text, &["not"]));
    if let Some(rest) = negated.filter(|it| depth > 0 && !it.starts_with('=')) {
        return format!("!{}", test(rest, depth - 1));
    }
    if let Some(inner) = inside(text, '(').filter(|_| depth > 0) {
        let guard = guard_within(inner, depth - 1);
        return match guard.contains(['&', '|']) {
            true => format!("({guard})"),
            false => guard,
        };
    }
    if text
        .strip_prefix("in")
        .is_some_and(|it| inside(it, '(').is_some())
    {
        return text.to_owned();
    }
    if let Some(opening) = find(text, &[" ("])
        && let Some(inner) = inside(&text[opening.start..], '(')
        && comparison(inner).is_some()
        && depth > 0
    {
        let first = test(&text[..opening.start], depth - 1);
        return format!("({first} && {})", test(inner, depth - 1));
    }
    if let Some(sign) = comparison(text) {
        let value = text[sign.end..].trim().to_lowercase();
        let is_unequal = text[sign.clone()].starts_with(['!', '≠']);
        if value == "true" || value == "false" {
            let not = if (value == "true") == is_unequal {
                "!"
            } else {
                ""
            };
            return format!("{not}{}", method(&text[..sign.start]));
        }
    }
    let words = method(text);
    let is_literal = words.starts_with(|c: char| c.is_ascii_digit()) && !words.contains(' ');
    match is_literal || ["true", "false", "else"].contains(&words.to_lowercase().as_str()) {
        true => format!("is {words}"),
        false => words,
    }
}

/// The action that does what an output says.
pub fn action(output: &str) -> String {
    let changes = [
        ("++", "increment", ""),
        ("--", "decrement", ""),
        ("+=", "increase", "by"),
        ("-=", "decrease", "by"),
        (":=", "set", "to"),
        ("=", "set", "to"),
    ];
    let gap = if output.starts_with('\n') { "\n" } else { "" };
    for (sign, verb, preposition) in changes {
        if let Some(at) = find(output, &[sign]).filter(|_| !output.contains("==")) {
            let name = output[..at.start].trim();
            return method(&format!(
                "{gap}{verb} {name} {preposition} {}",
                &output[at.end..]
            ));
        }
    }
    let words = method(output);
    // Parentheses keep `defer` and `raise alarm` from being read as the language's own words.
    let is_keyword = key(&words) == "defer" || after(&words, &["raise", "lock"]).is_some();
    match is_keyword || output.ends_with("()") {
        true => words + "()",
        false => words,
    }
}

/// Prose without the signs that would start a guard or an action.
pub fn documentation(text: &str) -> String {
    if !text.contains(['[', '/']) {
        return text.to_owned();
    }
    let text = match has_path(text) {
        true => format!(" {text}").replace(" /", " ").replace('/', "."),
        false => text.replace("I/O", "IO").replace('/', " or "),
    };
    tidied(&text.replace('[', "(").replace(']', ")"))
}
