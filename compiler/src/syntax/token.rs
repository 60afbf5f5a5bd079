//! The tokens with which statements start and go on, at the top level and in a block.

use super::lookahead::Lookahead;
use super::{Range, is_blank, is_space, is_word, line_end};
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_while, take_while1};
use nom::character::complete::{char, satisfy};
use nom::combinator::{not, recognize, value};
use nom::{IResult, Parser};

pub(super) type Parsed<'a, T = &'a str> = IResult<&'a str, T, ()>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Id,
    /// `[*]`.
    Terminal,
    /// A label, including its colon.
    Label,
    Arrow,
    Divider,
    /// `:::`.
    ClassMark,
    Open,
    Close,
    Quoted,
    Keyword(Keyword),
    /// A line that Mermaid takes for a `direction`, with the range of the two words that make it
    /// one.
    Direction(Range),
    Newline,
    End,
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    AccBlock,
    AccLine,
    Class,
    ClassDef,
    Click,
    Default,
    Header,
    Hide,
    Href,
    Note,
    Scale,
    State,
    Style,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub range: Range,
}

/// How much of `input` the parser takes.
pub(super) fn consumed<'a>(
    mut parser: impl Parser<&'a str, Error = ()>,
    input: &'a str,
) -> Option<usize> {
    let (rest, _) = parser.parse(input).ok()?;
    Some(input.len() - rest.len())
}

pub(super) fn spaces(input: &str) -> Parsed<'_> {
    take_while(is_space)(input)
}

pub(super) fn spaces1(input: &str) -> Parsed<'_> {
    take_while1(is_space)(input)
}

pub(super) fn word(input: &str) -> Parsed<'_> {
    take_while1(is_word)(input)
}

pub(super) fn rest_of_line(input: &str) -> Parsed<'_> {
    let (line, rest) = input.split_at(line_end(input, 0));
    Ok((rest, line))
}

pub(super) fn whole_word<'a>(text: &'static str) -> impl Parser<&'a str, Output = (), Error = ()> {
    value((), (tag_no_case(text), not(satisfy(is_word))))
}

pub(super) fn quoted(input: &str) -> Parsed<'_> {
    recognize((char('"'), take_till(|c| c == '"'), char('"'))).parse(input)
}

pub(super) fn comment(input: &str) -> Parsed<'_> {
    let mark = alt((tag("#"), recognize((tag("%%"), not(char('{'))))));
    recognize((mark, rest_of_line)).parse(input)
}

/// A run of characters up to one that `ends` it, or up to a comment.
pub(super) fn run<'a>(ends: impl Fn(char) -> bool) -> impl Fn(&'a str) -> Parsed<'a> {
    move |input| {
        let mut chars = input.char_indices();
        let stop = chars.find(|&(at, c)| ends(c) || (c == '%' && input[at..].starts_with("%%")));
        match input.split_at(stop.map_or(input.len(), |(at, _)| at)) {
            ("", _) => Err(nom::Err::Error(())),
            (taken, rest) => Ok((rest, taken)),
        }
    }
}

pub(super) fn ends_id(c: char) -> bool {
    matches!(c, ':' | '-' | '{') || is_space(c)
}

/// A colon, then text up to the line's end, a `;`, or a colon that no plain character follows.
fn label(input: &str) -> Parsed<'_> {
    let (text, _) = char(':')(input)?;
    let bytes = text.as_bytes();
    let is_plain = |at: usize| !matches!(bytes.get(at), None | Some(b':' | b'\n' | b';'));
    let mut end = 0;
    while is_plain(end) || (bytes.get(end) == Some(&b':') && is_plain(end + 1)) {
        end += 1;
    }
    match end {
        0 => Err(nom::Err::Error(())),
        _ => Ok((&text[end..], &input[..=end])),
    }
}

