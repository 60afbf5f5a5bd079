//! Syntax errors for a token with which no statement starts.

use super::parser::Parser;
use super::token::{Kind, Token, ends_id};
use super::{Range, Statement, is_blank, is_space, trim};
use crate::diagnostic::Diagnostic;

const FORM: &str = "an arrow is `Source --> Target : label`";

impl Parser<'_> {
    pub(super) fn stray(&self, token: &Token) -> Diagnostic {
        let range = token.range.clone();
        match (&token.kind, self.text[range.start..].chars().next()) {
            (Kind::Quoted, _) => self.quoted_id(range),
            (Kind::Arrow, _) => self.stray_arrow(range),
            (_, Some(':')) => self.colon(range.start),
            (_, Some('-')) => self.dashes(range.start),
            (_, Some('{')) => self.brace(range),
            _ => self.error(range, "Mermaid cannot parse this").help(FORM),
        }
    }

    /// The statement that ends on this line, just before `at`.
    fn before(&self, at: usize) -> Option<&Statement> {
        let (statement, end) = self.previous.as_ref()?;
        let gap = self.text.get(*end..at)?;
        gap.chars().all(is_blank).then_some(statement)
    }

    fn colon(&self, at: usize) -> Diagnostic {
        let rest = self.rest(at);
        let run = self.text[at..].len() - self.text[at..].trim_start_matches(':').len();
        let colons = at..at + run;
        let escape = |message| {
            (self.error(colons.clone(), message)).fix(
                "write each colon as `#58;`, which is drawn as one",
                self.source.escape(rest.clone(), ':'),
            )
        };
        // In UML, an arrow's label and a line with a slash are code, where no colon is valid.
        let code = match self.before(at).filter(|_| self.uml) {
            Some(Statement::Arrow { label, .. }) => label.clone(),
            Some(Statement::State {
                description: text, ..
            }) => text.clone(),
            Some(Statement::Note { text, .. }) => Some(text.clone()),
            _ => None,
        };
        let is_arrow = matches!(self.before(at), Some(Statement::Arrow { .. }));
        let code = code.map(|text| text.start..rest.end);
        if let Some(code) = code.filter(|it| is_arrow || self.text[it.clone()].contains('/')) {
            return self.colon_in_code(code, colons);
        }
        match self.before(at) {
            Some(Statement::Note { .. }) => escape("a one-line note cannot hold a colon")
                .help("a note that ends with `end note` can hold any text"),
            Some(
                Statement::Arrow { label: Some(_), .. }
                | Statement::State {
                    description: Some(_),
                    ..
                },
            ) => escape(match run {
                1 => "a label cannot end with a colon",
                _ => "Mermaid cannot parse `::` in a label",
            }),
            Some(Statement::Arrow { .. } | Statement::State { .. }) if rest.len() == 1 => {
                let gap = self.text[..at].trim_end_matches(is_blank).len();
                (self.error(colons, "a label must follow this colon"))
                    .fix("remove the colon", self.replace(gap..at + 1, ""))
            }
            _ => (self.error(colons, "this colon belongs to no state or arrow"))
                .help("a label follows its arrow or state on the same line, after one colon"),
        }
    }

    /// The error for `colons` in the UML label `label`, which would refuse an escaped colon too.
    fn colon_in_code(&self, label: Range, colons: Range) -> Diagnostic {
        if colons.len() == 1 {
            let error = self.error(colons.clone(), "Mermaid cannot parse this colon");
            return match colons.end == label.end {
                true => error.fix("remove the colon", self.replace(colons, "")),
                false => error.help("a label is `trigger [guard] / action`, and has no colon"),
            };
        }
        let error = self.error(colons.clone(), "Mermaid cannot parse `::` in a label");
        // A path in an argument, a comparison or an assignment is a value, and else it is a name.
        let before = &self.text[label.start..colons.start];
        let part = before.rsplit(['[', '/']).next().unwrap_or(before);
        let after = self.text[colons.end..label.end]
            .split([']', '/', ','])
            .next();
        let is_value = part.contains(['(', '=', '<', '>'])
            || after.is_some_and(|it| it.contains(['=', '<', '>']));
        if colons.len() > 2 {
            return error.help("a label writes a path with dots, as in `Clip.Slam`");
        }
        if is_value {
            let error = error.help("a `use` line must import the first name of the path");
            return error.fix("write the path with a dot", self.replace(colons, "."));
        }
        error.suggest("join the words of the name", self.replace(colons, "_"))
    }

    fn stray_arrow(&self, arrow: Range) -> Diagnostic {
        match self.before(arrow.start) {
            Some(Statement::Arrow {
                to, label: None, ..
            }) => {
                let error = self.error(arrow.clone(), "arrows cannot be chained");
                if to.terminal {
                    return error.help(FORM);
                }
                let gap = self.text[..arrow.start].trim_end_matches(is_blank).len()..arrow.start;
                let again = format!("\n{} ", self.source.raw(to.id.clone()));
                error.suggest("give each its own line", self.replace(gap, again))
            }
            _ => (self.error(arrow, "this arrow has no source"))
                .label("a state or `[*]` must come before it on this line")
                .help(FORM),
        }
    }

    /// Explains a `-` that is no part of a `-->`.
    pub(super) fn dashes(&self, at: usize) -> Diagnostic {
        let (text, line) = (self.text, self.source.line_around(at));
        let is_shaft = |c| matches!(c, '-' | '.' | '=' | '<' | '>');
        let start = line.start + text[line.start..at].trim_end_matches(is_shaft).len();
        let end = line.end - text[at..line.end].trim_start_matches(is_shaft).len();
        let (shaft, written) = (start..end, &text[start..end]);
        let error = |message: &str| self.error(shaft.clone(), message);
        if shaft == line && written.bytes().all(|byte| byte == b'-') {
            if self.blocks.is_empty() {
                return error("regions can be divided only inside a composite state")
                    .help("put them in a block: `state Active {`, the regions with `--` between them, `}`");
            }
            return error("regions are divided by exactly `--`")
                .fix("write it so", self.replace(line, "--"));
        }
        if written.starts_with('<') {
            return error("an arrow points only to the right").help(FORM);
        }
        if written.ends_with('>') && written != "-->" {
            return error("the only arrow is `-->`").fix("write it so", self.replace(shaft, "-->"));
        }
        let touches = |c: char| !ends_id(c);
        if written == "-" && text[..start].ends_with(touches) && text[end..].starts_with(touches) {
            return self.hyphen(at, line);
        }
        let error = error("this is not an arrow");
        match self.labelled(shaft.clone(), line) {
            Some((range, arrow)) => error.suggest("put the label last", self.replace(range, arrow)),
            None => error.help(FORM),
        }
    }

    /// Reads a flowchart's `A -- go --> B`. Returns the range that follows the source, and the text
    /// that a state diagram has there.
    fn labelled(&self, shaft: Range, line: Range) -> Option<(Range, String)> {
        let (label, target) = self.source.raw(shaft.end..line.end).split_once("-->")?;
        let arrow = format!("--> {} : {}", target.trim(), label.trim().trim_matches('"'));
        Some((shaft.start..line.end, arrow))
    }

    fn hyphen(&self, at: usize, line: Range) -> Diagnostic {
        let text = self.text;
        let start = text[..at]
            .trim_end_matches(|c| !ends_id(c) && c != '>')
            .len();
        let tail = &text[at..line.end];
        let length = [
            tail.find("--"),
            tail.find("->"),
            tail.find(|c| c != '-' && ends_id(c)),
        ];
        let id = start..at + length.into_iter().flatten().min().unwrap_or(tail.len());
        let name = self.source.raw(id.clone());
        (self.error(id.clone(), "a state's id cannot hold a hyphen")).suggest(
            "show the name through an alias",
            self.source.alias(id, name),
        )
    }

    fn brace(&self, brace: Range) -> Diagnostic {
        let line = self.source.line_around(brace.start);
        let name = trim(self.text, line.start..brace.start);
        let error = self.error(brace, "this block belongs to no state");
        if name.is_empty() {
            return error.help("put it on the line of its state, as in `state Active {`");
        }
        if self.text[name.clone()].contains(|c| is_space(c) || ends_id(c))
            || name.end + 2 < line.end
        {
            return error.help("a composite state is `state Active {`, on a line of its own");
        }
        error.fix(
            "declare the state",
            self.replace(name.start..name.start, "state "),
        )
    }
}
