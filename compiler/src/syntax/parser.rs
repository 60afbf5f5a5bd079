//! Parses statements one at a time, so that a limit stops the work as soon as it is passed.

use super::embed::Outer;
use super::lookahead::Lookahead;
use super::token::{self, Keyword, Kind, Token, consumed, rest_of_line, spaces1, whole_word, word};
use super::{Prepared, Range, Reference, Statement, is_space, is_word, line_end, trim};
use crate::diagnostic::Diagnostic;
use nom::bytes::complete::{tag_no_case, take_while1};
use nom::character::complete::{char, digit1};
use nom::combinator::not;
use nom::multi::many0_count;

/// Why a statement does not parse. `explain` turns it into words.
#[derive(Debug)]
pub(super) enum Fault {
    /// No statement starts with this token.
    Stray(Token),
    NoTarget {
        arrow: Range,
        found: Token,
    },
    NoClass {
        mark: Range,
    },
    /// What follows the keyword does not have its form.
    Malformed(Keyword, Range),
    /// In `state Game Over {`, the words before the brace.
    SpacedName(Range),
    /// This `state` line has none of the known forms.
    Declaration(Range),
    UnclosedQuote(usize),
    /// The note has no `end note`. The range goes from `note` to the state's id.
    UnclosedNote(Range),
    /// The composite with this id has no `}`.
    UnclosedBlock(Range),
    /// The `mermaid` block with this id has no `}`.
    UnclosedEmbed(Range),
    /// An `A@{ .. }` that says anything but `view: collapsed`.
    StateData(Range),
}

