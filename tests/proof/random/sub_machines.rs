//! A random diagram that is used twice does what its states do when they are pasted twice by hand.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use fastrand::Rng;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Feature, Options};
use mmd2rs_tests::{Call, Format, Line, Order, Script};

use super::{Trial, assert_seen, owning, text};
use crate::harness::{Built, Case, difference, lint, play_compiled, play_interpreted, seeds, with};
use mmd2rs_random::description::{Diagram, Kind, PARAM, TOP, VARS};
use mmd2rs_random::generate::{self, Uses};

/// In the inner diagram, the parameter `pace` takes the place of this timer.
const PACED: &str = "after 1000ms";

/// One use of the inner diagram.
struct Use {
    state: &'static str,
    pace: &'static str,
    /// The events and methods that this use renames, if the diagram has them.
    renamed: &'static [(&'static str, &'static str)],
}

const USES: [Use; 2] = [
    Use {
        state: "Left",
        pace: "250ms",
        renamed: &[("g1", "own_guard")],
    },
    Use {
        state: "Right",
        pace: "1500ms",
        renamed: &[
            ("E1", "E2"),
            ("E2", "E1"),
            ("a1", "own_action"),
            ("span", "own_span"),
        ],
    },
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn is_id(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    stem != word && ["S", "c", "any", "fork", "joinS"].contains(&stem)
}

impl Use {
    fn own(&self, name: &str) -> String {
        format!("{}_{name}", self.state.to_lowercase())
    }

    fn machine_line(&self, diagram: &Diagram, inner: &str) -> String {
        let mut arguments = vec![format!("pace = {}", self.pace)];
        for (old, new) in self.renamed {
            arguments.extend(
                words(inner)
                    .any(|it| it == *old)
                    .then(|| format!("{old} = {new}")),
            );
        }
        // A pasted question is named after its new id.
        for question in diagram.nodes.iter().filter(|it| it.kind == Kind::Question) {
            arguments.push(format!("{} = {}", question.id, self.own(&question.id)));
        }
        // An activity's declaration names its result, which one use renames, so the two cannot share it.
        for work in diagram.nodes.iter().flat_map(|it| &it.work) {
            arguments.push(format!("{} = {}", work.name, self.own(&work.name)));
        }
        let arguments = arguments.join(", ");
        format!("%% mmd2rs: machine {} = inner.mmd({arguments})", self.state)
    }

    /// Replaces word after word, as one would in an editor.
    fn pasted(&self, line: &str) -> String {
        let (mut pasted, mut rest) = (String::new(), line);
        while let Some(word) = words(rest).find(|it| !it.is_empty()) {
            let (before, after) = rest.split_once(word).unwrap();
            pasted += before;
            pasted += &match self.renamed.iter().find(|(old, _)| *old == word) {
                Some((_, new)) => (*new).to_owned(),
                None if is_id(word) => format!("{}.{word}", self.state),
                None if ["pace", PARAM.0].contains(&word) || word.starts_with("job") => {
                    self.own(word)
                }
                None if VARS.iter().any(|var| var.0 == word) => self.own(word),
                None => word.to_owned(),
            };
            rest = after;
        }
        pasted + rest
    }
}

/// The outer diagram, written in both ways.
#[derive(Default)]
struct Outer {
    using: Vec<String>,
    pasted: Vec<String>,
}

impl Outer {
    fn add(&mut self, lines: &str) {
        self.add_each(lines, lines);
    }

    fn add_each(&mut self, using: &str, pasted: &str) {
        self.using.push(using.to_owned());
        self.pasted.push(pasted.to_owned());
    }

    /// Adds the state of a use. The lines that are returned must stand outside every block.
    fn hold(&mut self, used: &Use, diagram: &Diagram) -> Vec<String> {
        let state = used.state;
        let parts = text::parts(diagram).map(|lines| lines.into_iter().map(|it| paced(&it)));
        let [settings, block, rest] = parts;
        let is_own = |line: &String| {
            ["var", "data", "param", "weighted", "activity", "source"]
                .contains(&line.split(' ').nth(2).unwrap())
        };
        let mut outside = vec![format!(
            "%% mmd2rs: param {}: Duration = {}",
            used.own("pace"),
            used.pace
        )];
        for line in settings.filter(|line| !line.contains("capacity")) {
            match is_own(&line) {
                true => outside.push(used.pasted(&line)),
                false => outside.extend((state == USES[0].state).then_some(line)),
            }
        }
        let (bars, rest): (Vec<_>, Vec<_>) = rest.partition(|line| line.starts_with("state "));
        let inside = Vec::from_iter(block.chain(bars).map(|it| used.pasted(&it))).join("\n");
        self.add_each(state, &format!("state {state} {{\n{inside}\n}}"));
        outside.extend(rest.iter().map(|it| used.pasted(it)));
        for (name, _, _, first) in VARS.iter().filter(|_| diagram.has_vars) {
            outside.push(format!(
                "note right of {state} : entry / {} = {first}",
                used.own(name)
            ));
        }
        outside
    }

    /// Adds the arrows that leave a use for the state `next`.
    fn leave(&mut self, state: &str, next: &str, diagram: &Diagram) {
        self.add(&format!("{state} --> {next} : Next"));
        let top = diagram.regions[TOP]
            .nodes
            .iter()
            .map(|&it| &diagram.nodes[it]);
        let endings: Vec<_> = top.filter(|it| it.kind.is_final()).collect();
        if let Some(named) = endings.iter().find(|it| it.kind == Kind::Final) {
            let id = &named.id;
            self.add_each(
                &format!("{state} --> {next} : {id} / ended_so"),
                &format!("{state} --> {next} : [in({state}.{id})] / ended_so"),
            );
        }
        if !endings.is_empty() {
            self.add(&format!("{state} --> {next} : / ended_otherwise"));
        }
    }
}

fn paced(text: &str) -> String {
    text.replace(PACED, "after(pace)")
}

/// Returns the machine that uses the trial's diagram twice, and the one that has its states twice, unless
/// both are refused.
fn both_ways(trial: &mut Trial, options: &Options) -> Option<[Built; 2]> {
    let diagram = &trial.diagram;
    let inner = paced(&trial.case.built.diagram) + "%% mmd2rs: param pace: Duration = 1s\n";
    let mut outer = Outer::default();
    outer.add("stateDiagram-v2\n%% mmd2rs: uml\n%% mmd2rs: event Next()");
    (outer.using).extend(USES.iter().map(|it| it.machine_line(diagram, &inner)));
    let size = diagram.capacity;
    outer.add(&format!(
        "%% mmd2rs: capacity deferred {size}, raised {size}"
    ));
    let has_lock = diagram.nodes.iter().any(|it| it.lock.is_some());
    let is_parallel = !has_lock && !diagram.has_data && trial.rng.bool();
    let mut outside = Vec::new();
    if is_parallel {
        outer.add("[*] --> Both\nstate Both {");
        for (used, end) in USES.iter().zip(["--", "}"]) {
            outside.extend(outer.hold(used, diagram));
            outer.add(&format!("[*] --> {}\n{end}", used.state));
        }
        outer.add("Both --> Done : Next");
    } else {
        USES.iter()
            .for_each(|used| outside.extend(outer.hold(used, diagram)));
        outer.add("[*] --> Left\nBetween --> Right : Next");
        outer.leave("Left", "Between", diagram);
        outer.leave("Right", "Done", diagram);
    }
    // No line that can be pasted makes a history forget.
    if !diagram.has(Kind::Shallow) && !diagram.has(Kind::Deep) {
        outer.add(&format!(
            "Done --> {} : Next",
            if is_parallel { "Both" } else { "Left" }
        ));
    }
    outer.pasted.extend(outside);
    let files = HashMap::from([("inner.mmd".into(), inner.into_bytes())]);
    let options = options.clone().loader(files);
    let name = &trial.case.built.name;
    let texts = [outer.using, outer.pasted].map(|lines| lines.join("\n") + "\n");
    match texts
        .each_ref()
        .map(|text| Built::try_new(name, text, &options))
    {
        [Ok(using), Ok(pasted)] => Some([using, pasted]),
        // Inside a composite, `[any]` also leaves the final states, which may lack a field to hand on.
        [Err(a), Err(b)] if [&a, &b].iter().all(|it| it.contains("unfilled-data")) => None,
        [Err(errors), _] | [_, Err(errors)] => panic!("{name}:\n{}{errors}", texts.concat()),
    }
}

/// Makes the two cases with the same scripts, unless the diagram is seen to have an endless loop.
fn cases(mut trial: Trial, options: &Options, seen: &mut BTreeSet<&str>) -> Option<[Case; 2]> {
    let mut scripts = Vec::<Script>::new();
    for _ in 0..3 {
        let mut script = trial.script(40);
        script.retain(|order| !matches!(order, Order::Call(Call::Resume)));
        trial.add(script.clone());
        if trial.case.scripts.last()?.len() < script.len() {
            return None;
        }
        for _ in 0..5 {
            let next = Order::Call(Call::Dispatch("Next".into()));
            script.insert(trial.rng.usize(2..script.len()), next);
        }
        // Two uses can keep each other going for ever with raised events, although neither does alone.
        script.insert(0, Order::GiveUpAfter(5_000));
        scripts.push(script);
    }
    let built = both_ways(&mut trial, options)?;
    seen.extend(&trial.seen);
    Some(built.map(|built| Case {
        built,
        scripts: scripts.clone(),
    }))
}

/// Leaves out how an arrow is written, and the dots by which the ids of generated states differ.
fn comparable(mut trace: Vec<Line>) -> Vec<Line> {
    for line in &mut trace {
        for call in line
            .calls
            .iter_mut()
            .filter(|it| it.starts_with("on_transition "))
        {
            *call = Vec::from_iter(call.split(' ').take(4)).join(" ");
        }
        let view = &mut line.view;
        let texts = (line.calls.iter_mut().chain([&mut line.result]))
            .chain(&mut view.states)
            .chain(&mut view.animation);
        texts.for_each(|text| text.retain(|c| c != '.'));
    }
    trace
}

/// Asserts that both machines do the same, and notes the ways in which a sub-machine was left.
fn assert_alike(
    [using, pasted]: [&Case; 2],
    [found, expected]: [Vec<Vec<Line>>; 2],
    seen: &mut BTreeSet<&str>,
) {
    for ((script, found), expected) in pasted.scripts.iter().zip(found).zip(expected) {
        for call in found.iter().flat_map(|line| &line.calls) {
            let known = [
                "do ended_so",
                "do ended_otherwise",
                "do own_action",
                "enter Both",
            ];
            seen.extend(known.into_iter().find(|it| it == call));
        }
        if let Some(report) = difference(script, &comparable(expected), &comparable(found)) {
            let (using, pasted) = (&using.built, &pasted.built);
            panic!(
                "{}:\n{}\n{}{report}",
                using.name, using.diagram, pasted.diagram
            );
        }
    }
}

/// Makes a diagram that has no stack, which a sub-machine cannot have, and at most so many nodes.
fn inner_diagram(rng: &mut Rng, features: &[Uses], most_nodes: usize) -> Diagram {
    let mut made = std::iter::repeat_with(|| generate::diagram_with(rng, features));
    made.find(|it| !it.has(Kind::Pop) && it.nodes.len() <= most_nodes)
        .unwrap()
}

/// Tries each of the seeds, and then further ones until all the features have come into play.
fn try_until_seen(
    seeds: Range<u64>,
    features: &str,
    mut try_seed: impl FnMut(u64, &mut BTreeSet<&'static str>),
) {
    let mut seen = BTreeSet::new();
    for seed in seeds.start..seeds.end + 500 {
        if seed >= seeds.end && features.split(", ").all(|it| seen.contains(it)) {
            break;
        }
        try_seed(seed, &mut seen);
    }
    assert_seen(&seen, features);
}

#[test]
fn a_diagram_used_twice_does_what_its_pasted_states_do() {
    use Uses::{Actions, Buffers, Composites, Defer, Finals, History, Regions, Timers};
    let options = Options::new().stop_at(Stage::Chart);
    let kinds: [&[Uses]; 5] = [
        &[],
        &[Finals],
        &[Composites, Regions, Finals],
        &[Composites, History],
        &[Timers, Actions, Defer, Buffers],
    ];
    let features = "do ended_so, do ended_otherwise, do own_action, enter Both, after, every, \
        computed timer, [any], in(), fork, join, completion, choice, question, weights, history, \
        deep history, raise, deferred event taken, payload, var, lock, (ignore), expired";
    try_until_seen(seeds(19, 50), features, |seed, seen| {
        let make = |rng: &mut Rng| inner_diagram(rng, kinds[seed as usize % kinds.len()], 20);
        if let Some(cases) = cases(Trial::made_by(seed, &options, make), &options, seen) {
            assert_alike(
                cases.each_ref(),
                cases.each_ref().map(play_interpreted),
                seen,
            );
        }
    });
}

/// The compiled machine is saved and restored after each call, and the pasted one is interpreted.
#[test]
fn one_save_holds_both_uses() {
    use Uses::{Actions, Composites, History, Timers, Vars};
    let options = with(&[Feature::Serde]);
    let checked = options.clone().stop_at(Stage::Chart);
    let (mut all_using, mut all_pasted) = (Vec::new(), Vec::new());
    try_until_seen(seeds(20, 3), "after, var", |seed, seen| {
        let make =
            |rng: &mut Rng| inner_diagram(rng, &[Actions, Composites, History, Timers, Vars], 8);
        if let Some([mut using, pasted]) =
            cases(Trial::made_by(seed, &checked, make), &options, seen)
        {
            for (script, format) in using
                .scripts
                .iter_mut()
                .zip([Format::Json, Format::Postcard])
            {
                script.insert(0, Order::Interrupt(format));
            }
            all_using.push(using);
            all_pasted.push(pasted);
        }
    });
    let compiled = play_compiled("sub-machines-saved", &all_using);
    for ((using, pasted), found) in all_using.iter().zip(&all_pasted).zip(compiled) {
        assert_alike(
            [using, pasted],
            [found, play_interpreted(pasted)],
            &mut BTreeSet::new(),
        );
    }
    let first = all_using.swap_remove(0).built;
    lint::assert_clean("sub-machines", &[first], lint::PUBLIC_2021);
}

#[test]
fn each_use_owns_its_data() {
    let (options, mut all) = (Options::new(), Vec::new());
    let checked = options.clone().stop_at(Stage::Chart);
    let make = |rng: &mut Rng| loop {
        let bare = inner_diagram(rng, &[Uses::Payloads, Uses::Composites], 7);
        if let Some(diagram) = owning::with_data(bare, rng, &options) {
            break diagram;
        }
    };
    try_until_seen(seeds(21, 2), "filled by a default, &mut", |seed, seen| {
        all.extend(
            cases(Trial::made_by(seed, &checked, make), &options, seen)
                .into_iter()
                .flatten(),
        );
    });
    let mut traces = play_compiled("sub-machines-data", &all).into_iter();
    for pair in all.chunks(2) {
        let traces = [(); 2].map(|()| traces.next().unwrap());
        assert_alike([&pair[0], &pair[1]], traces, &mut BTreeSet::new());
    }
}
