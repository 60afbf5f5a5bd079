//! Searches each line once for what Mermaid's lexer looks for along the whole line before most
//! tokens. Searching again for each token would take quadratic time.

use super::{Marker, Range, is_blank, is_space, is_word, line_end};

/// The directions, like the markers below, are in the order in which Mermaid tries them.
const DIRECTIONS: [&str; 4] = ["tb", "bt", "rl", "lr"];
const MARKERS: [(&str, Marker); 6] = [
    ("<<fork>>", Marker::Fork),
    ("<<join>>", Marker::Join),
    ("<<choice>>", Marker::Choice),
    ("[[fork]]", Marker::Fork),
    ("[[join]]", Marker::Join),
    ("[[choice]]", Marker::Choice),
];

pub(super) struct Lookahead {
    lower: String,
    /// The part of a line that has been searched, with its line break.
    line: Range,
    /// The last place on that line of each direction. The next two fields hold the same for each
    /// marker and for `{`.
    directions: [Option<Range>; 4],
    markers: Option<[Option<usize>; 6]>,
    brace: Option<usize>,
    note_ends: Option<Vec<usize>>,
}

impl Lookahead {
    pub fn new(text: &str) -> Self {
        Self {
            lower: text.to_ascii_lowercase(),
            line: 0..0,
            directions: Default::default(),
            markers: None,
            brace: None,
            note_ends: None,
        }
    }

    fn visit(&mut self, at: usize) {
        if self.line.contains(&at) {
            return;
        }
        let end = line_end(&self.lower, at);
        let line = &self.lower[at..end];
        self.line = at..end + 1;
        self.markers = None;
        self.directions = Default::default();
        self.brace = line.rfind('{').map(|brace| at + brace);
        if !line.contains("direction") {
            return;
        }
        for (start, word) in line.match_indices("direction") {
            let after = &self.lower[at + start + word.len()..];
            let rest = after.trim_start_matches(is_space);
            let which = DIRECTIONS.iter().position(|pair| rest.starts_with(pair));
            if let Some(which) = which.filter(|_| rest.len() < after.len()) {
                self.directions[which] = Some(at + start..self.lower.len() - rest.len() + 2);
            }
        }
    }

    /// The words `direction LR` or the like, if they start later on this line.
    pub fn direction(&mut self, at: usize) -> Option<Range> {
        self.visit(at);
        let mut found = self.directions.iter().flatten();
        found.find(|words| words.start >= at).cloned()
    }

    /// A marker such as `<<choice>>` later on this line.
    pub fn marker(&mut self, at: usize) -> Option<(Range, Marker)> {
        self.visit(at);
        let (from, line) = (self.line.start, self.line.start..self.line.end - 1);
        let last = |(marker, _)| self.lower[line.clone()].rfind::<&str>(marker);
        let starts = *self.markers.get_or_insert_with(|| MARKERS.map(last));
        starts
            .iter()
            .zip(MARKERS)
            .find_map(|(start, (text, kind))| {
                let start = Some(from + (*start)?).filter(|&start| start >= at)?;
                Some((start..start + text.len(), kind))
            })
    }

    /// The last `{` later on this line.
    pub fn brace(&mut self, at: usize) -> Option<usize> {
        self.visit(at);
        self.brace.filter(|&brace| brace >= at)
    }

    /// The next `end note` that starts a line.
    pub fn note_end(&mut self, at: usize) -> Option<Range> {
        const END: &str = "end note";
        let text = &self.lower;
        let ends = self.note_ends.get_or_insert_with(|| {
            let starts = text.match_indices(END).map(|(start, _)| start);
            starts
                .filter(|&start| text[..start].trim_end_matches(is_blank).ends_with('\n'))
                .filter(|&start| !text[start + END.len()..].starts_with(is_word))
                .collect()
        });
        let start = *ends.get(ends.partition_point(|&start| start < at))?;
        Some(start..start + END.len())
    }
}
