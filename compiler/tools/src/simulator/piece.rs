//! A part of a script that knows where it was written.

use mmd2rs_compiler::internals::source::Span;

/// A part of a script's text, without the spaces around it, and the offset at which it starts.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    start: usize,
}

impl<'a> Piece<'a> {
    pub fn new(text: &'a str, start: usize) -> Self {
        Self {
            text: text.trim(),
            start: start + text.len() - text.trim_start().len(),
        }
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub fn before(self, end: usize) -> Self {
        Self::new(&self.text[..end], self.start)
    }

    pub fn after(self, start: usize) -> Self {
        Self::new(&self.text[start..], self.start + start)
    }

    pub fn strip(self, prefix: &str) -> Option<Self> {
        self.text
            .starts_with(prefix)
            .then(|| self.after(prefix.len()))
    }

    /// The characters that are outside quotes and brackets.
    fn outermost(self) -> impl Iterator<Item = (usize, char)> + 'a {
        let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
        self.text.char_indices().filter(move |&(_, c)| {
            let is_outermost = depth == 0 && !is_quoted;
            match c {
                _ if is_escaped => is_escaped = false,
                '\\' if is_quoted => is_escaped = true,
                '"' => is_quoted = !is_quoted,
                '(' | '[' | '{' if !is_quoted => depth += 1,
                ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_outermost
        })
    }

    pub fn without_comment(self) -> Self {
        let begins = |&(at, c): &(usize, char)| {
            c == '#' && (at == 0 || self.text[..at].ends_with(char::is_whitespace))
        };
        self.outermost()
            .find(begins)
            .map_or(self, |(at, _)| self.before(at))
    }

    /// The first word, with any brackets that it opens, and the rest.
    pub fn first_word(self) -> (Self, Self) {
        let space = self.outermost().find(|(_, c)| c.is_whitespace());
        let at = space.map_or(self.text.len(), |(at, _)| at);
        (self.before(at), self.after(at))
    }

    pub fn split_once(self, sign: &str) -> Option<(Self, Self)> {
        let (at, _) = self
            .outermost()
            .find(|&(at, _)| self.text[at..].starts_with(sign))?;
        Some((self.before(at), self.after(at + sign.len())))
    }

    /// The parts between commas; none if it is empty.
    pub fn items(self) -> Vec<Self> {
        let commas = self
            .outermost()
            .filter(|&(_, c)| c == ',')
            .map(|(at, _)| at);
        let mut start = 0;
        let ends = commas.chain((!self.text.is_empty()).then_some(self.text.len()));
        let items = ends.map(|end| {
            let item = Self::new(&self.text[start..end], self.start + start);
            start = end + 1;
            item
        });
        items.collect()
    }

    /// The name and the inside of `name(..)`.
    pub fn call(self) -> (Self, Option<Self>) {
        match self.split_once("(") {
            Some((name, rest)) if rest.text.ends_with(')') => {
                (name, Some(rest.before(rest.text.len() - 1)))
            }
            _ => (self, None),
        }
    }
}
