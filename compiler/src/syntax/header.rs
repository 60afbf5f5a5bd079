//! The first word, which says what kind of diagram this is.

use super::{Prepared, Range, is_space, line_end, lines, prepare, trim};
use crate::diagnostic::{Diagnostic, picture};
use crate::source::Excerpt;
use crate::span::{Span, Text};

const HEADER: &str = "stateDiagram-v2";
pub(super) const HEADERS: [&str; 2] = [HEADER, "stateDiagram"];

/// How other diagrams start, and what they are.
const OTHERS: [(&str, &str); 24] = [
    ("flowchart", "a flowchart"),
    ("graph", "a flowchart"),
    ("sequenceDiagram", "a sequence diagram"),
    ("classDiagram", "a class diagram"),
    ("erDiagram", "an entity relationship diagram"),
    ("requirementDiagram", "a requirement diagram"),
    ("journey", "a user journey"),
    ("gantt", "a Gantt chart"),
    ("pie", "a pie chart"),
    ("gitGraph", "a Git graph"),
    ("mindmap", "a mind map"),
    ("timeline", "a timeline"),
    ("quadrantChart", "a quadrant chart"),
    ("xychart", "an XY chart"),
    ("sankey", "a Sankey diagram"),
    ("block", "a block diagram"),
    ("packet", "a packet diagram"),
    ("kanban", "a Kanban board"),
    ("architecture", "an architecture diagram"),
    ("C4Context", "a C4 diagram"),
    ("C4Container", "a C4 diagram"),
    ("C4Component", "a C4 diagram"),
    ("@startuml", "PlantUML"),
    ("digraph", "Graphviz"),
];

/// What is known of a diagram without parsing it, so that one with syntax errors still has a name.
pub(crate) struct Preview {
    /// Whether its header is a state diagram's, or nearly so.
    pub is_state_diagram: bool,
    pub header: Span,
    pub title: Option<String>,
    /// What follows `%% mmd2rs: name`.
    pub name: Option<Text>,
}

pub(crate) fn preview(file: &str, excerpt: &Excerpt) -> Preview {
    let source = prepare(file, excerpt, &mut Vec::new());
    let range = first_word(&source.masked);
    let name = source.settings.iter().find_map(|setting| {
        let name = setting.value.strip_prefix("name")?.strip_prefix(is_space)?;
        Some(setting.part(name))
    });
    Preview {
        is_state_diagram: resembles_header(source.raw(range.clone())),
        header: source.span(range),
        title: source.title.map(|title| title.value),
        name,
    }
}

fn resembles_header(word: &str) -> bool {
    let word: String = word.chars().take(24).collect::<String>().to_lowercase();
    let is_near = |header: &str| strsim::osa_distance(&word, &header.to_lowercase()) <= 2;
    word.starts_with("statediagram") || HEADERS.into_iter().any(is_near)
}

/// The first word that is not in a comment.
pub(super) fn first_word(text: &str) -> Range {
    let mut at = 0;
    loop {
        let rest = text[at..].trim_start_matches(is_space);
        at = text.len() - rest.len();
        if !rest.starts_with("%%") {
            return at..at + rest.find(is_space).unwrap_or(rest.len());
        }
        at = line_end(text, at);
    }
}

pub(crate) fn header(source: &Prepared) -> Result<Range, Box<Diagnostic>> {
    let range = first_word(&source.masked);
    if HEADERS.contains(&source.raw(range.clone())) {
        return Ok(range);
    }
    Err(Box::new(explain(source, range)))
}

fn explain(source: &Prepared, range: Range) -> Diagnostic {
    let (text, word) = (source.masked.as_str(), source.raw(range.clone()));
    let span = source.span(range.clone());
    let how = format!("a state diagram starts with `{HEADER}`");
    if word.is_empty() {
        let message = match source.file().trim_matches(is_space) {
            "" => "the file is empty",
            _ => "there is no diagram, only comments or configuration",
        };
        return picture::NO_DIAGRAM.at(source.start(), message).help(how);
    }
    if resembles_header(word) {
        let error = picture::SYNTAX.at(span, format!("the header must be exactly `{HEADER}`"));
        // In `stateDiagram-v2;A-->B`, more than the header would be replaced.
        if word
            .trim_end_matches([';', ':'])
            .contains(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        {
            return error.help("give it a line of its own");
        }
        return error.fix("correct it", vec![source.edit(range, HEADER)]);
    }
    let kind = word.split(['-', ':', ';']).next().unwrap_or(word);
    if let Some((_, what)) = OTHERS.iter().find(|(start, _)| *start == kind) {
        let message = format!("this is {what}, not a Mermaid state diagram");
        return picture::NO_DIAGRAM.at(span, message).help(how);
    }
    if word == "---" {
        return (picture::SYNTAX.at(span, "this front matter is empty or never closed"))
            .help("it is `---`, some YAML and `---` again, at the very start of the diagram");
    }
    let line = trim(text, range.start..line_end(text, range.start));
    let later = lines(text).find(|(_, line)| HEADERS.contains(&line.trim_matches(is_space)));
    if let Some((at, header)) = later {
        let header = source.span(trim(text, at..at + header.len()));
        let comment = vec![source.edit(line.start..line.start, "%% ")];
        return (picture::SYNTAX.at(
            source.span(line),
            "only comments may come before the header",
        ))
        .also(header, "the diagram starts here")
        .suggest("make it a comment", comment);
    }
    if text.contains("-->") {
        let header = vec![source.edit(line.start..line.start, format!("{HEADER}\n"))];
        return (picture::SYNTAX.at(span, format!("the diagram must start with `{HEADER}`")))
            .suggest("add the header", header);
    }
    (picture::NO_DIAGRAM.at(span, "this is not a state diagram")).help(how)
}
