//! Turns bytes into text and back. Diagrams, scripts and traces are all decoded here.
//!
//! The standard library does the work. A crate would weigh on every build script, and the usual
//! one cannot write UTF-16, which `check --fix` must.

use crate::diagnostic::{Diagnostic, picture};
use crate::limits;
use crate::span::Span;

/// The byte order mark.
pub(super) const MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// UTF-16 starts with its mark, or else with an ASCII character, half of which is zero.
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Self::Utf16Le,
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    /// Decodes `bytes`, with U+FFFD for whatever is invalid. The mark stays in the text.
    fn decode(self, bytes: &[u8]) -> String {
        let unit = match self {
            Self::Utf8 => return String::from_utf8_lossy(bytes).into_owned(),
            Self::Utf16Le => u16::from_le_bytes,
            Self::Utf16Be => u16::from_be_bytes,
        };
        let units = (bytes.chunks(2)).map(|pair| pair.try_into().map_or(0xFFFD, unit));
        String::from_utf16_lossy(&units.collect::<Vec<_>>())
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// A whole file as text.
pub(super) struct Decoded {
    /// The decoded text, which is empty if the file is refused outright.
    pub text: String,
    pub encoding: Encoding,
    /// Whether the file starts with a byte order mark, which `text` leaves out.
    pub is_marked: bool,
    pub error: Option<Diagnostic>,
}

const ADVICE: &str = "save the file as UTF-8";

pub(super) fn decode(bytes: &[u8]) -> Decoded {
    let encoding = Encoding::of(bytes);
    let refused = |error| Decoded {
        text: String::new(),
        encoding,
        is_marked: false,
        error: Some(error),
    };
    if bytes.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        let message = format!("the file is larger than the limit of {limit} MiB");
        let error = picture::LIMIT_EXCEEDED.at(Span::default(), message);
        return refused(error.help("split it into several files"));
    }
    let whole = encoding.decode(bytes);
    if whole.contains('\0') {
        let error =
            picture::ENCODING.at(Span::default(), "the file is not text: it holds zero bytes");
        let error = error.help("mmd2rs reads the Mermaid text of a diagram, not a picture of it");
        return refused(error.help(format!("if it is in UTF-32, {ADVICE}")));
    }
    let text = whole.strip_prefix(MARK).unwrap_or(&whole);
    let damage = text.match_indices(char::REPLACEMENT_CHARACTER).next();
    // A sound file may hold U+FFFD too, but then it encodes back to the same bytes.
    let error = (damage.filter(|_| encoding.encode(&whole) != bytes)).map(|(at, mark)| {
        picture::ENCODING
            .at(
                Span::new(at, at + mark.len()),
                "the file is neither UTF-8 nor UTF-16",
            )
            .help(
                "it may be damaged, or in an older encoding such as Windows-1252, Shift JIS or GBK",
            )
            .help(ADVICE)
    });
    Decoded {
        text: text.to_owned(),
        encoding,
        is_marked: text.len() < whole.len(),
        error,
    }
}

/// Decodes a file that arrives in pieces, such as a trace that is still being written.
#[derive(Default)]
pub struct Decoder {
    /// The file's encoding, which is known once two bytes have come.
    encoding: Option<Encoding>,
    /// The start of a character whose end is yet to come.
    pending: Vec<u8>,
}

impl Decoder {
    /// The text that `bytes` complete. Whatever is invalid becomes U+FFFD.
    pub fn feed(&mut self, bytes: &[u8]) -> String {
        self.pending.extend(bytes);
        if self.encoding.is_none() && self.pending.len() < 2 {
            return String::new();
        }
        let encoding = *self.encoding.get_or_insert(Encoding::of(&self.pending));
        // A character has at most four bytes, so a cut one ends the text within the last three.
        let length = self.pending.len();
        let mut texts = (length.saturating_sub(3)..=length)
            .rev()
            .map(|end| (end, encoding.decode(&self.pending[..end])));
        let whole = texts.find(|(_, text)| !text.ends_with(char::REPLACEMENT_CHARACTER));
        let (end, text) = whole.unwrap_or_else(|| {
            let end = length.saturating_sub(4) & !1;
            (end, encoding.decode(&self.pending[..end]))
        });
        self.pending.drain(..end);
        text.replace(MARK, "")
    }
}
