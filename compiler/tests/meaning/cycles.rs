//! A cycle is an error only if the machine could never leave it.

use crate::codes;

const DEEP: &str = "state P { ;; state \"[H*]\" as h ;; [*] --> Q ;; state Q { ;; [*] --> A ;; A --> B : Go ;; } ;; }";
const FORK: &str =
    "state f <<fork>> ;; state j <<join>> ;; P --> f ;; f --> A ;; f --> B ;; A --> j ;; j --> P";

fn is_endless(lines: &str) -> bool {
    let found = codes(&format!("uml ;; [*] --> P ;; {lines}"));
    let expected = [
        "endless-cycle",
        "unreachable-state",
        "dead-end",
        "dead-arrow",
    ];
    assert!(
        found.iter().all(|it| expected.contains(it)),
        "{lines}: {found:?}"
    );
    found.contains(&"endless-cycle")
}

/// The composite `P`, in which `A` waits for `Go`, with a history and more lines inside and outside.
fn remembering(inside: &str, outside: &str) -> String {
    format!(
        "state P {{ ;; state \"[H]\" as h ;; [*] --> A ;; A --> B : Go ;; {inside} ;; }} ;; {outside}"
    )
}

/// `P`, which starts again once its two regions have finished.
fn parallel(second: &str, outside: &str) -> String {
    format!(
        "state P {{ ;; [*] --> A ;; A --> [*] ;; -- ;; [*] --> B ;; {second} ;; }} ;; P --> P ;; {outside}"
    )
}

#[test]
fn through_a_history() {
    for lines in [
        remembering("", "B --> X ;; X --> h"),
        remembering("", "P --> h"),
        remembering("B --> [*]", "P --> h"),
        remembering("state \"[H]\" as other", "B --> X ;; X --> other"),
        format!("{DEEP} ;; B --> X ;; X --> h"),
    ] {
        assert!(is_endless(&lines), "{lines}");
    }
    for lines in [
        remembering("", "B --> X ;; X --> h : [g]"),
        // `C` is remembered, and it waits.
        remembering("B --> C", "C --> X : Go ;; X --> h"),
        // Nothing has been recorded, so the default `A` is entered.
        remembering("B --> h", ""),
        remembering("state c <<choice>> ;; B --> c : Go", "c --> X ;; X --> h"),
        // `Q` is entered afresh.
        format!("{} ;; B --> X ;; X --> h", DEEP.replace("[H*]", "[H]")),
    ] {
        assert!(!is_endless(&lines), "{lines}");
    }
}

#[test]
fn through_the_completion_of_several_regions() {
    for lines in [
        parallel("B --> C ;; C --> [*]", ""),
        parallel("state B { ;; [*] --> C ;; C --> [*] ;; } ;; B --> [*]", ""),
        format!("{FORK} ;; B --> j"),
    ] {
        assert!(is_endless(&lines), "{lines}");
    }
    for lines in [
        parallel("B --> C : Go ;; C --> [*]", ""),
        parallel("B --> C : [g] ;; C --> [*]", ""),
        parallel("C --> [*]", "B --> X"),
        parallel("B --> [*]", "").replace("P --> P", "P --> P : [g]"),
        format!("{FORK} ;; B --> j : Go"),
    ] {
        assert!(!is_endless(&lines), "{lines}");
    }
}

#[test]
fn one_region_at_rest_does_not_stop_another() {
    let regions = "state P { ;; [*] --> A ;; -- ;; [*] --> B ;; }";
    assert!(is_endless(&format!("{regions} ;; B --> X ;; X --> P")));
}
