//! Doc comments. The diagram's text stays text in them: never markup, a link or a doctest.

/// The most lines of the diagram that the docs show. More would only slow rustc down.
const SHOWN_LINES: usize = 500;

/// The most items that a list in the docs shows. More would bury the rest of the page.
const SHOWN_ITEMS: usize = 32;

/// A `///` line for each line of the Markdown.
pub(super) fn comment(markdown: &str) -> String {
    let mut text = String::from("\n");
    for line in markdown.lines() {
        text.extend([if line.is_empty() { "///" } else { "/// " }, line, "\n"]);
    }
    text
}

/// A list with a line for each item, which starts on a new line. A long one is cut short.
pub(super) fn bullets<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    let mut list = String::new();
    for item in items.iter().take(SHOWN_ITEMS) {
        list.extend(["\n- ", &text(item)]);
    }
    if items.len() > SHOWN_ITEMS {
        list += &format!("\n- and {} more", items.len() - SHOWN_ITEMS);
    }
    list
}

/// The words as in "a, b or c". A long list is cut short.
pub(super) fn alternatives(words: &[String]) -> String {
    match words {
        [] => String::new(),
        [only] => only.clone(),
        _ if words.len() > 8 => format!("{} or {} others", words[..6].join(", "), words.len() - 6),
        [earlier @ .., last] => format!("{} or {last}", earlier.join(", ")),
    }
}

/// The text as inline code.
pub(super) fn code(text: &str) -> String {
    let text = visible(text);
    let fence = "`".repeat(longest_backticks(&text) + 1);
    let gap = if fence.len() > 1 || text.trim().is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// The text as a paragraph that shows just those characters.
pub(super) fn prose(text: &str) -> String {
    let text = visible(text);
    let text = text.trim();
    let list_marker = text.find(|character: char| !character.is_ascii_digit());
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        let is_markup = "\\`*_[]<>&~|#\"".contains(character)
            || Some(at) == list_marker && character.is_ascii_punctuation()
            || text[at..].starts_with("://");
        if character == '`' {
            // A backtick becomes an entity, because Clippy warns of an unbalanced one even if it is
            // escaped.
            escaped.push_str("&#96;");
            continue;
        }
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// The diagram as a fenced block.
pub(super) fn diagram(text: &str) -> String {
    let lines = text
        .lines()
        .map(|line| visible(&line.replace('\t', "    ")).trim_end().to_owned());
    let mut lines: Vec<_> = lines
        .filter(|line| !line.is_empty())
        .take(SHOWN_LINES + 1)
        .collect();
    if let Some(last) = lines.get_mut(SHOWN_LINES) {
        *last = "%% The rest is left out here.".to_owned();
    }
    let body = lines.join("\n");
    let fence = "`".repeat(longest_backticks(&body).max(2) + 1);
    format!("{fence}mermaid\n{body}\n{fence}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

/// The text on one line, with no character that rustc or clippy refuses in a comment.
pub(super) fn visible(text: &str) -> String {
    let shown = text.chars().filter_map(|character| match character {
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => None,
        '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' => None,
        _ if character.is_whitespace() || character.is_control() => Some(' '),
        _ => Some(character),
    });
    shown.collect()
}
