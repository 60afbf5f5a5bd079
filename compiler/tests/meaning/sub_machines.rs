//! `machine` lines: what they make of two diagrams, and what they refuse.

use std::collections::HashMap;
use std::path::PathBuf;

use mmd2rs_compiler::internals::model::Chart;
use mmd2rs_compiler::internals::outline::Outline;
use mmd2rs_compiler::internals::passes::Stage;
use mmd2rs_compiler::{Compilation, Diagnostic, Options, compile};

use crate::{diagram, invariants};

const ATTACK: &str = "% param windup: Duration = 300ms ;; % var tries: u8 = 0 ;; [*] --> Windup ;; \
    Windup --> Strike : after(windup) / tries += 1 ;; Windup --> Parried : Parry ;; \
    Strike --> Landed : after 100ms / hit ;; Landed --> [*] ;; Parried --> [*]";

/// Compiles `outer.mmd`. Every file is in the UML reading.
fn compiled<Text: AsRef<str>>(outer: &str, files: &[(Text, Text)]) -> Compilation {
    let uml = |lines: &str| diagram(&format!("uml ;; {lines}")).into_bytes();
    let files = files
        .iter()
        .map(|(path, lines)| (path.as_ref().into(), uml(lines.as_ref())));
    let files: HashMap<PathBuf, _> = files.collect();
    compile(
        "outer.mmd",
        &uml(outer),
        &Options::new().stop_at(Stage::Chart).loader(files),
    )
}

fn shown(compilation: &Compilation) -> String {
    let all = compilation.diagnostics();
    all.map(|it| compilation.render(it, false)).collect()
}

#[track_caller]
fn silent_chart(outer: &str, files: &[(&str, &str)]) -> Chart {
    let compilation = compiled(outer, files);
    assert!(
        compilation.diagnostics().next().is_none(),
        "{}",
        shown(&compilation)
    );
    let chart = compilation.machines()[0].chart().unwrap();
    invariants::validate(chart).unwrap();
    chart.clone()
}

#[track_caller]
fn assert_pasted(chart: &Chart, pasted: &str) {
    let fingerprint = |chart: &Chart| Outline::of(chart).fingerprint(chart);
    assert_eq!(fingerprint(chart), fingerprint(&silent_chart(pasted, &[])));
}

#[test]
fn each_use_has_its_own_states_variables_and_parameters() {
    let chart = silent_chart(
        "% param reach: Duration = 2s ;; % machine Slam = moves/attack.mmd(windup = 900ms, hit = slam) ;; \
         % machine Jab = ./moves/../moves/attack.mmd(Parry = Block) ;; \
         % machine Kick = \"moves/attack.mmd\"(windup = reach) ;; \
         [*] --> Slam ;; Slam --> Jab : Parried ;; Slam --> Kick ;; Jab --> Kick ;; Kick --> Slam",
        &[("moves/attack.mmd", ATTACK)],
    );
    let node = chart.nodes.iter().find(|it| it.id == "Jab.Windup").unwrap();
    assert_eq!(node.name, "JabWindup");
    let names = |all: Vec<&String>| Vec::from_iter(all.into_iter().cloned()).join(" ");
    assert_eq!(
        names(chart.vars.iter().map(|it| &it.name).collect()),
        "slam_tries jab_tries kick_tries"
    );
    assert_eq!(
        names(chart.events.iter().map(|it| &it.name).collect()),
        "Parry Block"
    );
    assert_eq!(
        names(chart.methods.iter().map(|it| &it.name).collect()),
        "slam hit"
    );
    let params = chart
        .params
        .iter()
        .map(mmd2rs_compiler::internals::outline::words::param);
    assert_eq!(
        Vec::from_iter(params).join(", "),
        "reach: Duration = 2s, slam_windup: Duration = 900ms, jab_windup: Duration = 300ms"
    );
}

