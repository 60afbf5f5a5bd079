//! No diagram that the checks accept makes rustc, clippy or rustdoc complain, whatever its words.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use mmd2rs_compiler::{Feature, Options};

use crate::harness::{Built, lint, seeds, with};
use crate::random;

const NAMES: &str = "Self self None Some Ok Err type ALL End Machine 404 🚀 超时 Option Result Box Copy Send \
    Sized Default Debug Error Output Future Iterator Duration A a fn match crate super async await gen \
    try dyn true _ __ _x x_ r u8 bool str core std é ß İ ǅ Ω ١ x1 X1 X_1 new clone fmt drop eq into as_ref \
    to_string len is_empty default from_str Typed Behaviors foo iter enter_a exit_a update_a";

const PROSE: [&str; 22] = [
    "```",
    "``` rust",
    "~~~",
    "`a` ``b`` `",
    "    panic!()",
    "*/ /* //! /// #![deny(warnings)]",
    "\"); panic!(\" \\ \\n {} {0}",
    "[Missing] [link](nowhere) [^1] ![image]",
    "[`Missing`] [a]: b",
    "https://example.com/a_b www.example.com",
    "<div> </b> <T> <!-- a",
    "# Safety",
    "- item 1. item > quote",
    "1. first",
    "| a | b |",
    "---",
    "===",
    "a\u{202E}b \u{2066}c \u{200B} \u{AD}",
    "tab\there \u{1B}[31m \u{7F} \u{85} \u{2028}",
    "fn main() { #[test] }",
    "'quoted' snake_case CamelCase a::b",
    "&amp; &#96; #96; #10; #13;",
];

/// The words of the generated code's own, as it stands today.
fn own_names() -> Vec<String> {
    let diagram = include_str!("machines.md")
        .split("## everything")
        .nth(1)
        .unwrap();
    let diagram = diagram
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("mermaid");
    let flat = "stateDiagram-v2\n[*] --> A\nA --> B : Go\nB --> A : after 1s";
    let extras = with(&[Feature::Serde, Feature::Behaviors]);
    let all = [
        (diagram, Options::new()),
        (flat, extras),
        (flat, with(&[Feature::Typestate])),
    ];
    let mut names = BTreeSet::new();
    for (diagram, options) in all {
        let code = Built::new("own", diagram, &options).code;
        let lines = code
            .lines()
            .filter(|line| !line.contains("///") && !line.contains("clippy::"));
        // The hooks and procedures of these diagrams' own states and events say nothing new.
        let lines = lines.filter(|line| {
            !["enter_", "exit_", "update_", "leave_"]
                .iter()
                .any(|it| line.contains(it))
        });
        names.extend(
            lines
                .flat_map(words)
                .filter(|it| it.starts_with(char::is_alphabetic))
                .map(str::to_owned),
        );
    }
    names.into_iter().collect()
}

/// Runs of word characters and runs of others, in turn.
fn words(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = text.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b));
    runs.map(|run| std::str::from_utf8(run).unwrap()).collect()
}

/// A state, choice, event, method, field or variable of a random diagram.
fn is_made_up(word: &str) -> bool {
    let mut letters = word.chars();
    match (letters.next(), letters.next()) {
        (Some('x' | 'y' | 'n' | 's' | 't'), None) => true,
        (Some('S' | 'c' | 'E' | 'P' | 'g' | 'a'), Some('0'..='9')) => true,
        _ => word == "span" || word.starts_with("way") || word.starts_with("tick_"),
    }
}

fn random_options(rng: &mut Rng) -> Options {
    let features = Feature::NAMED.map(|(_, feature)| feature);
    let features: Vec<_> = features.into_iter().filter(|_| rng.u8(..4) == 0).collect();
    with(&features).standalone(rng.u8(..8) == 0)
}

/// Gives a random diagram hostile names, one at a time, and keeps each that the checks accept.
fn renamed(seed: u64, own: &[String]) -> (Built, usize) {
    let rng = &mut Rng::with_seed(seed);
    let name = format!("seed-{seed}");
    let (diagram, options) = loop {
        let (mut diagram, options) = (random::diagram(rng), random_options(rng));
        if rng.u8(..3) == 0 {
            let lines = diagram.lines().filter(|line| !line.starts_with("%%"));
            diagram = lines.collect::<Vec<_>>().join("\n");
        }
        if diagram.lines().count() < 70 && Built::try_new(&name, &diagram, &options).is_ok() {
            break (diagram, options);
        }
    };
    let words = words(&diagram);
    let text = |names: &HashMap<&str, &str>| -> String {
        words
            .iter()
            .map(|word| *names.get(word).unwrap_or(word))
            .collect()
    };
    let mut pool: Vec<_> = (0..10).map(|_| rng.choice(own).unwrap().as_str()).collect();
    pool.extend(rng.choose_multiple(NAMES.split(' '), 10));
    let mut names = HashMap::new();
    for word in BTreeSet::from_iter(words.iter().copied().filter(|word| is_made_up(word))) {
        names.insert(word, rng.choice(&pool).copied().unwrap());
        if !Built::is_accepted(&text(&names), &options) {
            names.remove(word);
        }
    }
    (Built::new(&name, &text(&names), &options), names.len())
}

