//! Finds the state diagrams in a file, and what each might be called.

use super::header::{Preview, preview};
use crate::diagnostic::{Diagnostic, Edit, picture};
use crate::source::{Excerpt, Fence, Format, Section, Source, is_generated, split_name};
use crate::span::{Span, Text};

#[derive(Clone)]
pub(crate) struct Diagram {
    pub excerpt: Excerpt,
    /// The diagram's first word, such as `stateDiagram-v2`.
    pub header: Span,
    /// What follows `%% mmd2rs: name`.
    pub setting: Option<Text>,
    /// The text that names the machine if there is no such setting.
    pub caption: String,
    /// The headings above it.
    pub section: Section,
    /// Whether it is in a block that CommonMark does not know, such as an admonition.
    pub is_special: bool,
}

impl Diagram {
    fn new(excerpt: Excerpt, preview: Preview, caption: String) -> Self {
        Self {
            excerpt,
            header: preview.header,
            setting: preview.name,
            caption,
            section: Section::default(),
            is_special: false,
        }
    }

    /// A diagram in a document is called by its title, or else by the heading above it.
    fn in_document(fence: Fence, mut preview: Preview, stem: &str) -> Self {
        let title = preview.title.take();
        let caption = title.as_deref().or(fence.section.title()).unwrap_or(stem);
        let diagram = Self::new(fence.body, preview, caption.to_owned());
        Self {
            section: fence.section,
            ..diagram
        }
    }

    /// The diagram's text, with line breaks and white space that do not depend on the editor.
    pub fn text(&self, source: &Source) -> String {
        let text = self.excerpt.text(source.text());
        let text = text
            .replace(['\u{a0}', '\u{202f}'], " ")
            .replace('\t', "    ");
        let mut trimmed = String::with_capacity(text.len() + 1);
        for line in text
            .trim_end()
            .lines()
            .skip_while(|line| line.trim().is_empty())
        {
            trimmed.extend([line.trim_end(), "\n"]);
        }
        trimmed
    }
}

/// The diagrams of a file, of which there is at least one. A diagram with a slip in its header is
/// included, so that reading it reports the slip. Special blocks are read only if `with_special`.
pub(crate) fn diagrams(
    source: &Source,
    with_special: bool,
) -> Result<Vec<Diagram>, Box<Diagnostic>> {
    let text = source.text();
    let format = source.format;
    let stem = split_name(source.name()).0;
    let whole = Excerpt::whole(text);
    let bare = preview(text, &whole);
    if bare.is_state_diagram {
        return Ok(vec![Diagram::new(whole, bare, stem.to_owned())]);
    }
    if format == Format::Rust && is_generated(text) {
        let error = picture::NO_DIAGRAM.at(Span::default(), "this file is generated code");
        return Err(error.help("name the diagram that it was made from").into());
    }
    let blocks = source.blocks()?;
    if format == Format::Mermaid && blocks.common.is_empty() && blocks.special.is_empty() {
        return Ok(vec![Diagram::new(whole, bare, stem.to_owned())]);
    }
    // A fence pasted around a diagram is no part of it.
    let is_pasted = !format.is_markdown() && blocks.common.len() == 1;
    // In a Mermaid file the fence is read whatever it holds, so that the error can say what that
    // is.
    let is_diagram = |fence: &Fence| preview(text, &fence.body).is_state_diagram;
    let is_whole_file = format == Format::Mermaid && !blocks.special.iter().any(is_diagram);
    let mut found = Vec::new();
    let mut unmarked = None;
    for fence in blocks.common {
        let preview = preview(text, &fence.body);
        if is_pasted && (preview.is_state_diagram || is_whole_file) {
            found.push(Diagram::new(fence.body, preview, stem.to_owned()));
        } else if preview.is_state_diagram && (fence.is_mermaid || !format.is_markdown()) {
            found.push(Diagram::in_document(fence, preview, stem));
        } else if preview.is_state_diagram {
            unmarked.get_or_insert(fence);
        }
    }
    let common: Vec<Span> = found.iter().map(|it| it.header).collect();
    for mut fence in blocks.special {
        let preview = preview(text, &fence.body);
        let is_new = common.binary_search(&preview.header).is_err();
        if !(with_special && is_new && preview.is_state_diagram) {
            continue;
        }
        if !fence.is_mermaid {
            unmarked.get_or_insert(fence);
            continue;
        }
        // A heading in a doc comment, such as `# States`, seldom names the machine.
        if format == Format::Rust {
            fence.section = Section::default();
        }
        let mut diagram = Diagram::in_document(fence, preview, stem);
        diagram.is_special = true;
        let at = found.partition_point(|it| it.header < diagram.header);
        found.insert(at, diagram);
    }
    if found.is_empty() {
        return Err(Box::new(none_found(source, unmarked)));
    }
    Ok(found)
}

fn none_found(source: &Source, unmarked: Option<Fence>) -> Diagnostic {
    const MESSAGE: &str = "the file has no state diagram";
    let text = source.text();
    let Some(Fence { opening, .. }) = unmarked else {
        return (picture::NO_DIAGRAM.at(Span::default(), MESSAGE)).help(source.format.advice());
    };
    let info = text[opening.range()].trim_start_matches(['`', '~']);
    let info = Span::new(opening.end - info.len(), opening.end);
    (picture::NO_DIAGRAM.at(opening, MESSAGE))
        .label("this block holds one, but is shown as code")
        .suggest("mark it as Mermaid", vec![Edit::new(info, "mermaid")])
}
