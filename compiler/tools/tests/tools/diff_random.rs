//! On random machines, no way of writing one differs from another, and every mutation does.

use super::support::{chart, try_chart};
use fastrand::Rng;
use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::outline::Outline;
use mmd2rs_random::description::*;
use mmd2rs_random::{generate, seeds, text};
use mmd2rs_tools::diff::{Change, changes};
use std::collections::{BTreeMap, BTreeSet};

/// Lines with the same key compete, so their order counts: those of one state for one event, or for none.
fn key(line: &str) -> (&str, &str) {
    let (head, label) = line.split_once(" : ").unwrap_or((line, ""));
    let mut words = head.trim_start_matches("note right of ").split(' ');
    let trigger = label.split(' ').next();
    let event = trigger.filter(|word| EVENTS.iter().any(|it| it.0 == *word));
    (words.next().unwrap(), event.unwrap_or_default())
}

/// Spells a line in another way that means the same.
fn respell(rng: &mut Rng, line: &str) -> String {
    let line = match rng.u8(..4) {
        0 => line.replace(" --> ", "-->").replace(" / ", "/"),
        1 => line.replace(" 1500ms", " 1.5s").replace(" 2000ms", " 2 s"),
        2 if line.starts_with("note") => line.replace(" : ", "\nWhy it is so\n") + "\nend note",
        _ => line.to_owned(),
    };
    let noise = rng.choice(["", "", "  ", "\n", "%% a remark\n"]).unwrap();
    format!("{noise}{line}\n")
}

/// Writes the diagram with its lines in another order and spelling, and with styles.
fn rewrite(diagram: &Diagram, rng: &mut Rng) -> String {
    let [settings, block, rest] = text::parts(diagram);
    // Mermaid heeds a fork or a join only above its first arrow.
    let (declared, free): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.starts_with("state "));
    let mut rivals = BTreeMap::<_, Vec<&str>>::new();
    for line in free.iter().rev() {
        rivals.entry(key(line)).or_default().push(line);
    }
    let mut turns: Vec<_> = free.iter().map(|line| key(line)).collect();
    rng.shuffle(&mut turns);
    let shuffled = turns.iter().filter_map(|key| rivals.get_mut(key)?.pop());
    let styles = ["classDef hot fill:red", "class S0 hot", "direction LR"];
    let fixed = settings.iter().chain(&block).chain(declared);
    let lines = fixed.map(String::as_str).chain(shuffled).chain(styles);
    let body: String = lines.map(|line| respell(rng, line)).collect();
    format!("stateDiagram-v2\n%% mmd2rs: uml\n{body}")
}

/// Removes the rivals of each arrow that has no guard, since a change to a dead arrow is no change.
fn remove_dead_arrows(it: &mut Diagram) {
    let is_sure = |arrow: &Arrow| arrow.guard.is_none() && !arrow.is_else;
    let sure = it.arrows.iter().filter(|arrow| is_sure(arrow));
    let taken: Vec<_> = sure.map(|arrow| (arrow.source, arrow.trigger)).collect();
    (it.arrows).retain(|arrow| is_sure(arrow) || !taken.contains(&(arrow.source, arrow.trigger)));
}

/// Puts a method in place of each guard. A guard such as `y < y` or `x >= 0` could make an arrow dead.
fn free_guards(it: &mut Diagram) {
    let all = Vec::from_iter(it.arrows.iter().filter_map(|arrow| arrow.guard.clone()));
    for guard in it.arrows.iter_mut().flat_map(|arrow| &mut arrow.guard) {
        let number = all.iter().position(|other| other == guard).unwrap();
        *guard = Guard::Method(format!("free{number}"), Vec::new());
    }
}

/// Finds an arrow that an event sends from a state to a state, and that has no rival.
fn lone_arrow(it: &Diagram) -> Option<usize> {
    let is_state = |node: usize| it.nodes[node].kind == Kind::State;
    it.arrows.iter().position(|arrow| {
        let rivals = it.arrows_of(arrow.source).into_iter();
        let is_alone = rivals.filter(|it| it.trigger == arrow.trigger).count() == 1;
        is_alone
            && matches!((arrow.source, arrow.trigger, &*arrow.targets),
            (Source::Node(from), Trigger::Event(_), &[to]) if is_state(from) && is_state(to))
    })
}

