//! What follows the keyword `state`, up to the end of its line.

use super::parser::{Fault, Parser};
use super::token::{Kind, comment, consumed, quoted, run, spaces, spaces1, word};
use super::{Range, Statement, is_blank, is_space, line_end, trim};
use nom::bytes::complete::{tag_no_case, take_while, take_while1};
use nom::character::complete::char;
use nom::combinator::opt;

fn as_keyword<'a>() -> impl nom::Parser<&'a str, Error = ()> {
    (spaces, tag_no_case("as"), spaces1)
}

impl Parser<'_> {
    /// Parses the rest of a `state` line. Returns `None` if the line holds nothing more.
    pub(super) fn declaration(&mut self, keyword: Range) -> Result<Option<Statement>, Fault> {
        let mut words: Option<Range> = None;
        loop {
            self.skip_blanks();
            let (text, at) = (self.text, self.at);
            let malformed = || Fault::Declaration(trim(text, keyword.start..line_end(text, at)));
            if let Some((marker, kind)) = self.ahead.marker(at) {
                let id = trim(text, at..marker.start);
                if id.is_empty() {
                    return Err(malformed());
                }
                self.at = marker.end;
                let whole = keyword.start..marker.end;
                return Ok(Some(Statement::Marker { id, kind, whole }));
            }
            if text[at..].starts_with('"') {
                let description = self.take(quoted).ok_or(Fault::UnclosedQuote(at))?;
                self.skip_blanks();
                if description.len() == 2 || self.take(as_keyword()).is_none() {
                    return Err(malformed());
                }
                let id = self
                    .take(run(|c| c == '\n' || c == '{'))
                    .ok_or_else(malformed)?;
                let alias = self.alias(description.start + 1..description.end - 1, id);
                return alias.map(Some).ok_or_else(malformed);
            }
            if consumed(as_keyword(), &text[at..]).is_some() || text[at..].starts_with('{') {
                return Err(malformed());
            }
            if let Some(second) = consumed((word, spaces1), &text[at..]).map(|length| at + length) {
                let brace = word(&text[second..])
                    .ok()
                    .and_then(|_| self.ahead.brace(second));
                if let Some(brace) = brace {
                    let start = words.map_or(at, |words| words.start);
                    return Err(Fault::SpacedName(trim(text, start..brace)));
                }
            }
            let Some(id) = self.take(take_while1(|c| c != '{' && !is_space(c))) else {
                self.take(char('\n'));
                return Ok(words.map(|words| Statement::Ineffective {
                    whole: keyword.start..words.end,
                    words,
                }));
            };
            words = Some(words.map_or(id.start, |words| words.start)..id.end);
            if self.opens(&id) {
                return Ok(Some(Statement::Declaration {
                    id,
                    descriptions: Vec::new(),
                    opens: true,
                }));
            }
        }
    }

    fn alias(&mut self, description: Range, id: Range) -> Option<Statement> {
        let mut id = trim(self.text, id);
        let mut descriptions = vec![description];
        let opens = self.opens(&id);
        if !opens {
            let mut parts = self.text[id.clone()].split(':');
            if let (Some(name), Some(more)) = (parts.next(), parts.next()) {
                let colon = id.start + name.len();
                descriptions.push(colon + 1..colon + 1 + more.len());
                id = trim(self.text, id.start..colon);
            }
            self.declaring = Some(self.at..self.at);
        }
        (!id.is_empty()).then_some(Statement::Declaration {
            id,
            descriptions,
            opens,
        })
    }

    fn skip_blanks(&mut self) {
        self.take((take_while(is_blank), opt(comment)));
    }

    /// Enters the block that follows, if one does. At the top level it may start on the next line.
    fn opens(&mut self, id: &Range) -> bool {
        self.skip_blanks();
        let line_break = self.at;
        let mut opens = self.take(char('{')).is_some();
        if !opens && self.blocks.is_empty() && self.take(char('\n')).is_some() {
            opens = self.accept(Kind::Open).is_some();
        }
        if opens {
            self.blocks.push(id.clone());
        } else {
            self.at = line_break;
        }
        opens
    }
}