#[test]
fn a_nested_path_is_relative_to_the_file_that_has_it() {
    let chart = silent_chart(
        "% machine A = sub/middle.mmd(late = 5s, Go = Run) ;; [*] --> A",
        &[
            (
                "sub/middle.mmd",
                "% param late: Duration = 1s ;; % machine B = leaf.mmd(wait = late) ;; [*] --> B ;; B --> B : Over",
            ),
            (
                "sub/leaf.mmd",
                "% param wait: Duration = 1ms ;; [*] --> On ;; On --> Over : Go, after(wait) ;; Over --> [*]",
            ),
        ],
    );
    assert_pasted(
        &chart,
        "% param a_late: Duration = 5s ;; [*] --> A ;; state A { ;; [*] --> A.B ;; state A.B { ;; [*] --> A.B.On ;; \
         A.B.On --> A.B.Over : Run, after(a_late) ;; A.B.Over --> [*] ;; } ;; A.B --> A.B ;; }",
    );
}

#[test]
fn properties_classes_and_weights_come_along() {
    let inner = "% property speed: f32 ;; % property armored: bool ;; % param odds: u32 = 3 ;; % weighted pick ;; \
        state pick <<choice>> ;; [*] --> pick ;; pick --> Fast : odds ;; pick --> Slow:::armored : 1 ;; \
        note right of Fast : speed = 7.5 ;; class Fast armored";
    let chart = silent_chart(
        "% property speed: f32 = 2 ;; % machine A = in.mmd ;; % machine B = in.mmd(odds = 9) ;; \
         [*] --> A ;; A --> B : Go ;; B --> Fast : Go",
        &[("in.mmd", inner)],
    );
    let values = |id: &str| {
        let node = chart.nodes.iter().find(|it| it.id == id).unwrap();
        let set = node.state().unwrap().properties.iter();
        Vec::from_iter(set.map(|(_, value)| value.words.as_str())).join(" ")
    };
    assert_eq!(
        ["A.Fast", "B.Fast", "B.Slow", "Fast"].map(values),
        ["7.5 true", "7.5 true", "true", ""]
    );
    assert_eq!(chart.properties.len(), 2);
    assert_eq!(
        Vec::from_iter(chart.params.iter().map(|it| it.value)),
        [3, 9]
    );
}

#[test]
fn mistakes() {
    let twice = "% machine A = in.mmd ;; % machine B = in.mmd ;; [*] --> A ;; A --> B : Go";
    let once = "% machine A = in.mmd ;; [*] --> A";
    let cases: &[(&str, &str)] = &[
        (twice, "[*] --> On ;; On -> Off"),
        (twice, "[*] --> On ;; Lost --> On : Found"),
        (
            twice,
            "% var n: u8 = 0 ;; [*] --> On ;; On --> Off : Flip / n = true",
        ),
        ("% machine A = gone.mmd ;; [*] --> A", ""),
        ("% machine A = . ;; [*] --> A", ""),
        ("% machine A = in.mmd#other ;; [*] --> A", ATTACK),
        ("% machine A = in.mmd( ;; [*] --> A", ATTACK),
        (once, "% machine B = outer.mmd ;; [*] --> B"),
        (once, "% machine B = gone.mmd ;; [*] --> B"),
        (once, ""),
        (once, "On --> Off : Flip ;; Off --> On : Flip"),
        (
            once,
            "% with fallible ;; % event Failed(code: u8) ;; % on error Failed ;; [*] --> On ;; On --> Off : Failed",
        ),
        ("% machine Slam = in.mmd ;; [*] --> Slan", ATTACK),
        (
            "% machine A = in.mmd ;; [*] --> A ;; state A { ;; [*] --> B ;; }",
            ATTACK,
        ),
        (
            "% machine A = in.mmd(windp = 1s, tries = 2, hit = 3, windup = fast) ;; [*] --> A",
            ATTACK,
        ),
        (
            "% machine A = in.mmd ;; [*] --> A ;; A --> A : Paried ;; A --> B",
            ATTACK,
        ),
        (
            "% machine A = in.mmd ;; [*] --> B ;; B --> A.Strike : Go ;; A --> B",
            ATTACK,
        ),
        (
            "% var n: u8 = 0 ;; % machine A = in.mmd ;; [*] --> A",
            "[*] --> On ;; On --> Off : Flip [n > 1]",
        ),
        (
            "% event Flip(n: u8) ;; % machine A = in.mmd ;; [*] --> A",
            "% event Flip(n: i8) ;; [*] --> On ;; On --> Off : Flip",
        ),
        (
            "% property speed: f32 = 1 ;; % machine A = in.mmd ;; [*] --> A",
            "% property speed: f32 = 2 ;; [*] --> On",
        ),
        (
            "% machine A = in.mmd ;; [*] --> A ;; A --> Out : Go",
            "% property hot: bool ;; [*] --> On ;; class Out hot",
        ),
        (
            once,
            "state \"[pop]\" as back ;; [*] --> On ;; On --> back : Back",
        ),
    ];
    let mut all = String::new();
    for (outer, inner) in cases {
        let shown = shown(&compiled(outer, &[("in.mmd", *inner)]));
        assert!(!shown.is_empty(), "{outer} with {inner}");
        all += &shown;
    }
    insta::assert_snapshot!(all);
}