fn arrow(it: &mut Diagram) -> Option<&mut Arrow> {
    lone_arrow(it).map(|at| &mut it.arrows[at])
}

/// An arrow to `[*]` is written in its state's block, so no mutation can move it or that state.
fn leads_to_end(it: &Diagram, arrow: &Arrow) -> bool {
    (arrow.targets.iter()).any(|&to| it.nodes[to].kind == Kind::End)
}

/// Finds a state of the region other than this one.
fn other_state(it: &Diagram, region: usize, than: usize) -> Option<usize> {
    let mut nodes = it.regions[region].nodes.iter().copied();
    nodes.find(|&node| node != than && it.nodes[node].kind == Kind::State)
}

fn novel_action() -> Action {
    Action::Method("novel".to_owned(), Vec::new())
}

/// Changes a diagram, or gives `None` if it has nothing to which the change applies.
type Mutation = fn(&mut Diagram) -> Option<()>;

/// Each mutation comes with a word that one of the reported changes must mention.
const MUTATIONS: [(&str, Mutation); 15] = [
    ("target", |it| {
        let target = arrow(it)?.targets[0];
        let other = other_state(it, it.nodes[target].region, target)?;
        arrow(it).map(|arrow| arrow.targets = vec![other])
    }),
    ("guard", |it| {
        let guard = arrow(it)?.guard.as_mut();
        guard.map(|guard| *guard = Guard::Method("holds".to_owned(), Vec::new()))
    }),
    ("actions", |it| {
        arrow(it).map(|arrow| arrow.actions.push(novel_action()))
    }),
    ("priority", |it| {
        let guarded = (0..it.arrows.len()).filter(|&at| it.arrows[at].guard.is_some());
        let mut pairs = (guarded.clone()).flat_map(|a| guarded.clone().map(move |b| (a, b)));
        let (a, b) = pairs.find(|&(a, b)| {
            let (a, b) = (&it.arrows[a], &it.arrows[b]);
            let compete = (a.source, a.trigger) == (b.source, b.trigger);
            compete
                && matches!(a.trigger, Trigger::Event(_))
                && a.guard != b.guard
                && a.targets != b.targets
                && !leads_to_end(it, a)
                && !leads_to_end(it, b)
        })?;
        it.arrows.swap(a, b);
        Some(())
    }),
    ("- arrow", |it| {
        let at = lone_arrow(it)?;
        it.arrows.remove(at);
        Some(())
    }),
    ("trigger", |it| {
        let event = it.events;
        it.events = (event < EVENTS.len()).then_some(event + 1)?;
        arrow(it).map(|arrow| arrow.trigger = Trigger::Event(event))
    }),
    ("timer", |it| {
        it.arrows
            .iter_mut()
            .find_map(|arrow| match &mut arrow.trigger {
                Trigger::Timer(timer) => timer.length.as_mut().map(|length| *length *= 7),
                _ => None,
            })
    }),
    ("weight", |it| {
        let first = it
            .arrows
            .iter()
            .position(|arrow| arrow.weight == Some(30))?;
        let lighter = it.arrows[first].clone();
        let heavier = it.arrows.iter_mut().find(|it| {
            (it.source, &it.guard) == (lighter.source, &lighter.guard)
                && it.targets != lighter.targets
        });
        *heavier?.weight.as_mut()? += 1;
        it.arrows[first].weight = Some(29);
        Some(())
    }),
    ("weight", |it| {
        let weight = it
            .arrows
            .iter_mut()
            .find_map(|it| it.relative_weight.as_mut());
        weight.map(|weight| *weight = Operand::Number(7))
    }),
    ("property", |it| {
        let value = it.nodes.iter_mut().find_map(|node| node.property.as_mut());
        value.map(|value| *value = value.wrapping_add(1))
    }),
    ("activity", |it| {
        let work = it.nodes.iter_mut().find_map(|node| node.work.first_mut());
        work.map(|work| work.result = (work.result + 1) % PLAIN_EVENTS)
    }),
    ("entry", |it| {
        it.nodes
            .first_mut()
            .map(|node| node.entry.push(novel_action()))
    }),
    ("[*] in S0", |it| {
        let region = *it.nodes[0].regions.first()?;
        let first = it.regions[region].initial.target;
        let other = other_state(it, region, first).filter(|_| it.nodes[first].kind == Kind::State);
        other.map(|other| it.regions[region].initial.target = other)
    }),
    ("order of regions", |it| {
        let mut parallel = it.nodes.iter_mut().filter(|node| node.regions.len() > 1);
        parallel.next().map(|node| node.regions.reverse())
    }),
    ("place", |it| {
        let region = *it.nodes[0].regions.first()?;
        let first = it.regions[region].initial.target;
        let state =
            other_state(it, region, first).filter(|_| it.nodes[first].kind == Kind::State)?;
        it.regions[region].nodes.retain(|&node| node != state);
        it.regions[TOP].nodes.push(state);
        it.nodes[state].region = TOP;
        let mut arrows = it.arrows_of(Source::Node(state)).into_iter();
        let stays = arrows.any(|arrow| leads_to_end(it, arrow));
        (!stays).then_some(())
    }),
];