/// The keyword with which `input` starts, with the whitespace or punctuation that makes it one.
pub(super) fn keyword(input: &str, in_block: bool) -> Parsed<'_, Keyword> {
    let spaced = |keyword, text| value(keyword, (tag_no_case(text), spaces1));
    let marked =
        |keyword, text, mark| value(keyword, (tag_no_case(text), spaces, char(mark), spaces));
    // Most words are ids, so the first letter decides what is worth trying.
    match input.as_bytes().first().map(u8::to_ascii_lowercase) {
        Some(b'c') => alt((
            spaced(Keyword::ClassDef, "classDef"),
            spaced(Keyword::Class, "class"),
        ))
        .parse(input),
        Some(b'n') => spaced(Keyword::Note, "note").parse(input),
        Some(b's') if in_block => alt((
            spaced(Keyword::State, "state"),
            spaced(Keyword::Style, "style"),
        ))
        .parse(input),
        Some(b's') => alt((
            spaced(Keyword::State, "state"),
            spaced(Keyword::Style, "style"),
            spaced(Keyword::Scale, "scale"),
            spaced(Keyword::Header, "stateDiagram"),
            spaced(Keyword::Header, "stateDiagram-v2"),
        ))
        .parse(input),
        Some(b'a') if !in_block => alt((
            marked(Keyword::AccLine, "accTitle", ':'),
            marked(Keyword::AccLine, "accDescr", ':'),
            marked(Keyword::AccBlock, "accDescr", '{'),
        ))
        .parse(input),
        Some(b'h') if !in_block => {
            value(Keyword::Hide, whole_word("hide empty description")).parse(input)
        }
        _ => Err(nom::Err::Error(())),
    }
}

/// Reads the tokens that, at the top level, take priority over a `direction` later on the line.
fn urgent(input: &str) -> Parsed<'_, Kind> {
    let reserved = |keyword, text| value(Kind::Keyword(keyword), whole_word(text));
    match input.as_bytes().first().map(u8::to_ascii_lowercase) {
        Some(b'c') => reserved(Keyword::Click, "click").parse(input),
        Some(b'h') => reserved(Keyword::Href, "href").parse(input),
        Some(b'd') => reserved(Keyword::Default, "default").parse(input),
        Some(b'"') => value(Kind::Quoted, quoted).parse(input),
        _ => Err(nom::Err::Error(())),
    }
}

fn plain(input: &str, in_block: bool) -> Parsed<'_, Kind> {
    match input.as_bytes().first() {
        None => Ok((input, Kind::End)),
        Some(b'\n') => value(Kind::Newline, take_while1(|c| c == '\n')).parse(input),
        Some(b'{') if !in_block => Ok((&input[1..], Kind::Open)),
        Some(b'}') if in_block => Ok((&input[1..], Kind::Close)),
        Some(b'[') if input.starts_with("[*]") => Ok((&input[3..], Kind::Terminal)),
        Some(b':') => alt((
            value(Kind::Label, label),
            value(Kind::ClassMark, tag(":::")),
        ))
        .parse(input),
        Some(b'-') if input.starts_with("-->") => Ok((&input[3..], Kind::Arrow)),
        Some(b'-') if in_block => value(Kind::Divider, tag("--")).parse(input),
        _ => run(ends_id)(input).map(|(rest, _)| (rest, Kind::Id)),
    }
}

/// How much of `input` starts with something that the parser never sees.
fn skipped(input: &str, in_block: bool) -> Option<usize> {
    match input.chars().next()? {
        '#' | '%' => consumed(comment, input).or_else(|| {
            // A `%%` that is no comment is the start of a directive without a name.
            input.starts_with("%%").then_some(2)
        }),
        '\n' if !in_block => None,
        c if is_blank(c) || c == '\n' => {
            Some(input.len() - input.trim_start_matches(is_space).len())
        }
        _ => None,
    }
}

pub(super) fn next(text: &str, mut at: usize, in_block: bool, ahead: &mut Lookahead) -> Token {
    loop {
        let input = &text[at..];
        let token = |(rest, kind): (&str, Kind)| Token {
            kind,
            range: at..text.len() - rest.len(),
        };
        let mut direction = || {
            let words = ahead.direction(at)?;
            Some(token((
                &text[line_end(text, words.end)..],
                Kind::Direction(words),
            )))
        };
        if !in_block {
            if let Some(found) = urgent(input).ok().map(token).or_else(&mut direction) {
                return found;
            }
        }
        if let Some(length) = skipped(input, in_block) {
            at += length;
            continue;
        }
        if let Ok((rest, keyword)) = keyword(input, in_block) {
            // In a block, only a note gives way to a `direction` on its line.
            let swallowed = if keyword == Keyword::Note {
                direction()
            } else {
                None
            };
            return swallowed.unwrap_or_else(|| token((rest, Kind::Keyword(keyword))));
        }
        return direction().unwrap_or_else(|| {
            // Only `:`, `-` and `{` can fail to start a token.
            token(plain(input, in_block).unwrap_or_else(|_| (&input[1..], Kind::Invalid)))
        });
    }
}