#[test]
fn an_allow_line_holds_in_its_own_diagram_and_those_inside() {
    let lost = "[*] --> On ;; Lost --> On : Found";
    let allowing = format!("% allow unreachable-state ;; {lost}");
    let files = |outer: &str, inner: &str| {
        let compilation = compiled(
            &format!("% machine On = in.mmd ;; {outer}"),
            &[("in.mmd", inner)],
        );
        let all = compilation
            .diagnostics()
            .map(|it| compilation.file_name(it));
        Vec::from_iter(all).join(" ")
    };
    assert_eq!(files(lost, lost), "outer.mmd in.mmd");
    assert_eq!(files(lost, &allowing), "outer.mmd");
    assert_eq!(files(&allowing, lost), "");
}

/// Each chain would come to far more than any memory holds, or nest without bound.
#[test]
fn an_expansion_past_a_limit_is_refused_at_the_machine_line() {
    let padding = format!("%% {}", "x".repeat(100_000));
    let doubling = "% machine A = NEXT ;; % machine B = NEXT ;; [*] --> A ;; A --> B : Go";
    for (link, length, limit) in [
        (doubling.to_owned(), 40, "4096 sub-machines"),
        (format!("{doubling} ;; {padding}"), 40, "16 MiB"),
        (
            "% machine A = NEXT ;; [*] --> A".to_owned(),
            500,
            "64 levels",
        ),
    ] {
        let file = |number: usize| match number == length {
            true => "[*] --> On".to_owned(),
            false => link.replace("NEXT", &format!("{}.mmd", number + 1)),
        };
        let files: Vec<_> = (1..=length)
            .map(|it| (format!("{it}.mmd"), file(it)))
            .collect();
        let compilation = compiled(&file(0), &files);
        let [error] = Vec::from_iter(compilation.diagnostics())[..] else {
            panic!("{}", shown(&compilation));
        };
        assert_eq!(
            (error.code(), compilation.file_name(error)),
            ("limit-exceeded", "outer.mmd")
        );
        assert_eq!(compilation.position(error).line, 3);
        assert!(error.message().contains(limit), "{}", error.message());
    }
}

#[test]
fn without_a_loader_only_the_file_itself_is_read() {
    let block = |lines: &str| format!("```mermaid\n{}```\n", diagram(&format!("uml ;; {lines}")));
    let text = block("% name part ;; [*] --> On ;; On --> Off : Flip / show(level)")
        + &block("% name whole ;; % data A(level: u8 = 1) ;; % machine A = #part ;; [*] --> A");
    let compilation = compile("both.md", text.as_bytes(), &Options::new());
    assert_eq!(shown(&compilation), "");
    // The part reads the data of the state around it, so it is no machine by itself.
    assert_eq!(
        Vec::from_iter(compilation.machines().iter().map(|it| it.name())),
        ["whole"]
    );

    let text = block("% machine A = Cargo.toml ;; [*] --> A");
    let compilation = compile("both.md", text.as_bytes(), &Options::new());
    assert_eq!(
        Vec::from_iter(compilation.diagnostics().map(Diagnostic::code)),
        ["missing-diagram"]
    );
    assert_eq!(compilation.used_files(), [PathBuf::from("Cargo.toml")]);
}