#[test]
fn random_diagrams_with_hostile_names_compile() {
    let own = own_names();
    assert!(own.iter().any(|name| name == "Control"));
    let (machines, counts): (Vec<_>, Vec<_>) = seeds(4, 24).map(|seed| renamed(seed, &own)).unzip();
    assert!(counts.iter().sum::<usize>() > 5 * machines.len());
    lint::assert_clean("hostile-names", &machines, lint::PRIVATE_2024);
}

/// The random test can miss a name, so this one tries every name in each place.
#[test]
fn every_hostile_name_compiles_in_every_place() {
    let own = own_names();
    let places = [
        ("state", "A --> @ : Go\n@ --> A : after 1s"),
        ("event", "A --> B : @"),
        (
            "choice",
            "state @ <<choice>>\nA --> @ : Go#\n@ --> A : @\n@ --> B : other",
        ),
        ("uml-guard", "A --> B : Go [@]"),
        ("uml-action", "A --> B : Go# / @"),
        (
            "uml-var",
            "%% mmd2rs: var @: u8 = 0\nA --> B : Go [@ < 1] / @ += 1",
        ),
        (
            "uml-field",
            "%% mmd2rs: event Go#(@: u8)\nA --> B : Go# [@ < 1] / act#(@)\nA : Go# / defer",
        ),
    ];
    let mut machines = Vec::new();
    for (place, lines) in places {
        let options = Options::new().uml(place.starts_with("uml"));
        let head = "stateDiagram-v2\n[*] --> A\nB --> A : after 1s\n";
        // Only a word of the same case can collide.
        let is_type = ["state", "event"].contains(&place);
        let own = own
            .iter()
            .filter(|name| name.starts_with(char::is_uppercase) == is_type);
        let own = own.filter(|_| place != "choice").map(String::as_str);
        let names: Vec<_> = NAMES.split(' ').chain(own).collect();
        let mut accepted = 0;
        for (part, names) in names.chunks(80).enumerate() {
            let mut diagram = head.to_owned();
            for (at, name) in names.iter().enumerate() {
                let more = lines.replace('#', &at.to_string()).replace('@', name) + "\n";
                if Built::is_accepted(&format!("{diagram}{more}"), &options) {
                    diagram += &more;
                    accepted += 1;
                }
            }
            machines.push(Built::new(&format!("{place}-{part}"), &diagram, &options));
        }
        assert!(
            accepted > names.len() * 2 / 3,
            "{place}: {accepted} of {}",
            names.len()
        );
    }
    lint::assert_clean("hostile-places", &machines, lint::PUBLIC_2024);
}

#[test]
fn hostile_text_stays_text() {
    let places = [
        "A --> B : @",
        "state \"@\" as A",
        "A : @\nA : @\nA : more",
        "note right of A\n@\n\n@\n      indented\nend note",
        "state Ask <<choice>>\nA --> Ask : Go\nAsk --> A : @\nAsk --> B : other",
        "%% @",
        "accTitle: @",
    ];
    let mut machines = Vec::new();
    for (at, prose) in PROSE.iter().enumerate() {
        let title = prose.replace('\'', "''").replace(char::is_control, " ");
        let mut diagram = format!("---\ntitle: '{title}'\n---\nstateDiagram-v2\n[*] --> A\n");
        for place in places {
            let more = format!("{diagram}{}\n", place.replace('@', prose));
            if Built::is_accepted(&more, &Options::new()) {
                diagram = more;
            }
        }
        assert!(diagram.matches(prose).count() > 2, "{diagram}");
        machines.push(Built::new(
            &format!("prose-{at}"),
            &diagram,
            &Options::new(),
        ));
    }
    lint::assert_clean("hostile-text", &machines, lint::PUBLIC_2024);
    lint::assert_documented("hostile-text", &machines);
}

#[test]
fn the_lints_are_really_on() {
    let mut built = Built::uml("spoilt", "[*] --> A");
    built.code += "pub fn shorten(wide: u64) -> u8 { wide as u8 }";
    let said = lint::complaints("spoilt", &[built], lint::PUBLIC_2024).concat();
    assert!(
        said.contains("may truncate") && said.contains("missing documentation"),
        "{said}"
    );
}

#[test]
fn a_payload_type_may_share_its_name_with_a_type_parameter() {
    let diagram = "%% mmd2rs: use core::ops::RangeFull as A\n%% mmd2rs: event Go(a: A, pair: (A, u8))\n\
        %% mmd2rs: with typestate, behaviors\n[*] --> B\nB --> C : Go [fits(a)] / take(a, pair)";
    lint::assert_clean(
        "parameter",
        &[Built::uml("parameter", diagram)],
        lint::PUBLIC_2024,
    );
}

#[test]
fn an_event_may_have_the_name_of_a_fixed_procedure() {
    let diagram = "%% mmd2rs: with fallible\n%% mmd2rs: event Oops(error: u8)\n%% mmd2rs: on error Oops\n\
        [*] --> P\nstate P {\n[*] --> A\nA --> B : FailedTimer, Oops\n--\n[*] --> C\nC --> D : FailedTimer\n}\n\
        note right of A : every 1s / tick";
    let built = Built::uml("procedure", diagram);
    assert_eq!(built.code.matches("fn on_failed_timer").count(), 2);
    lint::assert_clean("procedure", &[built], lint::PUBLIC_2024);
}
