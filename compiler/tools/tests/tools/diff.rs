use super::support::chart;
use mmd2rs_tools::diff::changes;

/// Each change on a line, with its details and whom it breaks. `;` ends a line of a diagram.
fn read(header: &str, old: &str, new: &str) -> Vec<String> {
    let lines = |body: &str| body.replace("; ", "\n").replace("@", "%% mmd2rs: ");
    let [old, new] =
        [old, new].map(|body| chart(&format!("stateDiagram-v2\n{header}\n{}\n", lines(body))));
    let line = |change: mmd2rs_tools::diff::Change| {
        let details = change.details.iter().map(|it| format!(" | {it}"));
        let breaks = change.breaks.iter().map(|it| format!(" !{:?}", it.what));
        change.to_string() + &details.chain(breaks).collect::<String>()
    };
    changes(&old, &new).into_iter().map(line).collect()
}

pub fn diff(old: &str, new: &str) -> Vec<String> {
    read("%% mmd2rs: uml", old, new)
}

#[test]
fn other_spellings_of_one_behaviour_do_not_differ() {
    let choice = "state c <<choice>>; [*] --> A; A --> c : Go";
    let var = "@var n: u8 = 0; [*] --> A";
    let cases = [
        (
            "[*] --> A",
            "A --> B : after 1000ms",
            "A --> B : Wait 1 second",
        ),
        (
            "[*] --> A",
            "A --> B : X, Y / act",
            "A --> B : Y/act; A --> B : X / act()",
        ),
        (
            "[*] --> A",
            "A --> B : X [g && h]",
            "A --> B : X [!(!h || !g)]",
        ),
        (
            "[*] --> A",
            "A --> B : X [g]; A --> C : X [!g]",
            "A --> C : X [else]; A --> B : X [g]",
        ),
        (
            "[*] --> A",
            "A --> B : X [g]; A --> B : X [h]",
            "A --> B : X [h || g]",
        ),
        (
            "[*] --> A",
            "A --> B : after 1s; A --> C : after 2s",
            "A --> C : after 2s; A --> B : after 1s",
        ),
        (
            var,
            "A --> B : X [n < 3]; A --> C : X [n > 5]",
            "A --> C : X [6 <= n]; A --> B : X [n <= 2]",
        ),
        (
            var,
            "A --> B : X [n == 0] / n += 1",
            "A --> B : X [n < 1] / n = n + 1",
        ),
        (
            choice,
            "c --> A : [g]; c --> B : [!g]",
            "c --> B : [!g]; c --> A : [g]",
        ),
        (
            choice,
            "c --> A : 33.3%; c --> B : 66.7%",
            "c --> B : 66.70%; c --> A : 33.3%",
        ),
        (
            choice,
            "c --> A : yes; c --> B : no",
            "c --> B : No; c --> A : Yes",
        ),
        ("A --> B : Go", "", "[*] --> A"),
        (
            "[*] --> A",
            "",
            "@never in(A) && !in(A); @capacity stack 2; A : The first",
        ),
        // Nothing enters P but by its states, so the guess at its start is idle.
        (
            "[*] --> A; A --> B : X; B --> A : X",
            "state P {; A; B; }",
            "state P {; B; A; }",
        ),
    ];
    for (both, old, new) in cases {
        let found = diff(&format!("{both}; {old}"), &format!("{both}; {new}"));
        assert_eq!(found, [""; 0], "{old}");
    }
    let (one, other) = (
        "A --> B : Go; A --> C : Go",
        "A --> C : Go; D; A --> B : go",
    );
    assert_eq!(read("[*] --> A\nA --> D", one, other), [""; 0]);
}

#[test]
fn an_order_that_decides_something_differs() {
    let swap = |before: &str, one: &str, other: &str, after: &str| {
        let [old, new] =
            [[one, other], [other, one]].map(|it| format!("{before}; {}; {after}", it.join("; ")));
        diff(&old, &new)
    };
    assert_eq!(
        swap("[*] --> A", "A --> B : X [g]", "A --> C : X [h]", ""),
        ["~ priority A : X | order: X [g] to B; X [h] to C → X [h] to C; X [g] to B"]
    );
    assert_eq!(
        swap("", "A --> B : X", "B --> A : X", ""),
        ["~ arrow [*] --> B | target: A → B"]
    );
    assert_eq!(
        swap(
            "[*] --> A",
            "A --> B : after(wait)",
            "A --> C : after 1s",
            ""
        ),
        ["~ state A | order of timers: after(wait), after 1s → after 1s, after(wait)"]
    );
    assert_eq!(
        diff(
            "[*] --> P; state P {; [*] --> A; --; [*] --> B; }",
            "[*] --> P; state P {; [*] --> B; --; [*] --> A; }"
        ),
        ["~ composite P | order of regions: A, B → B, A"]
    );
}

