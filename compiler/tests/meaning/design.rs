//! Where each check on the design draws its line.

use crate::codes;

/// Each case starts in `P`, and sets off the check or nothing at all.
#[track_caller]
fn assert_found(check: &str, cases: &[(bool, &str)]) {
    for &(fires, lines) in cases {
        let expected = Vec::from_iter(fires.then_some(check));
        assert_eq!(codes(&format!("[*] --> P ;; {lines}")), expected, "{lines}");
    }
}

#[test]
#[rustfmt::skip]
fn dead_ends() {
    assert_found("dead-end", &[
        (true, "state P { ;; [*] --> A ;; A --> B : x ;; } ;; A --> [*] : y"),
        (false, "state P { ;; [*] --> A ;; A --> B : x ;; } ;; P --> [*] : y"),
        (false, "state P { ;; [*] --> A ;; -- ;; [*] --> B ;; } ;; A --> [*] : y"),
        (true, "state P { ;; [*] --> A ;; -- ;; [*] --> B ;; B --> C : x ;; B --> [*] : y ;; }"),
        (false, "state \"[any]\" as any ;; P --> A : x ;; any --> [*] : y"),
        (true, "state \"[any]\" as any ;; any --> A : x ;; P --> [*] : y"),
    ]);
}

#[test]
#[rustfmt::skip]
fn states_called_any() {
    assert_found("unmarked-any", &[
        (true, "P --> A : x ;; AnyKey --> A : y"),
        (false, "P --> AnyKey : x ;; AnyKey --> A : y"),
        (false, "state P { ;; state \"[H]\" as h ;; [*] --> h ;; h --> AnyKey ;; AnyKey --> A : y ;; }"),
    ]);
}

#[test]
fn slips() {
    for (fires, meant, written) in [
        (true, "Idle", "Idel"),
        (true, "Idle", "Ide"),
        (true, "Ready", "Reedy"),
        (false, "Left", "Lift"),
        (false, "Run", "Rnu"),
        (false, "Locked", "Docked"),
    ] {
        let lines = format!("P --> {meant} : x ;; {meant} --> {written} : y");
        assert_found("possible-typo", &[(fires, &lines)]);
    }
}

#[test]
#[rustfmt::skip]
fn what_a_type_cannot_say() {
    assert_found("unsupported-typestate", &[
        (false, "% with typestate ;; state P { ;; [*] --> A ;; }"),
        (true, "% with typestate ;; state P { ;; [*] --> A ;; -- ;; [*] --> B ;; }"),
        (true, "% with typestate ;; uml ;; note left of P : lock 1s"),
        (true, "% with typestate ;; uml ;; note left of P : Go / defer"),
    ]);
}