/// Changes of a setting's text, each with what the difference must mention.
const EDITS: [(&str, &str, &str); 2] = [
    ("declaration", "var x: u8 = 3", "var x: u8 = 4"),
    ("payload", "event P2(n: u8)", "event P2(n: u8, more: bool)"),
];

#[test]
fn rewritings_do_not_differ_and_mutations_do() {
    let fingerprint = |chart: &Chart| Outline::of(chart).fingerprint(chart);
    let mut tried = BTreeSet::new();
    for seed in seeds(0, 60) {
        let rng = &mut Rng::with_seed(seed);
        let mut diagram = generate::diagram(rng);
        remove_dead_arrows(&mut diagram);
        let written = text::write(&mut diagram);
        let Ok(old) = try_chart(&written) else {
            continue;
        };
        for _ in 0..3 {
            let rewritten = rewrite(&diagram, rng);
            let new = chart(&rewritten);
            let found = changes(&old, &new);
            assert!(found.is_empty(), "{written}\n{rewritten}\n{found:#?}");
            assert_eq!(
                fingerprint(&old),
                fingerprint(&new),
                "{written}\n{rewritten}"
            );
        }
        free_guards(&mut diagram);
        let written = text::write(&mut diagram);
        let old = chart(&written);
        let mutants = MUTATIONS.map(|(word, mutate)| {
            let mut mutant = diagram.clone();
            (word, mutate(&mut mutant).map(|()| text::write(&mut mutant)))
        });
        let edited = EDITS.map(|(word, old, new)| (word, Some(written.replace(old, new))));
        for (number, (word, mutant)) in mutants.into_iter().chain(edited).enumerate() {
            let Some(mutant) = mutant.filter(|it| *it != written) else {
                continue;
            };
            let Ok(new) = try_chart(&mutant) else {
                continue;
            };
            let found = changes(&old, &new);
            let mentions = |change: &Change| {
                change.to_string().contains(word)
                    || change.details.iter().any(|it| it.aspect == word)
            };
            let case = format!("seed {seed}, {word}:\n{written}\n{mutant}");
            assert!(found.iter().any(mentions), "{case}\n{found:#?}");
            assert!(!changes(&new, &old).is_empty(), "undone: {case}");
            // A property bears on no step, so a trace stays valid when one is tuned.
            let is_same = fingerprint(&old) == fingerprint(&new);
            assert_eq!(is_same, word == "property", "{case}");
            tried.insert((number, word));
        }
    }
    assert_eq!(tried.len(), MUTATIONS.len() + EDITS.len(), "{tried:?}");
}