#[test]
fn a_method_differs_from_anything_else_of_its_name() {
    let var = "@var f: bool = true; [*] --> A";
    assert_eq!(
        diff(
            &format!("{var}; A --> B : Go [f]; B --> A : Z [f()]"),
            &format!("{var}; A --> B : Go [f()]; B --> A : Z [f]"),
        ),
        [
            "~ arrow A --> B : Go [f()] | guard: f → f()",
            "~ arrow B --> A : Z [f] | guard: f() → f",
        ]
    );
    // Each version keeps every method and the stack, so that only the line itself differs.
    let frame = "@var f: bool = true; @event Put(ok: bool); state \"[pop]\" as back; [*] --> A; \
        state \"[any]\" as any; A --> B : In / push; B --> back : Out [f() && ok()] / push()";
    let cases = [
        ("A --> B : Put [ok]", "A --> B : Put [ok()]", "ok → ok()"),
        (
            "A --> B : Go / push",
            "A --> B : Go / push()",
            "push → push()",
        ),
        (
            "A : Go [f] / defer",
            "A : Go [f()] / defer",
            "[f] → Go [f()]",
        ),
        (
            "A : every 1s [f] / push()",
            "A : every 1s [f()] / push()",
            "f → f()",
        ),
        ("any --> B : Go [!f]", "any --> B : Go [!f()]", "!f → !f()"),
    ];
    for (old, new, detail) in cases {
        let found = diff(&format!("{frame}; {old}"), &format!("{frame}; {new}"));
        assert!(found.len() == 1 && found[0].contains(detail), "{found:?}");
    }
}

#[test]
fn generated_choices_with_one_question_are_told_apart() {
    let diagram = |guard| {
        format!(
            "[*] --> P; P --> P : Go [g || h]; state P {{; [*] --> A : [{guard}]; [*] --> B : [else]; --; \
             [*] --> C : [g]; [*] --> D : [else]; }}"
        )
    };
    let found = diff(&diagram("g"), &diagram("h"));
    assert!(
        found.len() == 1 && found[0].ends_with("--> A : [h] | guard: g → h"),
        "{found:?}"
    );
}

#[test]
fn a_join_wins_over_a_completion_in_either_written_order() {
    let join = "Pack --> j : Packed; Bill --> j : Paid; j --> Shipped";
    for other_ends in ["", "Pack --> [*] : NoStock;"] {
        let frame = format!(
            "state j <<join>>; [*] --> P; state P {{; [*] --> Pack; {other_ends} --; [*] --> Bill; {} }}",
            other_ends.replace("Pack", "Bill")
        );
        for own in ["P --> Cancelled", "P --> Cancelled : [late]"] {
            let found = diff(
                &format!("{frame}; {join}; {own}"),
                &format!("{frame}; {own}; {join}"),
            );
            assert_eq!(found, [""; 0]);
        }
    }
}

#[test]
fn timers_are_recognised_as_a_restore_recognises_them() {
    // The arguments of an action are no part of what a saved timer does.
    let old = "[*] --> A; A : every 1s / a(1); A : every 2s / b(1)";
    let found = diff(old, "[*] --> A; A : every 3s / a(2); A : every 4s / b(2)");
    assert!(!found.concat().contains("!Saves"), "{found:?}");
    // With other lengths and other actions, nothing tells the two apart.
    let found = diff(old, "[*] --> A; A : every 3s / c(1); A : every 4s / d(1)");
    assert_eq!(found.concat().matches("!Saves").count(), 2, "{found:?}");
}

#[test]
fn what_breaks_is_marked() {
    let cases: [(&str, &str, &[&str]); 14] = [
        (
            "A --> B : X",
            "A --> C : X",
            &[
                "- state B !Callers !Saves",
                "+ state C !Matches",
                "~ arrow A --> C : X | target: B → C",
            ],
        ),
        (
            "A --> B : X",
            "A --> C : X; @renamed B -> C",
            &["~ state C | id: B → C !Callers"],
        ),
        ("@renamed Z -> A", "", &["- setting renamed Z -> A !Saves"]),
        (
            "A --> B : after 1s",
            "A --> B : after 2s",
            &["~ arrow A --> B : after 2s | timer: after 1s → after 2s"],
        ),
        (
            "A --> B : after 1s",
            "B",
            &["- arrow A --> B : after 1s !Saves"],
        ),
        (
            "A --> B : X",
            "A --> B : X / act",
            &[
                "~ arrow A --> B : X / act | actions: (none) → act",
                "+ method act !Callers",
            ],
        ),
        (
            "A --> B : X",
            "A --> B : Y",
            &[
                "~ arrow A --> B : Y | trigger: X → Y",
                "- event X !Callers",
                "+ event Y !Matches",
            ],
        ),
        (
            "@var n: u8 = 0",
            "@var n: u16 = 0",
            &["~ var n | declaration: n: u8 = 0 → n: u16 = 0 !Callers"],
        ),
        (
            "@var n: u8 = 0",
            "@var n: i8 = 0",
            &["~ var n | declaration: n: u8 = 0 → n: i8 = 0 !Callers !Saves"],
        ),
        (
            "@event X(a: u8); A : X / defer",
            "@event X(b: u8); A : X / defer",
            &["~ event X | payload: a: u8 → b: u8 !Callers !Saves"],
        ),
        (
            "A : X / defer",
            "A : X / defer; @capacity deferred 2",
            &["~ setting capacity deferred | capacity: 8 → 2 !Saves"],
        ),
        (
            "",
            "state A {; [*] --> B; }",
            &[
                "~ composite A | kind: state → composite !Callers !Saves",
                "+ state B in A !Matches",
                "+ arrow [*] in A --> B",
            ],
        ),
        (
            "@with serde",
            "@with fallible",
            &[
                "+ setting with fallible !Callers",
                "- setting with serde !Callers !Saves",
            ],
        ),
        (
            "",
            "@var n: u8 = 0",
            &["+ var n", "- item Machine::resume !Callers"],
        ),
    ];
    for (old, new, expected) in cases {
        let mut found = diff(&format!("[*] --> A; {old}"), &format!("[*] --> A; {new}"));
        found.retain(|line| new != "@var n: u8 = 0" || !line.contains("State::next"));
        assert_eq!(found, expected, "{old} to {new}");
    }
}