pub(crate) struct Parser<'a> {
    pub(super) source: &'a Prepared<'a>,
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) ahead: Lookahead,
    /// The ids of the open composites.
    pub(super) blocks: Vec<Range>,
    /// The `state` keyword, while the rest of its line is still to be read.
    pub(super) declaring: Option<Range>,
    /// The statement before this one, and where it ended.
    pub(super) previous: Option<(Statement, usize)>,
    /// One entry for each embedded state diagram that is open. `text` ends with the innermost.
    pub(super) outer: Vec<Outer<'a>>,
    /// Whether labels are read as UML, which decides what a fix may write in them.
    pub(super) uml: bool,
    pub(super) peeked: Option<(usize, Token)>,
    /// Whether error recovery may have skipped a brace. An unclosed block is then not reported.
    unsure_of_blocks: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Prepared<'a>, header: &Range, uml: bool) -> Self {
        let text = source.masked.as_str();
        Self {
            source,
            text,
            at: text.len() - text[header.end..].trim_start_matches(is_space).len(),
            ahead: Lookahead::new(text),
            blocks: Vec::new(),
            declaring: None,
            previous: None,
            outer: Vec::new(),
            uml: uml || source.settings.iter().any(|it| it.value == "uml"),
            peeked: None,
            unsure_of_blocks: false,
        }
    }

    pub(super) fn peek(&mut self) -> Token {
        match &self.peeked {
            Some((at, token)) if *at == self.at => token.clone(),
            _ => {
                let in_block = !self.blocks.is_empty();
                let token = token::next(self.text, self.at, in_block, &mut self.ahead);
                self.peeked = Some((self.at, token.clone()));
                token
            }
        }
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.at = token.range.end;
        token
    }

    pub(super) fn accept(&mut self, kind: Kind) -> Option<Range> {
        (self.peek().kind == kind).then(|| self.advance().range)
    }

    /// Moves past what `parser` takes from the text here.
    pub(super) fn take(&mut self, parser: impl nom::Parser<&'a str, Error = ()>) -> Option<Range> {
        let start = self.at;
        self.at += consumed(parser, &self.text[start..])?;
        Some(start..self.at)
    }

    fn statement(&mut self) -> Result<Option<Statement>, Fault> {
        loop {
            if let Some(keyword) = self.declaring.take() {
                match self.declaration(keyword)? {
                    Some(statement) => return Ok(Some(statement)),
                    None => continue,
                }
            }
            let token = self.advance();
            let range = token.range.clone();
            return Ok(Some(match token.kind {
                Kind::Newline => continue,
                Kind::End => match self.blocks.pop() {
                    Some(id) if !self.unsure_of_blocks => return Err(Fault::UnclosedBlock(id)),
                    _ if self.leave_embedded() => Statement::Close,
                    _ => return Ok(None),
                },
                Kind::Id | Kind::Terminal => match self.newer_statement(&token)? {
                    Some(statement) => statement,
                    None => self.state_or_arrow(token)?,
                },
                Kind::Divider => Statement::Divider(range),
                Kind::Close => {
                    self.blocks.pop();
                    Statement::Close
                }
                Kind::Direction(words) => Statement::Direction {
                    whole: trim(self.text, range),
                    words,
                },
                Kind::Keyword(Keyword::State) => {
                    self.declaring = Some(range);
                    continue;
                }
                Kind::Keyword(Keyword::Note) => self.note(range)?,
                Kind::Keyword(Keyword::AccBlock) => {
                    let close = self.text[self.at..].find('}');
                    self.at = close.map_or(self.text.len(), |close| self.at + close + 1);
                    close.map_or(Statement::Unclosed(trim(self.text, range)), |_| {
                        Statement::Decoration
                    })
                }
                Kind::Keyword(Keyword::Class) => self
                    .class()
                    .ok_or(Fault::Malformed(Keyword::Class, trim(self.text, range)))?,
                Kind::Keyword(keyword) => match self.decoration(keyword) {
                    Some(()) => Statement::Decoration,
                    None => return Err(Fault::Malformed(keyword, trim(self.text, range))),
                },
                _ => return Err(Fault::Stray(token)),
            }));
        }
    }

    fn reference(&mut self, token: Token) -> Result<Reference, Fault> {
        let mut class = None;
        if let Some(mark) = self.accept(Kind::ClassMark) {
            class = Some(self.accept(Kind::Id).ok_or(Fault::NoClass { mark })?);
        }
        Ok(Reference {
            class,
            id: token.range,
            terminal: token.kind == Kind::Terminal,
        })
    }

    fn label(&mut self) -> Option<Range> {
        let range = self.accept(Kind::Label)?;
        Some(trim(self.text, range.start + 1..range.end)).filter(|text| !text.is_empty())
    }

    fn state_or_arrow(&mut self, first: Token) -> Result<Statement, Fault> {
        let from = self.reference(first)?;
        let Some(arrow) = self.accept(Kind::Arrow) else {
            return Ok(Statement::State {
                state: from,
                description: self.label(),
            });
        };
        let found = self.peek();
        if !matches!(found.kind, Kind::Id | Kind::Terminal) {
            return Err(Fault::NoTarget { arrow, found });
        }
        self.advance();
        let to = self.reference(found)?;
        let label = self.label();
        let whole = trim(self.text, from.id.start..self.at);
        Ok(Statement::Arrow {
            from,
            to,
            label,
            whole,
        })
    }

    fn class(&mut self) -> Option<Statement> {
        let start = self.at;
        let ids = || (word, many0_count((char(','), token::spaces, word)));
        let whole = self.take((ids(), rest_of_line))?;
        let end = start + consumed(ids(), &self.text[start..])?;
        Some(Statement::Class {
            states: start..end,
            names: end..whole.end,
        })
    }

    /// Skips the rest of a statement that draws no state and no arrow.
    fn decoration(&mut self, keyword: Keyword) -> Option<()> {
        match keyword {
            Keyword::Hide => return Some(()),
            Keyword::AccLine => self.take(rest_of_line),
            Keyword::Scale => self.take((digit1, spaces1, whole_word("width"))),
            Keyword::ClassDef => {
                let default = (tag_no_case("default"), spaces1);
                self.take((not(default), word, spaces1, rest_of_line))
            }
            Keyword::Style => {
                let names = take_while1(|c| is_word(c) || c == ',');
                self.take((names, spaces1, rest_of_line))
            }
            Keyword::Click => {
                let state = self.advance();
                matches!(state.kind, Kind::Id | Kind::Terminal).then_some(())?;
                self.reference(state).ok()?;
                (self.accept(Kind::Keyword(Keyword::Href)))
                    .or_else(|| self.accept(Kind::Quoted))?;
                self.accept(Kind::Quoted)?;
                self.accept(Kind::Newline)
                    .or_else(|| self.accept(Kind::End))
            }
            _ => None,
        }
        .map(drop)
    }

    /// Goes on at the next line, keeping count of the braces on this one.
    fn recover(&mut self, fault: &Fault) {
        let at = match fault {
            Fault::UnclosedBlock(_) => return self.blocks.clear(),
            Fault::Stray(token) => token.range.start,
            Fault::UnclosedQuote(at) => *at,
            Fault::NoTarget { arrow: range, .. }
            | Fault::NoClass { mark: range }
            | Fault::Malformed(_, range)
            | Fault::StateData(range)
            | Fault::Declaration(range) => range.start,
            Fault::SpacedName(range) => range.end,
            Fault::UnclosedNote(_) | Fault::UnclosedEmbed(_) => {
                // The end of the note or block cannot be found, so the rest of the diagram is
                // skipped.
                self.unsure_of_blocks = true;
                self.at = self.text.len();
                return;
            }
        };
        self.at = line_end(self.text, at);
        self.peeked = None;
        let rest = self.text[at..self.at].trim_end();
        if matches!(fault, Fault::Malformed(Keyword::Note, _)) && !rest.contains(':') {
            self.skip_note_body();
        } else if rest.ends_with('{') {
            self.blocks.push(at..at);
        }
        self.unsure_of_blocks |= rest.contains(['{', '}']);
    }
}

impl Iterator for Parser<'_> {
    type Item = Result<Statement, Box<Diagnostic>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.statement() {
            Ok(statement) => {
                let statement = statement?;
                self.previous = Some((statement.clone(), self.at));
                Ok(statement)
            }
            Err(fault) => {
                let error = self.explain(&fault);
                self.recover(&fault);
                self.previous = None;
                Err(Box::new(error))
            }
        })
    }
}
