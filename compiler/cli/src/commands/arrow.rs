//! An arrow or an internal transition, as `paths` and `cover` have it in JSON.

use mmd2rs_compiler::internals::model::ArrowId;
use mmd2rs_tools::Loaded;
use mmd2rs_tools::words;
use serde::Serialize;

#[derive(Serialize)]
pub struct Arrow {
    pub line: usize,
    /// The file that has the line, if it is that of a sub-machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    source: String,
    /// The arrow's target, which is empty for an internal transition.
    #[serde(serialize_with = "words::as_null_if_empty")]
    target: String,
    label: String,
    event: Option<String>,
}

impl Arrow {
    pub fn new(machine: &Loaded, id: ArrowId) -> Self {
        let chart = machine.chart();
        let drawn = words::as_drawn(chart, id);
        Self {
            line: machine.line(chart[id].span),
            file: machine.other_file(chart[id].span).map(str::to_owned),
            source: drawn.source,
            target: drawn.target,
            label: drawn.label,
            event: drawn.event.map(|event| chart[event].name.clone()),
        }
    }
}
