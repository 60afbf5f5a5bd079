//! Syntax errors in the diagram's words.

use super::advice::id_for;
use super::parser::{Fault, Parser};
use super::token::{Keyword, Kind, Token, ends_id};
use super::{Range, is_blank, is_space, line_end, trim};
use crate::diagnostic::{Diagnostic, Edit, picture};

impl Parser<'_> {
    pub(super) fn error(&self, range: Range, message: impl Into<String>) -> Diagnostic {
        picture::SYNTAX.at(self.source.span(range), message)
    }

    pub(super) fn replace(&self, range: Range, text: impl Into<String>) -> Vec<Edit> {
        vec![self.source.edit(range, text)]
    }

    /// What is left of the line after `at`, trimmed.
    pub(super) fn rest(&self, at: usize) -> Range {
        trim(self.text, at..line_end(self.text, at))
    }

    pub(super) fn explain(&self, fault: &Fault) -> Diagnostic {
        match fault {
            Fault::Stray(token) => self.stray(token),
            Fault::NoTarget { arrow, found } => self.no_target(arrow.clone(), found),
            Fault::NoClass { mark } => (self.error(mark.clone(), "`:::` needs a class after it"))
                .help("as in `Idle:::active`; a label starts with a single `:`"),
            Fault::Malformed(keyword, word) => self.malformed(*keyword, word.clone()),
            Fault::SpacedName(name) => self.spaced_name(name.clone()),
            Fault::Declaration(line) => self.bad_declaration(line.clone()),
            Fault::UnclosedQuote(at) => (self.error(*at..at + 1, "this quote is never closed"))
                .help("a state with a longer name is `state \"Game Over\" as GameOver`"),
            Fault::UnclosedNote(opening) => self.unclosed_note(opening.clone()),
            Fault::UnclosedEmbed(id) => (self
                .error(id.clone(), "this `mermaid` block is never closed"))
            .help("end it with `}` on a line of its own"),
            Fault::StateData(data) => (self
                .error(data.clone(), "a state diagram has no such data"))
            .help("the only form is `Id@{ view: collapsed }`, which folds a `mermaid` block"),
            Fault::UnclosedBlock(id) => self.unclosed_block(id.clone()),
        }
    }

    fn no_target(&self, arrow: Range, found: &Token) -> Diagnostic {
        let range = trim(self.text, found.range.clone());
        let is_on_its_line = !self.text[arrow.end..range.start].contains('\n');
        match found.kind {
            Kind::Keyword(_) if is_on_its_line => {
                let length = self.text[range.clone()].find(ends_id);
                let end = length.map_or(range.end, |length| range.start + length);
                self.source.reserved(picture::SYNTAX, range.start..end)
            }
            Kind::Quoted => self.quoted_id(range),
            Kind::Invalid | Kind::Divider
                if is_on_its_line && self.text[range.start..].starts_with('-') =>
            {
                self.dashes(range.start)
            }
            _ => (self.error(arrow, "this arrow has no target"))
                .label("a state or `[*]` must follow on this line")
                .help("an arrow is `Source --> Target : label`"),
        }
    }

    pub(super) fn quoted_id(&self, range: Range) -> Diagnostic {
        let name = self.source.raw(range.start + 1..range.end - 1);
        let error = self.error(range.clone(), "a state's id cannot be in quotes");
        if name.trim().is_empty() || name.contains('\n') {
            return error.help("a state with a longer name is `state \"Game Over\" as GameOver`");
        }
        error.suggest(
            "show the name through an alias",
            self.source.alias(range, name),
        )
    }

    fn malformed(&self, keyword: Keyword, word: Range) -> Diagnostic {
        let rest = self.rest(word.end);
        let follows = |text: &str| self.text[rest.clone()].starts_with(text);
        let is_state = follows("-->") || follows(":") || rest.is_empty();
        let (what, form) = match keyword {
            Keyword::Header => {
                return (self.error(word, "a second diagram cannot start here"))
                    .help("give each diagram its own file, or its own code block in Markdown");
            }
            _ if is_state => return self.source.reserved(picture::SYNTAX, word),
            Keyword::Note => return self.bad_note(word, rest),
            Keyword::Class => ("class", "class Idle, Busy active"),
            Keyword::ClassDef
                if self.text[rest.clone()]
                    .to_ascii_lowercase()
                    .starts_with("default") =>
            {
                return (self.error(word.start..rest.end, "a state diagram has no default class"))
                    .help(
                        "give the class another name, and apply it with `class Idle, Busy name`",
                    );
            }
            Keyword::ClassDef => ("classDef", "classDef active fill:#f90"),
            Keyword::Style => ("style", "style Idle fill:#f90"),
            Keyword::Click => ("click", "click Idle href \"https://example.com\""),
            Keyword::Scale => ("scale", "scale 350 width"),
            _ => return self.source.reserved(picture::SYNTAX, word),
        };
        let message = format!("Mermaid cannot parse this `{what}` line");
        (self.error(word.start..rest.end, message)).help(format!("its form is `{form}`"))
    }

    fn bad_note(&self, word: Range, rest: Range) -> Diagnostic {
        let error = (self.error(
            word.start..rest.end,
            "a note is `left of` or `right of` a state",
        ))
        .help("its form is `note right of Idle : text`");
        let head = self.text[rest.clone()]
            .split(':')
            .next()
            .unwrap_or_default();
        let head = trim(self.text, rest.start..rest.start + head.len());
        match self.text[head.clone()].rfind(is_space) {
            Some(gap)
                if !self.text[head.clone()]
                    .to_ascii_lowercase()
                    .ends_with(" of") =>
            {
                let is_left = self.text[head.clone()]
                    .to_ascii_lowercase()
                    .starts_with("left");
                let side = if is_left { "left of" } else { "right of" };
                error.suggest("place it", self.replace(head.start..head.start + gap, side))
            }
            _ => error,
        }
    }

    fn unclosed_note(&self, opening: Range) -> Diagnostic {
        let rest = self.rest(opening.end);
        if self.text[rest.clone()].contains(':') {
            let place = opening.start..rest.end;
            return (self.error(place, "Mermaid cannot parse this note"))
                .help("its form is `note right of Idle : text`, with one id and some text");
        }
        (self.error(opening, "this note is never closed"))
            .help("end it with `end note` on a line of its own")
    }

    fn spaced_name(&self, name: Range) -> Diagnostic {
        let text = self.source.raw(name.clone());
        if let Some((first, _)) = text.split_once('\n') {
            let line = self.source.line_around(name.start);
            let message = "Mermaid reads this line and the `state` below it as one name";
            let id = first.trim_matches(is_space);
            return (self.error(line.clone(), message))
                .label("`state` with only an id declares nothing")
                .suggest("write the id alone", self.replace(line, id));
        }
        let error = self.error(name.clone(), "a state's id is one word");
        let words: Vec<_> = text.splitn(4, is_space).collect();
        let alias = match words[..] {
            [_, "as", ..] => return self.bad_declaration(self.source.line_around(name.start)),
            _ => format!("\"{text}\" as {}", id_for(text)),
        };
        error.suggest("show the name through an alias", self.replace(name, alias))
    }

    /// Explains a faulty `state` line. The range `line` starts at the keyword.
    fn bad_declaration(&self, line: Range) -> Diagnostic {
        let keyword = self.text[line.clone()].find(is_blank).unwrap_or(0);
        let brace = self.text[line.clone()].strip_suffix('{').map_or(0, |_| 1);
        let body = trim(
            self.text,
            line.start + keyword..(line.end - brace).max(line.start + keyword),
        );
        let text = self.source.raw(body.clone());
        let error = |message| self.error(line.clone(), message);
        let form = "its forms are `state \"Game Over\" as GameOver` and `state GameOver {`";
        match text.split_once(" as ") {
            Some(("\"\"", _)) => error("a state's name cannot be empty").help(form),
            Some((left, right)) if !left.starts_with('"') => {
                let (name, id) = match right.trim().strip_prefix('"') {
                    Some(name) => (name.trim_end_matches('"'), left.trim()),
                    None => (left.trim(), right.trim()),
                };
                error("an alias is the name in quotes, then `as`, then the id").suggest(
                    "write it so",
                    self.replace(body, format!("\"{name}\" as {id}")),
                )
            }
            None if text.len() > 2 && text.starts_with('"') && text.ends_with('"') => {
                let id = format!(" as {}", id_for(text));
                error("this state has a name but no id")
                    .suggest("give it one", self.replace(body.end..body.end, id))
            }
            _ if text.eq_ignore_ascii_case("as") => self.source.reserved(picture::SYNTAX, body),
            _ if text.is_empty() || text.starts_with(['<', '[']) => {
                error("this state has no id").help(form)
            }
            _ => error("Mermaid cannot parse this `state` line").help(form),
        }
    }

    fn unclosed_block(&self, id: Range) -> Diagnostic {
        let message = format!(
            "the block of `{}` is never closed",
            self.source.raw(id.clone())
        );
        let error = self.error(id.clone(), message);
        // A brace that ends a line with more on it has become part of an id or a label.
        let taken = self.text[id.end..]
            .match_indices("}\n")
            .map(|(at, _)| id.end + at)
            .find(|&at| {
                let line = &self.text[self.source.line_around(at)];
                line.len() > 1 && !line.contains('{')
            });
        let Some(brace) = taken else {
            return error.help("end it with `}` on a line of its own");
        };
        let gap = self.text[..brace].trim_end_matches(is_blank).len()..brace;
        (error.also(
            self.source.span(brace..brace + 1),
            "this is read as part of the text before it",
        ))
        .suggest("give the brace its own line", self.replace(gap, "\n"))
    }
}
