//! Makes a chart from a finished sketch, by numbering its nodes and giving its labels types.

mod actions;
mod arguments;
mod arrows;
mod assignments;
mod calls;
mod choices;
mod declared;
mod fields;
mod filling;
mod lines;
mod methods;
mod operands;
mod operators;
mod payloads;
mod properties;
mod scope;
mod signatures;
mod sites;
mod sub_machines;
mod tree;
mod typing;
mod unknowns;
mod unpassed;
mod weights;
mod work;

use std::collections::{HashMap, HashSet};

use super::settings::Declared;
use super::sketch::{Sketch, VertexId};
use crate::model::{ActivityId, Chart, DataId, MethodId, NodeId, RegionId, TimerId, Ways};
use crate::report::Report;
use actions::{List, Waiting};
use arguments::MovedPayload;
use assignments::Entered;
use declared::FunctionUse;
use fields::Fields;
use payloads::Payload;
use signatures::Calls;

struct Builder<'a> {
    sketch: &'a Sketch<'a>,
    declared: &'a Declared,
    report: &'a mut Report,
    chart: Chart,
    /// The node of each vertex. Forks, joins and `[any]` states have none.
    nodes: Vec<Option<NodeId>>,
    /// The chart's region for each region of the sketch.
    regions: Vec<RegionId>,
    /// The vertex of each node.
    vertices: Vec<VertexId>,
    /// The states, by their ids in the diagram.
    states: HashMap<&'a str, NodeId>,
    /// The fields of each event.
    payloads: Vec<Payload>,
    calls: Calls,
    /// The diagram has a `[pop]` state, so `push` and `clear stack` are not ordinary methods.
    has_stack: bool,
    fields: Fields,
    list: List,
    waiting: Vec<Waiting>,
    /// This graph is empty until all arrows are known, and stays so in a machine without data.
    ways: Ways,
    /// A cache of the fields that each leg can enter. It has an entry for each field name, under
    /// the first field of that name.
    entered: HashMap<DataId, Entered>,
    /// The names in guards and timers, each with whether it is the whole length of some timer.
    asked: HashMap<String, bool>,
    /// This list and the next have an entry for each of [`Declared::functions`].
    function_uses: Vec<FunctionUse>,
    activities: Vec<Option<ActivityId>>,
    /// The questions of a machine with sub-machines, by their names. Choices that ask alike share one.
    questions: HashMap<String, MethodId>,
    stopwatches: HashMap<NodeId, TimerId>,
    /// The names of the payload fields that some action takes with `&mut`.
    changed_payloads: HashSet<String>,
    moved_payloads: Vec<MovedPayload>,
}

pub(super) fn chart(sketch: &Sketch<'_>, declared: &Declared, report: &mut Report) -> Chart {
    let events = &sketch.events.list;
    let mut builder = Builder {
        sketch,
        declared,
        report,
        chart: Chart {
            settings: declared.settings.clone(),
            events: events.clone(),
            vars: declared.vars.clone(),
            params: declared.params.clone(),
            ..Chart::default()
        },
        nodes: vec![None; sketch.vertices.len()],
        regions: vec![RegionId::TOP; sketch.regions.len()],
        vertices: Vec::new(),
        states: HashMap::new(),
        payloads: events.iter().map(|it| Payload::of(&it.fields)).collect(),
        calls: Calls::default(),
        has_stack: false,
        fields: Fields::default(),
        list: List::default(),
        waiting: Vec::new(),
        ways: Ways::default(),
        entered: HashMap::new(),
        asked: HashMap::new(),
        function_uses: vec![FunctionUse::default(); declared.functions.len()],
        activities: Vec::new(),
        questions: HashMap::new(),
        stopwatches: HashMap::new(),
        changed_payloads: HashSet::new(),
        moved_payloads: Vec::new(),
    };
    builder.add_tree();
    builder.add_data();
    builder.add_properties();
    builder.add_activities();
    builder.find_asked();
    builder.add_lines();
    builder.add_arrows();
    builder.add_waiting_actions();
    builder.reset_sub_machines();
    builder.add_settings();
    // After a mistake in a label, an assignment that fills a field may be missing.
    if !builder.report.failed {
        builder.fill_data();
        builder.check_moved_payloads();
    }
    builder.infer_signatures();
    builder.finish_work();
    builder.finish_functions();
    let mut method_names = builder.name_generated_methods();
    builder.assume_unknowns(&mut method_names);
    builder.chart
}
