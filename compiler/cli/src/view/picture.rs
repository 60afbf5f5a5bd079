//! The diagram as SVG, by merman.

use super::long_names;
use merman::svg::SvgRenderOptions;
use merman::{Engine, MermaidConfig, OperationControl, ParseOptions, RenderError, RenderOutput};
use merman::{RenderTarget, Renderer, SvgRequest};
use mmd2rs_compiler::Machine;
use mmd2rs_compiler::internals::diagnostic::picture::IGNORED_TEXT;
use mmd2rs_compiler::internals::drawing::for_mermaid_11;
use mmd2rs_compiler::internals::passes::read_drawing;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::thread;
use std::time::Duration;

/// The id of the `<svg>`, with which the ids in it begin.
const ROOT: &str = "picture";
const PATIENCE: Duration = Duration::from_secs(60);
/// The renderer gets a large stack, because its layout is recursive.
const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Picture {
    pub svg: String,
    /// The element of each state, by the state's id.
    pub nodes: HashMap<String, String>,
    /// The line of each arrow, in written order.
    pub edges: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    /// The `data-id` of its path and its label.
    pub id: String,
    /// The node at which the line ends, as a key of [`Picture::nodes`].
    pub end: String,
}

impl Picture {
    /// Draws a machine, with the inside of each sub-machine. The ids and the order of the arrows are
    /// those of its expanded drawing.
    pub fn of(machine: &Machine) -> Result<Self, String> {
        let expanded = machine.expanded_drawing();
        let Some(drawing) = expanded.filter(|it| !it.sub_machines.is_empty()) else {
            return Self::draw(machine.text());
        };
        let printed = mmd2rs_tools::picture::Picture::of(machine).print();
        let mut picture = Self::draw(&printed.text)?;
        for (shape, id) in drawing.shapes.iter().zip(&printed.ids) {
            let element = picture.nodes.get(id).cloned();
            (picture.nodes).extend(element.map(|it| (shape.id.clone(), it)));
        }
        let read = read_drawing(&printed.text, &mut Vec::new()).unwrap_or_default();
        let starts = read.edges.iter().map(|edge| edge.span.start);
        let lines: BTreeMap<_, _> = starts.zip(std::mem::take(&mut picture.edges)).collect();
        // If the renderer has found another number of arrows, none is linked, since the wrong ones
        // would light up.
        if lines.len() == read.edges.len() {
            let line_from = |start: &usize| Some(lines.range(start..).next()?.1.clone());
            picture.edges = printed.edges.iter().filter_map(line_from).collect();
        }
        Ok(picture)
    }

    fn draw(diagram: &str) -> Result<Self, String> {
        // merman does not know the embedded diagrams of Mermaid 13.
        let diagram = &for_mermaid_11(diagram);
        let drawn = thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            let thread = thread.spawn_scoped(scope, || {
                render(diagram).or_else(|_| render(&without_ignored_text(diagram)))
            });
            let ended = thread.map_err(|error| error.to_string())?.join();
            let rendered = ended.map_err(|_| "the renderer has failed".to_owned())?;
            rendered
                .map_err(|error| error.to_string())?
                .ok_or("it is empty".to_owned())
        });
        drawn.map_err(|why| format!("cannot draw the diagram: {why}"))
    }
}

/// Blanks the text that Mermaid passes over, such as `state Idle : text`, since merman refuses some
/// of it.
fn without_ignored_text(diagram: &str) -> String {
    let (mut text, mut found) = (diagram.to_owned(), Vec::new());
    read_drawing(diagram, &mut found);
    for ignored in found.iter().filter(|it| it.code() == IGNORED_TEXT.name) {
        let range = ignored.primary().span.range();
        text.replace_range(range.clone(), &" ".repeat(range.len()));
    }
    text
}

/// Raises the text of each arrow's label, which merman puts half its height too low, below its own
/// background.
fn with_labels_in_place(svg: &str) -> String {
    const BACKGROUND: &str = "<rect class=\"background\"";
    let mut labels = svg.split(BACKGROUND);
    let head = labels.next().unwrap_or_default().to_owned();
    labels.fold(head, |done, label| {
        let raised = label.split_once(")\"><text").and_then(|(before, text)| {
            Some(format!("{}, 1)\"><text{text}", before.rsplit_once(", ")?.0))
        });
        done + BACKGROUND + raised.as_deref().unwrap_or(label)
    })
}

fn render(diagram: &str) -> Result<Option<Picture>, RenderError> {
    let (diagram, wrapping_width) = &long_names::make_room(diagram);
    let config = json!({
        // Labels are SVG text and never HTML. The layout and the look are Mermaid 11's.
        "htmlLabels": false,
        "layout": "dagre",
        "look": "classic",
        "theme": "default",
        "fontFamily": "Arial, Helvetica, sans-serif",
        "state": { "minNodeWidth": 0, "wrappingWidth": wrapping_width },
        "maxTextSize": 1 << 20,
        // What a diagram's own configuration cannot change.
        "secure": [
            "secure", "securityLevel", "maxTextSize", "maxEdges", "htmlLabels", "layout", "look",
            "fontFamily", "fontSize", "themeCSS",
        ],
    });
    let renderer = Renderer::new()
        .with_engine(Engine::new().with_site_config(MermaidConfig::from_value(config)))
        .with_parse_options(ParseOptions::strict());
    let control = OperationControl::new().with_deadline(PATIENCE);
    let Some(parsed) = renderer.prepare_semantic(diagram, control)? else {
        return Ok(None);
    };
    let model = parsed.compatibility_json()?.into_unmanaged_value();
    let options = SvgRenderOptions {
        diagram_id: Some(ROOT.to_owned()),
        ..SvgRenderOptions::default()
    };
    let target = RenderTarget::Svg(SvgRequest {
        options,
        ..SvgRequest::default()
    });
    let RenderOutput::Svg(Some(output)) = parsed.render(target)? else {
        return Ok(None);
    };
    let items = |key: &str| model[key].as_array().into_iter().flatten();
    let text = |item: &Value, key: &str| item[key].as_str().unwrap_or_default().to_owned();
    let nodes =
        items("nodes").map(|node| (text(node, "id"), format!("{ROOT}-{}", text(node, "domId"))));
    let edges = items("edges").filter(|edge| !text(edge, "classes").contains("note-edge"));
    Ok(Some(Picture {
        svg: with_labels_in_place(output.svg()),
        nodes: nodes.collect(),
        edges: edges
            .map(|edge| Line {
                id: text(edge, "id"),
                end: text(edge, "end"),
            })
            .collect(),
    }))
}
